"""Trust, fatigue and satisfaction, and how long each favourite has been served without a rest."""

import numpy as np

from readerloop.blocks import FeedbackBlock, Flags, Floats, Layout, filled, flagged, sigmoid
from readerloop.core.records import UNTOUCHED_MOOD
from readerloop.engine.model.habits import ImplicitFeedback
from readerloop.engine.model.wishes import Wishes

_NOTICED_CHANGE = 0.075
"""The mean change between two chapters at which their sameness has fallen to 1/e."""
_TIRING = 0.2
_WARMING = 0.35
_TONE = 0.8
_GRANTED = 0.05
"""The move that answers a request."""
_TRUST_WON, _TRUST_LOST, _TRUST_KEPT = 0.04, 0.07, 0.96
_REST_AFTER = 9
"""A favourite is rested for one chapter after it has been served this many running."""
_HEAVY = 0.16
"""A chapter this far toward a reader's side of an axis serves it as a favourite."""


def sameness(change: Floats) -> Floats:
    """From 0 to 1, how alike two chapters feel, given their mean change on an axis."""
    alike: Floats = np.exp(-np.square(change / _NOTICED_CHANGE))
    return alike


class Mood:
    def __init__(self, layout: Layout, readers: int) -> None:
        self._default = layout.default
        self.fatigue = filled(readers, UNTOUCHED_MOOD["fatigue"])
        self.warmth = filled(readers, 0)
        self._goodwill = filled(readers, 0)
        self._served = np.zeros((len(layout.axes), readers), np.int8)
        """For how many chapters running each axis has leaned heavily this reader's way."""
        self.previous = filled(self._served.shape, np.nan)
        """What the latest chapter that was described was like."""
        self._requested = np.zeros_like(self._served)

    @property
    def trust(self) -> Floats:
        return (UNTOUCHED_MOOD["trust"] + self._goodwill).clip(0, 1)

    @property
    def satisfaction(self) -> Floats:
        return sigmoid(2 * self.warmth)

    @property
    def worn(self) -> Flags:
        """Axis by reader: the favourites that are due a rest."""
        return self._served >= _REST_AFTER

    def read(self, axes: Floats, readers: Flags, tastes: Floats) -> tuple[Floats, Flags]:
        """These readers have had a new chapter. Returns its mean change, and where that is known and unasked for."""
        change = axes - self.previous
        known = (change == change) & readers  # false for NaN
        change[~known] = 0
        compared = known.sum(axis=0, dtype=np.float32)
        size, unasked = np.abs(change).sum(axis=0) / np.maximum(compared, 1), compared > 0
        self.fatigue = self.fatigue + _TIRING * (sameness(size) - self.fatigue) * unasked

        axis, reader = flagged(known & (self._requested != 0))
        granted = self._requested[axis, reader] * change[axis, reader] > _GRANTED
        self._goodwill[readers] *= _TRUST_KEPT
        np.add.at(self._goodwill, reader, np.where(granted, np.float32(_TRUST_WON), np.float32(-_TRUST_LOST)))
        self._requested[axis, reader], unasked[reader] = 0, False

        lean = axes - self._default
        heavy = (lean > _HEAVY) & (tastes > self._default) | (lean < -_HEAVY) & (tastes < self._default)
        self._served += readers
        self._served *= (heavy & (self._served <= _REST_AFTER)) | ~readers
        np.copyto(self.previous, axes, where=readers)
        return size, unasked

    def react(self, feedback: FeedbackBlock, implicit: ImplicitFeedback, tone: Floats) -> None:
        felt = implicit.acted | (tone != 0)
        self.warmth += _WARMING * (implicit.warmth + _TONE * tone - self.warmth) * felt
        self._goodwill -= np.float32(_TRUST_LOST) * (feedback.continued == 0)

    def request(self, wishes: Wishes, change: Floats) -> None:
        """The next chapter will show whether these lasting wishes were heard. What was just asked for is not stale."""
        self._requested[wishes.cell] = np.sign(change)
        self._served[wishes.cell] = 0

    def confidence(self) -> Floats:
        """Three rows: the chance that trust, fatigue and satisfaction have each changed in the believed direction."""
        logits = [5 * np.abs(self._goodwill), 0.8 + 8 * self.fatigue, 2.2 * np.abs(self.warmth)]
        return sigmoid(np.array(logits))
