"""Wishes that hold in one context or for a while. They lie over the general preferences, and never change them."""

import numpy as np

from readerloop.blocks import NONE, Floats
from readerloop.engine.said import Wishes


class Overlay:
    def __init__(self, shape: tuple[int, ...]) -> None:
        self._shape = shape
        self._scoped: dict[int, Floats] = {}
        self._passing: list[tuple[int, Wishes, Floats]] = []

    def beneath(self, wishes: Wishes) -> Floats:
        """For each wish, the lasting offset that its own context already has."""
        offset = np.zeros(len(wishes), np.float32)
        for context, offsets in self._scoped.items():
            offset += offsets[wishes.cell] * (wishes.scope == context)
        return offset

    def add(self, wishes: Wishes, change: Floats) -> None:
        """Lasting wishes in a context add up. Of those that expire, the latest on an axis holds while it lasts."""
        passing = wishes.last > 0
        if passing.any():
            self._passing.append((int(wishes.last.max()), wishes.only(passing), change[passing]))
        for context in np.unique(wishes.scope[~passing]).tolist():
            here = ~passing & (wishes.scope == context)
            offsets = self._scoped.setdefault(context, np.zeros(self._shape, np.float32))
            offsets[wishes.axis[here], wishes.reader[here]] += change[here]

    def at(self, chapter: int, context: int) -> Floats:
        offsets = np.zeros(self._shape, np.float32)
        for last, wishes, change in self._passing:
            if chapter <= last:
                holds = (chapter <= wishes.last) & ((wishes.scope == NONE) | (wishes.scope == context))
                offsets[wishes.axis[holds], wishes.reader[holds]] = change[holds]
        if context in self._scoped:
            offsets += self._scoped[context]
        return offsets
