"""The arithmetic that the formulas share. Every sum is in float64, whatever the rows are stored in."""

import math
from collections.abc import Iterator
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Number = TypeVar("Number", float, Array)
EPSILON = 1e-9
_BLOCK = 1 << 16


def mean(values: Array) -> float:
    """NaN without rows."""
    return float(values.mean(dtype=np.float64)) if values.size else math.nan


def share(count: Number, total: Number, epsilon: float = EPSILON) -> Number:
    """0 without rows. A report passes `epsilon=0`, so that a resample without rows is undefined and not clean."""
    ratio: Number = count / (total + epsilon)
    return ratio


def blocks(*columns: Array) -> Iterator[list[Array]]:
    """The columns in runs of rows short enough that their temporaries stay in the processor's cache."""
    for start in range(0, len(columns[0]), _BLOCK):
        yield [column[start : start + _BLOCK] for column in columns]
