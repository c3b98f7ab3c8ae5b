"""The steps from a path to a `Log`."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from readerloop.logs.log import Log
from readerloop.logs.reading import names, streams
from readerloop.logs.reading.account import Account, counted
from readerloop.logs.reading.loading import load
from readerloop.logs.reading.merging import merge
from readerloop.logs.reading.sources import open_table
from readerloop.logs.reading.table import ROW, Cells, Table, distinct, remade
from readerloop.logs.reading.values import converted
from readerloop.records.errors import InputError, shown

_FIRST = ("reader", "stream", "chapter", "continued")


def read_log(path: str, columns: Sequence[str] = (), *, table: str | None = None) -> Log:
    """The log in a CSV, TSV, JSON Lines, Parquet or SQLite file. Each of `columns` is `ours=theirs`."""
    mapped = names.parse_options(columns)
    account = Account(path)
    try:
        with TemporaryDirectory(prefix="readerloop-") as scratch:
            source = open_table(path, table, [*names.KNOWN, *names.IN_MS, *mapped.values()], Path(scratch), account)
            return _log(source, names.match(source.names, mapped, account), account)
    except InputError as error:
        error.path = error.path if error.path == repr(path) else path
        raise
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, UnicodeError, OSError) as error:
        cause = f"cannot read the file: {shown(str(error).partition(chr(10))[0])}"
        raise InputError(cause, path=path, mend="Check that it is whole, or export it again") from None


def _log(table: Table, columns: list[names.Column], account: Account) -> Log:
    rows = streams.fill_groups(streams.join_accents(_events(table, columns, account)), account)
    streams.warn_of_twins(rows, account)
    events = len(rows)
    rows = rows.with_columns(streams.stream_numbers(rows))
    rows = streams.sort(rows)
    rows = merge(rows, table, account)
    rows, derived = streams.derive(rows, account)
    readers = distinct(rows["reader"]).cast(pl.String)
    for name in readers.filter(readers.str.contains(r"(?i)^(grand |sub)?totals?:?$")):
        account.warn("log-totals", f"Read {shown(name)} as a reader. If those rows are totals, remove them.")
    order = [*_FIRST, *sorted(set(rows.columns).difference(_FIRST))]
    rows = remade(rows, order, _final)
    account.facts |= {"format": table.format, "rows_read": events, "rows": len(rows), "readers": len(readers)}
    views = f"{counted(len(rows), 'view')} by {counted(len(readers), 'reader')}"
    account.note("log-read", f"Read {counted(events, 'row')} of {table.format}: {views}.")
    return Log(account.path, rows, derived, account.facts, [account.findings[-1], *account.findings[:-1]])


def _final(values: pl.Series) -> pl.Series:
    if values.dtype == pl.Categorical:
        return values.cast(pl.String)
    return values.cast(pl.Float32) if values.name == "words" else values


def _events(table: Table, columns: list[names.Column], account: Account) -> pl.DataFrame:
    loaded, mark = load(table, columns)
    if loaded["reader"].has_nulls():
        filled = loaded.select(pl.any_horizontal(pl.exclude(ROW).is_not_null())).to_series()
        account.skip("blank row", int((~filled).sum()), ", with nothing in the columns that are read")
        loaded = loaded.filter(filled)
    if loaded.is_empty():
        raise InputError("the log has no rows", mend="Check the export, and that this is the right file")
    numbers = loaded.drop_in_place(ROW)
    found: dict[str, pl.Series] = {}
    for column in columns:
        cells = Cells(column.theirs, loaded.drop_in_place(column.ours), numbers, table.unit)
        for values in converted(column, cells, mark, account):
            if values.name in found:  # from `axes` and from a column of its own
                cells.refuse(values != found[values.name], f"{shown(values.name)} says otherwise", "Keep one of them")
            found[values.name] = values.fill_null(found[values.name]) if values.name in found else values
    blank = [name for name, values in found.items() if not values.count()]
    order = "time" if "time" in found and ("chapter" in blank or "chapter" not in found) else "chapter"
    for column in columns:
        if column.ours in ("reader", order):
            cells = Cells(column.theirs, found[column.ours], numbers, table.unit)
            cells.refuse(cells.values.is_null(), f"each row needs a {column.ours}", "Fill it in, or remove the row")
    account.facts["blank_columns"] = blank
    if blank:
        account.note("log-ignored", f"These columns have no value: {', '.join(map(shown, blank))}.")
    return pl.DataFrame([numbers, *(values for name, values in found.items() if name not in blank)])
