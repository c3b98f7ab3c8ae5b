"""The array form of any method: it is called reader by reader, with ordinary records."""

from collections.abc import Iterator, Mapping, Sequence
from math import isnan

import numpy as np

from readerloop.blocks import NONE, FeedbackBlock, Floats, Ints, Layout, PlanBlock, StateBlock, absent
from readerloop.methods.calls import Caller
from readerloop.methods.cohort import Cohort
from readerloop.methods.prompt_reading import PromptReader
from readerloop.records.feedback import Feedback
from readerloop.records.replies import THREADS_PER_PLAN, UNTOUCHED_MOOD, ReaderState


class RecordCohort(Cohort):
    def __init__(self, method: Caller, layout: Layout, readers: Sequence[str]) -> None:
        self._method, self._layout, self._readers = method, layout, readers
        self.members = method.members
        self._prompts = PromptReader(layout)
        self._states: list[ReaderState] = []

    def observe(self, feedback: FeedbackBlock) -> None:
        for event in events_of(feedback, self._layout, self._readers):
            self._method.observe(event)

    def state(self, chapter: int, context: int) -> StateBlock:
        name = self._layout.context_name(context)
        if "state" not in self.members:
            return self._prompts.state(
                [self._method.prompt(reader, chapter, name) for reader in self._readers], context
            )
        states = self._states = [self._method.state(reader, chapter, name) for reader in self._readers]
        trust, fatigue, satisfaction = (
            np.array([default if (value := getattr(each, field)) is None else value for each in states], np.float32)
            for field, default in UNTOUCHED_MOOD.items()
        )
        preferences = self._axes([state.preferences for state in states])
        return StateBlock(preferences, trust, fatigue, satisfaction, self._threads([s.expectations for s in states]))

    def confidence(self, chapter: int, context: int) -> Floats | None:
        fields = [*self._layout.axes, *UNTOUCHED_MOOD]
        return np.array([[(state.confidence or {}).get(field) for state in self._states] for field in fields], float)

    def plan(self, chapter: int, context: int) -> PlanBlock:
        name = self._layout.context_name(context)
        plans = [self._method.plan(reader, chapter, name) for reader in self._readers]
        usual = [self._layout.threads[row] for row in self._layout.threads_in_turn(chapter)]
        pays_off = self._threads([usual if plan.pays_off is None else plan.pays_off for plan in plans])
        return PlanBlock(self._axes([plan.axes for plan in plans]), pays_off)

    def _axes(self, replies: Sequence[Mapping[str, float] | None]) -> Floats:
        defaults = self._layout.story.axes
        rows = [list({**defaults, **(reply or {})}.values()) for reply in replies]
        return np.ascontiguousarray(np.array(rows, np.float32).T)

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
    axes = block.axes.T.astype(np.float64).round(6).tolist()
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
                event_id=f"{readers[column]}-{block.label}",
                reader=readers[column],
                axes=dict(zip(layout.axes, axes[column], strict=True)),
                comment=comments.get(column),
                wants=wants.get(column),
            )
        )


def _flags(values: Ints) -> list[bool | None]:
    return [None if value == NONE else bool(value) for value in values.tolist()]


def _numbers(values: Floats) -> list[float | None]:
    return [None if isnan(value) else value for value in values.tolist()]
