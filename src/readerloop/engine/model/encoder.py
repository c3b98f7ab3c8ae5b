"""From feedback to reader state: one update over an array of readers, one in the service and thousands in `bench`.

No operation mixes two readers' columns, which is why nothing can leak.
"""

import numpy as np

from readerloop.blocks import FeedbackBlock, Flags, Floats, Layout, StateBlock, filled
from readerloop.engine.model.expectations import Expectations
from readerloop.engine.model.habits import Habits
from readerloop.engine.model.mood import Mood
from readerloop.engine.model.prior import Prior
from readerloop.engine.model.settings import EngineSettings
from readerloop.engine.model.tastes import Sincerity, Tastes
from readerloop.engine.model.variety import Variety
from readerloop.engine.model.wishes import ExplicitFeedback


class StateEncoder:
    def __init__(self, layout: Layout, readers: int, settings: EngineSettings, prior: Prior | None = None) -> None:
        self.layout, self.settings = layout, settings
        self.prior = prior or Prior.untrained(layout, settings)
        self.tastes = Tastes(layout, readers, settings, self.prior)
        self.habits = Habits(readers, settings)
        self.mood = Mood(layout, readers)
        self.variety = Variety(readers, settings)
        self.expectations = Expectations(layout, readers)
        self.chapters_read = filled(readers, 0)
        self.comments_made = filled(readers, 0)
        self._sincerity = Sincerity(readers, settings)
        self._latest_read = np.zeros(readers, np.int32)
        self._latest_described = np.zeros(readers, np.int32)

    def update(self, feedback: FeedbackBlock, explicit: ExplicitFeedback) -> Floats:
        """Returns how far each of the wishes moved its preference."""
        described, feedback = feedback.axes, feedback.lasting()
        implicit = self.habits.judge(feedback)
        axes = self._turn_page(feedback, implicit.acted)
        if described is not feedback.axes:  # a limited wish is still measured from the chapter that it is about
            axes = np.where(np.isnan(described), axes, described)
        self.comments_made[feedback.commenters] += 1
        self.mood.react(feedback, implicit, explicit.tone)
        self.expectations.hear(feedback, explicit, self._latest_read)

        wishes, general = explicit.wishes, ~explicit.wishes.local
        informed = implicit.acted.copy()
        informed[wishes.reader[general]] = True
        self.tastes.age(feedback, informed)
        if implicit.acted.any():
            self.tastes.watch(axes, implicit)
            self.variety.watch(implicit, feedback.chapter == self._latest_described)
        if not len(wishes):
            return filled(0, 0)
        change = self.tastes.hear(
            wishes, self._sincerity.weigh(wishes, implicit.warmth), axes, implicit.warmth, feedback.chapter
        )
        self.mood.request(wishes.only(general), change[general])
        return change

    def _turn_page(self, feedback: FeedbackBlock, acted: Flags) -> Floats:
        """Note each new chapter once, however many events tell of it. Returns what is known of the event's chapter."""
        chapter, unknown = feedback.chapter, np.isnan(feedback.axes)
        described = feedback.present & ~unknown.all(axis=0)
        if (turned := (acted | described) & (chapter > self._latest_read)).any():
            self._latest_read = np.where(turned, chapter, self._latest_read)
            self.chapters_read += turned
            self.expectations.read(chapter, turned)
        if (fresh := described & (chapter > self._latest_described)).any():
            self._latest_described = np.where(fresh, chapter, self._latest_described)
            change, unasked = self.mood.read(feedback.axes, fresh, self.tastes.mean)
            self.variety.read(change, fresh, unasked)
        if not unknown.any():
            return feedback.axes
        return np.where(unknown & (chapter == self._latest_described), self.mood.previous, feedback.axes)

    def resting(self, chapter: int, context: int) -> Flags:
        """Axis by reader: the favourites to rest in this chapter. A wish that holds here comes first."""
        worn = self.mood.worn & (chapter == self._latest_described + 1)
        return worn & (self.tastes.overlay.at(chapter, context) == 0) if worn.any() else worn

    def state(self, chapter: int, context: int) -> StateBlock:
        mood, expected = self.mood, self.expectations.awaited(chapter, context)
        return StateBlock(
            self.tastes.preferences(chapter, context), mood.trust, mood.fatigue, mood.satisfaction, expected
        )

    def confidence(self, chapter: int, context: int) -> Floats:
        """A row for each axis, and then for trust, fatigue and satisfaction."""
        return np.concatenate([self.tastes.confidence(chapter, context), self.mood.confidence()])
