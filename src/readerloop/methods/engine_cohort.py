"""The shipped engine's own update and planner, over a block of readers."""

from readerloop.blocks import BehaviorBlock, FeedbackBlock, Floats, Layout, PlanBlock, StateBlock
from readerloop.engine.model.encoder import StateEncoder
from readerloop.engine.model.forecast import forecast
from readerloop.engine.model.settings import EngineSettings
from readerloop.engine.model.wishes import ExplicitFeedback
from readerloop.engine.planning.steering import steer
from readerloop.methods.cohort import BuiltIn


class EngineCohort(BuiltIn):
    members = frozenset({"observe", "state", "plan", "predict", "explain"})
    """`explain` is asked of the ordinary form."""

    def __init__(self, layout: Layout, readers: int, settings: EngineSettings | None = None) -> None:
        super().__init__(layout, readers)
        self._encoder = StateEncoder(layout, readers, settings or EngineSettings())

    def learn(self, feedback: FeedbackBlock, explicit: ExplicitFeedback) -> None:
        self._encoder.update(feedback, explicit)

    def state(self, chapter: int, context: int) -> StateBlock:
        return self._encoder.state(chapter, context)

    def confidence(self, chapter: int, context: int) -> Floats:
        return self._encoder.confidence(chapter, context)

    def plan(self, chapter: int, context: int) -> PlanBlock:
        return steer(self._encoder, chapter, context)

    def predict(self, chapter: int, context: int, axes: Floats) -> BehaviorBlock:
        return forecast(self._encoder, chapter, context, axes)
