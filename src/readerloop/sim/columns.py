"""Indexing by reader without NumPy's check of each index, which takes longer than the look-up itself."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from readerloop.blocks import Ints


def columns(array: NDArray[Any], readers: Ints) -> NDArray[Any]:
    """`array[..., readers]`, for indices that are known to be in range."""
    return array.take(readers, axis=-1, mode="wrap")


def cells(table: NDArray[Any], rows: Ints, readers: Ints) -> NDArray[Any]:
    """`table[rows, readers]`, for indices that are known to be in range and not negative."""
    return table.take(places(table, rows, readers), mode="wrap")


def places(table: NDArray[Any], rows: Ints, readers: Ints) -> Ints:
    """Where `table[rows, readers]` stand in the flattened table."""
    flat: Ints = np.multiply(rows, table.shape[1], dtype=np.intp)
    flat += readers
    return flat
