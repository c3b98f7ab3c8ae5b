"""From cells as they were loaded to the types and units of a `Log`."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import polars as pl

from readerloop.logs.reading.account import Account
from readerloop.logs.reading.json_lines import DECODER, cell_text
from readerloop.logs.reading.names import DWELLS, FLAGS, NESTED, TEXTS, Column, snake
from readerloop.logs.reading.numbers import Mark, flags, numbers, scale_of, within
from readerloop.logs.reading.table import Cells, check_width
from readerloop.logs.reading.times import times
from readerloop.records.errors import InputError, shown

_LONG_DWELL = 3600


def converted(column: Column, cells: Cells, mark: Mark, account: Account) -> Iterator[pl.Series]:
    """The column under our name, or one for each axis in `axes` and `wants`."""
    ours = column.ours
    if ours in NESTED:
        for key, inner in _unnested(cells).items():
            yield from converted(replace(column, ours=NESTED[ours] + key), inner, ".", account)
    elif ours in (*TEXTS, "event_id", "comment"):
        yield cells.values.alias(ours)
    elif ours in FLAGS:
        yield (cells.values if cells.values.dtype == pl.Boolean else _by_distinct(cells, flags)).alias(ours)
    elif ours == "time":
        yield times(cells, account).alias(ours)
    else:
        yield _measure(column, cells, mark, account).alias(ours)


def _by_distinct(cells: Cells, read: Callable[[Cells], pl.Series]) -> pl.Series:
    """`read(cells)`, reading each spelling only once."""
    distinct = cells.values.unique().drop_nulls()
    try:
        meanings = read(replace(cells, values=distinct))
    except InputError:
        return read(cells)  # for the message, which counts the rows and names the first
    if distinct.is_empty():
        return meanings.clear(len(cells.values))
    return cells.values.to_physical().replace_strict(distinct.to_physical(), meanings, default=None)


def _measure(column: Column, cells: Cells, mark: Mark, account: Account) -> pl.Series:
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
            return _categories(cells, error, account)
    if column.ours in DWELLS:
        values = _in_seconds(column, values, account)
    return within(replace(cells, values=values), scale) if scale else values


def _categories(cells: Cells, reason: InputError, account: Account) -> pl.Series:
    numeric = _by_distinct(cells, lambda distinct: distinct.text().str.contains(r"^[\d.,+-]+$"))
    if numeric.sum() * 2 > numeric.count():
        account.warn("log-mixed-feature", f"Read a feature that is mostly numbers as text: {reason.message}")
    return cells.values


def _in_seconds(column: Column, values: pl.Series, account: Account) -> pl.Series:
    name = shown(column.theirs)
    if column.in_ms:
        account.facts["converted"][column.ours] = "milliseconds"
        account.note("log-converted", f"Read {name} as milliseconds, and divided it by 1,000 for {column.ours}.")
        if (values < 1000).all() and (values > 0).any():
            account.warn("log-dwell-unit", f"All of {name} is under a second. Check its unit and its thousands marks.")
        return values / 1000
    if (values > _LONG_DWELL).sum() * 2 > (values > 0).sum():
        option = shown(f"{column.ours.replace('seconds', 'ms')}={column.theirs}")
        message = f"Read as seconds, most of {name} is over an hour. If it is in milliseconds, use --column {option}."
        account.warn("log-dwell-unit", message)
    return values


def _unnested(cells: Cells) -> dict[str, Cells]:
    text = cells.values.set(cells.text().is_null(), None)
    distinct = text.drop_nulls().unique(maintain_order=True)
    objects = []
    for written in distinct:
        try:
            objects.append({snake(key): cell_text(value) for key, value in DECODER.decode(written).items()})
        except (ValueError, AttributeError, RecursionError):
            cells.refuse(text == written, "it is not a JSON object", 'Write it as in {"pace": 1}')
    keys = dict.fromkeys(key for found in objects for key in found)
    check_width(len(keys))
    inner = {key: pl.Series([found.get(key) for found in objects], dtype=pl.String) for key in keys}
    return {
        key: replace(cells, name=f"{cells.name}.{key}", values=text.replace_strict(distinct, values, default=None))
        for key, values in inner.items()
    }
