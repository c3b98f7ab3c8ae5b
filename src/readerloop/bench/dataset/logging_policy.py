"""The policy that chooses a dataset's chapters, with the exact probability of each choice."""

import numpy as np

from readerloop.blocks import Floats, Ints, PlanBlock, fill_threads
from readerloop.methods.baselines import MovingAverage
from readerloop.sim.draws import LEVELS
from readerloop.sim.readers import Readers

VERSION = 1
GRID, SPREAD = 11, 0.1


class LoggingPolicy:
    """Draws each axis by itself from an even grid over the author's range, mostly near `moving_average`'s estimate."""

    def __init__(self, readers: Readers, explore: float) -> None:
        layout = readers.serial.layout
        self.learner, self._explore = MovingAverage(layout, len(readers)), explore
        self.grid: Floats = np.linspace(layout.lowest, layout.highest, GRID).astype(np.float32).clip(0, 1)
        """Level by axis by 1."""
        self._fixed = layout.lowest == layout.highest
        self.centre: Floats = layout.defaults(len(readers))
        self.propensity: Floats = np.ones(self.centre.shape)
        """With `centre`, of the latest plan: axis by reader."""

    def __call__(self, readers: Readers) -> PlanBlock:
        layout, state = readers.serial.layout, self.learner.state(readers.chapter, readers.context)
        self.centre = layout.allowed(state.preferences)
        edges = self._edges()
        draw = readers.draws.levels("logging policy", readers.chapter, len(layout.axes))
        chosen = (draw >= edges[1:]).sum(axis=0)[None]
        width = np.take_along_axis(edges, chosen + 1, 0) - np.take_along_axis(edges, chosen, 0)
        self.propensity = np.where(self._fixed, 1, width[0] / LEVELS)
        threads = fill_threads(state.expectations, layout.threads_in_turn(readers.chapter))
        return PlanBlock(np.take_along_axis(self.grid, chosen, 0)[0], threads)

    def _edges(self) -> Ints:
        """Each level takes a whole number of a draw's equally likely values, so its probability is exact."""
        near = np.exp(-0.5 * ((self.grid.astype(np.float64) - self.centre) / SPREAD) ** 2)
        chances = (1 - self._explore) * near / near.sum(axis=0) + self._explore / GRID
        edges = np.zeros((GRID + 1, *self.centre.shape), np.int32)
        edges[1:] = np.rint(chances.cumsum(axis=0) * LEVELS)
        return edges
