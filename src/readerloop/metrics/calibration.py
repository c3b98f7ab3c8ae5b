"""How far predictions lie from what happened."""

import math
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from readerloop.core.errors import InputError, shown
from readerloop.metrics.arguments import aligned, amounts, flags, probabilities
from readerloop.metrics.sums import EPSILON, Array, blocks, mean

BINS, MAX_BINS = 10, 1_000_000


def ece(confidence: ArrayLike, outcome: ArrayLike, bins: int = BINS) -> float:
    """Expected calibration error over equal bins, each [low, high) and the last closed. NaN without rows."""
    _check_bins(bins)
    stated, truth = aligned(confidence=(probabilities, confidence), outcome=(flags, outcome))
    if not len(stated):
        return math.nan
    edges = _edges(int(bins), stated.dtype)
    gaps = np.zeros(bins)
    for block, happened in blocks(stated, truth):
        exact = block.astype(np.float64, copy=False)
        gaps += np.bincount(_bin(exact, edges), happened - exact, minlength=bins)
    return float(calibration_error(gaps / len(stated)))


def calibration_error(gaps: Array) -> Array:
    """ECE from each bin's summed gap between outcome and confidence, over all rows. Further axes are resamples."""
    error: Array = np.abs(gaps).sum(axis=0)
    return error


def reliability(confidence: ArrayLike, outcome: ArrayLike, bins: int = BINS) -> list[dict[str, float]]:
    """For each of `ece`'s bins that has rows: their mean confidence, the share that came true, and their number.

    >>> reliability([0.25, 0.25, 1], [0, 1, 1])
    [{'predicted': 0.25, 'observed': 0.5, 'n': 2}, {'predicted': 1.0, 'observed': 1.0, 'n': 1}]
    """
    _check_bins(bins)
    stated, truth = aligned(confidence=(probabilities, confidence), outcome=(flags, outcome))
    place = bin_of(stated, bins)
    sums = (np.bincount(place, weights).tolist() for weights in (stated, truth, None))
    return [{"predicted": said / n, "observed": came / n, "n": n} for said, came, n in zip(*sums, strict=True) if n]


def bin_of(confidence: Array, bins: int = BINS) -> Array:
    """Each probability's bin in `ece`, unchecked."""
    return _bin(confidence.astype(np.float64, copy=False), _edges(bins, confidence.dtype))


def brier(confidence: ArrayLike, outcome: ArrayLike) -> float:
    """The mean squared gap between a probability and its outcome. NaN without rows.

    >>> brier([0.5, 0.5], [1, 0])
    0.25
    """
    stated, truth = aligned(confidence=(probabilities, confidence), outcome=(flags, outcome))
    return mean(squared_errors(stated.astype(np.float64, copy=False), truth))


def squared_errors(confidence: Array, outcome: Array) -> Array:
    """Each row's Brier score, unchecked."""
    errors: Array = np.square(confidence - outcome)
    return errors


def norm_mae_log(observed: ArrayLike, predicted: ArrayLike) -> float:
    """The mean absolute error of ln(1 + x), over that of guessing the observed median, capped at 1."""
    seen, guessed = aligned(observed=(amounts, observed), predicted=(amounts, predicted))
    if not len(seen):
        return math.nan
    logs = np.log1p(seen, dtype=np.float64)
    error = sum(np.abs(log - np.log1p(guess, dtype=np.float64)).sum() for log, guess in blocks(logs, guessed))
    middle = len(logs) // 2
    logs.partition(middle)  # any value between the two middle rows has the median's absolute error
    logs -= logs[middle]
    return min(float(error) / len(logs) / (mean(np.abs(logs, out=logs)) + EPSILON), 1.0)


def _check_bins(bins: int) -> None:
    if isinstance(bins, bool) or not isinstance(bins, Integral) or not 1 <= int(bins) <= MAX_BINS:
        raise InputError(f"bins is {shown(bins)}", mend=f"Use a whole number from 1 to {MAX_BINS:,}")


def _bin(exact: Array, edges: Array) -> Array:
    nearest_edge = (exact * (len(edges) - 1) + 0.5).astype(np.intp)
    place: Array = nearest_edge - (exact < edges.take(nearest_edge))
    return place


def _edges(bins: int, stored_as: np.dtype[np.generic]) -> Array:
    """i / bins, rounded as the rows were, so that a float32 0.7 lies on its edge and not just below it."""
    edges = (np.arange(bins + 1) / bins).astype(stored_as if stored_as.kind == "f" else np.float64).astype(np.float64)
    edges[-1] = math.inf  # closes the last bin
    return edges
