"""A method in array form: one instance that serves a block of readers."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields
from math import isnan
from typing import Any, TypeVar

import numpy as np

from readerloop.blocks import (
    NONE,
    BehaviorBlock,
    Brief,
    Delivery,
    FeedbackBlock,
    Flags,
    Floats,
    Ints,
    Layout,
    PlanBlock,
    StateBlock,
    Withdrawal,
    absent,
)
from readerloop.core.records import THREADS_PER_PLAN, UNTOUCHED_MOOD, ChapterPlan, Feedback, ReaderState
from readerloop.methods.calls import Caller
from readerloop.methods.prompt_reading import PromptReader, Untouched

T = TypeVar("T")


class Cohort:
    """Only the functions named in `members` are called. A context is a row of the story's `Layout`."""

    members: frozenset[str]

    def take(self, delivery: Delivery) -> None:
        if isinstance(delivery, Withdrawal):
            self.retract(delivery)
        else:
            self.observe(delivery)

    def observe(self, feedback: FeedbackBlock) -> None:
        raise NotImplementedError

    def retract(self, withdrawal: Withdrawal) -> None:
        raise NotImplementedError

    def clear(self) -> None:
        """Forget all readers if the method can, so that their ids can be used again even with a lasting store."""

    def state(self, chapter: int, context: int) -> StateBlock:
        """For a method with only `prompt`, the steering that is read out of it."""
        raise NotImplementedError

    def confidence(self, chapter: int, context: int) -> Floats | None:
        """The confidences of the state just given, by axis and then mood. NaN where none is stated."""
        return None

    def plan(self, chapter: int, context: int) -> PlanBlock:
        raise NotImplementedError

    def predict(self, chapter: int, context: int, axes: Floats) -> BehaviorBlock:
        raise NotImplementedError

    def ask(self, chapter: int, context: int) -> Flags:
        """Axis by reader: what each is to be asked about before this chapter."""
        raise NotImplementedError

    def train(self, events: Sequence[Feedback]) -> None:
        """Other readers' feedback, given once and before any of these readers'."""
        raise NotImplementedError


class RecordCohort(Cohort):
    """The array form of any method: it is called reader by reader, with ordinary records."""

    def __init__(self, method: Caller, layout: Layout, readers: Sequence[str]) -> None:
        self.method, self.readers, self._layout = method, readers, layout
        self.members = method.members
        self.concurrency = 1
        """How many readers' calls may be under way at once."""
        self.plans: list[ChapterPlan] = []
        """The latest, in full."""
        self.prompts = PromptReader(layout)
        self._pressed, self._levels = np.zeros((len(layout.axes), len(readers))), layout.defaults(len(readers))
        """The buttons since the prompts were last read, and the levels that were read then."""
        self._states: list[ReaderState] = []
        self._chapter = 1

    @property
    def is_prompt_only(self) -> bool:
        return self.members.isdisjoint({"state", "plan"})

    def observe(self, feedback: FeedbackBlock) -> None:
        self._chapter = max(self._chapter, int(feedback.chapter.max()))
        if self.is_prompt_only:
            self._pressed += feedback.wants
        self._each(self.method.observe, events_of(feedback, self._layout, self.readers))

    def retract(self, withdrawal: Withdrawal) -> None:
        readers = [self.readers[column] for column in np.flatnonzero(withdrawal.readers).tolist()]
        self._each(
            lambda reader: self.method.retract(reader, event_id(reader, withdrawal.label), self._chapter), readers
        )

    def clear(self) -> None:
        if "forget" in self.members:
            self._each(lambda reader: self.method.forget(reader, self._chapter), self.readers)

    def state(self, chapter: int, context: int) -> StateBlock:
        if "state" not in self.members:
            return self._prompted(chapter, context)
        states = self._states = self.replies(self.method.state, chapter, context)
        trust, fatigue, satisfaction = (
            np.array([default if (value := getattr(each, field)) is None else value for each in states], np.float32)
            for field, default in UNTOUCHED_MOOD.items()
        )
        preferences = self._layout.table([state.preferences for state in states])
        state = StateBlock(preferences, trust, fatigue, satisfaction, self._threads([s.expectations for s in states]))
        state.briefs = lambda: [Brief.of(each.wishes or ()) for each in states]
        return state

    def confidence(self, chapter: int, context: int) -> Floats | None:
        fields = [*self._layout.axes, *UNTOUCHED_MOOD]
        return np.array([[(state.confidence or {}).get(field) for state in self._states] for field in fields], float)

    def plan(self, chapter: int, context: int) -> PlanBlock:
        plans = self.plans = self.replies(self.method.plan, chapter, context)
        usual = [self._layout.threads[row] for row in self._layout.threads_in_turn(chapter)]
        pays_off = self._threads([usual if plan.pays_off is None else plan.pays_off for plan in plans])
        axes = self._layout.table([plan.axes for plan in plans])
        return PlanBlock(axes, pays_off, self._revived(plans, chapter), lambda: list(map(_brief, plans)))

    def predict(self, chapter: int, context: int, axes: Floats) -> BehaviorBlock:
        levels = dict(zip(self.readers, _levels(axes, self._layout), strict=True))
        replies = self.replies(
            lambda reader, n, kind: self.method.predict(reader, n, kind, levels[reader]), chapter, context
        )
        return BehaviorBlock(
            *(np.array([getattr(each, f.name) for each in replies], float) for f in fields(BehaviorBlock))
        )

    def ask(self, chapter: int, context: int) -> Flags:
        replies = self.replies(self.method.ask, chapter, context)
        return np.array([[axis in reply for reply in replies] for axis in self._layout.axes], bool)

    def train(self, events: Sequence[Feedback]) -> None:
        self.method.train(events)

    def replies(self, member: Callable[..., T], chapter: int, context: int) -> list[T]:
        """One member's reply for each reader."""
        name = self._layout.context_name(context)
        return self._each(lambda reader: member(reader, chapter, name), self.readers)

    def untouched(self, chapter: int, context: int) -> Untouched:
        """Asked once for all of the method's instances, about a reader who never gives feedback."""
        if (chapter, context) not in self.prompts.untouched:
            place = f"{self.readers[0]}-new", chapter, self._layout.context_name(context)
            prompt = self._prompt(*place)
            steering = self.method.steering(*place) if "steering" in self.members else None
            self.prompts.untouched[chapter, context] = Untouched(prompt, steering)
        return self.prompts.untouched[chapter, context]

    def _prompt(self, reader: str, chapter: int, context: str | None) -> str:
        return self.method.prompt(reader, chapter, context).replace(reader, "the reader")

    def _prompted(self, chapter: int, context: int) -> StateBlock:
        """The levels are preferences, and so reach the plan as those of a `state` do."""
        untouched, prompts = self.untouched(chapter, context), self.replies(self._prompt, chapter, context)
        steering = self.replies(self.method.steering, chapter, context) if "steering" in self.members else None
        levels = self.prompts.levels(prompts, steering, untouched)
        if steering is None:
            self.prompts.follow(self._pressed, levels - self._levels)
        self._pressed[:], self._levels = 0, levels
        state = StateBlock.of(levels)
        state.briefs = lambda: self.prompts.briefs(prompts, untouched)
        return state

    def _each(self, call: Callable[[Any], T], arguments: Iterable[Any]) -> list[T]:
        if self.concurrency == 1:
            return list(map(call, arguments))
        with ThreadPoolExecutor(self.concurrency) as pool:
            return list(pool.map(call, arguments))

    def _revived(self, plans: Sequence[ChapterPlan], chapter: int) -> Ints:
        cast = self._layout.story.characters
        dead = {
            name: place
            for place in self._layout.dead_by(chapter - 1)
            for name in (cast[place].name, *cast[place].aliases)
        }
        revived = absent(len(plans))
        for column, plan in enumerate(plans):
            for event in plan.events or ():
                if event.entity in dead and (event.kind == "acts" or (event.kind, event.value) == ("status", "alive")):
                    revived[column] = dead[event.entity]
        return revived

    def _threads(self, replies: Sequence[Sequence[str] | None]) -> Ints:
        threads = absent((THREADS_PER_PLAN, len(replies)))
        for column, reply in enumerate(replies):
            for place, thread in enumerate(dict.fromkeys(reply[:THREADS_PER_PLAN]) if reply else ()):
                threads[place, column] = self._layout.thread_row[thread]
        return threads


