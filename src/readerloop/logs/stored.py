"""A store's events and chapters as a log: one row for each reader and chapter that they read."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import polars as pl

from readerloop.core.errors import InputError
from readerloop.engine.stores.contract import ADAPTED, HOLDOUT
from readerloop.logs.log import AXIS, TEXT, WANT, Provenance, Trial, ViewLog, counted
from readerloop.logs.reading.columns import snake
from readerloop.logs.survival.silence import with_departures

if TYPE_CHECKING:
    from readerloop.engine.stores.snapshot import EventRow, Snapshot

NO_ARM = "no arm"
_LONGEST_SKIP = 100
"""Feedback shows that the chapters before it were read, up to so many."""
_READERS = pl.Schema({"reader": pl.String, "arm": pl.String, "holdout": pl.Float64, "joined": pl.Float64})
_CHAPTERS = pl.Schema(
    {"reader": pl.String, "chapter": pl.Int32, "status": pl.String, "written": pl.Float64, "opened": pl.Float64}
)
_EVENTS = pl.Schema({"reader": pl.String, "chapter": pl.Int32, "arrived": pl.Float64})
_MEASURES = pl.Schema(
    dict.fromkeys(("continued", "reread", "fast_swipe", "commented"), pl.Boolean)
    | dict.fromkeys(("rating", "dwell_seconds", "words"), pl.Float32)
    | {"context": pl.String}
)
_KEY = ["reader", "chapter"]


@dataclass(frozen=True)
class StoreTables:
    """One story's rows. `events` are the live ones in the order of arrival, with a log's columns for what they say."""

    place: str
    story: str | None
    now: float
    readers: pl.DataFrame
    events: pl.DataFrame
    chapters: pl.DataFrame
    forgotten: dict[str, int]


def tables_of(snapshot: "Snapshot", *, comments: bool = False) -> StoreTables:
    readers, events, chapters = ([pl.DataFrame(schema=each)] for each in (_READERS, _EVENTS, _CHAPTERS))
    for batch in snapshot.batches():
        readers.append(pl.DataFrame(batch.readers, _READERS, orient="row"))
        events.append(_events(batch.events, comments))
        chapters.append(pl.DataFrame(batch.chapters, _CHAPTERS, orient="row"))
    whole = (pl.concat(each, how="diagonal", rechunk=True) for each in (readers, events, chapters))
    return StoreTables(
        snapshot.place, snapshot.story.name, snapshot.taken, next(whole), next(whole), next(whole), snapshot.forgotten()
    )


def _events(events: Iterable["EventRow"], comments: bool) -> pl.DataFrame:
    rows, schema = [], _EVENTS | _MEASURES | ({TEXT: pl.String()} if comments else {})
    for reader, arrived, feedback in events:
        row: dict[str, Any] = json.loads(feedback)
        row |= {"reader": reader, "arrived": arrived, "commented": bool((row.get("comment") or "").strip())}
        levels = {AXIS + snake(axis): level for axis, level in (row.get("axes") or {}).items()}
        wants = {}
        if not (row.get("scope") or row.get("ttl_chapters")):  # a wish for one context or a while is no taste
            row[TEXT] = row.get("comment")
            wants = {WANT + snake(axis): way for axis, way in (_axis_wishes(row) | (row.get("wants") or {})).items()}
        schema |= dict.fromkeys(levels, pl.Float32()) | dict.fromkeys(wants, pl.Int8())
        rows.append(row | levels | wants)
    return pl.DataFrame(rows, schema)


def _axis_wishes(feedback: dict[str, Any]) -> dict[str, int]:
    lasting = (each for each in feedback.get("wishes") or () if not (each.get("scope") or each.get("expiry")))
    return {each["subject"]: each["direction"] for each in lasting if each["kind"] == "axis"}


def trial_log(tables: StoreTables) -> ViewLog:
    """For `score`. Every assigned reader has a row: for one who has read nothing, it is of chapter 0."""
    provenance, readers = Provenance(tables.place), tables.readers
    assigned = readers.filter(pl.col("arm").is_not_null())
    unassigned = len(readers) - len(assigned) if len(assigned) else 0
    if unassigned:
        message = f"{counted(unassigned, 'reader')} joined while nobody was held out, and so have no arm."
        provenance.note("no-arm", f"{message} No figure includes them.")
    readers = assigned if len(assigned) else readers
    rows, patience = _rows(tables, readers, provenance)
    shares = assigned.group_by(share="holdout").agg(
        pl.col("arm").eq(arm).sum().alias(arm) for arm in (ADAPTED, HOLDOUT)
    )
    sizes = {share: {ADAPTED: adapted, HOLDOUT: held} for share, adapted, held in shares.sort("share").iter_rows()}
    if len(sizes) > 1:
        strata = {share: f"holdout {share}" for share in sizes}
        rows = _comparable(rows.with_columns(scenario=pl.col("holdout").replace_strict(strata)), provenance)
    rows = rows.filter((pl.col("chapter") > 0) | (pl.len().over("reader") == 1))
    too_young = rows.select(pl.col("continued").all() & (pl.col("time") > tables.now - patience).all()).item()
    return _log(tables, rows, provenance, Trial(tables.story, sizes, unassigned, tables.forgotten, patience, too_young))


def _comparable(rows: pl.DataFrame, provenance: Provenance) -> pl.DataFrame:
    """Without the shares in which an arm has nobody to go by yet, unless that is all of them."""
    counts = (pl.col("chapter") > 0) | pl.col("continued").eq_missing(False)
    compares = rows.select(pl.col("arm").filter(counts).n_unique().over("scenario") > 1).to_series()
    if compares.all() or not compares.any():
        return rows
    waiting = counted(rows.filter(~compares)["reader"].n_unique(), "reader")
    message = f"{waiting} joined under a holdout share at which one arm has nobody who counts yet."
    provenance.note("share-left-out", f"{message} No figure includes them until it has.")
    return rows.filter(compares)


def feedback_log(tables: StoreTables, *, first: int) -> ViewLog:
    """For learning from: all readers, in an arm or not, from chapter `first` on."""
    provenance, readers = Provenance(tables.place), tables.readers
    if readers["arm"].count():
        readers = readers.with_columns(pl.col("arm").fill_null(NO_ARM))
    rows, _ = _rows(tables, readers, provenance, set_aside=False)
    rows = rows.filter(pl.col("chapter") >= first)
    rows = rows.with_columns(continued=pl.when(pl.col("chapter") > 0).then("continued"))
    if rows.is_empty():
        raise InputError("nobody has read a chapter yet", path=tables.place, mend="Try again once some have")
    return _log(tables, rows, provenance, None)


def _rows(
    tables: StoreTables, readers: pl.DataFrame, provenance: Provenance, *, set_aside: bool = True
) -> tuple[pl.DataFrame, float]:
    """Every reader begins with chapter 0, at the time that they joined."""
    if readers.is_empty():
        raise InputError("this story has no readers yet", path=tables.place, mend="Try again once some have read")
    opened = tables.chapters.filter(pl.col("opened").is_not_null()).select(*_KEY, "opened")
    joining = readers.select("reader", chapter=pl.lit(0, pl.Int32))
    held = tables.chapters.filter(pl.col("status") == "held").select(_KEY)
    rows = _merged(tables.events).join(opened, on=_KEY, how="full", coalesce=True)
    rows = rows.join(joining, on=_KEY, how="full", coalesce=True).sort(_KEY)
    since = (pl.col("chapter").shift().over("reader") + 1).clip(lower_bound=pl.col("chapter") - _LONGEST_SKIP)
    gaps = rows.select("reader", "chapter", since=since).filter(pl.col("since") < pl.col("chapter"))
    passed = gaps.select("reader", chapter=pl.int_ranges("since", "chapter", dtype=pl.Int32)).explode("chapter")
    rows = pl.concat([rows, passed.join(held, on=_KEY, how="anti")], how="diagonal").join(readers, on="reader")
    blocked = held.with_columns(pl.col("chapter") - 1, blocked=True)
    asked = tables.chapters.group_by("reader").agg(asked=pl.col("written").max())
    rows = rows.join(blocked, on=_KEY, how="left").join(asked, on="reader", how="left").sort(_KEY)
    time = pl.min_horizontal("opened", "arrived", pl.when(pl.col("chapter") == 0).then("joined"))
    rows = rows.with_columns(
        pl.col("blocked").fill_null(False),
        stream=pl.col("reader").rle_id(),
        time=time.backward_fill().over("reader"),
        seen=pl.max_horizontal("opened", "last_arrived", "joined", "asked").max().over("reader"),
        paged=(pl.col("opened") < pl.col("arrived").fill_null(float("inf"))).fill_null(False),
    )
    rows, patience = with_departures(rows, tables.now, provenance, set_aside=set_aside)
    return rows.drop("opened", "arrived", "last_arrived", "joined", "asked", "seen", "paged", "blocked"), patience


def _merged(events: pl.DataFrame) -> pl.DataFrame:
    """A reader's last word on a chapter stands. Dwell is the longest, since a later figure may be a running total."""
    own = {
        "arrived": pl.col("arrived").min(),
        "dwell_seconds": pl.col("dwell_seconds").max(),
        "reread": pl.col("reread").max(),
        "commented": pl.col("commented").max(),
        TEXT: pl.col(TEXT).str.join("\n"),
    }
    merges = [own.get(name, pl.col(name).last(ignore_nulls=True)) for name in events.columns if name not in _KEY]
    return events.group_by(_KEY).agg(*merges, last_arrived=pl.col("arrived").max())


def _log(tables: StoreTables, rows: pl.DataFrame, provenance: Provenance, trial: Trial | None) -> ViewLog:
    rows = rows.with_columns(stream=pl.col("reader").rle_id()).drop("holdout")
    if "commented" in rows:
        rows = rows.with_columns(commented=pl.when(pl.col("chapter") > 0).then(pl.col("commented").fill_null(False)))
    rows = rows.drop(name for name in rows.columns if name != "continued" and not rows[name].count())
    readers, views = rows["stream"][-1] + 1, int((rows["chapter"] > 0).sum())
    provenance.facts |= {"format": "store", "rows_read": len(tables.events), "rows": len(rows), "readers": readers}
    read = f"{counted(len(tables.events), 'live event')} and the times at which chapters were opened"
    provenance.note("log-read", f"Read {read}: {counted(views, 'view')} by {counted(readers, 'reader')}.")
    findings = [provenance.findings[-1], *provenance.findings[:-1]]
    return ViewLog(tables.place, rows, frozenset(), provenance.facts, findings, trial)
