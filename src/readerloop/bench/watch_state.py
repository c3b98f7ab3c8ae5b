"""A method's state held against the hidden one, at a few points along the serial."""

import numpy as np

from readerloop.bench.arm import Arm, Watch
from readerloop.blocks import Floats, Layout, PlanBlock, StateBlock
from readerloop.core.records import UNTOUCHED_MOOD
from readerloop.methods.cohort import Cohort
from readerloop.metrics.sums import EPSILON
from readerloop.sim.readers import Readers

BINS = 10
_CHECKPOINTS = 4
_UNCHANGED = 1e-6


def is_checkpoint(readers: Readers) -> bool:
    """The end of each quarter of the serial."""
    chapters = readers.serial.chapters
    return readers.chapter in {-(-chapters * quarter // _CHECKPOINTS) for quarter in range(1, _CHECKPOINTS + 1)}


class StateWatch(Watch):
    def __init__(self, method: Cohort) -> None:
        super().__init__()
        self._method = method

    def before(self, arm: Arm, plan: PlanBlock) -> None:
        readers, layout = arm.readers, arm.readers.serial.layout
        if not is_checkpoint(readers):
            return
        believed = _change(self._method.state(readers.chapter, readers.context), layout)
        true, axes = _change(readers.truth(), layout), len(layout.axes)
        self.add({"states": np.ones(len(readers)), "cosine": _cosine(believed, true)})
        self.add({"preference cosine": _cosine(believed[:axes], true[:axes])})
        confidence = self._method.confidence(readers.chapter, readers.context)
        if confidence is not None:
            claimed = (np.abs(believed) > _UNCHANGED) & ~np.isnan(confidence)
            right = claimed & (np.sign(believed) == np.sign(true))
            error = np.where(claimed, confidence - right, 0)
            self.add({"claims": claimed.sum(axis=0), "right": right.sum(axis=0), "brier": (error * error).sum(axis=0)})
            bins = np.searchsorted(np.arange(1, BINS, dtype=confidence.dtype) / BINS, confidence, side="right")
            self.add({f"error {row}": (error * (bins == row)).sum(axis=0) for row in range(BINS)})


def _change(state: StateBlock, layout: Layout) -> Floats:
    mood = [getattr(state, name) - np.float32(untouched) for name, untouched in UNTOUCHED_MOOD.items()]
    return np.concatenate([state.preferences - layout.default, mood])


def _cosine(one: Floats, other: Floats) -> Floats:
    cosine: Floats = (one * other).sum(axis=0) / (np.linalg.norm(one, axis=0) * np.linalg.norm(other, axis=0) + EPSILON)
    return cosine
