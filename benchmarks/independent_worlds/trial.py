"""Runs methods on the same readers with the same luck, and compares them reader by reader."""

from typing import NamedTuple
from zlib import crc32

import numpy as np

from .methods import NewMethod
from .world import LAYOUT, Array, World

READERS = 400


class Estimate(NamedTuple):
    value: float
    error: float
    """The standard error."""

    def __str__(self) -> str:
        return f"{self.value:.3f} ± {self.error:.3f}"


def ratio(above: Array, below: Array) -> Estimate:
    """The ratio of two means over the same readers, with its error by the delta method."""
    value = above.mean() / below.mean()
    error = (above - value * below).std(ddof=1) / np.sqrt(above.size) / abs(below.mean())
    return Estimate(float(value), float(error))


class Trial:
    """A reader's utility is the enjoyment summed over the chapters read.

    Quitting is integrated out: each reader is followed to the end, and a chapter counts by the chance that they are
    still there. That has the same mean as drawing the quits, and less noise, for a method that treats readers apart.
    """

    def __init__(self, world: World, readers: int = READERS, seed: int = 0) -> None:
        self.world, self._count = world, readers
        drawing, self._luck = np.random.SeedSequence([seed, crc32(world.name.encode())]).spawn(2)
        traits = np.random.default_rng(drawing).standard_normal((world.traits, readers), np.float32)
        self.readers = world.readers(traits)
        self._default = self._utility([LAYOUT.default] * world.chapters)
        self.attainable: Array = self._utility([self.readers.ideal] * world.chapters) - self._default

    def gains(self, new_method: NewMethod) -> Array:
        """Each reader's utility under the method, less that under the story's default plan."""
        method, rng, plans = new_method(self._count), np.random.default_rng(self._luck), []
        for chapter in range(1, self.world.chapters + 1):
            plans.append(method.plan(chapter).copy())
            method.observe(chapter, self.world.respond(self.readers, plans[-1], rng))
        return np.asarray(self._utility(plans) - self._default)

    def ncfu(self, gains: Array) -> Estimate:
        """Given the difference of two methods' gains, this is their paired difference in NCFU."""
        return ratio(gains, self.attainable)

    def _utility(self, plans: list[Array]) -> Array:
        total, present = np.zeros(self._count), np.ones(self._count)
        for axes in plans:
            enjoyment = self.world.enjoyment(self.readers, axes)
            total += present * enjoyment
            present *= self.world.stay_chance(enjoyment)
        return total
