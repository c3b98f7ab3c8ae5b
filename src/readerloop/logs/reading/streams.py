"""Rows put into streams and in order, and what follows from that order."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from readerloop.logs.log import UNSEEN, Provenance
from readerloop.logs.reading.table import ROW, distinct, remade
from readerloop.logs.survival.quits import repeats_the_rows, with_continued


def stream_numbers(rows: pl.DataFrame) -> pl.Series:
    """Numbered by name, so that the order of the file's rows makes no difference."""
    numbers = _ranks(rows["reader"])
    for name in ("arm", "scenario"):
        if name in rows:
            ranks = _ranks(rows[name])
            numbers = _without_gaps(numbers.astype(np.int64) * (int(ranks.max()) + 1) + ranks)
    return pl.Series("stream", numbers)


def _ranks(names: pl.Series) -> NDArray[np.uint32]:
    """The place of each name in the alphabet, looked up by its category's code. `rank` takes ten times as long."""
    each = distinct(names)
    codes = each.to_physical().to_numpy()[each.cast(pl.String).arg_sort().to_numpy()]
    ranks = np.zeros(codes.max() + 1, np.uint32)
    ranks[codes] = np.arange(len(codes))
    return np.take(ranks, names.to_physical().to_numpy())


def _without_gaps(keys: NDArray[np.int64]) -> NDArray[np.uint32]:
    if keys.max() > 2 * len(keys):  # too sparse for a table
        return np.unique(keys, return_inverse=True)[1].astype(np.uint32)
    used = np.zeros(keys.max() + 1, bool)
    used[keys] = True
    return np.take(used.cumsum() - 1, keys).astype(np.uint32)


def sort(rows: pl.DataFrame) -> pl.DataFrame:
    """Empties `rows` column by column, so that the log is never held twice."""
    if "chapter" in rows:
        span = int(rows["chapter"].to_numpy().max()) + 1
        order = _order(rows["stream"].cast(pl.UInt64) * span + rows["chapter"].cast(pl.UInt64))
    else:
        order = rows.select(pl.arg_sort_by("stream", "time", ROW)).to_series()
    return remade(rows, rows.columns, lambda column: column.rechunk().gather(order))


def _order(keys: pl.Series) -> pl.Series:
    """`arg_sort`. Where a key and its place fit in one number, a plain sort of those is several times as quick."""
    if keys.to_numpy().max() >= 2**32:
        return keys.arg_sort()
    packed = keys.to_numpy() << 32 | np.arange(len(keys), dtype=np.uint64)
    packed.sort()
    return pl.Series(packed.astype(np.uint32))


def derive(rows: pl.DataFrame, provenance: Provenance) -> tuple[pl.DataFrame, frozenset[str]]:
    derived = {"chapter", "continued"}.difference(rows.columns)
    if "comment" in rows:
        wrote = pl.col("comment").is_not_null()
        if "commented" not in rows:
            derived.add("commented")
            provenance.note("log-derived", "Derived commented: true where comment has text.")
        commented = wrote if "commented" in derived else wrote | pl.col("commented")
        rows = rows.with_columns(commented=commented).drop("comment")
    if "chapter" in derived:
        place = pl.int_range(pl.len(), dtype=pl.Int32)
        start = pl.when(pl.col("stream").ne_missing(pl.col("stream").shift())).then(place).forward_fill()
        rows = rows.with_columns(chapter=place - start + 1)
        provenance.note("log-derived", "Derived chapter: each row's place, by time, among its reader's rows.")
    if "continued" in derived or repeats_the_rows(rows):
        rows = with_continued(rows, provenance)
        derived |= {"continued"} if UNSEEN in rows else set()
    provenance.facts["derived"] = sorted(derived)
    return rows, frozenset(derived)
