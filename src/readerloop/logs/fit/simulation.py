"""A world's own log: what its readers do when the story does not adapt."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from readerloop.bench.arms import untouched
from readerloop.blocks import Floats
from readerloop.logs.fit.views import USUAL_WORDS, Views
from readerloop.sim.draws import Draws, as_choice
from readerloop.sim.readers import Reaction, Readers
from readerloop.sim.scenarios import SCENARIOS
from readerloop.sim.serial import Serial
from readerloop.sim.world import World
from readerloop.story import Story

_READER_CHAPTERS = 600_000
_MOST_READERS = 24_000
SKIMMED = "skimmed"
"""A signal that no real log has."""


@dataclass(frozen=True)
class SimulationSetup:
    story: Story
    chapters: int
    returning: bool
    """Whether readers read on after a row on which they did not continue, as in a feed."""
    signals: Collection[str]
    """Those that the real log has. The others are hidden, so that both are measured alike."""


def simulate(world: World, setting: SimulationSetup, *, seed: int = 0, axes: dict[str, Floats] | None = None) -> Views:
    """With `axes`, each chapter is like one of their rows, drawn at random."""
    draws = Draws.of(seed, "fit", range(min(_MOST_READERS, _READER_CHAPTERS // setting.chapters)))
    readers = Readers(world, SCENARIOS["implicit"], Serial(setting.story, setting.chapters), draws)
    layout, there, parts = readers.serial.layout, np.arange(len(draws)), []
    for chapter in range(1, setting.chapters + 1):
        plan = untouched(readers)
        for name, values in (axes or {}).items():
            plan.axes[layout.axis_row[name]] = values[as_choice(draws.uniform("like", chapter)[0], len(values))]
        reaction = readers.read(replace(plan, axes=layout.allowed(plan.axes)))
        signals = {
            name: each[there] for name, each in _signals(reaction).items() if name in (*setting.signals, SKIMMED)
        }
        parts.append((there, signals, {name: plan.axes[layout.axis_row[name], there] for name in axes or ()}))
        there = there if setting.returning else there[reaction.continued[there]]
    streams, signals_by_chapter, axes_by_chapter = zip(*parts, strict=True)
    stream = np.concatenate(streams)
    chapters = np.repeat(np.arange(1, setting.chapters + 1), [len(each) for each in streams])
    return Views(stream, chapters, readers.who.segment[stream], _joined(signals_by_chapter), _joined(axes_by_chapter))


def _signals(reaction: Reaction) -> dict[str, Floats]:
    feedback, commented = reaction.feedback, np.zeros(len(reaction.continued))
    commented[feedback.commenters] = 1
    return {
        "continued": 1.0 * reaction.continued,
        "commented": commented,
        "remarked": np.maximum(commented, feedback.wants.any(axis=0)),
        "fast_swipe": 1.0 * feedback.fast_swipe,
        SKIMMED: 1.0 * reaction.skimmed,
        "reread": 1.0 * feedback.reread,
        "rated": 1.0 - np.isnan(feedback.rating),
        "rating": feedback.rating,
        "dwell": np.log1p(feedback.dwell_seconds) - np.log(feedback.words / USUAL_WORDS),
    }


def _joined(parts: tuple[dict[str, Floats], ...]) -> dict[str, Floats]:
    return {name: np.concatenate([part[name] for part in parts], dtype=np.float64) for name in parts[0]}
