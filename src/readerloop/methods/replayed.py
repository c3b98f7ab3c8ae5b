"""The baselines with the ordinary members, for one reader at a time. Like the engine, they fold over live events."""

from collections.abc import Callable
from typing import Generic

from readerloop.blocks import NONE, Layout
from readerloop.comments import Reading, reader_for
from readerloop.core.records import Feedback, ReaderState
from readerloop.engine.ledger import L, Ledger
from readerloop.engine.model.wishes import as_arrays
from readerloop.engine.stores import open_store
from readerloop.methods.cohort import BuiltIn
from readerloop.story import Story


class Ledgered(Generic[L]):
    def __init__(self, story: Story, new_learner: Callable[[], L]) -> None:
        self._ledger = Ledger(open_store(None), reader_for(story), new_learner)

    def observe(self, feedback: Feedback) -> None:
        self._ledger.record(feedback)

    def retract(self, reader: str, event_id: str) -> None:
        self._ledger.retract(reader, event_id)

    def forget(self, reader: str) -> None:
        self._ledger.erase(reader)


class _Single:
    def __init__(self, cohort: BuiltIn) -> None:
        self.cohort = cohort

    def apply(self, event: Feedback, reading: Reading) -> None:
        self.cohort.learn(*as_arrays(event, reading, self.cohort.layout))


class Replayed(Ledgered[_Single]):
    """A baseline that gives `state`."""

    def __init__(self, kind: Callable[[Layout, int], BuiltIn], story: Story) -> None:
        self._layout = Layout(story)
        super().__init__(story, lambda: _Single(kind(self._layout, 1)))

    def state(self, reader: str, chapter: int, context: str | None) -> ReaderState:
        layout = self._layout
        with self._ledger.learned(reader, chapter) as single:
            state = single.cohort.state(chapter, layout.context_row.get(context or "", NONE))
        return ReaderState(
            preferences=dict(zip(layout.axes, state.preferences[:, 0].astype(float).round(6).tolist(), strict=True)),
            expectations=[layout.threads[row] for row in state.expectations[:, 0] if row != NONE],
        )
