"""What the built-in methods stand on. Each has an array form for `bench`, and an ordinary one for `audit`."""

from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from functools import lru_cache, partial
from itertools import compress
from typing import Any, Generic

import numpy as np

from readerloop.blocks import (
    NONE,
    BehaviorBlock,
    Brief,
    FeedbackBlock,
    Flags,
    Floats,
    Layout,
    PlanBlock,
    StateBlock,
    Withdrawal,
)
from readerloop.comments import Reading, reader_for
from readerloop.core.records import Feedback, ReaderState
from readerloop.engine.ledger import L, Ledger
from readerloop.engine.model.encoder import StateEncoder
from readerloop.engine.model.forecast import forecast
from readerloop.engine.model.prior import Prior
from readerloop.engine.model.settings import EngineSettings
from readerloop.engine.model.typed_wishes import TypedWishes
from readerloop.engine.model.wishes import ExplicitFeedback, as_arrays, explicit_feedback, packing_reader
from readerloop.engine.planning.guard import Guard
from readerloop.engine.planning.questions import questions, worthiest
from readerloop.engine.planning.steering import steer
from readerloop.engine.stores import open_store
from readerloop.methods.cohort import Cohort
from readerloop.methods.commenters import Commenters
from readerloop.methods.crowd_prior import crowd_prior
from readerloop.story import Story


class BuiltIn(Cohort):
    """A method written for arrays. It gets the comments as text, like any other, and reads them itself."""

    def __init__(self, layout: Layout, readers: int) -> None:
        self.layout, self.readers = layout, readers
        self._since: list[tuple[FeedbackBlock, ExplicitFeedback, dict[str, Any] | None]] = []
        """Every block from the first that may yet be retracted, and for those that may, the state before them."""

    def observe(self, feedback: FeedbackBlock) -> None:
        self._fold(feedback, explicit_feedback(feedback, map(packing_reader(self.layout), feedback.comments)))

    def retract(self, withdrawal: Withdrawal) -> None:
        """Go back to before the block and fold the later ones again, as the ledger does for one reader."""
        index = next(index for index, (block, _, _) in enumerate(self._since) if block.label == withdrawal.label)
        (_, _, before), *later = self._since[index:]
        del self._since[index:]
        vars(self).update(before or {})
        for feedback, explicit, _ in later:
            self._fold(feedback, explicit)

    def ask(self, chapter: int, context: int) -> Flags:
        return np.repeat(opening_questions(self.layout, chapter), self.readers, axis=1)

    def _fold(self, feedback: FeedbackBlock, explicit: ExplicitFeedback) -> None:
        if feedback.revocable:
            self._since.append((feedback, explicit, deepcopy({k: v for k, v in vars(self).items() if k != "_since"})))
        elif self._since:
            self._since.append((feedback, explicit, None))
        self.learn(feedback, explicit)

    def learn(self, feedback: FeedbackBlock, explicit: ExplicitFeedback) -> None:
        raise NotImplementedError

    def train(self, events: Sequence[Feedback]) -> None:
        self.start_from(crowd_prior(events, self.layout))

    def start_from(self, prior: Prior) -> None:
        """Before any feedback."""
        raise NotImplementedError


def opening_questions(layout: Layout, chapter: int) -> Flags:
    """A column. What a baseline asks everyone: before chapter 1, the axes to which the author gives the most room."""
    return worthiest((layout.highest - layout.lowest) * (chapter == 1))


