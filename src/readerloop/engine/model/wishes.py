"""Readers' wishes as arrays: how they are taken from feedback, and how limited ones lie over lasting tastes.

When a wish ends is in `expiry`, and how far it moves a preference in `tastes`.
"""

from array import array
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

import numpy as np

from readerloop.blocks import NONE, FeedbackBlock, Flags, Floats, Ints, Layout, constant, flagged
from readerloop.comments import AxisWish, Reading, reader_for
from readerloop.comments.reader import remembering
from readerloop.core.memo import Memo
from readerloop.core.records import Feedback
from readerloop.engine.model.expiry import in_force, last_chapter

BUTTON = 0.0
"""The strength of a wish that came from a button, which has none."""
_TRACE = 1e-30
"""An offset too small to add to anything, which still has a direction."""

_TONE, _WISH, _THREAD = range(3)
"""The kinds of row in a packed reading."""


@dataclass(frozen=True, slots=True)
class Wishes:
    """One entry for each wish."""

    reader: Ints
    axis: Ints
    direction: Floats
    strength: Floats
    tone: Floats
    irony: Floats
    scope: Ints
    last: Ints
    """The last chapter for which it holds, or 0 if it does not expire."""

    def __len__(self) -> int:
        return len(self.reader)

    @property
    def cell(self) -> tuple[Ints, Ints]:
        """Where each wish falls in an array of axis by reader."""
        return self.axis, self.reader

    @property
    def local(self) -> Flags:
        limited: Flags = (self.scope != NONE) | (self.last > 0)
        return limited

    def hold(self, chapter: int, context: int) -> Flags:
        """Which have neither expired nor been limited to another context."""
        return in_force(self.last, self.scope, chapter, context)

    def only(self, chosen: Flags) -> Self:
        return (
            self
            if np.count_nonzero(chosen) == len(chosen)
            else type(self)(*(getattr(self, name)[chosen] for name in self.__slots__))
        )


@dataclass(frozen=True, slots=True)
class ExplicitFeedback:
    """What a block of readers asked for, by button or in words."""

    wishes: Wishes
    askers: Ints
    asked: Ints
    """One thread for each of `askers`."""
    tone: Floats
    """By reader. 0 for a remark limited in scope or time, which must leave no trace beyond its limits."""


def pack(reading: Reading, layout: Layout) -> bytes:
    """Rows of a kind and seven floats, the tone's first. Thousands of readings become one array by being joined.

    Names that the story no longer has are left out, so that stored readings outlive edits to it.
    """
    limited = any(wish.scope or wish.chapters for wish in reading.wishes)
    rows = array("f", [_TONE, 0 if limited else reading.tone * (1 - 2 * reading.irony), 0, 0, 0, 0, 0, 0])
    for wish in reading.wishes:
        if wish.axis in layout.axis_row and wish.scope in (None, *layout.contexts):
            axis, scope = layout.axis_row[wish.axis], NONE if wish.scope is None else layout.context_row[wish.scope]
            chapters = wish.chapters or 0
            rows.extend((_WISH, axis, wish.direction, wish.strength, reading.tone, reading.irony, scope, chapters))
    for thread in reading.threads:
        if thread in layout.thread_row:
            rows.extend((_THREAD, layout.thread_row[thread], 0, 0, 0, 0, 0, 0))
    return rows.tobytes()


@lru_cache(maxsize=4)
def remembered_readings(layout: Layout) -> Callable[[str], Reading]:
    """For simulated readers, who repeat each other. Real readers' words are never kept outside their store."""
    return remembering(reader_for(layout.story))


@lru_cache(maxsize=4)
def packing_reader(layout: Layout) -> Callable[[str], bytes]:
    read = remembered_readings(layout)
    return Memo[str, bytes](lambda text: pack(read(text), layout)).__getitem__


def explicit_feedback(feedback: FeedbackBlock, readings: Iterable[bytes]) -> ExplicitFeedback:
    """`readings` has one, packed, for each comment. An event's own `scope` and `ttl_chapters` overrule its words."""
    commenters = feedback.commenters
    if not (len(commenters) or np.count_nonzero(feedback.wants)):
        return _silence(len(feedback.present))
    rows = np.frombuffer(b"".join(readings), np.float32).reshape(-1, 8)
    kind = rows[:, 0].copy()
    opens, wishing, asking = kind == _TONE, (kind == _WISH).nonzero()[0], (kind == _THREAD).nonzero()[0]
    speaker = commenters[opens.cumsum() - 1]

    axis, pressers = flagged(feedback.wants != 0)
    pressed = np.zeros((7, len(axis)), np.float32)
    pressed[0], pressed[1], pressed[2], pressed[5] = axis, feedback.wants[axis, pressers], BUTTON, NONE
    reader, typed = np.concatenate([speaker[wishing], pressers]), rows.take(wishing, axis=0).T[1:]
    axis, direction, strength, tone, irony, scope, chapters = np.concatenate([typed, pressed], axis=1)
    own_scope, own_chapters = feedback.scope[reader], feedback.ttl_chapters[reader]
    scope = np.where(own_scope == NONE, scope, own_scope).astype(np.intp)
    last = last_chapter(feedback.chapter[reader], np.where(own_chapters, own_chapters, chapters).astype(np.intp))

    tones = np.zeros(len(feedback.present), np.float32)
    tones[commenters] = rows[:, 1][opens]
    tones[(feedback.scope != NONE) | (feedback.ttl_chapters > 0)] = 0
    wishes = Wishes(reader, axis.astype(np.intp), direction, strength, tone, irony, scope, last)
    return ExplicitFeedback(wishes, askers=speaker[asking], asked=rows[:, 1][asking].astype(np.intp), tone=tones)


