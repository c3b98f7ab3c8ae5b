"""The hidden state that changes as a reader reads: fatigue, satisfaction, trust, and the threads that they wait for."""

import numpy as np

from readerloop.blocks import Flags, Floats, Ints, Layout, cells, count, filled, sigmoid
from readerloop.core.records import UNTOUCHED_MOOD
from readerloop.sim.traits import Traits
from readerloop.sim.world import Dynamics, Lurching

_PATIENCE = 2
"""A request is judged this many chapters after it was made."""
_ENOUGH = 0.1
"""A move of this size meets a request in full, and so does ending within half of it from the ideal."""


class Jolts:
    """How much each chapter jars after the one before it, in a world where variety annoys."""

    def __init__(self, layout: Layout, who: Traits, lurching: Lurching, median_variety: float) -> None:
        self.cost, self.latest = lurching.cost, filled(len(who.segment), 0)
        self._bearable = _free_axes(layout) * lurching.tolerance / median_variety * who.variety
        self._previous: Floats | None = None

    def take_in(self, axes: Floats) -> None:
        if self._previous is not None:
            change = np.abs(axes - self._previous).sum(axis=0) / self._bearable
            self.latest = 1 - np.exp(-0.5 * change * change)
        self._previous = axes.copy()


def _free_axes(layout: Layout) -> int:
    return max(1, int((layout.highest > layout.lowest).sum()))


class HiddenState:
    def __init__(self, layout: Layout, who: Traits, dynamics: Dynamics) -> None:
        readers = len(who.segment)
        self._layout, self._who, self._dynamics = layout, who, dynamics
        self.trust = filled(readers, UNTOUCHED_MOOD["trust"])
        self.fatigue = filled(readers, UNTOUCHED_MOOD["fatigue"])
        self.satisfaction = filled(readers, UNTOUCHED_MOOD["satisfaction"])
        self.memory = layout.defaults(readers)
        """What recent chapters were like."""
        self.waiting: Flags = np.zeros_like(who.cares)
        self.due: Flags = np.zeros_like(who.cares)
        """The expectations that the last chapter created, which the next plan is to match."""
        self._fresh = _free_axes(layout) * who.variety
        """The change, summed over the axes, that makes a chapter wholly new."""
        self._threads = np.arange(len(layout.threads), dtype=np.int16)[:, None]
        self._requests: dict[int, tuple[Ints, Ints, Floats, Floats, Floats]] = {}

    def take_in(self, chapter: int, axes: Floats, tedium: Floats | float) -> None:
        """Sameness builds fatigue, and a request that is due is found met or ignored."""
        change = axes - self.memory
        if chapter > 1:
            novelty = np.abs(change).sum(axis=0) / self._fresh
            stale = 1 - novelty.clip(0, 1) * (1 - tedium)
            self.fatigue = self.fatigue + self._dynamics.fatigue_rate * (stale - self.fatigue)
        change *= self._dynamics.memory_rate
        self.memory += change
        self.trust = self.trust + self._dynamics.forgiving_rate * (UNTOUCHED_MOOD["trust"] - self.trust)
        if chapter in self._requests:
            readers, axis, sign, ideal, before = self._requests.pop(chapter)
            # Linear on both sides of "no change", so that moving at random earns nothing.
            now = cells(self.memory, axis, readers)
            met = (sign * (now - before) / _ENOUGH).clip(-1, 1)
            met[np.abs(ideal - now) < _ENOUGH / 2] = 1
            self.trust[readers] += self._dynamics.request_trust * (2 * met - 1)

    def settle_threads(self, pays_off: Ints) -> tuple[Floats, Floats]:
        """How many awaited threads the chapter paid off for each reader, and how many of those were due now."""
        settled = self._threads == pays_off[0]
        settled |= self._threads == pays_off[1]
        settled &= self.waiting
        self.waiting ^= settled
        paid, matched = count(settled), count(settled & self.due)
        self.trust += self._dynamics.promise_trust * (paid - count(self.waiting))
        self.trust.clip(0, 1, out=self.trust)
        return paid, matched

    def enjoy(self, enjoyment: Floats) -> None:
        rate = self._dynamics.satisfaction_rate
        self.satisfaction = self.satisfaction + rate * (sigmoid(enjoyment) - self.satisfaction)

    def request(self, chapter: int, readers: Ints, axis: Ints, sign: Floats, ideal: Floats) -> None:
        wanted, before = cells(ideal, axis, readers), cells(self.memory, axis, readers)
        self._requests[chapter + _PATIENCE] = (readers, axis, sign, wanted, before)

    def expect(self, chapter: int, askers: Ints, asked: Ints) -> None:
        """Readers start to wait for threads that this chapter opened and they care about, or that they asked for."""
        opened = self._layout.opens == chapter
        self.due = np.zeros(self.waiting.shape, np.bool_)
        self.due[opened] = self._who.cares[opened]
        self.due[asked, askers] = True
        self.waiting |= self.due
