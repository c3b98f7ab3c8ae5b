"""How much change between chapters each reader wants, as their behaviour shows it."""

import numpy as np

from readerloop.blocks import Flags, Floats, filled
from readerloop.engine.model.habits import ImplicitFeedback
from readerloop.engine.model.settings import EngineSettings

_USUAL_CHANGE = 0.12
"""The mean change on an axis between two chapters, at the usual swing."""
_MOST = 1.6


class Variety:
    """A normal belief about a slope: how much better a chapter goes for differing more from the one before it.

    Ratings are few and noisy, so it moves slowly unless a reader is consistent. A crowd's log tells much more.
    """

    def __init__(self, readers: int, settings: EngineSettings) -> None:
        self._settings = settings
        self._slope = filled(readers, 0)
        self._variance = filled(readers, settings.variety_sd**2)
        self._accustomed = filled(readers, np.nan)
        self._departure = filled(readers, 0)
        """How much more than usual the latest chapter changed."""

    def read(self, change: Floats, readers: Flags, telling: Flags) -> None:
        """These readers have had a new chapter. It is `telling` unless it changed because they asked."""
        size = np.minimum(change * (1 / _USUAL_CHANGE), 3)
        np.copyto(self._accustomed, size, where=telling & (self._accustomed != self._accustomed))
        np.copyto(self._departure, np.where(telling, size - self._accustomed, 0), where=readers)
        self._accustomed += self._settings.habit_rate * self._departure * readers

    def watch(self, implicit: ImplicitFeedback, latest: Flags) -> None:
        """`latest` is set where the behaviour is about the latest chapter."""
        departure = self._departure * latest
        gain = self._variance * departure
        damping = 1 / (1 + implicit.information * gain * departure)
        self._slope += gain * (implicit.evidence - implicit.information * self._slope * departure) * damping
        self._variance -= gain * gain * implicit.information * damping

    def wanted(self) -> Floats:
        """As a multiple of what the crowd wants."""
        multiple: Floats = (1 + self._settings.variety_reach * self._slope).clip(0, _MOST)
        return multiple
