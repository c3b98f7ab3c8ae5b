"""Whether two series move together."""

import math

import numpy as np
from numpy.typing import ArrayLike

from readerloop.metrics.arguments import aligned, numbers
from readerloop.metrics.sums import Array, mean


def pearson(x: ArrayLike, y: ArrayLike) -> float:
    """Pearson's correlation. NaN unless both series vary."""
    series = aligned(x=(numbers, x), y=(numbers, y))
    if any(not len(values) or values.min() == values.max() for values in series):
        return math.nan
    first, second = map(_centred, series)
    return float(np.clip(first @ second / math.sqrt((first @ first) * (second @ second)), -1, 1))


def counterfactual_consistency(predicted_change: ArrayLike, true_change: ArrayLike) -> float:
    """The share of pairs whose predicted reward differs in the true direction. A predicted tie counts half.

    A pair whose true rewards are equal has no direction and is left out. NaN if no pair has one.

    >>> counterfactual_consistency([0.2, 0.0, -0.1, 0.3], [0.5, 0.1, 0.4, 0.0])
    0.5
    """
    predicted, true = aligned(predicted_change=(numbers, predicted_change), true_change=(numbers, true_change))
    agreement = np.sign(predicted.astype(np.float64)) * np.sign(true.astype(np.float64))
    return (1 + mean(agreement[true != 0])) / 2


def _centred(values: Array) -> Array:
    centred = values.astype(np.float64) - mean(values)
    centred /= np.abs(centred).max()  # keeps the squares of tiny values from vanishing
    return centred
