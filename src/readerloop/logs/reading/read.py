"""The steps from a path to a `ViewLog`."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from readerloop.core.errors import InputError, shown
from readerloop.logs.log import Provenance, ViewLog, counted
from readerloop.logs.reading import books, events, ids, inference, merging, streams
from readerloop.logs.reading.columns import TEXTS, ColumnMap, MappedColumn, listed, option, report
from readerloop.logs.reading.formats import open_table
from readerloop.logs.reading.loading import comment_texts, load
from readerloop.logs.reading.table import ROW, ColumnCells, SourceTable, distinct, remade
from readerloop.logs.reading.times import times
from readerloop.logs.reading.values import measured

_FIRST = ("reader", "stream", "chapter", "continued")


def read_log(
    path: str,
    columns: Sequence[str] = (),
    *,
    table: str | None = None,
    view_events: Sequence[str] = (),
    comments: bool = False,
) -> ViewLog:
    """The log in a CSV, TSV, JSON Lines, Parquet or SQLite file.

    Each of `columns` is `ours=theirs`. In a log of several kinds of event, `view_events` names those that are views.
    Only with `comments` is their text kept.
    """
    wanted = ColumnMap(columns)
    provenance = Provenance(path)
    try:
        with TemporaryDirectory(prefix="readerloop-") as scratch:
            source = open_table(path, table, wanted, Path(scratch), provenance)
            return _log(source, wanted, view_events, provenance, comments)
    except InputError as error:
        error.path = error.path if error.path == repr(path) else path
        raise
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, UnicodeError, OSError) as error:
        cause = f"cannot read the file: {shown(str(error).partition(chr(10))[0])}"
        raise InputError(cause, path=path, mend="Check that it is whole, or export it again") from None


def _log(
    table: SourceTable, wanted: ColumnMap, view_events: Sequence[str], provenance: Provenance, comments: bool
) -> ViewLog:
    rows, columns, rest = _events(table, wanted, view_events, provenance)
    if comments and (column := next((each for each in columns if each.ours == "comment"), None)):
        rows = rows.join(comment_texts(table, column), on=ROW, how="left", maintain_order="left")
    rows = ids.join_accents(rows)
    rows = merging.without_resent(rows, provenance)
    others = None
    if events.IS_VIEW in rows:
        others, rows = (rows.filter(pl.col(events.IS_VIEW) == kind).drop(events.IS_VIEW) for kind in (False, True))
    rows = ids.fill_groups(rows, provenance)
    ids.warn_of_similar_names(rows, provenance)
    rows = rows.with_columns(streams.stream_numbers(rows))
    rows = streams.sort(rows)
    as_above = merging.repeats(rows)
    if "book" not in wanted.asked:
        books.check_repeats(rows, as_above, table, columns)
        books.check_unread(rows, rest, columns)
    del rest
    rows = merging.merge(rows, as_above, table, provenance)
    if others is not None:
        rows = merging.attach(rows, others, provenance)
    rows = rows.drop(ROW, "event_id", strict=False)
    rows, derived = streams.derive(rows, provenance)
    readers = len(distinct(rows["reader"]))
    rows = remade(rows, [*_FIRST, *sorted(set(rows.columns).difference(_FIRST))], _final)
    provenance.facts |= {"format": table.format, "rows": len(rows), "readers": readers}
    views = f"{counted(len(rows), 'view')} by {counted(readers, 'reader')}"
    provenance.note("log-read", f"Read {counted(provenance.facts['rows_read'], 'row')} of {table.format}: {views}.")
    return ViewLog(
        provenance.path, rows, derived, provenance.facts, [provenance.findings[-1], *provenance.findings[:-1]]
    )


def _final(values: pl.Series) -> pl.Series:
    if values.dtype == pl.Categorical:
        return values.cast(pl.String)
    return values.cast(pl.Float32) if values.name == "words" else values


def _events(
    table: SourceTable, wanted: ColumnMap, view_events: Sequence[str], provenance: Provenance
) -> tuple[pl.DataFrame, list[MappedColumn], inference.UnreadColumns]:
    """The rows about chapters, with each column in our type and unit, and the columns that were and were not read."""
    read = wanted.match(table.names, table.unread)
    rows, mark = load(table, read)
    rest = inference.unread(table, read)
    rows, read = inference.with_inferred(rows, read, rest, wanted, view_events, provenance)
    report(read, table.names, table.unread, provenance)
    columns = {column.ours: column for column in read}
    rows = _without_blank_rows(rows, provenance)
    provenance.facts["rows_read"] = len(rows)
    columns.setdefault("reader", columns.get("anonymous_id") or columns["reader"])

    def cells(name: str) -> ColumnCells:
        return ColumnCells(columns[name].theirs, rows[name], rows[ROW], table.unit)

    rows = ids.stitch(rows, provenance)
    if "chapter" in rows:
        rows = rows.with_columns(chapter=measured(columns["chapter"], cells("chapter"), mark, provenance))
        if "time" in rows and not rows["chapter"].count():
            rows = rows.drop("chapter")
        elif not rows["chapter"].count():
            cells("chapter").refuse(rows["chapter"].is_null(), "no row has a chapter", "Check the export")
    rows = events.about_chapters(rows, table.unit, provenance)
    for name in rows.columns:
        if name == "time":
            rows = rows.with_columns(time=_times(columns[name], cells(name), provenance))
        elif name not in (ROW, "chapter", *TEXTS, "event_id", "comment"):
            rows = rows.with_columns(measured(columns[name], cells(name), mark, provenance).alias(name))
        elif name in ("reader", "book", "scenario", "item"):
            ids.check_ids(cells(name))
    ids.check_totals(cells("reader"), rows.get_column("time", default=None))
    rows = events.mark_views(rows, columns.get("event"), view_events, provenance)
    is_view = rows.get_column(events.IS_VIEW, default=None)
    for name in ["reader"] if "chapter" in rows else ["reader", "time"]:
        is_lacking = rows[name].is_null() if is_view is None else rows[name].is_null() & is_view
        cells(name).refuse(is_lacking, f"each view needs a {name}", "Fill it in, or remove the row")
    blank = [name for name in rows.columns if not rows[name].count()]
    blank += ["chapter"] if "chapter" in columns and "chapter" not in rows else []
    provenance.facts["blank_columns"] = blank
    if blank:
        provenance.note("log-ignored", f"These columns have no value: {listed(blank)}.")
    rows = rows.drop(blank, strict=False)
    return books.separate_books(rows, columns["book"], provenance) if "book" in rows else rows, read, rest


def _times(column: MappedColumn, cells: ColumnCells, provenance: Provenance) -> pl.Series:
    try:
        return times(cells, provenance)
    except InputError as error:
        if column.basis == "values":
            error.mend = f"{error.mend}. If it is not the time of the row's event, use {option('time', '')}"
        raise


def _without_blank_rows(rows: pl.DataFrame, provenance: Provenance) -> pl.DataFrame:
    if all(column.has_nulls() for column in rows.drop(ROW)):
        filled = rows.select(pl.any_horizontal(pl.exclude(ROW).is_not_null())).to_series()
        provenance.skip("blank row", int((~filled).sum()), ", with nothing in the columns that are read")
        rows = rows.filter(filled)
    if rows.is_empty():
        raise InputError("the log has no rows", mend="Check the export, and that this is the right file")
    return rows
