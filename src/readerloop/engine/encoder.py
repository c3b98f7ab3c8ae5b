"""From feedback to reader state: one update over an array of readers, one in the service and thousands in `bench`.

No operation mixes two readers' columns, which is why nothing can leak.
"""

import numpy as np

from readerloop.blocks import FeedbackBlock, Floats, Layout, StateBlock, filled, top_threads
from readerloop.engine.awaited import Awaited
from readerloop.engine.habits import Habits
from readerloop.engine.mood import Mood
from readerloop.engine.said import Said
from readerloop.engine.settings import Settings
from readerloop.engine.sincerity import Sincerity
from readerloop.engine.tastes import Tastes


class Encoder:
    def __init__(self, layout: Layout, readers: int, settings: Settings) -> None:
        self.layout, self.settings = layout, settings
        self.tastes = Tastes(layout, readers, settings)
        self.habits = Habits(readers, settings)
        self.mood = Mood(layout, readers)
        self.awaited = Awaited(layout, readers)
        self.chapters_read = filled(readers, 0)
        self.comments_made = filled(readers, 0)
        self._sincerity = Sincerity(readers, settings)
        self._latest = np.zeros(readers, np.int32)

    def update(self, feedback: FeedbackBlock, said: Said) -> Floats:
        """Returns how far each of the wishes moved its preference."""
        verdict = self.habits.judge(feedback)
        described = ~np.isnan(feedback.axes).all(axis=0)
        turned = feedback.present & (verdict.acted | described) & (feedback.chapter > self._latest)
        if turned.any():
            self._latest = np.where(turned, feedback.chapter, self._latest)
            self.chapters_read += turned
            self.mood.read(feedback.axes, turned, self.tastes.mean)
            self.awaited.read(feedback.chapter, turned)
        self.comments_made[feedback.commenters] += 1
        self.mood.react(feedback, verdict, said.tone)
        self.awaited.hear(feedback, said)

        wishes, general = said.wishes, ~said.wishes.local
        informed = verdict.acted.copy()
        informed[wishes.reader[general]] = True
        self.tastes.age(feedback, informed)
        if verdict.acted.any():
            self.tastes.watch(feedback.axes, verdict)
        if not len(wishes):
            return filled(0, 0)
        change = self.tastes.hear(wishes, self._sincerity.weigh(wishes, verdict.warmth), feedback.axes, verdict.warmth)
        self.mood.request(wishes.only(general), change[general])
        return change

    def state(self, chapter: int, context: int) -> StateBlock:
        mood, awaited = self.mood, top_threads(self.awaited.urgency(chapter))
        return StateBlock(
            self.tastes.preferences(chapter, context), mood.trust, mood.fatigue, mood.satisfaction, awaited
        )

    def confidence(self, chapter: int, context: int) -> Floats:
        """A row for each axis, and then for trust, fatigue and satisfaction."""
        return np.concatenate([self.tastes.confidence(chapter, context), self.mood.confidence()])
