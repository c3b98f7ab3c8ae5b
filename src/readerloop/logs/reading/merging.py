"""From events to one row for each view."""

import polars as pl

from readerloop.logs.log import WANT
from readerloop.logs.reading.account import Account, counted
from readerloop.logs.reading.names import FLAGS
from readerloop.logs.reading.table import ROW, Table


def merge(rows: pl.DataFrame, table: Table, account: Account) -> pl.DataFrame:
    """`rows` are sorted, and stay so."""
    if "event_id" in rows:
        rows = _without_repeated_ids(rows, account)
    keys = ["stream", "chapter" if "chapter" in rows else "time"]
    as_above = pl.all_horizontal(pl.col(key).eq_missing(pl.col(key).shift()) for key in keys)
    tied = rows.select(as_above | as_above.shift(-1, fill_value=False)).to_series()
    if tied.any():
        if "chapter" in rows and "time" in rows:
            rows = rows.with_columns(last_time="time")
        events = rows.filter(tied).sort(ROW)
        copies = _copies(events, None if "chapter" in rows else table)
        _tell(account, "exact_duplicates", len(copies), "that repeated another exactly")
        if "chapter" in rows:
            views = _views(events.filter(~pl.col(ROW).is_in(copies.implode())), account)
            rows = _replaced(rows, views, tied, rows.select(as_above).to_series())
        elif len(copies):
            rows = rows.filter(~pl.col(ROW).is_in(copies.implode()))
    return rows.drop(ROW, "event_id", strict=False)


def _tell(account: Account, kind: str, count: int, which: str) -> None:
    if count:
        account.facts["merged"][kind] = account.facts["merged"].get(kind, 0) + count
        account.note("log-merged", f"Merged {counted(count, 'row')} {which}.")


def _without_repeated_ids(rows: pl.DataFrame, account: Account) -> pl.DataFrame:
    key = pl.col("event_id").xor(pl.col("reader").to_physical().hash())  # the id is already a hash
    ordered = rows.select(key).to_series().drop_nulls().sort()
    repeated = ordered.filter(ordered == ordered.shift())
    if repeated.is_empty():
        return rows
    events = rows.filter(key.is_in(repeated.implode())).sort(ROW)
    later = events.filter(~pl.struct("reader", "event_id").is_first_distinct())[ROW]
    copies = _copies(events, None)
    changed = later.filter(~later.is_in(copies.implode()))
    _tell(account, "exact_duplicates", len(copies), "that repeated another exactly")
    if len(changed):
        account.facts["merged"]["repeated_event_ids"] = len(changed)
        message = f"Left out {counted(len(changed), 'row')} with the event_id of an earlier row of the same reader"
        mend = "If they are separate events, give each its own id, or remove the column."
        account.warn("log-merged", f"{message} but other content, first row {changed[0]}. {mend}")
    return rows.filter(~pl.col(ROW).is_in(later.implode()))


def _copies(events: pl.DataFrame, table: Table | None) -> pl.Series:
    """The rows that equal an earlier one. With `table`, in the columns that were not read too."""
    content = pl.struct(pl.exclude(ROW))
    if table is not None:
        events = events.filter(content.is_duplicated())
        if len(events):
            whole = table.scan(range(len(table.names))).filter(pl.col(ROW).is_in(events[ROW].implode()))
            events = whole.select(ROW, content.hash().alias("content")).collect(engine="streaming")
    return events.filter(~content.is_first_distinct())[ROW]


def _views(events: pl.DataFrame, account: Account) -> pl.DataFrame:
    """A flag holds if any event says so. The latest rating and wish count, and the earliest of anything else."""
    if "time" in events:
        events = events.sort("time", ROW, nulls_last=True)
    names = [name for name in events.columns if name not in ("stream", "chapter")]
    single = [name for name in names if name not in (ROW, "event_id", "time", "last_time", "comment", *FLAGS)]

    def chosen(name: str) -> pl.Expr:
        if name in FLAGS or name == "last_time":
            return pl.col(name).max()
        latest = name == "rating" or name.startswith(WANT)
        return pl.col(name).last(ignore_nulls=True) if latest else pl.col(name).first(ignore_nulls=True)

    differs = [
        (pl.col(name).to_physical().min() != pl.col(name).to_physical().max()).alias(f"#{name}") for name in single
    ]
    views = events.group_by("stream", "chapter").agg(*map(chosen, names), *differs).sort("stream", "chapter")
    _tell(account, "same_chapter", len(events) - len(views), "into an earlier one about the same reader and chapter")
    if disputed := {name: int(count) for name in single if (count := views[f"#{name}"].sum())}:
        account.facts["disagreements"] = disputed
        where = ", ".join(f"{name!r} in {counted(count, 'view')}" for name, count in disputed.items())
        kept = "The latest rating and wish were kept, and the earliest of the rest."
        mend = "If the log holds several stories, name their column with --column scenario=NAME."
        account.warn("log-merged", f"Merged rows disagree on {where}. {kept} {mend}")
    return views.select(events.columns)


def _replaced(rows: pl.DataFrame, views: pl.DataFrame, tied: pl.Series, as_above: pl.Series) -> pl.DataFrame:
    """Each run of tied rows gives way to its view. Empties `rows` as it goes."""
    index = pl.int_range(len(rows), dtype=pl.UInt32, eager=True).filter(~as_above)
    merged = tied.filter(~as_above)
    index = (merged.cum_sum() + (len(rows) - 1)).zip_with(merged, index)
    return pl.DataFrame([pl.concat([rows.drop_in_place(name), views[name]]).gather(index) for name in rows.columns])
