"""What SQLite and PostgreSQL share: the contract in SQL, over a pool of connections."""

import logging
import os
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict
from functools import partial
from typing import ClassVar, TypeVar

import sqlalchemy as sa
from sqlalchemy.engine.interfaces import DBAPICursor

from readerloop.core.errors import ServerError, needs_extra
from readerloop.engine.stores.chapters import ChapterTable
from readerloop.engine.stores.contract import Position, StreamEntry, Tail, arm_of, conflict, id_digest, new_token
from readerloop.engine.stores.schema import VERSION, stored_version
from readerloop.engine.stores.statements import StoreStatements
from readerloop.engine.stores.stories import StoredStory, identify
from readerloop.story import Story

T = TypeVar("T")
PATIENCE = 4.0
"""Seconds to wait for a lock, a connection or an answer."""
_ERASED_AT_ONCE = 100
"""Events to a transaction, so that other writers never wait long for an erasure."""
_NOWHERE = Position("", 0)
_LOG = logging.getLogger("readerloop")


class DatabaseStore(ABC):
    """Connections are in autocommit, so a read is one statement and a write begins its own transaction.

    Every write first takes its reader's row of `readers`, and holds it to the commit. So a stream's entries commit in
    the order of their numbers, without gaps, and an erasure comes wholly before or after each of them.
    """

    BEGIN: ClassVar[str]
    _BEGIN_ALONE: ClassVar[tuple[str, ...]]
    _SHARED: ClassVar[bool]

    def __init__(self, engine: sa.Engine, place: str, story: Story | None) -> None:
        self._engine = engine
        self._place = place
        self.dialect = engine.dialect
        self._sql = StoreStatements(engine.dialect)
        self.chapters = ChapterTable(self)
        self.holdout: float | None = None
        self._driver_error: type[Exception] = engine.dialect.loaded_dbapi.Error
        self._process = os.getpid()
        try:
            with self._outages():
                self._open()
            self._story = self._register(story) if story else None
            if story:
                with suppress(ServerError):  # they stay on record, and their own caller has had the error
                    self._finish_erasures()
        finally:
            engine.dispose()  # a server that forks its workers now hands them no connection

    def append(self, reader: str, entry: StreamEntry, *, about: int = 0, spared: int = 0) -> None:
        def work(cursor: DBAPICursor) -> None:
            stream, number = self.begin_for(cursor, reader, added=1)
            if self._add(cursor, stream, number, entry, spared):
                if about:
                    self.chapters.open_in(cursor, stream, about)
                cursor.execute("COMMIT")

        self.run(work, writes=True)
        if entry.feedback is None:
            with _traces("The event is retracted", "retract again"):
                self._finish_erasures()

    def read(self, reader: str, after: Position | None = None) -> Tail:
        return self._tail(self.key(reader), after or _NOWHERE)

    def streams(self) -> Iterator[list[StreamEntry]]:
        def keys(cursor: DBAPICursor) -> list[str]:
            cursor.execute(self._sql.readers_of, {"story": self._story})
            return [key for (key,) in cursor.fetchall()]

        return (self._tail(key, _NOWHERE).entries for key in self.run(keys))

    def _tail(self, key: str, start: Position) -> Tail:
        def work(cursor: DBAPICursor) -> Tail:
            cursor.execute(self._sql.tail, {"reader": key, "mark": start.mark, "length": start.length})
            rows = cursor.fetchall()
            arm = arm_of(key, rows[0][3] if rows else self.holdout)
            if not rows or rows[0][0] is None:
                return Tail([], None, follows=False, arm=arm)
            follows = Position(*rows[0][:2]) == start
            entries = [entry_of(row[2]) for row in (rows[1:] if follows else rows) if row[2] is not None]
            return Tail(entries, Position(*rows[-1][:2]), follows, arm)

        return self.run(work)

    def erase(self, reader: str, *, everywhere: bool = False, counted: bool = True) -> None:
        """The reader goes at once, and their events in steps, which the next erasure or opening can take up."""

        def known(cursor: DBAPICursor) -> list[str]:
            tokens = [each.token for each in self._stories(cursor)] if everywhere else []
            keys = sorted({self.key(reader), *(id_digest(token, reader) for token in tokens)})
            return [key for key in keys if _any(cursor, self._sql.has_reader, reader=key)]

        def drop(cursor: DBAPICursor) -> None:
            cursor.execute(self.BEGIN)
            for key in keys:
                cursor.execute(self._sql.drop_reader, {"reader": key})
                for stream, length, story, holdout in cursor.fetchall():
                    cursor.execute(self._sql.add_erasure, {"stream": stream, "length": length})
                    cursor.execute(self._sql.drop_counts, {"reader": key})
                    if counted and (arm := arm_of(key, holdout)):  # or a trial could lose its unhappy readers unseen
                        self.count(cursor, story, f"forgotten {arm}")
            cursor.execute("COMMIT")

        if keys := self.run(known):
            self.run(drop, writes=True)
        with _traces("The reader is gone", "forget again"):
            self._finish_erasures()

    def ping(self) -> None:
        def work(cursor: DBAPICursor) -> None:
            cursor.execute(self._sql.version)
            if cursor.fetchall() != [(str(VERSION),)]:
                raise self._outage("another version of readerloop has migrated it")

        self.run(work)

    def close(self) -> None:
        self._engine.dispose(close=self._process == os.getpid())

    def begin_for(self, cursor: DBAPICursor, reader: str, added: int = 0) -> tuple[str, int]:
        """Begin a transaction that holds the reader's row, made if need be. Gives their stream and its new length."""
        cursor.execute(self.BEGIN)
        newcomer = {"story": self._story, "new": new_token(), "holdout": self.holdout, "joined": time.time()}
        cursor.execute(self._sql.lengthen, {"reader": self.key(reader), "added": added, **newcomer})
        [(stream, length)] = cursor.fetchall()
        return stream, length

    def add_text(self, cursor: DBAPICursor, body: str) -> int:
        cursor.execute(self._sql.add_text, {"body": body})
        return int(cursor.fetchall()[0][0])

    def count(self, cursor: DBAPICursor, owner: str, name: str, period: str = "") -> int:
        """Add one to a count, and give it."""
        cursor.execute(self._sql.count, {"owner": owner, "name": name, "period": period})
        return int(cursor.fetchall()[0][0])

    @abstractmethod
    def _open(self) -> None:
        """Refuse a database that cannot be used, and bring any other to this version."""

    @abstractmethod
    def _make_way(self) -> None:
        """Let other writers in, between the steps of an erasure."""

    @abstractmethod
    def _drop_copies(self) -> None:
        """Remove what the database's files still hold of wiped texts, as far as a client can."""

    def _register(self, story: Story) -> str:
        """The story's token. Any change is decided again under a lock, since another process may be opening too."""

        def decide(cursor: DBAPICursor) -> tuple[StoredStory, bool]:
            stored = self._stories(cursor)
            row = identify(story, stored, lambda each: _any(cursor, self._sql.has_readers, story=each.token))
            return row, row in stored

        def put(cursor: DBAPICursor) -> str:
            for statement in self._BEGIN_ALONE:
                cursor.execute(statement)
            row, _ = decide(cursor)
            if any(each.name is None for each in self._stories(cursor)):
                _LOG.warning("The readers that this store held from before stories had ids now belong to %r.", row.name)
            cursor.execute(self._sql.put_story, asdict(row))
            cursor.execute("COMMIT")
            return row.token

        row, unchanged = self.run(decide)
        return row.token if unchanged else self.run(put, writes=True)

    def _stories(self, cursor: DBAPICursor) -> list[StoredStory]:
        cursor.execute(self._sql.stories)
        return [StoredStory(*row) for row in cursor.fetchall()]

    @property
    def story(self) -> str:
        """The token of the story that it is open for."""
        if self._story is None:
            raise RuntimeError("this store was opened without a story")
        return self._story

    def key(self, reader: str) -> str:
        return id_digest(self.story, reader)

    def _add(self, cursor: DBAPICursor, stream: str, number: int, entry: StreamEntry, spared: int) -> bool:
        """Whether the entry is new."""
        key = {"stream": stream, "digest": id_digest(stream, entry.event_id)}
        kind = "retraction" if entry.feedback is None else "feedback"
        cursor.execute(self._sql.same_id, key)
        known = {row[0]: row[1] for row in cursor.fetchall()}
        if "retraction" in known:
            return False
        if "feedback" in known and entry.feedback is not None:
            if entry_of(known["feedback"]).feedback != entry.feedback:
                raise conflict(entry)
            return False
        if "feedback" in known:
            self.chapters.drop_unread(cursor, stream, key["digest"], spared)
            cursor.execute(self._sql.wipe_feedback, key)
            cursor.execute(self._sql.unlink_feedback, key)
            cursor.execute(self._sql.add_erasure, {"stream": new_token(), "length": 0})
        row = {"number": number, "mark": new_token(), "kind": kind, "arrived": time.time()}
        cursor.execute(self._sql.add_event, key | row | {"text": self.add_text(cursor, _body(entry))})
        return True

    def _finish_erasures(self) -> None:
        """An erasure stays on record until its last copy is gone. With none on record, this only reads."""

        def unfinished(cursor: DBAPICursor) -> list[str]:
            cursor.execute(self._sql.erasures)
            return [stream for (stream,) in cursor.fetchall()]

        def close(cursor: DBAPICursor) -> None:
            cursor.executemany(self._sql.drop_erasure, [{"erased": stream} for stream in streams])

        streams = self.run(unfinished)
        for stream in streams:
            while self.run(partial(self._erase_some, stream), writes=True):
                self._make_way()
        if streams:
            self._drop_copies()
            self.run(close, writes=True)

    def _erase_some(self, stream: str, cursor: DBAPICursor) -> bool:
        """Wipe the end of a stream and of its chapters, and say whether any may be left."""
        cursor.execute(self.BEGIN)
        cursor.execute(self._sql.shorten, {"erased": stream, "step": _ERASED_AT_ONCE})
        left: int = max([0, *(length for (length,) in cursor.fetchall())])
        cursor.execute(self._sql.wipe_beyond, {"stream": stream, "length": left})
        cursor.execute(self._sql.drop_beyond, {"stream": stream, "length": left})
        had_chapters = self.chapters.erase_some(cursor, stream)
        cursor.execute("COMMIT")
        return bool(left) or had_chapters

    def _version(self, engine: sa.Engine) -> int:
        with engine.connect() as connection:
            return stored_version(connection, self._place, shared=self._SHARED)

    def _migrate(self) -> None:
        """All or nothing, under a lock, since another process may be doing the same."""
        with needs_extra("store", "a store in a database"):
            from readerloop.engine.stores.migrations import upgrade
        with self._engine.connect() as connection:
            for statement in self._BEGIN_ALONE:
                connection.exec_driver_sql(statement)
            upgrade(connection, stored_version(connection, self._place, shared=self._SHARED))
            connection.exec_driver_sql("COMMIT")

    def run(self, work: Callable[[DBAPICursor], T], *, writes: bool = False) -> T:
        if self._process != os.getpid():  # a connection shared with the parent would mix their answers
            self._engine.dispose(close=False)
            self._process = os.getpid()
        with self._outages():
            return self._attempt(work, writes=writes)

    def _attempt(self, work: Callable[[DBAPICursor], T], *, writes: bool) -> T:
        """What `work` does not commit is rolled back as the connection returns to the pool."""
        with closing(self._engine.raw_connection()) as connection:
            try:
                with closing(connection.cursor()) as cursor:
                    return work(cursor)
            except self._driver_error:
                if getattr(connection, "closed", False):
                    connection.invalidate()
                raise

    @contextmanager
    def _outages(self) -> Iterator[None]:
        try:
            yield
        except sa.exc.TimeoutError:
            raise self._outage("all its connections are busy") from None
        except (sa.exc.DBAPIError, self._driver_error) as error:
            # Later lines, and the chain of causes, may quote a row or a password.
            raise self._outage(str(getattr(error, "orig", error)).partition("\n")[0]) from None

    def _outage(self, reason: str) -> ServerError:
        return ServerError(f"the store {self._place} cannot be used now: {reason.rstrip('.')}.")


def _any(cursor: DBAPICursor, query: str, **values: str) -> bool:
    cursor.execute(query, values)
    return bool(cursor.fetchall()[0][0])


def _body(entry: StreamEntry) -> str:
    """An entry as it stands in `texts`. Neither an id nor a reading holds a line break."""
    return f"{entry.event_id}\n{entry.reading or ''}\n{entry.feedback or ''}"


def entry_of(body: str) -> StreamEntry:
    event_id, reading, feedback = body.split("\n", 2)
    return StreamEntry(event_id, feedback or None, reading or None)


@contextmanager
def _traces(done: str, mend: str) -> Iterator[None]:
    try:
        yield
    except ServerError as error:
        raise ServerError(f"{error} {done}, but the store may hold traces: {mend}.") from None
