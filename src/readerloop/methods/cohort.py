"""A method in array form: one instance that serves a block of readers."""

from readerloop.blocks import BehaviorBlock, FeedbackBlock, Floats, Layout, PlanBlock, StateBlock
from readerloop.engine.said import Said, listen, remembering_reader


class Cohort:
    """Only the functions named in `members` are called. A context is a row of the story's `Layout`."""

    members: frozenset[str]

    def observe(self, feedback: FeedbackBlock) -> None:
        raise NotImplementedError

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

    def observe(self, feedback: FeedbackBlock) -> None:
        self.learn(feedback, listen(feedback, list(map(remembering_reader(self.layout), feedback.comments))))

    def learn(self, feedback: FeedbackBlock, said: Said) -> None:
        raise NotImplementedError
