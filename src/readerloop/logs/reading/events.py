"""Which rows are views of a chapter, which are other events, and which are about no chapter."""

import re
import shlex
from collections.abc import Sequence
from typing import Literal

import polars as pl

from readerloop.core.errors import InputError, shown, unknown_name
from readerloop.logs.log import Provenance, counted
from readerloop.logs.reading.columns import MappedColumn, option, snake, squashed
from readerloop.logs.reading.ids import UNNAMED, inherit
from readerloop.logs.reading.table import ROW, distinct

IS_VIEW = "#is_view"


def _event_name(words: str) -> re.Pattern[str]:
    verb = "(post|posted|add|added|submit|submitted|create|created|leave|left|send|sent|give|given|new)?"
    return re.compile(f"(chapter|episode)?{verb}({words}){verb}(chapter|episode)?")


_VIEW = re.compile("(chapter|episode)?(views?|viewed|read|open|opened)(chapter|episode)?")
_COMMENT = _event_name("comments?|commented")
_REACTION = _event_name("comments?|commented|rate|rated|rating|like|liked|share|shared|bookmark|bookmarked|vote|voted")
_VIEW_WORD = re.compile(r"(^|_)((page|screen)?view(ed|s)?|read|open(ed)?|start(ed)?|visit(ed)?|impression)(_|$)")
_OTHER_WORD = re.compile(
    r"(^|_)(comment(ed|s)?|repl(y|ied)|rat(ed?|ing)|liked?|shared?|bookmark(ed)?|voted?|react(ed|ion)?|review(ed)?"
    r"|click(ed)?|scroll(ed)?|purchased?|unlock(ed)?|finish(ed)?|completed?|closed?)(_|$)"
)
_MOST_EVENTS = 100
_MOST_WORDS = 3
_NEARLY_ALL = 0.8


def has_known(names: Sequence[str]) -> bool:
    return any(_VIEW.fullmatch(name) or _REACTION.fullmatch(name) for name in map(squashed, names))


def has_any(names: Sequence[str], asked: Sequence[str]) -> bool:
    return not set(map(squashed, names)).isdisjoint(map(squashed, asked))


def judge_column(
    rows: pl.DataFrame, values: pl.Series, asked: Sequence[str], *, is_suspect: bool
) -> Literal["events", "doubtful", "other"]:
    """What an unread column holds. Unless its name `is_suspect`, only plain names of events count."""
    names = distinct(values).cast(pl.String).to_list()
    if has_any(names, asked):
        return "events"
    if len(names) > _MOST_EVENTS:
        return "other"
    plain = [name for name in names if _REACTION.fullmatch(squashed(name))]
    is_plain = bool(plain) and any(_VIEW.fullmatch(squashed(name)) for name in names)
    short = [name for name in names if snake(name).count("_") < _MOST_WORDS]
    views, others = ([name for name in short if word.search(snake(name))] for word in (_VIEW_WORD, _OTHER_WORD))
    comments = [name for name in others if "comment" in name.lower()]
    if not (is_plain or (is_suspect and (comments or (len(names) > 1 and (views or others))))):
        return "other"
    if "chapter" not in rows or not rows["chapter"].count():
        is_likely = comments or (views and others) or any(_VIEW.fullmatch(squashed(name)) for name in names)
        return "events" if is_plain else "doubtful" if is_likely else "other"
    extra = _extra_rows(rows, values)
    if is_plain:  # with one row for each chapter, it may as well say what became of a view
        return "events" if extra.filter(pl.col("name").is_in(plain))["share"].gt(0.5).any() else "doubtful"
    return "doubtful" if (comments and views) or (extra["share"] >= _NEARLY_ALL).any() else "other"


def _extra_rows(rows: pl.DataFrame, values: pl.Series) -> pl.DataFrame:
    """For each name, the share of its rows that have no chapter, or one that the reader has under another name too."""
    keys = [name for name in ("reader", "anonymous_id", "book", "scenario", "chapter") if name in rows]
    is_extra = (pl.col("name").n_unique().over(keys) > 1) | pl.col("chapter").is_null()
    shares = rows.select(*keys, name=values).with_columns(share=is_extra).group_by("name").agg(pl.mean("share"))
    return shares.with_columns(pl.col("name").cast(pl.String))


