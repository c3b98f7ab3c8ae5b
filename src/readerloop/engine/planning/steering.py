"""From reader state to the numbers of one plan. There are no candidates: each reader's state gives exactly one."""

from functools import lru_cache

import numpy as np

from readerloop.blocks import Floats, Ints, PlanBlock, fill_threads, flagged
from readerloop.engine.model.encoder import StateEncoder


def steer(encoder: StateEncoder, chapter: int, context: int, asked: Ints) -> PlanBlock:
    """`asked` is 1 for readers who have asked for more variety, -1 for less, and else 0."""
    layout, settings, tastes = encoder.layout, encoder.settings, encoder.tastes
    share = np.exp(settings.curiosity / 2 * np.log(tastes.variance)) * tastes.leeway
    variety = encoder.prior.variety * encoder.variety.wanted() * tastes.doubt() ** settings.settling
    if asked.any():
        variety[asked > 0] = np.maximum(variety[asked > 0], settings.lively)
        variety[asked < 0] *= settings.steady
    width = settings.swing * variety
    swing = share * (width * (1 + settings.restlessness * encoder.mood.fatigue) / share.mean(axis=0))
    sides = _sides(len(layout.axes), chapter, settings.sweep) * (chapter > 1)  # chapter 1 has nothing to differ from
    axes = layout.with_room(tastes.preferences(chapter, context), width) + sides * swing

    axis, reader = flagged(encoder.resting(chapter, context))
    lean = tastes.mean[axis, reader] - layout.default[axis, 0]
    axes[axis, reader] -= (
        settings.rest * variety[reader] * lean + (np.sign(lean) + sides[axis, 0]) * swing[axis, reader]
    )
    expected = encoder.expectations.awaited(chapter, context)
    return PlanBlock(layout.allowed(axes), fill_threads(expected, layout.threads_in_turn(chapter)))


@lru_cache(maxsize=4096)
def _sides(axes: int, chapter: int, sweep: float) -> Floats:
    """Which way each axis swings.

    Every axis alternates, which keeps chapters fresh. Each also skips a beat at its own rate, which makes the swings
    nearly orthogonal over a sweep, so that behaviour can tell which axis a reader was reacting to.
    """
    rates = np.arange(axes)[:, None]
    beats = np.floor(rates * (chapter - 0.5) / (sweep * axes) + 0.5)
    sides: Floats = (1 - 2 * ((chapter + beats + rates // 2) % 2)).astype(np.float32)
    sides.flags.writeable = False
    return sides
