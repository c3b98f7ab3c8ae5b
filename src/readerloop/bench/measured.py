"""Figures that are not ratios of sums. They are measured on a scenario's first shard, with jackknife errors."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from readerloop.blocks import Flags, Ints

_GROUPS = 6
_STUDENT = 1.31
"""Student's t over the normal quantile at 97.5%, for five degrees of freedom."""


class Measured(NamedTuple):
    metric: str
    segment: int | None
    value: float
    error: float
    n: int
    readers: int
    reason: str
    """Why the value is NaN, should it be."""


def by_segment(
    statistics: Callable[[Flags], dict[str, float]], segment: Ints, segments: int, rows: NDArray[Any], reason: str
) -> list[Measured]:
    """`statistics` takes the readers to use, and `rows` says how much each adds to the count."""
    measured, group = [], np.arange(len(segment)) % _GROUPS
    for row in (None, *range(segments)):
        members = np.ones(len(segment), np.bool_) if row is None else segment == row
        if members.any():
            partial = [statistics(rest) for left in range(_GROUPS) if (rest := members & (group != left)).any()]
            for metric, value in statistics(members).items():
                spread = float(np.std([each[metric] for each in partial])) if len(partial) == _GROUPS else math.nan
                error = _STUDENT * spread * math.sqrt(_GROUPS - 1)
                measured.append(
                    Measured(metric, row, value, error, int(rows[members].sum()), int(members.sum()), reason)
                )
    return measured
