"""A store read from outside, for measuring: nothing is written, and a server that is using it is not held up."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import sqlalchemy as sa

from readerloop.core.errors import InputError, ServerError, needs_extra, shown, unknown_name
from readerloop.engine.stores import sqlite
from readerloop.engine.stores.address import located
from readerloop.engine.stores.contract import ADAPTED, HOLDOUT, arm_of
from readerloop.engine.stores.database import entry_of
from readerloop.engine.stores.schema import VERSION, chapters, counts, events, readers, stored_version, stories, texts
from readerloop.engine.stores.stories import StoredStory, name_of, slug
from readerloop.story import Story

_READERS_AT_ONCE = 200
"""To a transaction. A long one would keep an erasure waiting."""


class ReaderRow(NamedTuple):
    reader: str
    """The digest of their id, here and in the other rows."""
    arm: str | None
    holdout: float | None
    joined: float | None


class EventRow(NamedTuple):
    reader: str
    arrived: float | None
    feedback: str


class ChapterRow(NamedTuple):
    reader: str
    chapter: int
    status: str | None
    written: float | None
    opened: float | None


class Batch(NamedTuple):
    """Some readers as they stood at one instant, with their live events in the order of arrival."""

    readers: list[ReaderRow]
    events: list[EventRow]
    chapters: list[ChapterRow]


@dataclass(frozen=True)
class Snapshot:
    """One story of a store."""

    place: str
    """The store's name, without any password."""
    story: StoredStory
    taken: float
    _connection: sa.Connection

    def batches(self) -> Iterator[Batch]:
        after = ""
        while (batch := self._batch(after)).readers:
            yield batch
            after = batch.readers[-1].reader

    def forgotten(self) -> dict[str, int]:
        """By arm."""
        query = sa.select(counts.c.name, counts.c["count"]).where(counts.c.owner == self.story.token)
        found = {row[0]: row[1] for row in self._connection.execute(query)}
        return {arm: found.get(f"forgotten {arm}", 0) for arm in (ADAPTED, HOLDOUT)}

    def held(self, most: int) -> tuple[int, list[str]]:
        """How many chapters are held, and the bodies of those that have waited longest."""
        own = chapters.join(readers, readers.c.stream == chapters.c.stream).join(texts, texts.c.id == chapters.c.text)
        query = sa.select(texts.c.body).select_from(own)
        query = query.where(readers.c.story == self.story.token, chapters.c.status == "held")
        count = self._connection.scalar(query.with_only_columns(sa.func.count()))
        return count or 0, list(self._connection.scalars(query.order_by(chapters.c.written).limit(most)))

    def _batch(self, after: str) -> Batch:
        connection, key = self._connection, readers.c.digest
        is_sqlite = connection.dialect.name == "sqlite"
        connection.exec_driver_sql("BEGIN" if is_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        some = sa.select(key, readers.c.holdout, readers.c.joined, readers.c.stream)
        some = some.where(readers.c.story == self.story.token, key > after).order_by(key).limit(_READERS_AT_ONCE)
        found = connection.execute(some).all()
        reader_of = {row.stream: row.digest for row in found}
        live = sa.select(events.c.stream, events.c.arrived, texts.c.body).join(texts, texts.c.id == events.c.text)
        live = live.where(events.c.stream.in_(reader_of), events.c.kind == "feedback")
        said = connection.execute(live.order_by(events.c.stream, events.c.number)).all()
        stored = sa.select(*chapters.c["stream", "number", "status", "written", "opened"])
        kept = connection.execute(stored.where(chapters.c.stream.in_(reader_of))).all()
        connection.exec_driver_sql("COMMIT")
        return Batch(
            [ReaderRow(digest, arm_of(digest, share), share, joined) for digest, share, joined, _ in found],
            [EventRow(reader_of[stream], time, entry_of(body).feedback or "") for stream, time, body in said],
            [ChapterRow(reader_of[stream], *rest) for stream, *rest in kept],
        )


@contextmanager
def snapshot(address: str | os.PathLike[str], story: Story | str | None = None) -> Iterator[Snapshot]:
    """`story` is one, or its id, title or slug. It may be left out where only one has readers."""
    engine, place = _engine(located(address))
    try:
        with engine.connect() as connection:
            _check_version(connection, place)
            yield Snapshot(place, _chosen(connection, story, place), time.time(), connection)
    except sa.exc.DBAPIError as error:  # later lines, and libpq's refusal of an option, may quote a password
        reason = "the URL has an option that PostgreSQL refuses" if _is_refusal(error) else str(error.orig)
        raise ServerError(f"the store {place} cannot be read: {reason.splitlines()[0].rstrip('.')}.") from None
    finally:
        engine.dispose()


def _is_refusal(error: sa.exc.DBAPIError) -> bool:
    return isinstance(error, sa.exc.ProgrammingError) and error.statement is None


def _engine(where: Path | str) -> tuple[sa.Engine, str]:
    if isinstance(where, Path):
        if not where.is_file():
            raise InputError("no such store", path=str(where), mend="Name the file that `readerloop serve` uses")
        return sqlite.reading_engine(where.resolve()), str(where)
    with needs_extra("postgres", "a store in PostgreSQL"):
        from readerloop.engine.stores.postgres import engine_at
    return engine_at(where)


def _check_version(connection: sa.Connection, place: str) -> None:
    version = stored_version(connection, place, shared=True)
    if not version:
        raise InputError("this database holds no readerloop store", path=place, mend="Check its name")
    if version < VERSION:
        mend = "Start `readerloop serve` on it once, which brings it up to date. It was not changed"
        raise InputError(f"this store has the older version {version}", path=place, mend=mend)


def _chosen(connection: sa.Connection, story: Story | str | None, place: str) -> StoredStory:
    is_read = sa.exists().where(readers.c.story == stories.c.token)
    rows: list[Any] = list(connection.execute(sa.select(stories, is_read.label("is_read"))))
    stored = {row.token: StoredStory(row.token, row.id, row.title) for row in rows}
    if story is None:
        found = [stored[row.token] for row in rows if row.is_read]
        if not found:
            raise InputError("this store has no readers yet", path=place, mend="Score it once some have read")
    else:
        name = name_of(story) if isinstance(story, Story) else story
        found = [each for each in stored.values() if each.name == name]
        found = found or [each for each in stored.values() if each.title == name]
        found = found or [each for each in stored.values() if each.name and slug(each.name) == name]
        if not found:
            error = unknown_name("story", name, [each.name for each in stored.values() if each.name])
            error.path = place
            raise error
    if len(found) > 1:
        names = ", ".join(sorted(shown(each.name) for each in found))
        cause = f"this store holds {len(found)} stories, which are never pooled: {names}"
        raise InputError(cause, path=place, mend="Name one with --story")
    return found[0]
