"""Ridge-penalised fits. They are a few lines of NumPy, and their weights can be kept as plain numbers."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from readerloop.blocks import Floats, sigmoid

_NEWTON_STEPS, _EM_ROUNDS, _BISECTIONS = 8, 16, 24
_RIDGE = 4.0
"""The precision of each weight's prior, for terms of about unit size."""
_LEAST_SD = 0.05
_REWEIGHTINGS = 12
_LOGISTIC_AS_NORMAL = 1.702


def linear(terms: Floats, target: Floats, weight: Floats | None = None) -> Floats:
    """Rows whose target is NaN are left out."""
    weight = ~np.isnan(target) * (1.0 if weight is None else weight)
    return _solve(terms, weight, _times(weight * np.nan_to_num(target), terms))


def logistic(terms: Floats, outcome: Floats, offset: Floats) -> Floats:
    known = 1.0 - np.isnan(outcome)
    weights: Floats = np.zeros(terms.shape[1])
    for _ in range(_NEWTON_STEPS):
        weights = _newton_step(terms, np.nan_to_num(outcome), offset, known, weights)
    return weights


def least_absolute(terms: Floats, target: Floats) -> Floats:
    """A fit to the median, by reweighted least squares."""
    weights: Floats = np.zeros(terms.shape[1])
    for _ in range(_REWEIGHTINGS):
        errors = np.nan_to_num(np.abs(target - applied(terms, weights)))
        weights = linear(terms, target, _LEAST_SD / np.maximum(errors, _LEAST_SD))
    return weights


def applied(terms: Floats, weights: Floats) -> Floats:
    return (terms @ weights.astype(terms.dtype)).astype(np.float64)


@dataclass(frozen=True)
class DwellMixture:
    """Log dwell as a swipe, a skim or a read, like the simulator's, with every part depending on the terms."""

    weights: Floats
    """Five rows: the logit of a skim, that of a swipe given a skim, and the three means."""
    spreads: Floats

    @classmethod
    def fitted(cls, terms: Floats, dwell: Floats) -> Self:
        terms, dwell = terms[~np.isnan(dwell)], dwell[~np.isnan(dwell)]
        kind = np.searchsorted(np.quantile(dwell, [0.15, 0.5]), dwell)
        shares, gates, nothing = np.eye(3)[kind].T * 0.85 + 0.05, np.zeros((2, terms.shape[1])), np.zeros(len(dwell))
        for _ in range(_EM_ROUNDS):
            short = shares[0] + shares[1] + 1e-12
            gates[0] = _newton_step(terms, short, nothing, nothing + 1, gates[0])
            gates[1] = _newton_step(terms, shares[0] / short, nothing, short, gates[1])
            model = cls(np.array([*gates, *(linear(terms, dwell, share) for share in shares)]), np.ones(3))
            chances, means = model._parts(terms)
            squares = np.square(dwell - means)
            spreads = np.maximum(np.sqrt((shares * squares).sum(axis=1) / (shares.sum(axis=1) + 1e-9)), _LEAST_SD)
            shares = chances / spreads[:, None] * np.exp(-squares / (2 * spreads[:, None] ** 2)) + 1e-100
            shares /= shares.sum(axis=0)
        return cls(model.weights, spreads)

    def median(self, terms: Floats) -> Floats:
        """The guess with the least absolute error."""
        chances, means = self._parts(terms)
        low, high = means.min(axis=0), means.max(axis=0)
        for _ in range(_BISECTIONS):
            middle = (low + high) / 2
            below = (chances * sigmoid((middle - means) * (_LOGISTIC_AS_NORMAL / self.spreads[:, None]))).sum(axis=0)
            low, high = np.where(below < 0.5, middle, low), np.where(below < 0.5, high, middle)
        median: Floats = (low + high) / 2
        return median

    def _parts(self, terms: Floats) -> tuple[Floats, Floats]:
        values = applied(terms, self.weights.T).T
        skim, swipe = sigmoid(values[:2])
        return np.array([skim * swipe, skim * (1 - swipe), 1 - skim]), values[2:]


def _newton_step(terms: Floats, outcome: Floats, offset: Floats, weight: Floats, weights: Floats) -> Floats:
    chance = sigmoid(offset + applied(terms, weights))
    gradient = _times(weight * (outcome - chance), terms) - _RIDGE * weights
    step = _solve(terms, weight * chance * (1 - chance), gradient)
    reach = np.quantile(np.abs(applied(terms, step)), 0.999)
    moved: Floats = weights + step * min(1.0, 3 / max(reach, 1e-9))  # a full step overshoots on rare outcomes
    return moved


def _solve(terms: Floats, weight: Floats, right: Floats) -> Floats:
    gram = _RIDGE * np.eye(terms.shape[1])
    for start in range(0, len(terms), 4096):  # float32 products, summed in float64
        block = terms[start : start + 4096] * np.sqrt(weight[start : start + 4096, None]).astype(terms.dtype)
        gram += block.T @ block
    solved: Floats = np.linalg.solve(gram, right)
    return solved


def _times(row: Floats, terms: Floats) -> Floats:
    return (row.astype(terms.dtype) @ terms).astype(np.float64)
