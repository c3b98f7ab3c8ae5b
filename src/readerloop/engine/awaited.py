"""The threads that each reader has asked after and not yet been given."""

import numpy as np

from readerloop.blocks import NONE, FeedbackBlock, Flags, Ints, Layout, top_threads
from readerloop.engine.said import Said

_PATIENCE = 6
"""With no word that a later chapter was read, a request stands for this many chapters."""


class Awaited:
    def __init__(self, layout: Layout, readers: int) -> None:
        self._opens = layout.opens[:, None]
        self._asked = np.zeros((len(layout.threads), readers), np.int32)
        """The chapter after which it was asked for, or 0."""

    def read(self, chapter: Ints, readers: Flags) -> None:
        """These readers have had a new chapter, whose plan paid off the two threads that they most awaited."""
        owed = (readers & self._asked.any(axis=0)).nonzero()[0]
        if owed.size:
            for thread in top_threads(self._urgency(self._asked[:, owed], chapter[owed])):
                self._asked[thread[thread != NONE], owed[thread != NONE]] = 0

    def hear(self, feedback: FeedbackBlock, said: Said) -> None:
        self._asked[said.asked, said.askers] = feedback.chapter[said.askers]

    def urgency(self, chapter: int) -> Ints:
        """Thread by reader: 0 unless it is awaited at this chapter, and highest for the latest request."""
        return self._urgency(self._asked, chapter)

    def _urgency(self, asked: Ints, chapter: Ints | int) -> Ints:
        waited = chapter - np.maximum(asked, self._opens)
        urgency: Ints = asked * ((waited > 0) & (waited <= _PATIENCE))
        return urgency
