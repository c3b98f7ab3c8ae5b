"""Wishes that hold in one context or for a while. They lie over the general preferences, and never change them."""

from dataclasses import replace

import numpy as np

from readerloop.blocks import NONE, Floats
from readerloop.engine.said import Wishes

_TRACE = 1e-30
"""An offset too small to add to anything, which still has a direction."""


class Overlay:
    def __init__(self, shape: tuple[int, ...]) -> None:
        self._shape = shape
        self._scoped: dict[int, Floats] = {}
        self._passing: list[tuple[int, Wishes, Floats]] = []
        self._last = 0

    def beneath(self, wishes: Wishes) -> Floats:
        """For each wish, the lasting offset that its own context already has."""
        offset = np.zeros(len(wishes), np.float32)
        for context, offsets in self._scoped.items():
            offset += offsets[wishes.cell] * (wishes.scope == context)
        return offset

    def add(self, wishes: Wishes, change: Floats) -> None:
        """Take all of an event's wishes. Lasting ones in a context add up; general ones only end what they oppose."""
        passing = wishes.last > 0
        self._last = max(self._last, int(wishes.last.max(initial=0)))
        if self._last:
            standing = replace(wishes, last=np.where(passing, wishes.last, self._last))
            self._passing.append((self._last, standing, np.where(passing, change, _TRACE * np.sign(change))))
        scoped = ~passing & (wishes.scope != NONE)
        for context in set(wishes.scope[scoped].tolist()):
            here = scoped & (wishes.scope == context)
            offsets = self._scoped.setdefault(context, np.zeros(self._shape, np.float32))
            offsets[wishes.axis[here], wishes.reader[here]] += change[here]

    def passing(self, chapter: int, context: int) -> Floats:
        """Of the wishes on an axis that have yet to expire, the strongest in the latest one's direction holds."""
        offsets = np.zeros(self._shape, np.float32)
        for last, wishes, change in self._passing if chapter <= self._last else ():
            if chapter <= last:
                held = offsets[wishes.cell]
                wins = wishes.hold(chapter, context) & ((np.sign(held) != np.sign(change)) | (abs(change) > abs(held)))
                offsets[wishes.axis[wins], wishes.reader[wins]] = change[wins]
        offsets[abs(offsets) < 2 * _TRACE] = 0
        return offsets

    def at(self, chapter: int, context: int) -> Floats:
        offsets = self.passing(chapter, context) if chapter <= self._last else np.zeros(self._shape, np.float32)
        return offsets + self._scoped[context] if context in self._scoped else offsets
