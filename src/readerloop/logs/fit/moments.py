"""The figures on which a world is made to agree with a log."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from readerloop.blocks import Floats, Ints
from readerloop.logs.fit.views import FLAGS, Views

_PRIOR_ROWS = 20
"""A segment's mean starts as this many rows at the overall mean, so that none is 0 or 1."""
_MIXTURE_ROUNDS = 300
_DWELL_BINS = 200
_LEAST_SD = 0.1


class Mixture(NamedTuple):
    """Log dwell, apart from fast swipes, as two normals."""

    skim_share: float
    skim_mean: float
    read_mean: float
    skim_variance: float
    read_variance: float


@dataclass(frozen=True)
class Moments:
    rows: int
    means: dict[str, float]
    by_segment: dict[str, Floats]
    """For `continued`, with the chapters of every segment in the same mix."""
    within: dict[str, float]
    """The variance of one row."""
    between: dict[str, float]
    """The covariance of two rows of one reader, which is the variance of readers' own means."""
    staying: Floats
    """The share who continue, in each stretch of chapters."""
    stars_above: Floats
    mixture: Mixture | None
    swipe_dwell: float | None

    @classmethod
    def of(cls, views: Views, segments: int, stretch: Ints) -> Self:
        """`stretch` gives each chapter's stretch, from chapter 1. Later chapters belong to the last."""
        place = stretch[np.minimum(views.chapter, len(stretch)) - 1]
        means, by_segment, within, between = {}, {}, {}, {}
        staying = _group_means(views.signals["continued"], place, stretch[-1] + 1, 1)
        for name, values in views.signals.items():
            if not (known := ~np.isnan(values)).any():
                continue
            means[name] = float((values[known].sum() + 0.5 * (name in FLAGS)) / (known.sum() + (name in FLAGS)))
            level = values - staying[place] + means[name] if name == "continued" else values
            by_segment[name] = _group_means(level, views.segment, segments, _PRIOR_ROWS, means[name])
            residual = (level - by_segment[name][views.segment])[known]
            within[name], between[name] = float(np.mean(residual**2)), pair_covariance(residual, views.stream[known])
        ratings = views.signals.get("rating", np.empty(0))
        above = ((ratings[:, None] > np.arange(1.5, 5)).sum(axis=0) + 0.5) / (np.isfinite(ratings).sum() + 1)
        dwell = views.signals.get("dwell", np.full(len(views), np.nan))
        swiped = views.signals.get("fast_swipe", np.zeros(len(views))) == 1
        read, swipes = (dwell[rows & ~np.isnan(dwell)] for rows in (~swiped, swiped))
        mixture, swipe_dwell = _mixture(read) if len(read) else None, float(swipes.mean()) if len(swipes) else None
        return cls(len(views), means, by_segment, within, between, staying, above, mixture, swipe_dwell)


def pair_covariance(residual: Floats, group: Ints, weight: Floats | None = None) -> float:
    """The variance between groups, from the products of different rows within a group.

    With `weight`, a residual is taken to be the group's effect times that weight, plus noise.
    """
    weight = np.ones(len(residual)) if weight is None else weight
    products, pairs = (np.square(np.bincount(group, each)).sum() - np.square(each).sum() for each in (residual, weight))
    return max(0.0, float(products / pairs)) if pairs > 1e-9 else 0.0


def _group_means(values: Floats, group: Ints, groups: int, prior_rows: int, prior: float | None = None) -> Floats:
    known = ~np.isnan(values)
    prior = float(values[known].mean() if known.any() else 0.5) if prior is None else prior
    sums, rows = np.bincount(group[known], values[known], groups), np.bincount(group[known], minlength=groups)
    means: Floats = (sums + prior_rows * prior) / (rows + prior_rows)
    return means


def _mixture(values: Floats) -> Mixture:
    """A fixed number of EM rounds on a histogram, from a fixed start, so that like samples give like answers."""
    counts, edges = np.histogram(values, _DWELL_BINS)
    centres = (edges[1:] + edges[:-1]) / 2
    share, mean = np.array([0.5, 0.5]), np.quantile(values, [0.25, 0.75])
    variance = np.full(2, max(values.var() / 2, _LEAST_SD**2))
    for _ in range(_MIXTURE_ROUNDS):
        squares = np.square(centres[:, None] - mean)
        likely = share / np.sqrt(variance) * np.exp(-squares / (2 * variance)) + 1e-300
        rows = counts[:, None] * likely / likely.sum(axis=1, keepdims=True) + 1e-9
        share, mean = rows.sum(axis=0) / rows.sum(), centres @ rows / rows.sum(axis=0)
        variance = np.maximum((rows * squares).sum(axis=0) / rows.sum(axis=0), _LEAST_SD**2)
    skim, read = np.argsort(mean)
    return Mixture(*map(float, (share[skim], mean[skim], mean[read], variance[skim], variance[read])))
