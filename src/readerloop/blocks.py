"""The records in array form, for many readers at once. Private: the simulator and the built-in methods speak it.

The reader is always the last index, so that one axis of a few thousand readers is one run of memory.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import compress
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from readerloop.core.records import THREADS_PER_PLAN, UNTOUCHED_MOOD, Wish
from readerloop.story import Story
from readerloop.story.deaths import chapter_named
from readerloop.story.vocabulary import is_dead, term

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]

NONE = -1
"""Stands in an integer array for no context, no thread, or a flag that was not reported."""


def filled(shape: int | tuple[int, ...], value: float) -> Floats:
    array = np.empty(shape, np.float32)
    array.fill(value)  # half the time of `np.full` for a few readers
    return array


def absent(shape: int | tuple[int, ...]) -> Ints:
    array = np.empty(shape, np.int16)
    array.fill(NONE)
    return array


@lru_cache(maxsize=512)
def constant(readers: int, value: float, dtype: type[np.generic]) -> NDArray[Any]:
    """A shared, read-only array with one value for all readers."""
    array = np.full(readers, value, dtype)
    array.flags.writeable = False
    return array


class Layout:
    """Which row of an array is which axis, context or thread of a story."""

    def __init__(self, story: Story) -> None:
        self.story = story
        self.axes = list(story.axes)
        self.contexts = list(story.contexts)
        self.threads = [thread.id for thread in story.threads]
        self.axis_row = {name: row for row, name in enumerate(self.axes)}
        self.context_row = {name: row for row, name in enumerate(self.contexts)}
        self.thread_row = {name: row for row, name in enumerate(self.threads)}
        specs = story.axis_specs.values()
        self.default: Floats = np.array([[spec.default] for spec in specs], np.float32)
        self.lowest: Floats = np.array([[spec.min] for spec in specs], np.float32)
        self.highest: Floats = np.array([[spec.max] for spec in specs], np.float32)
        if "axis" not in story.adapts:
            self.lowest = self.highest = self.default
        self._opening_chapters = tuple(thread.opens for thread in story.threads)
        self.opens: Ints = np.array(self._opening_chapters, np.int32)

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        return self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Layout) and (self.story is other.story or self.story == other.story)

    def __hash__(self) -> int:
        return hash(self.story)

    def defaults(self, readers: int) -> Floats:
        return np.repeat(self.default, readers, axis=1)

    def table(self, levels: Iterable[Mapping[str, float] | None]) -> Floats:
        """Axis by reader, from each reader's levels. One that is not given is the default."""
        defaults = self.story.axes
        rows = [list({**defaults, **(each or {})}.values()) for each in levels]
        return np.ascontiguousarray(np.array(rows, np.float32).T)

    def allowed(self, axes: Floats) -> Floats:
        """`axes` held within the author's range."""
        return within(axes, self.lowest, self.highest)

    def with_room(self, axes: Floats, swing: Floats | float) -> Floats:
        """`axes` held far enough inside the author's range to swing to both sides."""
        margin = np.minimum(swing, (self.highest - self.lowest) / 2)
        return within(axes, self.lowest + margin, self.highest - margin)

    def threads_in_turn(self, chapter: int) -> tuple[int, ...]:
        """The story's default pay-offs: the threads that opened last, then the other open ones in rotation."""
        return _in_turn(self._opening_chapters, chapter)

    def dead_by(self, chapter: int) -> list[int]:
        """The places in the cast of those who have died by the end of this chapter."""
        return [
            place
            for place, each in enumerate(self.story.characters)
            if is_dead(status := term(each.status or "")) and (each.since or chapter_named(status) or 0) <= chapter
        ]

    def context_name(self, row: int) -> str | None:
        return None if row == NONE else self.contexts[row]


