"""Numbers and flags as people write them, in the types, units and ranges of a `ViewLog`.

Polars' own `decimal_comma` has to be told the mark beforehand, and reads no thousands marks.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import polars as pl

from readerloop.core.errors import InputError, shown
from readerloop.core.records import MAX_CHAPTER
from readerloop.logs.log import AXIS, WANT, Provenance
from readerloop.logs.reading.columns import DWELLS, FLAGS, PROBABILITIES, MappedColumn, option, snake
from readerloop.logs.reading.table import ColumnCells

_LONG_DWELL = 3600
Mark = Literal[".", ","] | None
_TRUE = ["1", "1.0", "1,0", "1.00", "1,00", "true", "t", "yes", "y", "on", "wahr", "vrai", "verdadero", "ja", "oui"]
_FALSE = ["0", "0.0", "0,0", "0.00", "0,00", "false", "f", "no", "n", "off", "falsch", "faux", "falso", "nein", "non"]
_GROUPED = r"^[+-]?(?:(?:\d+|[1-9]\d{0,2}(?:G\d{2,3})*G\d{3})(?:P\d*)?|P\d+)(?:e[+-]?\d+)?$"


@dataclass(frozen=True)
class ValueRange:
    low: float
    high: float
    dtype: type[pl.DataType]
    mend: str

    @property
    def whole(self) -> bool:
        return self.dtype.is_integer()


_SCALES = {
    "chapter": ValueRange(0, MAX_CHAPTER, pl.Int32, "Number the chapters from 0 or 1"),
    "rating": ValueRange(
        1, 5, pl.Float32, "Rescale to 1 + 4 * (x - lowest) / (highest - lowest), and leave unrated blank"
    ),
    "words": ValueRange(0, 1e9, pl.Int32, "Give a count, or leave it blank"),
    "fatigue": ValueRange(0, 1, pl.Float32, "Rescale the column"),
    AXIS: ValueRange(0, 1, pl.Float32, "Rescale the column, or name it feature_<name>"),
    WANT: ValueRange(-1, 1, pl.Int8, "Use -1 for less, 1 for more, and a blank for no wish"),
    DWELLS[0]: ValueRange(0, 1e9, pl.Float32, "Leave an unknown dwell blank"),
    DWELLS[1]: ValueRange(0, 1e9, pl.Float64, "Leave an unknown dwell blank"),
    **dict.fromkeys(PROBABILITIES, ValueRange(0, 1, pl.Float64, "Give a probability: divide a percentage by 100")),
}


def measured(column: MappedColumn, cells: ColumnCells, mark: Mark, provenance: Provenance) -> pl.Series:
    if column.ours in FLAGS:
        return cells.values if cells.values.dtype == pl.Boolean else _by_distinct(cells, _flags)
    return _measure(column, cells, mark, provenance)


def _by_distinct(cells: ColumnCells, read: Callable[[ColumnCells], pl.Series]) -> pl.Series:
    """`read(cells)`, reading each spelling only once."""
    distinct = cells.values.unique().drop_nulls()
    try:
        meanings = read(replace(cells, values=distinct))
    except InputError:
        return read(cells)  # for the message, which counts the rows and names the first
    if distinct.is_empty():
        return meanings.clear(len(cells.values))
    return cells.values.to_physical().replace_strict(distinct.to_physical(), meanings, default=None)


def _measure(column: MappedColumn, cells: ColumnCells, mark: Mark, provenance: Provenance) -> pl.Series:
    scale = scale_of(column.ours)
    if cells.values.dtype.is_numeric():
        values = cells.values.cast(pl.Float64)
        cells.refuse(values.is_infinite(), "it is not a finite number", "Leave it blank")
    else:
        try:
            values = _by_distinct(cells, lambda distinct: numbers(distinct, scale, mark))
        except InputError as error:
            if scale:
                raise
            return _categories(cells, error, provenance)
    if column.ours in DWELLS:
        values = _in_seconds(column, values, provenance)
    return _within(replace(cells, values=values), scale) if scale else values


def _categories(cells: ColumnCells, reason: InputError, provenance: Provenance) -> pl.Series:
    numeric = _by_distinct(cells, lambda distinct: distinct.text().str.contains(r"^[\d.,+-]+$"))
    if numeric.sum() * 2 > numeric.count():
        provenance.warn("log-mixed-feature", f"Read a feature that is mostly numbers as text: {reason.message}")
    return cells.values


def _in_seconds(column: MappedColumn, values: pl.Series, provenance: Provenance) -> pl.Series:
    name = shown(column.theirs)
    if column.in_ms:
        provenance.facts["converted"][column.ours] = "milliseconds"
        provenance.note("log-converted", f"Read {name} as milliseconds, and divided it by 1,000 for {column.ours}.")
        if (values < 1000).all() and (values > 0).any():
            provenance.warn(
                "log-dwell-unit", f"All of {name} is under a second. Check its unit and its thousands marks."
            )
        return values / 1000
    if (values > _LONG_DWELL).sum() * 2 > (values > 0).sum():
        cause = f"read as seconds, most of {name} is over an hour"
        mend = f"If it is in milliseconds, use {option(column.ours.replace('seconds', 'ms'), column.theirs)}"
        if not re.search(r"(^|_)(s|secs?|seconds)$", snake(column.theirs)):
            raise InputError(cause, mend=f"{mend}. If not, end the column's name with _seconds")
        provenance.warn("log-dwell-unit", f"As its name says, {cause}. {mend}.")
    return values


def scale_of(ours: str) -> ValueRange | None:
    return _SCALES.get(ours) or _SCALES.get(ours.partition("_")[0] + "_")


def _within(cells: ColumnCells, scale: ValueRange) -> pl.Series:
    values = cells.values
    cause = f"it must be from {scale.low:,.0f} to {scale.high:,.0f}"
    cells.refuse((values < scale.low) | (values > scale.high), cause, scale.mend)
    if scale.whole:
        cells.refuse(values != values.floor(), "it must be a whole number", scale.mend)
    if scale is _SCALES[WANT]:
        cells.refuse(values == 0, "it must be -1 or 1", scale.mend)
    return values.cast(scale.dtype)


def decimal_mark(sample: pl.DataFrame) -> Mark:
    """The mark that the sample's numbers show beyond doubt."""
    text = pl.Series([cell for column in sample for cell in column.cast(pl.String)], dtype=pl.String)
    point, comma = (text.str.contains(rf"^\s*-?(0[{m}]\d+|\d+[{m}](\d\d?|\d{{4,}}))\s*%?$").any() for m in ".,")
    return None if point == comma else "." if point else ","


