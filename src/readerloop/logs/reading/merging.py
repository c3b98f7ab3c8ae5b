"""From events to one row for each view."""

from collections import Counter

import polars as pl

from readerloop.logs.log import TEXT, WANT, Provenance, counted
from readerloop.logs.reading.columns import FLAGS, GROUPS
from readerloop.logs.reading.table import ROW, SourceTable

_VIEW = "#view"
_ANY = (*FLAGS, "comment", "last_time")


def without_resent(rows: pl.DataFrame, provenance: Provenance) -> pl.DataFrame:
    """An event that was sent again has the same id and content, at any time. An id alone drops no row."""
    if "event_id" not in rows:
        return rows
    key = pl.col("event_id").xor(pl.col("reader").to_physical().hash())  # the id is already a hash
    ordered = rows.select(key).to_series().drop_nulls().sort()
    repeated = ordered.filter(ordered == ordered.shift())
    if len(repeated):
        events = rows.filter(key.is_in(repeated.implode())).sort(
            "time" if "time" in rows else ROW, ROW, nulls_last=True
        )
        resent = _copies(events.drop("time", strict=False))
        _tell(provenance, "exact_duplicates", len(resent), "that repeated another with the same event_id")
        if reused := len(repeated) - len(resent):
            provenance.facts["reused_event_ids"] = reused
            message = f"Kept {counted(reused, 'row')} with the event_id of another of the same reader"
            provenance.note("log-merged", f"{message}, since their content differs.")
        rows = rows.filter(~pl.col(ROW).is_in(resent.implode()))
    return rows


def repeats(rows: pl.DataFrame) -> pl.Series:
    """Whether each of these sorted rows has the stream and the chapter, or else the time, of the one above."""
    keys = ["stream", "chapter" if "chapter" in rows else "time"]
    return rows.select(pl.all_horizontal(pl.col(key).eq_missing(pl.col(key).shift()) for key in keys)).to_series()


def merge(rows: pl.DataFrame, as_above: pl.Series, table: SourceTable, provenance: Provenance) -> pl.DataFrame:
    """`rows` are sorted views, and stay so. `as_above` is their `repeats`."""
    if not as_above.any():
        return rows
    tied = as_above | as_above.shift(-1, fill_value=False)
    if "chapter" in rows and "time" in rows:
        rows = rows.with_columns(last_time="time")
    events = rows.filter(tied).sort(ROW)
    copies = _copies(events, None if "chapter" in rows else table)
    _tell(provenance, "exact_duplicates", len(copies), "that repeated another exactly")
    is_new = ~pl.col(ROW).is_in(copies.implode())
    if "chapter" not in rows:
        return rows.filter(is_new)
    events = _by_time(events.filter(is_new))
    views = _combined(events, ["stream", "chapter"], provenance)
    _tell(provenance, "same_chapter", len(events) - len(views), "into an earlier one about the same reader and chapter")
    return _replaced(rows, views, tied, as_above)


def attach(views: pl.DataFrame, others: pl.DataFrame, provenance: Provenance) -> pl.DataFrame:
    """Each of the `others`, which are not views, adds what it holds to the view that it is about."""
    if "time" in views:
        views = views if "last_time" in views else views.with_columns(last_time="time")
        others = others.with_columns(last_time="time")
    views = views.with_row_index(_VIEW)
    about = _about(views, others)
    _tell(provenance, "other_events", len(about), "of other events into the views that they are about")
    if len(about) < len(others):
        first = others.join(about, on=ROW, how="anti")[ROW].min()
        provenance.skip(
            "unmatched event", len(others) - len(about), f" with no one view to belong to, first row {first!s}"
        )
    events = _by_time(others.join(about, on=ROW)).drop("time", *GROUPS, strict=False)
    if "continued" in views:  # the view's own word stands, or an arm with more events would seem to go on more
        events = events.with_columns(pl.when(views["continued"].gather(events[_VIEW]).is_null()).then("continued"))
    has_events = pl.col(_VIEW).is_in(about[_VIEW].implode())
    combined = _combined(pl.concat([views.filter(has_events), events], how="diagonal"), [_VIEW], provenance)
    return pl.concat([views.filter(~has_events), combined]).sort(_VIEW).drop(_VIEW)


