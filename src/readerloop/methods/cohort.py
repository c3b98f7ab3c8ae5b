"""A method in array form: one instance that serves a block of readers."""

from readerloop.blocks import FeedbackBlock, PlanBlock, StateBlock


class Cohort:
    """Only the functions named in `members` are called. A context is a row of the story's `Layout`."""

    members: frozenset[str]

    def observe(self, feedback: FeedbackBlock) -> None:
        raise NotImplementedError

    def state(self, chapter: int, context: int) -> StateBlock:
        raise NotImplementedError

    def plan(self, chapter: int, context: int) -> PlanBlock:
        raise NotImplementedError
