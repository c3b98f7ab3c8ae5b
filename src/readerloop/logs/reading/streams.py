"""Rows put into streams and in order, and what follows from that order."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from readerloop.logs.censoring import GOES_ON, SURE, has_sequel, is_cut_short, unseen_chances
from readerloop.logs.log import UNSEEN
from readerloop.logs.reading.account import Account, counted
from readerloop.logs.reading.table import ROW, distinct, remade

_STRAY_READERS = 0.01
"""A share of readers too small to change how a log is read."""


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


def derive(rows: pl.DataFrame, account: Account) -> tuple[pl.DataFrame, frozenset[str]]:
    derived = {"chapter", "continued"}.difference(rows.columns)
    if "comment" in rows:
        wrote = pl.col("comment").is_not_null()
        if "commented" not in rows:
            derived.add("commented")
            account.note("log-derived", "Derived commented: true where comment has text.")
        commented = wrote if "commented" in derived else wrote | pl.col("commented")
        rows = rows.with_columns(commented=commented).drop("comment")
    if "chapter" in derived:
        place = pl.int_range(pl.len(), dtype=pl.Int32)
        start = pl.when(pl.col("stream").ne_missing(pl.col("stream").shift())).then(place).forward_fill()
        rows = rows.with_columns(chapter=place - start + 1)
        account.note("log-derived", "Derived chapter: each row's place, by time, among its reader's rows.")
    if "continued" in derived or _repeats_the_rows(rows):
        rows = _with_continued(rows, account)
        derived |= {"continued"} if UNSEEN in rows else set()
    account.facts["derived"] = sorted(derived)
    return rows, frozenset(derived)


def _repeats_the_rows(rows: pl.DataFrame) -> bool:
    """Whether `continued` only says that there is a next row, as a query would. Then it hides who is behind."""
    went_on, goes_on = rows["continued"].fill_null(False).to_numpy(), rows.select(GOES_ON).to_series().to_numpy()
    return bool(((went_on != goes_on) & has_sequel(rows)).sum() <= _STRAY_READERS * (~goes_on).sum())


def _with_continued(rows: pl.DataFrame, account: Account) -> pl.DataFrame:
    is_logged, sequel = "continued" in rows, has_sequel(rows)
    shown_by_rows = pl.when(pl.Series(sequel)).then(GOES_ON)
    unseen = unseen_chances(rows, sequel) if "time" in rows else None
    if unseen is not None and is_cut_short(rows, sequel, unseen, quits_are_logged=is_logged):
        chances = pl.Series(UNSEEN, unseen, nan_to_null=True)
        rows = rows.with_columns(chances, continued=pl.when(chances <= SURE).then(GOES_ON))
        lead = "The column continued only says whether a next row exists. " if is_logged else ""
        account.note(
            "log-derived",
            f"{lead}Derived continued: true where the reader has a later row. The log ends while readers are under "
            f"way, so it is not yet known for {counted(rows['continued'].null_count(), 'row')} that are too recent "
            "or of the newest chapter, whatever their readers did next.",
        )
        return rows
    if unseen is None:
        _warn_of_unexplained_stops(rows, ~shown_by_rows, account)
    if is_logged:
        return rows if unseen is None else rows.with_columns(pl.col("continued").fill_null(shown_by_rows))
    message = "Derived continued: true where the reader has a row for a later chapter."
    unknown = counted(int((~sequel).sum()), "row")
    account.note("log-derived", f"{message} It is not yet known for {unknown} of the newest chapter.")
    return rows.with_columns(continued=shown_by_rows)


def _warn_of_unexplained_stops(rows: pl.DataFrame, stops: pl.Expr, account: Account) -> None:
    is_logged = "continued" in rows
    count = rows.select((stops & pl.col("continued").is_null() if is_logged else stops).sum()).item()
    if count > _STRAY_READERS * (rows["stream"][-1] + 1):
        account.facts["quit_or_behind"] = count
        taken = "They count as still reading" if is_logged else "They count as having quit, so figures are those so far"
        account.warn(
            "log-quit-or-behind",
            f"Nothing tells whether {counted(count, 'reader')} quit or had no time to go on. {taken}, and arms are "
            "not compared. Give each row a time, or a value for continued.",
        )
