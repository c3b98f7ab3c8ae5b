"""The reference planner, from a state to a plan. It is frozen: any change to its output is a new `VERSION`."""

from functools import cache

import numpy as np

from readerloop.blocks import Floats, Layout, PlanBlock, StateBlock, fill_threads

VERSION = 1
SWING = 0.065
"""Chapters alternate this far to either side of the preferences. It is the best swing for readers of whom nothing is
known, so that a method gains nothing by varying chapters blindly."""
_REST = 0.3
"""At full fatigue, the share of the way that preferences are drawn back to the story's defaults."""


def reference_plan(layout: Layout, state: StateBlock, chapter: int) -> PlanBlock:
    rested = layout.default + (state.preferences - layout.default) * (1 - _REST * state.fatigue)
    axes = layout.with_room(rested, SWING) + _sides(len(layout.axes), chapter % 2)
    return PlanBlock(axes, fill_threads(state.expectations, layout.threads_in_turn(chapter)), briefs=state.briefs)


@cache
def _sides(axes: int, parity: int) -> Floats:
    return np.where((np.arange(axes)[:, None] + parity) % 2, SWING, -SWING).astype(np.float32)