@lru_cache(maxsize=16)
def _silence(readers: int) -> ExplicitFeedback:
    """Most events say nothing, and all of those share this."""
    rows, sizes = constant(0, 0, np.intp), constant(0, 0, np.float32)
    nothing = Wishes(rows, rows, sizes, sizes, sizes, sizes, rows, rows)
    return ExplicitFeedback(nothing, rows, rows, constant(readers, 0, np.float32))


def as_arrays(event: Feedback, reading: Reading, layout: Layout) -> tuple[FeedbackBlock, ExplicitFeedback]:
    """One event. Axes and contexts that the story no longer has are passed over, so that a store outlives edits."""
    described, wanted = event.axes or {}, event.wants or {}
    applies = event.scope is None or event.scope in layout.context_row
    numbers = np.array([[event.rating], [event.dwell_seconds], [event.words]], np.float32)
    flags = [event.continued, event.reread, event.fast_swipe]
    places = [layout.context_row.get(name or "", NONE) for name in (event.context, event.scope)]
    whole = [event.chapter, event.ttl_chapters or 0, *places, *(NONE if flag is None else flag for flag in flags)]
    chapter, ttl_chapters, context, scope, continued, reread, fast_swipe = np.array(whole, np.int32)[:, None]
    if event.wishes:
        reading = replace(reading, wishes=(*reading.wishes, *_given_outright(event)))
    comments = [event.comment or ""] if (event.comment or reading.wishes) and applies else []
    block = FeedbackBlock(
        label=event.event_id,
        present=np.ones(1, np.bool_),
        chapter=chapter,
        context=context,
        axes=np.array([[described.get(axis)] for axis in layout.axes], np.float32),
        continued=continued,
        rating=numbers[0],
        dwell_seconds=numbers[1],
        words=numbers[2],
        reread=reread,
        fast_swipe=fast_swipe,
        wants=np.array([[wanted.get(axis, 0) * applies] for axis in layout.axes], np.int8),
        scope=scope,
        ttl_chapters=ttl_chapters,
        commenters=np.zeros(len(comments), np.intp),
        comments=comments,
    )
    explicit = explicit_feedback(block, [pack(reading, layout) for _ in comments])
    if comments and not event.comment:  # a wish given outright is read like a comment, but is not counted as one
        block.commenters, block.comments = block.commenters[:0], []
    return block, explicit


def _given_outright(event: Feedback) -> Iterable[AxisWish]:
    """Typed wishes on axes count as buttons do."""
    given = {}
    for wish in event.wishes or ():
        chapters = wish.expiry and wish.expiry - event.chapter
        if wish.kind == "axis" and wish.subject and (chapters is None or chapters > 0 or event.ttl_chapters):
            given[wish.subject, wish.scope] = AxisWish(wish.subject, wish.direction, BUTTON, wish.scope, chapters)
    return given.values()


class Overlay:
    """Wishes for one context or for a while. They lie over the general preferences, and never change them."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self._shape = shape
        self._scoped: dict[int, Floats] = {}
        self._passing: list[tuple[int, Wishes, Floats]] = []
        self._last = 0

    def beneath(self, wishes: Wishes) -> Floats:
        """For each wish, the lasting offset that its own context already has."""
        offset = np.zeros(len(wishes), np.float32)
        for context, offsets in self._scoped.items():
            offset += offsets[wishes.cell] * (wishes.scope == context)
        return offset

    def add(self, wishes: Wishes, change: Floats) -> None:
        """Take all of an event's wishes. Lasting ones in a context add up; general ones only end what they oppose."""
        passing = wishes.last > 0
        self._last = max(self._last, int(wishes.last.max(initial=0)))
        if self._last:
            standing = replace(wishes, last=np.where(passing, wishes.last, self._last))
            self._passing.append((self._last, standing, np.where(passing, change, _TRACE * np.sign(change))))
        scoped = ~passing & (wishes.scope != NONE)
        for context in set(wishes.scope[scoped].tolist()):
            here = scoped & (wishes.scope == context)
            offsets = self._scoped.setdefault(context, np.zeros(self._shape, np.float32))
            offsets[wishes.axis[here], wishes.reader[here]] += change[here]

    def passing(self, chapter: int, context: int) -> Floats:
        """Of the wishes on an axis that have yet to expire, the strongest in the latest one's direction holds."""
        offsets = np.zeros(self._shape, np.float32)
        for last, wishes, change in self._passing if chapter <= self._last else ():
            if chapter <= last:
                held = offsets[wishes.cell]
                wins = wishes.hold(chapter, context) & ((np.sign(held) != np.sign(change)) | (abs(change) > abs(held)))
                offsets[wishes.axis[wins], wishes.reader[wins]] = change[wins]
        offsets[abs(offsets) < 2 * _TRACE] = 0
        return offsets

    def at(self, chapter: int, context: int) -> Floats:
        offsets = self.passing(chapter, context) if chapter <= self._last else np.zeros(self._shape, np.float32)
        return offsets + self._scoped[context] if context in self._scoped else offsets
