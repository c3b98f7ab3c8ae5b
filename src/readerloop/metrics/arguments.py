"""A caller's lists and arrays as checked NumPy arrays. Arrays keep their type and are not copied."""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from readerloop.core.errors import InputError, shown
from readerloop.metrics.sums import Array

LARGEST = 1e100  # sums of squares stay finite
_NUMBER = (Real, Decimal, np.bool_)
Check = Callable[[str, ArrayLike], Array]


def numbers(name: str, values: ArrayLike) -> Array:
    """One finite number per row."""
    return _finite(name, _column(name, values))


def amounts(name: str, values: ArrayLike) -> Array:
    """One number per row, none negative."""
    return _within(name, _column(name, values), 0, LARGEST, f"Use a number from 0 to {LARGEST:g}")


def probabilities(name: str, values: ArrayLike) -> Array:
    return _within(name, _column(name, values), 0, 1, "Use a number from 0 to 1")


def flags(name: str, values: ArrayLike) -> Array:
    """One boolean per row, from booleans or from 0 and 1."""
    column = _column(name, values)
    if column.dtype == np.bool_:
        return column
    truth: Array = column == 1
    if np.count_nonzero(truth) != np.count_nonzero(column):
        raise _first_bad(name, column, ~truth & (column != 0), "Use 0 or 1, or a boolean")
    return truth


def table(name: str, values: ArrayLike) -> Array:
    """Rows of equally many finite numbers. A flat list is one row."""
    array = _numeric(name, values)
    if array.ndim > 2:
        raise InputError(f"{name} has shape {array.shape}", mend="Give a list of rows, each a list of numbers")
    _finite(name, array)
    return array if array.ndim == 2 else array.reshape(min(array.size, 1), array.size)


def aligned(**arguments: tuple[Check, ArrayLike]) -> list[Array]:
    """Each argument through its check, all with the same shape."""
    arrays = {name: check(name, values) for name, (check, values) in arguments.items()}
    (first, reference), *others = arrays.items()
    for name, array in others:
        if len(array) != len(reference):
            raise InputError(
                f"{name} has length {len(array)} and {first} has length {len(reference)}, "
                f"so index {min(len(array), len(reference))} has no partner",
                mend="Give both the same rows",
            )
        if len(array) and array.shape != reference.shape:
            raise InputError(
                f"{name}[0] has length {array.shape[1]} and {first}[0] has length {reference.shape[1]}",
                mend="Give both the same fields",
            )
    return list(arrays.values())


def component(name: str, value: object, low: float = 0) -> float:
    """One part of a composite: from `low` to 1, or NaN where it is undefined."""
    if not isinstance(value, _NUMBER) or not (math.isnan(number := _real(value)) or low <= number <= 1):
        raise InputError(f"{name} is {shown(value)}", mend=f"Use one number from {low:g} to 1, or NaN if undefined")
    return number


def ids(name: str, values: Iterable[Hashable]) -> set[Hashable]:
    """The distinct ids among `values`."""
    if isinstance(values, np.ndarray):
        values = values.tolist()
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise InputError(f"{name} is {shown(values)}", mend="Give a list of ids")
    return {_id(f"{name}[{index}]", value) for index, value in enumerate(values)}


def _id(place: str, value: object) -> Hashable:
    parts = value if isinstance(value, list | tuple) else [value]
    for part in parts:
        unusable = part is None or isinstance(part, tuple) or not isinstance(part, Hashable)
        if unusable or (isinstance(part, float | np.floating) and not math.isfinite(part)):
            raise InputError(f"{place} is {shown(value)}", mend="Use a string, a number or a tuple of them as an id")
    return tuple(parts)


def _column(name: str, values: ArrayLike) -> Array:
    array = _numeric(name, values)
    if array.ndim != 1:
        raise InputError(f"{name} has shape {array.shape}", mend="Give a flat list, with one value per row")
    return array


def _numeric(name: str, values: Any) -> Array:
    if isinstance(values, np.ma.MaskedArray):
        values = np.where(np.ma.getmaskarray(values), math.nan, values.data)
    try:
        array = np.asarray(values)
    except ValueError:
        raise _ragged(name, values) from None
    if array.ndim == 0:
        raise InputError(f"{name} is {shown(values)}", mend="Give a list or an array of numbers")
    if array.dtype.kind in "biuf":
        return array
    cells = np.asarray(values, dtype=object)  # the caller's own values: NumPy turns [1, "a"] into two strings
    bad = np.array([array.dtype.kind in "mM" or not isinstance(cell, _NUMBER) for cell in cells.flat], dtype=bool)
    if bad.any():
        raise _first_bad(name, cells, bad.reshape(cells.shape), "Use a number")
    return np.array([_real(cell) for cell in cells.flat], dtype=np.float64).reshape(cells.shape)


def _real(number: Any) -> float:
    try:
        return float(number)
    except OverflowError:
        return math.inf


def _ragged(name: str, rows: Iterable[Any]) -> InputError:
    sizes = [len(row) if isinstance(row, list | tuple) else np.shape(row) and len(row) for row in rows]
    for index, size in enumerate(sizes):
        if size != sizes[0]:
            return InputError(f"{name}[{index}] differs in shape from {name}[0]", mend="Give every row the same length")
    return InputError(f"{name} is nested too deeply or unevenly", mend="Put only numbers in each row")


def _finite(name: str, array: Array) -> Array:
    return _within(name, array, -LARGEST, LARGEST, f"Use a finite number, at most {LARGEST:g} in size")


def _within(name: str, array: Array, low: float, high: float, mend: str) -> Array:
    if array.size and not (low <= float(array.min()) and float(array.max()) <= high):  # NaN fails both
        raise _first_bad(name, array, ~((array >= np.float64(low)) & (array <= np.float64(high))), mend)
    return array


def _first_bad(name: str, array: Array, bad: Array, mend: str) -> InputError:
    index = np.unravel_index(bad.argmax(), bad.shape)
    cell = array[index]
    place = name + "".join(f"[{step}]" for step in index)
    return InputError(f"{place} is {str(cell) if isinstance(cell, np.number) else shown(cell)}", mend=mend)
