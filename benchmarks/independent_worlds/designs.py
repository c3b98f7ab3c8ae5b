"""The parts that worlds are put together from: where ideals lie, response curves, and which axis is pressed."""

from collections.abc import Callable

import numpy as np

from .world import Array

Lean = Callable[[Array], Array]
OfGaps = Callable[[Array, Array], Array]


def normal(spread: float) -> Lean:
    return lambda draws: spread * draws


def flat(reach: float) -> Lean:
    """Close to uniform, up to `reach` on either side."""
    return lambda draws: reach * np.tanh(0.85 * draws)


def bell(width: float) -> OfGaps:
    return lambda gaps, weights: np.exp((weights * gaps**2).sum(axis=0) / (-2 * width**2))


def tent(reach: float) -> OfGaps:
    """Falls in a straight line with the mean absolute gap."""
    return lambda gaps, weights: np.maximum(1 - (weights * np.abs(gaps)).sum(axis=0) / reach, 0)


def parabola(reach: float) -> OfGaps:
    return lambda gaps, weights: np.maximum(1 - (weights * gaps**2).sum(axis=0) / reach**2, 0)


def peak(scale: float) -> OfGaps:
    """Decays exponentially with the distance."""
    return lambda gaps, weights: np.exp(np.sqrt((weights * gaps**2).sum(axis=0)) / -scale)


def widest_gap(blur: float) -> OfGaps:
    """The axis that is furthest off, as seen through Gumbel noise of this scale."""
    return lambda gaps, _: np.exp((np.abs(gaps) - np.abs(gaps).max(axis=0)) / blur)


def by_cost(power: int) -> OfGaps:
    """In proportion to the weight times this power of the gap."""
    return lambda gaps, weights: weights * np.abs(gaps) ** power


def any_axis(gaps: Array, _: Array) -> Array:
    return np.ones_like(gaps)
