"""The engine and the step rule, as methods that a trial can run."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

import numpy as np

from readerloop.blocks import NONE, FeedbackBlock
from readerloop.core.records import Feedback
from readerloop.engine.model.prior import Prior
from readerloop.engine.model.settings import EngineSettings
from readerloop.methods.built_in import EngineCohort
from readerloop.methods.cohort import events_of
from readerloop.methods.crowd_prior import crowd_prior

from .world import LAYOUT, WORDS, Array, Signals, World

STEP = 0.2
LOGGED = 4000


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
    def __init__(self, settings: EngineSettings | None, prior: Prior | None, readers: int) -> None:
        self._cohort = EngineCohort(LAYOUT, readers, settings)
        if prior:
            self._cohort.start_from(prior)

    def plan(self, chapter: int) -> Array:
        return self._cohort.plan(chapter, NONE).axes

    def observe(self, chapter: int, seen: Signals) -> None:
        self._cohort.observe(_block(chapter, seen))


def _block(chapter: int, seen: Signals) -> FeedbackBlock:
    block = FeedbackBlock.blank(f"chapter-{chapter}", chapter, NONE, seen.axes)
    block.rating, block.dwell_seconds, block.wants = seen.stars, seen.seconds, seen.wants
    block.words = np.full_like(seen.seconds, WORDS)
    block.continued = np.ones(seen.seconds.size, np.int16)
    return block


def engine(settings: EngineSettings | None = None, prior: Prior | None = None) -> NewMethod:
    return partial(_Engine, settings, prior)


def trained_prior(world: World) -> Prior:
    """From a log of other readers, whose levels are drawn anew in half the runs of five chapters and else held."""
    rng, ids = np.random.default_rng(1), [f"r{number}" for number in range(LOGGED)]
    readers = world.readers(rng.standard_normal((world.traits, LOGGED), np.float32))
    axes, events = LAYOUT.defaults(LOGGED), list[Feedback]()
    held = rng.random((world.chapters, LOGGED)) < 0.5
    for chapter in range(min(world.chapters, 20)):
        fresh = LAYOUT.allowed(LAYOUT.default + 0.15 * rng.standard_normal(axes.shape, np.float32))
        axes = np.where(held[chapter // 5] & (chapter > 0), axes, fresh)
        events += events_of(_block(chapter + 1, world.respond(readers, axes, rng)), LAYOUT, ids)
    return crowd_prior(events, LAYOUT)
