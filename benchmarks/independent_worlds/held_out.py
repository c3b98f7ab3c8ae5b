"""Worlds for a frozen engine. Whoever tunes the engine should neither read nor run them until then.

They were written once, before any method had been scored in them.
"""

import numpy as np

from .designs import by_cost, flat, normal, widest_gap
from .world import Array, World, along_axes, logistic


def genres(draws: Array) -> Array:
    """Tastes go together: readers who want pace and action want less talk and description."""
    loadings = along_axes((0.5, 0.55, -0.3, 0.0, 0.15, 0.2, -0.35, -0.42), draws)
    return np.asarray(0.17 * (draws + 1.1 * loadings * (loadings * draws).sum(axis=0)))


def two_camps(draws: Array) -> Array:
    """On each axis a reader wants clearly more or clearly less."""
    return np.asarray(0.17 * np.tanh(3 * draws) + 0.07 * draws)


def few_passions(draws: Array) -> Array:
    """Near the default on most axes, and far from it on a few."""
    return np.asarray(0.14 * draws * (0.6 + 0.6 * np.abs(draws)))


def long_tail(gaps: Array, weights: Array) -> Array:
    return np.asarray(1 / (1 + (weights * gaps**2).sum(axis=0) / 0.23**2))


def plateau(gaps: Array, weights: Array) -> Array:
    """Near enough is good enough, and then enjoyment drops."""
    distance = np.sqrt((weights * gaps**2).sum(axis=0))
    return np.asarray(logistic((0.24 - distance) / 0.075) * float(1 + np.exp(-0.24 / 0.075)))


def worst_counts_most(gaps: Array, weights: Array) -> Array:
    return np.asarray(np.maximum(1 - (weights * (gaps**2) ** 2).sum(axis=0) ** 0.25 / 0.65, 0))


def excess_hurts_more(gaps: Array, weights: Array) -> Array:
    return np.asarray(np.exp(-(weights * (np.abs(gaps) - 0.25 * gaps)).sum(axis=0) / 0.33))


def axis_by_axis(gaps: Array, weights: Array) -> Array:
    """Each axis pleases or fails to on its own."""
    return np.asarray((weights * np.exp(gaps**2 / (-2 * 0.19**2))).sum(axis=0))


def noticeable(gaps: Array, _: Array) -> Array:
    """Any axis that is far enough off to be noticed."""
    return logistic((np.abs(gaps) - 0.16) / 0.035)


def what_is_missing(gaps: Array, _: Array) -> Array:
    """Asking for more comes easier than asking for less."""
    return np.asarray((np.abs(gaps) + 0.4 * gaps) ** 2)


def first_buttons(gaps: Array, _: Array) -> Array:
    """Buttons that stand early in the row are pressed more."""
    return np.asarray(along_axes(0.83 ** np.arange(len(gaps)), gaps) * np.abs(gaps) ** 1.5)


HELD_OUT = (
    World(
        "held_out_1",
        26,
        genres,
        long_tail,
        noticeable,
        press_rate=(0.34, 0.12),
        direction_blur=0.035,
        rating_rate=0.25,
        rating_noise=0.45,
        generosity=0.45,
        dwell_slope=0.35,
        dwell_noise=0.38,
        slowness=0.28,
        quit_rate=0.04,
    ),
    World(
        "held_out_2",
        16,
        two_camps,
        plateau,
        what_is_missing,
        press_rate=(0.37, 0.37),
        direction_blur=0.05,
        rating_rate=0.15,
        rating_noise=0.55,
        generosity=0.35,
        dwell_slope=0.25,
        dwell_noise=0.5,
        slowness=0.2,
        weights=(1.2, 0.8, 1.8, 1.4, 0.6, 1.6, 0.9, 0.7),
    ),
    World(
        "held_out_3",
        36,
        few_passions,
        worst_counts_most,
        widest_gap(0.055),
        press_rate=(0.16, 0.06),
        direction_blur=0.025,
        rating_rate=0.5,
        rating_noise=0.35,
        generosity=0.55,
        dwell_slope=0.45,
        dwell_noise=0.42,
        slowness=0.33,
    ),
    World(
        "held_out_4",
        22,
        normal(0.24),
        excess_hurts_more,
        by_cost(3),
        press_rate=(0.28, 0.28),
        direction_blur=0.045,
        rating_rate=0.35,
        rating_noise=0.65,
        generosity=0.25,
        dwell_slope=0.15,
        dwell_noise=0.33,
        slowness=0.38,
        quit_rate=0.12,
        weight_spread=0.5,
    ),
    World(
        "held_out_5",
        32,
        flat(0.36),
        axis_by_axis,
        first_buttons,
        press_rate=(0.11, 0.19),
        direction_blur=0.015,
        rating_rate=0.08,
        rating_noise=0.42,
        generosity=0.6,
        dwell_slope=0.55,
        dwell_noise=0.55,
        slowness=0.22,
    ),
)
