"""The engine and the step rule, as methods that a trial can run."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

import numpy as np

from readerloop.blocks import NONE, FeedbackBlock
from readerloop.engine.model.settings import EngineSettings
from readerloop.methods.built_in import EngineCohort

from .world import LAYOUT, WORDS, Array, Signals

STEP = 0.2


class Method(Protocol):
    def plan(self, chapter: int) -> Array: ...

    def observe(self, chapter: int, seen: Signals) -> None: ...


NewMethod = Callable[[int], Method]
"""Makes a method for this many readers."""


class StepRule:
    """Steps toward each wish, and plans exactly its state."""

    def __init__(self, readers: int) -> None:
        self._state = LAYOUT.defaults(readers)

    def plan(self, chapter: int) -> Array:
        return self._state

    def observe(self, chapter: int, seen: Signals) -> None:
        self._state = np.clip(self._state + np.float32(STEP) * seen.wants, 0, 1)


class _Engine:
    def __init__(self, settings: EngineSettings | None, readers: int) -> None:
        self._cohort = EngineCohort(LAYOUT, readers, settings)

    def plan(self, chapter: int) -> Array:
        return self._cohort.plan(chapter, NONE).axes

    def observe(self, chapter: int, seen: Signals) -> None:
        block = FeedbackBlock.blank(f"chapter-{chapter}", chapter, NONE, seen.axes)
        block.rating, block.dwell_seconds, block.wants = seen.stars, seen.seconds, seen.wants
        block.words = np.full_like(seen.seconds, WORDS)
        block.continued = np.ones(seen.seconds.size, np.int16)
        self._cohort.observe(block)


def engine(settings: EngineSettings | None = None) -> NewMethod:
    return partial(_Engine, settings)
