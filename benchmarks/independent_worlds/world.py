"""How a world's readers enjoy a chapter and what they show of it, both as draws and as a likelihood.

Arrays have the axis first and the reader second. The posterior adds a last index for its particles.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from readerloop.blocks import Layout
from readerloop.starter import example_story

Array = NDArray[Any]

LAYOUT = Layout(example_story())
AXES = len(LAYOUT.axes)
WORDS = 1800
USUAL_SECONDS = 430.0
TINY = 1e-12


def logistic(value: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * value))


def along_axes(values: Any, like: Array) -> Array:
    """One value for each axis, shaped to broadcast against `like`."""
    return np.asarray(values, np.float32).reshape(-1, *[1] * (like.ndim - 1))


class Readers(NamedTuple):
    """What is hidden from a method."""

    ideal: Array
    weights: Array
    generosity: Array
    slowness: Array


class Signals(NamedTuple):
    """A chapter, and what each reader showed of it. NaN stars are no rating."""

    axes: Array
    stars: Array
    seconds: Array
    wants: Array

    def of(self, readers: Array) -> "Signals":
        return Signals(*(each[..., readers] for each in self))


@dataclass(frozen=True)
class World:
    name: str
    chapters: int
    lean: Callable[[Array], Array]
    """From standard normal draws to how far the ideal lies from the story's default."""
    curve: Callable[[Array, Array], Array]
    """From the gaps (ideal less chapter) and the weights to enjoyment, which is 1 at the ideal and never under 0."""
    salience: Callable[[Array, Array], Array]
    """From the gaps and the weights to each axis's odds of being the one that is pressed."""
    press_rate: tuple[float, float]
    """The chance of a button at enjoyment 0 and at enjoyment 1."""
    direction_blur: float
    """The scale of the logistic noise on a gap, when the reader decides between more and less."""
    rating_rate: float
    rating_noise: float
    """The scale of the logistic noise, in stars."""
    generosity: float
    """The standard deviation of readers' own offsets, in stars."""
    dwell_slope: float
    """What the whole range of enjoyment adds to the log of the reading time."""
    dwell_noise: float
    slowness: float
    """The standard deviation of readers' own offsets to the log of the reading time."""
    quit_rate: float = 0.0
    """The chance of leaving after a chapter at enjoyment 0. It falls with the square of what enjoyment lacks."""
    weights: tuple[float, ...] = (1.0,) * AXES
    weight_spread: float = 0.0
    """The standard deviation of the log of each reader's own factor on each weight."""

    @property
    def traits(self) -> int:
        """How many standard normal draws make a reader."""
        return AXES + 2 + (AXES if self.weight_spread else 0)

    def readers(self, traits: Array) -> Readers:
        weights = along_axes(self.weights, traits)
        if self.weight_spread:
            weights = weights * np.exp(self.weight_spread * traits[AXES + 2 :])
        return Readers(
            ideal=np.clip(along_axes(LAYOUT.default, traits) + self.lean(traits[:AXES]), 0, 1),
            weights=weights / weights.sum(axis=0),
            generosity=self.generosity * traits[AXES],
            slowness=self.slowness * traits[AXES + 1],
        )

    def enjoyment(self, readers: Readers, axes: Array) -> Array:
        return self.curve(readers.ideal - axes, readers.weights)

    def stay_chance(self, enjoyment: Array) -> Array:
        return np.asarray(1 - self.quit_rate * (1 - enjoyment) ** 2)

    def respond(self, readers: Readers, axes: Array, rng: np.random.Generator) -> Signals:
        """The draws do not depend on the chapter, so that methods meet the same luck."""
        enjoyment, count = self.enjoyment(readers, axes), axes.shape[1]
        rates, presses, choice, direction = rng.random((4, count))
        stars = np.rint(self._stars(readers, enjoyment) + rng.logistic(0, self.rating_noise, count)).clip(1, 5)
        seconds = np.exp(self._log_seconds(readers, enjoyment) + rng.normal(0, self.dwell_noise, count))
        gaps = readers.ideal - axes
        axis = (self._axis_chances(gaps, readers.weights).cumsum(axis=0)[:-1] < choice).sum(axis=0)
        pressed = (np.arange(AXES)[:, None] == axis) & (presses < self._press_chance(enjoyment))
        wants = pressed * np.where(direction < logistic(gaps / self.direction_blur), 1, -1)
        stars[rates >= self.rating_rate] = np.nan
        return Signals(axes, stars.astype(np.float32), seconds.astype(np.float32), wants.astype(np.int8))

    def log_likelihood(self, particles: Readers, seen: Signals) -> Array:
        """Reader by particle, up to a constant: of all the signals, of no button, and of reading on."""
        gaps = particles.ideal - seen.axes[..., None]
        enjoyment = self.curve(gaps, particles.weights)
        chance, press = self.stay_chance(enjoyment), self._press_chance(enjoyment)
        pressed = np.asarray(seen.wants.any(axis=0))
        chance *= np.where(pressed[:, None], press, 1 - press)

        who = np.flatnonzero(pressed)
        axis = np.abs(seen.wants[:, who]).argmax(axis=0)
        weights = particles.weights[:, who] if self.weight_spread else particles.weights
        chance[who] *= self._axis_chances(gaps[:, who], weights)[axis, np.arange(who.size)]
        chance[who] *= logistic(seen.wants[axis, who][:, None] * gaps[axis, who] / self.direction_blur)

        who = np.flatnonzero(~np.isnan(seen.stars))
        stars, felt = seen.stars[who, None], self._stars(particles, enjoyment)[who]
        top, bottom = np.where(stars == 5, np.inf, stars + 0.5), np.where(stars == 1, -np.inf, stars - 0.5)
        chance[who] *= logistic((top - felt) / self.rating_noise) - logistic((bottom - felt) / self.rating_noise)

        surprise = (np.log(seen.seconds)[:, None] - self._log_seconds(particles, enjoyment)) / self.dwell_noise
        return np.asarray(np.log(np.maximum(chance, TINY)) - 0.5 * surprise**2)

    def _stars(self, readers: Readers, enjoyment: Array) -> Array:
        return np.asarray(1 + 4 * enjoyment + readers.generosity)

    def _log_seconds(self, readers: Readers, enjoyment: Array) -> Array:
        return np.asarray(float(np.log(USUAL_SECONDS)) + self.dwell_slope * (enjoyment - 1) + readers.slowness)

    def _press_chance(self, enjoyment: Array) -> Array:
        worst, best = self.press_rate
        return worst + (best - worst) * enjoyment

    def _axis_chances(self, gaps: Array, weights: Array) -> Array:
        odds = self.salience(gaps, weights) + TINY
        return np.asarray(odds / odds.sum(axis=0))