class EngineCohort(BuiltIn):
    """The shipped engine's own update and planner, over a block of readers."""

    members = frozenset({"observe", "state", "plan", "predict", "explain", "ask", "train"})
    """`explain` is asked of the ordinary form."""

    def __init__(self, layout: Layout, readers: int, settings: EngineSettings | None = None) -> None:
        super().__init__(layout, readers)
        self._encoder = StateEncoder(layout, readers, settings or EngineSettings())
        self._typed = Commenters(layout, partial(TypedWishes, _guard(layout)), TypedWishes.hear, _is_felt)

    def observe(self, feedback: FeedbackBlock) -> None:
        super().observe(feedback)
        self._typed.observe(feedback)

    def retract(self, withdrawal: Withdrawal) -> None:
        super().retract(withdrawal)
        self._typed.retract(withdrawal.label)

    def learn(self, feedback: FeedbackBlock, explicit: ExplicitFeedback) -> None:
        self._encoder.update(feedback, explicit)

    def start_from(self, prior: Prior) -> None:
        self._encoder = StateEncoder(self.layout, self.readers, self._encoder.settings, prior)

    def state(self, chapter: int, context: int) -> StateBlock:
        state = self._encoder.state(chapter, context)
        state.briefs = partial(self._briefs, chapter, context)
        return state

    def confidence(self, chapter: int, context: int) -> Floats:
        return self._encoder.confidence(chapter, context)

    def plan(self, chapter: int, context: int) -> PlanBlock:
        learners, place = self._typed.learners(), self.layout.context_name(context)
        asked = np.zeros(self.readers, np.int8)
        asked[list(learners)] = [wishes.variety(chapter, place) for wishes in learners.values()]
        plan = steer(self._encoder, chapter, context, asked)
        for row, reader in self._barred(chapter, context):
            plan.axes[row, reader] = self.layout.lowest[row, 0]
        plan.briefs = partial(self._briefs, chapter, context)
        return plan

    def predict(self, chapter: int, context: int, axes: Floats) -> BehaviorBlock:
        return forecast(self._encoder, chapter, context, axes)

    def ask(self, chapter: int, context: int) -> Flags:
        barred = np.zeros((len(self.layout.axes), self.readers), np.bool_)
        for cell in self._barred(chapter, context):
            barred[cell] = True
        return questions(self._encoder, chapter, context, barred)

    def _barred(self, chapter: int, context: int) -> Iterator[tuple[int, int]]:
        """Each axis and reader where a limit rules the axis out."""
        place = self.layout.context_name(context)
        for reader, wishes in self._typed.learners().items():
            for row, axis in enumerate(self.layout.axes):
                if wishes.touches(axis, chapter, place):
                    yield row, reader

    def _briefs(self, chapter: int, context: int) -> list[Brief]:
        briefs = [Brief()] * self.readers
        for reader, wishes in self._typed.learners().items():
            briefs[reader] = Brief.of(wishes.live(chapter, self.layout.context_name(context)))
        return briefs


@lru_cache(maxsize=4)
def _guard(layout: Layout) -> Guard:
    return Guard(layout.story)


def _is_felt(reading: Reading) -> bool:
    """Whether it has a typed wish of a kind that a simulated reader would notice in a chapter."""
    return bool(reading.requests) and any(
        each.sure and (each.kind in ("limit", "focus") or each.subject == "variety") for each in reading.requests
    )


class EventSourced(Generic[L]):
    """A baseline with the ordinary members, for one reader at a time. Like the engine, it folds over live events."""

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


class StateBaseline(EventSourced[_Single]):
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


class TrainableBaseline(StateBaseline):
    """One that can start its readers where a log's readers centre, and that asks them questions."""

    def __init__(self, kind: Callable[[Layout, int], BuiltIn], story: Story) -> None:
        self._kind, self._prior = kind, Prior.untrained(Layout(story), EngineSettings())
        super().__init__(self._started, story)

    def train(self, events: Sequence[Feedback]) -> None:
        self._prior = crowd_prior(events, self._layout)

    def ask(self, reader: str, chapter: int, context: str | None) -> list[str]:
        return list(compress(self._layout.axes, opening_questions(self._layout, chapter)[:, 0]))

    def _started(self, layout: Layout, readers: int) -> BuiltIn:
        cohort = self._kind(layout, readers)
        cohort.start_from(self._prior)
        return cohort