def _flags(cells: ColumnCells) -> pl.Series:
    text = cells.text()
    cells.refuse(~text.is_in(_TRUE + _FALSE), "it is neither true nor false", "Use 1 or 0, yes or no, or a blank")
    return text.is_in(_TRUE)


def numbers(cells: ColumnCells, scale: ValueRange | None, mark: Mark) -> pl.Series:
    """The whole column has one decimal mark. Where it does not show which, its scale or the file's `mark` may."""
    text = cells.text().str.replace_all(r"(\d)[\s'’](\d{3})", "$1$2")
    text = text.str.replace_all(r"(\d)[\s'’](\d{3})", "$1$2").str.strip_prefix("'")
    divisor = None
    if (scale is None or scale.high == 1) and text.str.ends_with("%").any():
        divisor = text.str.ends_with("%").cast(pl.Float64) * 99 + 1
        text = text.str.strip_suffix("%").str.strip_chars()
    point, comma = _read(text, ".", ","), _read(text, ",", ".")
    not_point, not_comma = (text.is_not_null() & values.is_null() for values in (point, comma))
    cells.refuse(not_point & not_comma, "it is not a number", "Give a plain number, or leave it blank")
    if not_point.any() and not_comma.any():
        cause = f"it has a decimal comma, but {cells.first(not_comma)}"
        cells.refuse(not_point, cause, "Use one decimal mark in the whole column")
    values = comma if not_point.any() else point if not_comma.any() else _settled(cells, point, comma, scale, mark)
    return values if divisor is None else values / divisor


def _read(text: pl.Series, point: str, group: str) -> pl.Series:
    fits = text.str.contains(_GROUPED.replace("G", f"[{group}]").replace("P", f"[{point}]")).fill_null(False)
    plain = text.str.replace_all(group, "", literal=True).str.replace(point, ".", literal=True)
    values = plain.cast(pl.Float64, strict=False)
    return values.set(~(fits & values.is_finite()), None)


def _settled(cells: ColumnCells, point: pl.Series, comma: pl.Series, scale: ValueRange | None, mark: Mark) -> pl.Series:
    if scale is not None:
        fitting = [v for v in (point, comma) if (v <= scale.high).all() and (not scale.whole or (v % 1 == 0).all())]
        if len(fitting) < 2:
            return fitting[0] if fitting else point
    if mark is None:
        cells.refuse(point > comma, "the comma may mark decimals or thousands", "Save it without thousands marks")
    return comma if mark == "," else point
