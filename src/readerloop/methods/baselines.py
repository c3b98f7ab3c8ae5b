"""The simple methods that any other has to beat. `benchmarks/tune_baselines.py` finds their parameters.

They read comments with the engine's own comment reader, and keep to a wish's scope and expiry as it does.
"""

from dataclasses import dataclass

import numpy as np

from readerloop.blocks import FeedbackBlock, Floats, Ints, Layout, StateBlock, filled, top_threads
from readerloop.comments.reading import PLAIN
from readerloop.engine.model.wishes import BUTTON, ExplicitFeedback, Overlay, Wishes
from readerloop.methods.cohort import BuiltIn


class NoUpdate(BuiltIn):
    """Ignores all feedback."""

    members = frozenset({"observe", "state"})

    def learn(self, feedback: FeedbackBlock, explicit: ExplicitFeedback) -> None:
        pass

    def state(self, chapter: int, context: int) -> StateBlock:
        return StateBlock.of(self.layout.defaults(self.readers))


class Asks:
    """The threads asked after since the last chapter, however late the request arrives."""

    def __init__(self, layout: Layout, readers: int) -> None:
        self._due = np.zeros((len(layout.threads), readers), np.int32)
        self._latest = np.zeros(readers, np.int32)

    def hear(self, feedback: FeedbackBlock, explicit: ExplicitFeedback) -> None:
        self._latest = np.maximum(self._latest, feedback.chapter * feedback.present)
        self._due[explicit.asked, explicit.askers] = self._latest[explicit.askers] + 1

    def at(self, chapter: int) -> Ints:
        return top_threads((self._due == chapter).astype(np.int8))


class Follower(BuiltIn):
    """Moves a preference on each wish, and expects next the threads that were just asked after."""

    members = frozenset({"observe", "state"})

    def __init__(self, layout: Layout, readers: int) -> None:
        super().__init__(layout, readers)
        self.general = layout.defaults(readers)
        self._overlay = Overlay(self.general.shape)
        self._asks = Asks(layout, readers)

    def move(self, wishes: Wishes, now: Floats, level: Floats) -> Floats:
        """Where each wish takes its preference from `now`, after a chapter at `level`."""
        raise NotImplementedError

    def learn(self, feedback: FeedbackBlock, explicit: ExplicitFeedback) -> None:
        wishes, local = explicit.wishes, explicit.wishes.local
        now = self.general[wishes.cell] + self._overlay.beneath(wishes)
        level = np.where(np.isnan(feedback.axes[wishes.cell]), now, feedback.axes[wishes.cell])
        moved = self.move(wishes, now, level).clip(0, 1)
        self.general[wishes.only(~local).cell] = moved[~local]
        self._overlay.add(wishes, moved - now)
        self._asks.hear(feedback, explicit)

    def state(self, chapter: int, context: int) -> StateBlock:
        state = StateBlock.of((self.general + self._overlay.at(chapter, context)).clip(0, 1))
        state.expectations = self._asks.at(chapter)
        return state


def push(wishes: Wishes, emphasis: float) -> Floats:
    """Each wish's direction, times 1 for a button or plain words, and more or less for strong or mild ones."""
    pushes: Floats = wishes.direction * np.where(wishes.strength == BUTTON, 1, wishes.strength / PLAIN) ** emphasis
    return pushes


@dataclass(frozen=True)
class LastFeedbackSettings:
    step: float = 0.2
    emphasis: float = 0.57
    anchor: float = 0.62
    """How far the step starts from the chapter remarked on (1) and not from the current preference (0)."""


class LastFeedback(Follower):
    """Each axis lies one step beyond where it stood when the reader last remarked on it."""

    def __init__(self, layout: Layout, readers: int, settings: LastFeedbackSettings | None = None) -> None:
        super().__init__(layout, readers)
        self._settings = settings or LastFeedbackSettings()

    def move(self, wishes: Wishes, now: Floats, level: Floats) -> Floats:
        settings = self._settings
        return now + settings.anchor * (level - now) + settings.step * push(wishes, settings.emphasis)


@dataclass(frozen=True)
class MovingAverageSettings:
    step: float = 0.4
    """A wish points this far beyond the chapter remarked on."""
    emphasis: float = 0.5
    rate: float = 0.5
    settling: float = 0.61
    """The nth wish on an axis has the weight `rate / (1 + settling * (n - 1))`."""
    rating_pull: float = 0.1
    """How far one star above the reader's average draws the preferences toward that chapter."""
    behaviour_pull: float = 0.12
    """The same for a reread, and away from the chapter for a fast swipe."""
    habit_rate: float = 0.42
    """The weight of the newest chapter in the reader's average reaction."""


class MovingAverage(Follower):
    """A running average of where wishes point, drawn also toward chapters that went better than usual."""

    def __init__(self, layout: Layout, readers: int, settings: MovingAverageSettings | None = None) -> None:
        super().__init__(layout, readers)
        self._settings = settings or MovingAverageSettings()
        self._wishes = np.zeros_like(self.general)
        self._usual_rating = filled(readers, np.nan)
        self._usual_behaviour = filled(readers, 0)

    def learn(self, feedback: FeedbackBlock, explicit: ExplicitFeedback) -> None:
        settings = self._settings
        self._usual_rating = np.where(np.isnan(self._usual_rating), feedback.rating, self._usual_rating)
        stars = np.nan_to_num(feedback.rating - self._usual_rating)
        behaviour = (feedback.reread == 1).astype(np.float32) - (feedback.fast_swipe == 1) - self._usual_behaviour
        behaviour *= (feedback.reread >= 0) | (feedback.fast_swipe >= 0)
        self._usual_rating += settings.habit_rate * stars
        self._usual_behaviour += settings.habit_rate * behaviour
        drawn = (settings.rating_pull * stars + settings.behaviour_pull * behaviour) * (feedback.axes - self.general)
        drawn[np.isnan(drawn)] = 0
        self.general = (self.general + drawn).clip(0, 1)
        super().learn(feedback, explicit)

    def move(self, wishes: Wishes, now: Floats, level: Floats) -> Floats:
        settings = self._settings
        weight = settings.rate / (1 + settings.settling * self._wishes[wishes.cell])
        self._wishes[wishes.only(~wishes.local).cell] += 1
        moved: Floats = now + weight * (level + settings.step * push(wishes, settings.emphasis) - now)
        return moved
