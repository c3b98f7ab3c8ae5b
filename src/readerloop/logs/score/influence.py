"""How far each row moves AUC and average precision, which gives their errors without ranking every resample.

Scores are first rounded to a few thousand levels. That touches the intervals only: the values themselves are exact.
"""

import numpy as np

from readerloop.blocks import Floats, Ints
from readerloop.metrics.sums import Array, blocks

LEVELS = 4096
_EDGES_FROM = 1 << 18
_STEPS = 1 << 20


def kinds(outcome: Array, chance: Array) -> Ints:
    """Each row's level of probability, plus `LEVELS` if it is positive. Levels hold about equally many rows."""
    some = np.sort(chance[:: len(chance) // _EDGES_FROM + 1])
    edges = np.unique(some[:: len(some) // (LEVELS - 1) + 1])
    if len(chance) < _STEPS:
        levels = np.searchsorted(edges, chance).astype(np.int16)
    else:  # looking a rounded probability up is ten times as fast as searching for it
        table = np.searchsorted(edges, np.arange(_STEPS + 1) / _STEPS).astype(np.int16)
        levels = np.concatenate([table.take((each * _STEPS).astype(np.intp)) for (each,) in blocks(chance)])
    found: Ints = levels + LEVELS * outcome.astype(np.int16)
    return found


def auc_influence(counts: Ints) -> Floats:
    """From the number of rows of each kind to the slope of AUC in that number."""
    negative, positive = (each / each.sum() for each in counts.reshape(2, -1))
    beats, beaten_by = negative.cumsum() - negative / 2, 1 - positive.cumsum() + positive / 2
    slopes: Floats = (np.array([beaten_by, beats]) - positive @ beats) / counts.reshape(2, -1).sum(axis=1)[:, None]
    return slopes.ravel()


def precision_influence(counts: Ints) -> Floats:
    """The same for average precision."""
    positive = counts.reshape(2, -1)[1]
    misses, hits = counts.reshape(2, -1)[:, ::-1].cumsum(axis=1)[:, ::-1]
    flagged = np.maximum(misses + hits, 1.0)
    precision, weight = hits / flagged, positive / flagged**2
    of_positive = precision - positive @ precision / positive.sum() + (weight * misses).cumsum()
    slopes: Floats = np.concatenate([-(weight * hits).cumsum(), of_positive]) / positive.sum()
    return slopes