def _about(views: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    """Each row's view: the one of its chapter or, in a log without chapters, the latest before it."""
    groups = [name for name in ("arm", "scenario") if name in views]
    key = "chapter" if "chapter" in views else "time"
    left, right = others.select(ROW, "reader", key, *groups), views.select(_VIEW, "reader", key, *groups)
    if key == "time":
        pairs = left.drop_nulls(key).sort(key)
        pairs = pairs.join_asof(right.sort(key, _VIEW), on=key, by=["reader", *groups], check_sortedness=False)
        return pairs.select(ROW, _VIEW).drop_nulls()
    pairs = left.join(right, on=["reader", key])
    for name in groups:
        pairs = pairs.filter(pl.col(name).is_null() | (pl.col(name) == pl.col(f"{name}_right")))
    return pairs.select(ROW, _VIEW).filter(pl.col(ROW).is_unique())


def _by_time(events: pl.DataFrame) -> pl.DataFrame:
    return events.sort("time", ROW, nulls_last=True) if "time" in events else events.sort(ROW)


def _tell(provenance: Provenance, kind: str, count: int, which: str) -> None:
    if count:
        provenance.facts["merged"][kind] = provenance.facts["merged"].get(kind, 0) + count
        provenance.note("log-merged", f"Merged {counted(count, 'row')} {which}.")


def _copies(events: pl.DataFrame, table: SourceTable | None = None) -> pl.Series:
    """The rows that equal an earlier one. With `table`, in the columns that were not read too."""
    content = pl.struct(pl.exclude(ROW))
    if table is not None:
        events = events.filter(content.is_duplicated())
        if len(events):
            whole = table.scan(range(len(table.names))).filter(pl.col(ROW).is_in(events[ROW].implode()))
            events = whole.select(ROW, content.hash().alias("content")).collect(engine="streaming")
    return events.filter(~content.is_first_distinct())[ROW]


def _combined(events: pl.DataFrame, keys: list[str], provenance: Provenance) -> pl.DataFrame:
    """A flag holds if any event says so. The last rating and wish count, and the first of anything else."""
    names = [name for name in events.columns if name not in keys]
    single = [name for name in names if name not in (ROW, "event_id", "time", TEXT, *_ANY)]

    def chosen(name: str) -> pl.Expr:
        if name in _ANY:
            return pl.col(name).max()
        if name == TEXT:
            return pl.col(name).str.join("\n")
        latest = name == "rating" or name.startswith(WANT)
        return pl.col(name).last(ignore_nulls=True) if latest else pl.col(name).first(ignore_nulls=True)

    differs = [
        (pl.col(name).to_physical().min() != pl.col(name).to_physical().max()).alias(f"#{name}") for name in single
    ]
    views = events.group_by(keys).agg(*map(chosen, names), *differs).sort(keys)
    if disputed := Counter({name: int(count) for name in single if (count := views[f"#{name}"].sum())}):
        provenance.facts["disagreements"] = dict(disputed + Counter(provenance.facts.get("disagreements")))
        where = ", ".join(f"{name!r} in {counted(count, 'view')}" for name, count in disputed.items())
        kept = "The latest rating and wish were kept, and the first reading's value of the rest."
        mend = "If the log holds several books, name their column with --column book=NAME."
        provenance.warn("log-merged", f"Merged rows disagree on {where}. {kept} {mend}")
    return views.select(events.columns)


def _replaced(rows: pl.DataFrame, views: pl.DataFrame, tied: pl.Series, as_above: pl.Series) -> pl.DataFrame:
    """Each run of tied rows gives way to its view. Empties `rows` as it goes."""
    index = pl.int_range(len(rows), dtype=pl.UInt32, eager=True).filter(~as_above)
    merged = tied.filter(~as_above)
    index = (merged.cum_sum() + (len(rows) - 1)).zip_with(merged, index)
    return pl.DataFrame([pl.concat([rows.drop_in_place(name), views[name]]).gather(index) for name in rows.columns])