def about_chapters(rows: pl.DataFrame, unit: str, provenance: Provenance) -> pl.DataFrame:
    """Without the rows that have no chapter. The arm or segment that one of them gives a reader still counts."""
    blank = rows["chapter"].null_count() if "chapter" in rows else 0
    if blank or "event" in rows:
        for name in ("arm", "segment"):
            if name in rows and (before := rows[name].null_count()):
                rows = inherit(rows, name, "reader")
                if filled := before - rows[name].null_count():
                    provenance.note(
                        "log-filled", f"Gave {counted(filled, 'row')} with no {name} the reader's only one."
                    )
    if not blank:
        return rows
    skipped = rows.filter(pl.col("chapter").is_null())
    kinds = f": {_tally(_names(skipped))}" if "event" in rows else ""
    provenance.facts["skipped"]["rows_without_chapter"] = blank
    provenance.warn(
        "log-skipped", f"Skipped {counted(blank, 'row')} with no chapter, first {unit} {skipped[ROW][0]}{kinds}."
    )
    return rows.drop_nulls("chapter")


def mark_views(
    rows: pl.DataFrame, column: MappedColumn | None, asked: Sequence[str], provenance: Provenance
) -> pl.DataFrame:
    """`IS_VIEW` in place of `event`, if some rows are not views. A comment event sets `comment`."""
    if column is None or not rows["event"].count():
        if asked:
            raise InputError("--view-event needs a column of event names", mend="Name it with --column event=NAME")
        return rows.drop("event", strict=False)
    events = _names(rows)
    names = sorted(distinct(events).cast(pl.String))
    reactions = [name for name in names if _REACTION.fullmatch(squashed(name))]
    if column.basis == "guess" and not (asked or has_known(names)):
        provenance.ignore("event")
        return rows.drop("event")
    views = _named(asked, names) if asked else _evident(names, reactions, column, events)
    provenance.facts["view_events"] = views
    if len(views) == len(names):
        return rows.drop("event")
    is_view = events.is_in(views)
    provenance.note(
        "log-events", f"Counted as views: {_tally(events.filter(is_view))}. Not: {_tally(events.filter(~is_view))}."
    )
    if comments := [name for name in names if name not in views and _COMMENT.fullmatch(squashed(name))]:
        wrote = pl.when(events.is_in(comments)).then(True)
        rows = rows.with_columns(comment=pl.coalesce("comment", wrote) if "comment" in rows else wrote)
    return rows.drop("event").with_columns(is_view.alias(IS_VIEW))


def _names(rows: pl.DataFrame) -> pl.Series:
    return rows["event"].fill_null(UNNAMED)


def _named(asked: Sequence[str], names: list[str]) -> list[str]:
    for name in asked:
        if squashed(name) not in map(squashed, names):
            raise unknown_name(
                "event about a chapter", name, [each if each.isprintable() else shown(each) for each in names]
            )
    return [name for name in names if squashed(name) in map(squashed, asked)]


def _evident(names: list[str], reactions: list[str], column: MappedColumn, events: pl.Series) -> list[str]:
    """The views, where the names leave no doubt: one plain name for a view beside reactions, or only one name."""
    others = [name for name in names if name not in reactions]
    likely = [name for name in others if _VIEW.fullmatch(squashed(name))]
    if len(set(map(squashed, others))) == 1 and (likely or not reactions):
        return others
    example = (likely or others or names)[0]
    example = shlex.quote(example) if example.isprintable() and len(example) < 80 else "NAME"
    cause = f"which events are views of a chapter? Column {shown(column.theirs)} has {_tally(events)}"
    mend = f"Name each, as in --view-event {example}. If every row is a view, use {option('event', '')}"
    raise InputError(cause, mend=mend)


def _tally(events: pl.Series) -> str:
    counts = events.cast(pl.String).alias("name").value_counts().sort("count", "name", descending=[True, False])
    more = f" and {len(counts) - 12:,} more" if len(counts) > 12 else ""
    return ", ".join(f"{shown(name)} ({count:,})" for name, count in counts.head(12).rows()) + more