@lru_cache(maxsize=4096)
def _in_turn(opening_chapters: tuple[int, ...], chapter: int) -> tuple[int, ...]:
    ages = [chapter - opens for opens in opening_chapters]
    fresh = [row for row, age in enumerate(ages) if age == 1]
    left_over = [row for row, age in enumerate(ages) if age == 2][THREADS_PER_PLAN:]
    older = [row for row, age in enumerate(ages) if age > 1]
    turn = THREADS_PER_PLAN * chapter % max(len(older), 1)
    return tuple(dict.fromkeys([*fresh, *left_over, *older[turn:], *older[:turn]]))[:THREADS_PER_PLAN]


@dataclass(slots=True)
class FeedbackBlock:
    """At most one event for each reader. An absent number is NaN, and an absent flag or scope is `NONE`."""

    label: str
    """With a reader's id, makes that reader's event id."""
    present: Flags
    chapter: Ints
    context: Ints
    axes: Floats
    continued: Ints
    rating: Floats
    dwell_seconds: Floats
    words: Floats
    reread: Ints
    fast_swipe: Ints
    wants: Ints
    """Axis by reader: -1, +1, or 0 where no button was pressed."""
    scope: Ints
    ttl_chapters: Ints
    """0 where the wish does not expire."""
    commenters: Ints = field(default_factory=lambda: np.empty(0, np.intp))
    comments: list[str] = field(default_factory=list)
    """One text for each of `commenters`."""
    revocable: bool = False
    """Whether a `Withdrawal` may follow. It only tells an array form to keep a way back."""

    def lasting(self) -> Self:
        """What may be learned for good. An event with a scope or an expiry must leave no trace outside them, so only
        its wishes count, and not its rating, its reading behaviour or what it says of the chapter."""
        limited = (self.scope != NONE) | (self.ttl_chapters > 0)
        if not np.count_nonzero(limited):
            return self
        numbers = dict.fromkeys(("axes", "rating", "dwell_seconds", "words"), np.nan)
        absent = numbers | dict.fromkeys(("continued", "reread", "fast_swipe"), NONE)
        fields: dict[str, Any] = {name: np.where(limited, none, getattr(self, name)) for name, none in absent.items()}
        kept = ~limited[self.commenters]
        comments = list(compress(self.comments, kept))
        return replace(
            self, **fields, present=self.present & ~limited, commenters=self.commenters[kept], comments=comments
        )

    @classmethod
    def blank(cls, label: str, chapter: int, context: int, axes: Floats) -> Self:
        """An event for every reader that says nothing. Only `wants` can be written in place."""
        readers = axes.shape[1]
        unreported, unknown = constant(readers, NONE, np.int16), constant(readers, np.nan, np.float32)
        return cls(
            label=label,
            present=constant(readers, True, np.bool_),
            chapter=constant(readers, chapter, np.int32),
            context=constant(readers, context, np.int16),
            axes=axes,
            continued=unreported,
            rating=unknown,
            dwell_seconds=unknown,
            words=unknown,
            reread=unreported,
            fast_swipe=unreported,
            wants=np.zeros(axes.shape, np.int8),
            scope=unreported,
            ttl_chapters=constant(readers, 0, np.int32),
        )


@dataclass(frozen=True, slots=True)
class Withdrawal:
    """The readers who sent the events of one block retract them."""

    label: str
    readers: Flags


Delivery = FeedbackBlock | Withdrawal


class Brief(NamedTuple):
    """What one reader's plan says in words."""

    limits: tuple[str, ...] = ()
    focus: tuple[str, ...] = ()
    """The subjects that are to get more of the page."""
    prompt: str = ""
    """Only from a method that lists no limits, and so leaves them to its writer."""

    @classmethod
    def of(cls, wishes: Iterable[Wish]) -> Self:
        granted = [
            (each.kind, each.direction, each.subject or "") for each in wishes if each.status in (None, "applied")
        ]
        return cls(
            limits=tuple(subject for kind, way, subject in granted if kind == "limit" and way < 0),
            focus=tuple(subject for kind, way, subject in granted if kind == "focus" and way > 0),
        )


Briefs = Callable[[], Sequence[Brief]]
"""Gives one for each reader, until the next feedback. Most scenarios never ask, and so do not pay for them."""


