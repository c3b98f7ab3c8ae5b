"""Columns of events and of times under names that no list has. Their values tell them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from readerloop.core.errors import InputError, shown
from readerloop.logs.log import Provenance
from readerloop.logs.reading import events
from readerloop.logs.reading.columns import ColumnMap, MappedColumn, listed, option, snake, unread_places
from readerloop.logs.reading.loading import load
from readerloop.logs.reading.table import ROW, SAMPLE, ColumnCells, SourceTable, distinct
from readerloop.logs.reading.times import look_like_times

MOST_VALUES = 1000
_READERS_SAMPLED = 2000
_VARYING_READERS = 0.05
_DESCRIBES = re.compile(
    r"(^|_)(country|region|city|geo|locale|lang|language|timezone|tz|device|platform|os|browser|agent|model|version"
    r"|build|lib|theme|font|network|carrier|source|referr?er|medium|campaign|channel|utm|plan|tier|subscription|status"
    r"|gender|age|cohort|segment|group|variant|treatment|bucket|condition|experiment|session|user|reader|email)(_|$)"
)
_NAMES_A_TIME = re.compile(r"(^|_)(ts|timestamp|datetime|date|epoch|when)(_|$)|ed_(at|on)$|^read_(at|on)$")
_NAMES_AN_ID = re.compile(r"(^|_)(u?u?id|key|hash|seed|no|number|phone|bytes)$")
_NAMES_READING = re.compile(r"view|read|open|event")
_NAMES_ANOTHER_TIME = re.compile(
    r"sign_?(ed_?)?up|regist|joined|birth|install|first_(seen|touch)|publish|releas|export|expir|comment|(^|_)(rat|lik)ed"
)


def describes_the_reader(name: str) -> bool:
    """Whether the name is that of a fact about a reader or a visit, such as a country or an app's version."""
    return _DESCRIBES.search(snake(name)) is not None and not snake(name).endswith(("event", "action", "interaction"))


@dataclass
class UnreadColumns:
    """The columns that no name or option gave a use."""

    table: SourceTable
    places: list[int]

    @cached_property
    def _head(self) -> pl.DataFrame:
        return self.table.scan(self.places).head(SAMPLE).collect()

    @cached_property
    def labels(self) -> pl.DataFrame:
        """`ROW` and, under their places, the columns that have from 2 to `MOST_VALUES` values."""
        places = [place for place in self.places if _may_be_labels(self._head[str(place)])]
        if not places:
            return pl.DataFrame()
        text = pl.exclude(ROW).cast(pl.String).replace("", None).cast(pl.Categorical)
        cells = self.table.scan(places).select(ROW, text).collect(engine="streaming")
        return cells.select(ROW, *(each.name for each in cells.drop(ROW) if 1 < _kinds(each) <= MOST_VALUES))

    def labels_of(self, rows: pl.DataFrame) -> list[tuple[int, pl.Series]]:
        """Each such column's place, and its values in these rows."""
        if self.labels.width < 2:
            return []
        cells = self.labels.drop(ROW)[self.labels[ROW].search_sorted(rows[ROW])]
        return [(int(values.name), values) for values in cells]

    def dated(self, rows: pl.DataFrame) -> list[tuple[int, pl.Series]]:
        """The place of each column of times, and its values in these rows."""
        places = [p for p in self.places if not self._head[str(p)].count() or self._holds_times(self._head[str(p)])]
        if not places:
            return []
        cells = self.table.scan(places).filter(pl.col(ROW).is_in(rows[ROW].implode())).collect(engine="streaming")
        return [(int(each.name), each) for each in cells.drop(ROW) if each.count() and self._holds_times(each)]

    def _holds_times(self, values: pl.Series) -> bool:
        name = snake(self.table.names[int(values.name)])
        if values.dtype.is_nested() or values.dtype in (pl.Binary, pl.Duration, pl.Time):
            return False
        if _NAMES_AN_ID.search(name) or _NAMES_ANOTHER_TIME.search(name):
            return False
        text = ColumnCells(name, values, values).text().drop_nulls()
        return look_like_times(text, any_number=_NAMES_A_TIME.search(name) is not None)


def _may_be_labels(head: pl.Series) -> bool:
    is_plain = head.dtype in (pl.String, pl.Categorical, pl.Enum) or head.dtype.is_integer()
    return is_plain and head.n_unique() <= SAMPLE // 2


def _kinds(values: pl.Series) -> int:
    return len(distinct(values)) + values.has_nulls()


def unread(table: SourceTable, columns: list[MappedColumn]) -> UnreadColumns:
    """`item` counts as unread, since it may hold books."""
    return UnreadColumns(table, unread_places([c for c in columns if c.ours != "item"], table.names, table.unread))


