"""The simple methods that any other has to beat. `benchmarks/tune_baselines.py` finds their parameters."""

from dataclasses import dataclass

import numpy as np

from readerloop.blocks import FeedbackBlock, Layout, StateBlock, filled
from readerloop.methods.cohort import Cohort


class NoUpdate(Cohort):
    """Ignores all feedback."""

    members = frozenset({"observe", "state"})

    def __init__(self, layout: Layout, readers: int) -> None:
        self._preferences = layout.defaults(readers)

    def observe(self, feedback: FeedbackBlock) -> None:
        pass

    def state(self, chapter: int, context: int) -> StateBlock:
        return StateBlock.of(self._preferences.clip(0, 1))


@dataclass(frozen=True)
class LastFeedbackSettings:
    step: float = 0.23
    anchor: float = 0.5
    """How far the step starts from the chapter remarked on (1) and not from the current preference (0)."""


class LastFeedback(NoUpdate):
    """Each axis lies one step beyond where it stood when the reader last remarked on it."""

    def __init__(self, layout: Layout, readers: int, settings: LastFeedbackSettings | None = None) -> None:
        super().__init__(layout, readers)
        self._settings = settings or LastFeedbackSettings()

    def observe(self, feedback: FeedbackBlock) -> None:
        wished = np.nonzero(feedback.wants)
        now = self._preferences[wished]
        start = now + self._settings.anchor * (feedback.axes[wished] - now)
        self._preferences[wished] = (start + self._settings.step * feedback.wants[wished]).clip(0, 1)


@dataclass(frozen=True)
class MovingAverageSettings:
    step: float = 0.46
    """A wish points this far beyond the chapter remarked on."""
    rate: float = 0.5
    settling: float = 0.2
    """The nth wish on an axis has the weight `rate / (1 + settling * (n - 1))`."""
    rating_pull: float = 0.14
    """How far one star above the reader's average draws the preferences toward that chapter."""
    behaviour_pull: float = 0.14
    """The same for a reread, and away from the chapter for a fast swipe."""
    habit_rate: float = 0.42
    """The weight of the newest chapter in the reader's average reaction."""


class MovingAverage(NoUpdate):
    """A running average of where wishes point, drawn also toward chapters that went better than usual."""

    def __init__(self, layout: Layout, readers: int, settings: MovingAverageSettings | None = None) -> None:
        super().__init__(layout, readers)
        self._settings = settings or MovingAverageSettings()
        self._wishes = np.zeros_like(self._preferences)
        self._usual_rating = filled(readers, np.nan)
        self._usual_behaviour = filled(readers, 0)

    def observe(self, feedback: FeedbackBlock) -> None:
        settings = self._settings
        self._usual_rating = np.where(np.isnan(self._usual_rating), feedback.rating, self._usual_rating)
        stars = np.nan_to_num(feedback.rating - self._usual_rating)
        behaviour = (feedback.reread == 1).astype(np.float32) - (feedback.fast_swipe == 1) - self._usual_behaviour
        self._usual_rating += settings.habit_rate * stars
        self._usual_behaviour += settings.habit_rate * behaviour
        pull = settings.rating_pull * stars + settings.behaviour_pull * behaviour
        self._preferences += pull * (feedback.axes - self._preferences)

        wished = np.nonzero(feedback.wants)
        target = feedback.axes[wished] + settings.step * feedback.wants[wished]
        weight = settings.rate / (1 + settings.settling * self._wishes[wished])
        self._preferences[wished] += weight * (target - self._preferences[wished])
        self._wishes[wished] += 1
        np.clip(self._preferences, 0, 1, out=self._preferences)


BASELINES = {"no_update": NoUpdate, "last_feedback": LastFeedback, "moving_average": MovingAverage}