@dataclass(slots=True)
class StateBlock:
    preferences: Floats
    trust: Floats
    fatigue: Floats
    satisfaction: Floats
    expectations: Ints
    """The two threads that each reader waits for most."""
    briefs: Briefs | None = None

    @classmethod
    def of(cls, preferences: Floats) -> Self:
        """A state that is untouched but for these preferences."""
        readers = preferences.shape[1]
        mood = {name: filled(readers, value) for name, value in UNTOUCHED_MOOD.items()}
        return cls(
            preferences, mood["trust"], mood["fatigue"], mood["satisfaction"], absent((THREADS_PER_PLAN, readers))
        )


@dataclass(slots=True)
class PlanBlock:
    axes: Floats
    pays_off: Ints
    revives: Ints | None = None
    """The dead character, by their place in the story's cast, whom each plan has alive."""
    briefs: Briefs | None = None


@dataclass(slots=True)
class BehaviorBlock:
    """NaN where a method predicts nothing."""

    p_continue: Floats
    p_comment: Floats
    p_fast_swipe: Floats
    dwell_seconds: Floats
    reward: Floats


def top_threads(score: Floats | Ints) -> Ints:
    """For each reader, the two threads with the highest score above 0. The earlier thread wins a tie."""
    top = absent((THREADS_PER_PLAN, score.shape[1]))
    readers = np.logical_or.reduce(score > 0).nonzero()[0]
    if readers.size:
        left, each = score.T[readers], np.arange(readers.size)
        for place in top:
            best = left.argmax(axis=1)
            place[readers] = np.where(left[each, best] > 0, best, NONE)
            left[each, best] = 0
    return top


def fill_threads(wanted: Ints, spare: Sequence[int]) -> Ints:
    """`wanted`, with its empty places taken by the first of the `spare` threads that it does not hold."""
    best, next_best = [*spare, NONE, NONE][:THREADS_PER_PLAN]
    threads = wanted.copy()
    first, second = threads
    first[first == NONE] = best
    np.copyto(second, np.where(first == best, np.int16(next_best), np.int16(best)), where=second == NONE)
    return threads


def within(values: Floats, lowest: Floats | float, highest: Floats | float) -> Floats:
    held: Floats = values.clip(lowest, highest)
    return held


def sigmoid(logit: Floats, out: Floats | None = None) -> Floats:
    chance: Floats = np.tanh(np.multiply(logit, 0.5, out=out), out=out)
    chance += 1
    chance *= 0.5
    return chance


def count(flags: Flags) -> Floats:
    """How many rows are set for each reader."""
    counts: Floats = np.add.reduce(flags.view(np.uint8), dtype=np.min_scalar_type(len(flags))).astype(np.float32)
    return counts


def masked(values: Floats, kept: Flags) -> Floats:
    """`np.where(kept, values, 0)` for float32, NaN or not. Multiplying their bits saves a branch on each reader."""
    return (values.view(np.int32) * kept).view(np.float32)


def flagged(flags: Flags) -> tuple[Ints, Ints]:
    """The row and the reader of each flag that is set: `flags.nonzero()`, in a tenth of its time."""
    rows, readers = np.divmod(flags.ravel().nonzero()[0], flags.shape[1])
    return rows, readers


def columns(array: NDArray[Any], readers: Ints) -> NDArray[Any]:
    """`array[..., readers]`, for indices known to be in range. NumPy's check of each takes longer than the look-up."""
    return array.take(readers, axis=-1, mode="wrap")


def cells(table: NDArray[Any], rows: Ints, readers: Ints) -> NDArray[Any]:
    """`table[rows, readers]`, for indices that are known to be in range and not negative."""
    return table.take(places(table, rows, readers), mode="wrap")


def places(table: NDArray[Any], rows: Ints, readers: Ints) -> Ints:
    """Where `table[rows, readers]` stand in the flattened table."""
    flat: Ints = np.multiply(rows, table.shape[1], dtype=np.intp)
    flat += readers
    return flat