def events_of(block: FeedbackBlock, layout: Layout, readers: Sequence[str]) -> Iterator[Feedback]:
    """The block as the records that an app would send."""
    comments = dict(zip(block.commenters.tolist(), block.comments, strict=True))
    wants: dict[int, dict[str, int]] = {}
    for axis, column in np.argwhere(block.wants).tolist():
        wants.setdefault(column, {})[layout.axes[axis]] = int(block.wants[axis, column])
    axes, described = _levels(block.axes, layout), (block.chapter > 0) & ~np.isnan(block.axes[0])
    columns = {
        "chapter": block.chapter.tolist(),
        "context": [layout.context_name(row) for row in block.context.tolist()],
        "continued": _flags(block.continued),
        "rating": _numbers(block.rating),
        "dwell_seconds": _numbers(block.dwell_seconds),
        "words": _numbers(block.words),
        "reread": _flags(block.reread),
        "fast_swipe": _flags(block.fast_swipe),
        "scope": [layout.context_name(row) for row in block.scope.tolist()],
        "ttl_chapters": [chapters or None for chapters in block.ttl_chapters.tolist()],
    }
    rows = list(zip(*columns.values(), strict=True))
    for column in np.flatnonzero(block.present).tolist():
        yield Feedback.parse(
            dict(
                zip(columns, rows[column], strict=True),
                event_id=event_id(readers[column], block.label),
                reader=readers[column],
                axes=axes[column] if described[column] else None,
                comment=comments.get(column),
                wants=wants.get(column),
            )
        )


def event_id(reader: str, label: str) -> str:
    return f"{reader}-{label}"


def _brief(plan: ChapterPlan) -> Brief:
    limits, focus, _ = Brief.of(plan.wishes or ())
    return Brief((*limits, *(plan.limits or ())), focus, (plan.limits is None and plan.prompt) or "")


def _levels(axes: Floats, layout: Layout) -> list[dict[str, float]]:
    return [dict(zip(layout.axes, row, strict=True)) for row in axes.T.astype(np.float64).round(6).tolist()]


def _flags(values: Ints) -> list[bool | None]:
    return [None if value == NONE else bool(value) for value in values.tolist()]


def _numbers(values: Floats) -> list[float | None]:
    return [None if isnan(value) else value for value in values.tolist()]
