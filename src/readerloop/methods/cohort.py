"""A method in array form: one instance that serves a block of readers."""

from copy import deepcopy
from typing import Any

from readerloop.blocks import BehaviorBlock, Delivery, FeedbackBlock, Floats, Layout, PlanBlock, StateBlock, Withdrawal
from readerloop.engine.model.wishes import ExplicitFeedback, explicit_feedback, remembering_reader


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


class BuiltIn(Cohort):
    """A method written for arrays. It gets the comments as text, like any other, and reads them itself."""

    def __init__(self, layout: Layout, readers: int) -> None:
        self.layout, self.readers = layout, readers
        self._since: list[tuple[FeedbackBlock, ExplicitFeedback, dict[str, Any] | None]] = []
        """Every block from the first that may yet be retracted, and for those that may, the state before them."""

    def observe(self, feedback: FeedbackBlock) -> None:
        self._fold(feedback, explicit_feedback(feedback, list(map(remembering_reader(self.layout), feedback.comments))))

    def retract(self, withdrawal: Withdrawal) -> None:
        """Go back to before the block and fold the later ones again, as the ledger does for one reader."""
        index = next(index for index, (block, _, _) in enumerate(self._since) if block.label == withdrawal.label)
        (_, _, before), *later = self._since[index:]
        del self._since[index:]
        vars(self).update(before or {})
        for feedback, explicit, _ in later:
            self._fold(feedback, explicit)

    def _fold(self, feedback: FeedbackBlock, explicit: ExplicitFeedback) -> None:
        if feedback.revocable:
            self._since.append((feedback, explicit, deepcopy({k: v for k, v in vars(self).items() if k != "_since"})))
        elif self._since:
            self._since.append((feedback, explicit, None))
        self.learn(feedback, explicit)

    def learn(self, feedback: FeedbackBlock, explicit: ExplicitFeedback) -> None:
        raise NotImplementedError