def with_inferred(
    rows: pl.DataFrame,
    columns: list[MappedColumn],
    rest: UnreadColumns,
    wanted: ColumnMap,
    views: Sequence[str],
    provenance: Provenance,
) -> tuple[pl.DataFrame, list[MappedColumn]]:
    """The rows and their columns, with `event` and `time` where unread columns hold them."""
    found = []
    if "event" not in wanted.asked and not _names_events(rows, columns, views):
        found += _event_column(rows, rest, views)
    if "time" not in wanted.asked and "chapter" in rows and not ("time" in rows and rows["time"].count()):
        found += _time_column(rows, rest) if rows["chapter"].count() else []
    if not found:
        return rows, columns
    for column in found:
        told = f"Read {shown(column.theirs)} as {column.ours}, by its values"
        provenance.note("log-columns", f"{told}. To leave it unread, use {option(column.ours, '')}.")
    kept = [column for column in columns if all(column.ours != new.ours for new in found)]
    return rows.with_columns(load(rest.table, found)[0].drop(ROW)), kept + found


def _names_events(rows: pl.DataFrame, columns: list[MappedColumn], views: Sequence[str]) -> bool:
    """Whether the column that its name chose does tell one event from another."""
    column = next((column for column in columns if column.ours == "event"), None)
    if column is None:
        return False
    names = distinct(rows["event"]).cast(pl.String).to_list()
    if views:
        return events.has_any(names, views)
    return len(names) > 1 and (column.basis != "guess" or events.has_known(names))


def _event_column(rows: pl.DataFrame, rest: UnreadColumns, views: Sequence[str]) -> list[MappedColumn]:
    names = rest.table.names
    verdicts = {
        place: events.judge_column(rows, values, views, is_suspect=not describes_the_reader(names[place]))
        for place, values in rest.labels_of(rows)
    }
    sure, doubtful = ([place for place in verdicts if verdicts[place] == kind] for kind in ("events", "doubtful"))
    if len(sure) == 1:
        return [MappedColumn("event", names[sure[0]], sure[0], "values")]
    if places := sure or doubtful:
        values = sorted(distinct(rest.labels[str(places[0])]).cast(pl.String))
        cause = f"{listed([names[place] for place in places])} may name each row's event, as in {listed(values[:6])}"
        mend = f"If so, use {option('event', names[places[0]])}. If every row is a view, use {option('event', '')}"
        raise InputError(cause, mend=mend)
    return []


def _time_column(rows: pl.DataFrame, rest: UnreadColumns) -> list[MappedColumn]:
    if not rest.places:
        return []
    who = [name for name in ("reader", "anonymous_id") if name in rows]
    rows = rows.select(ROW, "chapter", *who, *(name for name in ("book", "scenario") if name in rows))
    rows = rows.filter(pl.col("chapter").is_not_null())
    key = pl.coalesce(pl.col(name).to_physical() for name in who)
    readers = rows.select(key.unique(maintain_order=True).alias("id"))["id"]
    rows = rows.filter(key.is_in(readers.gather_every(len(readers) // _READERS_SAMPLED + 1).implode()))
    names = rest.table.names
    places = [place for place, values in rest.dated(rows) if _are_times_of_events(rows, values, names[place])]
    if len(places) > 1:
        cause = f"each of {listed([names[place] for place in places])} may be the time of a row's event"
        mend = f"Name one, as in {option('time', names[places[0]])}. If none is, use {option('time', '')}"
        raise InputError(cause, mend=mend)
    return [MappedColumn("time", names[place], place, "values") for place in places]


def _are_times_of_events(rows: pl.DataFrame, values: pl.Series, name: str) -> bool:
    """Most rows have one, and it is neither the reader's own, as a sign-up is, nor the chapter's, as a release is."""
    cells = rows.with_columns(at=ColumnCells(name, values, values).text()).drop_nulls("at")
    if len(cells) * 2 <= len(rows):
        return False
    counts = cells.group_by(pl.exclude(ROW, "chapter", "at")).agg(pl.len(), pl.n_unique("at")).filter(pl.col("len") > 1)
    if (counts["at"] > 1).sum() <= _VARYING_READERS * len(counts):
        return False
    chapters = cells.group_by(pl.exclude(ROW, "reader", "anonymous_id", "at")).agg(pl.len(), pl.n_unique("at"))
    is_of_chapter = (chapters["at"] == 1).all() and (chapters["len"] > 1).any()
    return not is_of_chapter or _NAMES_READING.search(name.lower()) is not None
