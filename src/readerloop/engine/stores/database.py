"""What SQLite and PostgreSQL share: the contract in SQL, over a pool of connections."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import ClassVar, TypeVar

import sqlalchemy as sa
from sqlalchemy.engine.interfaces import DBAPICursor

from readerloop.engine.stores.contract import Entry, Position, Tail
from readerloop.engine.stores.memory import conflict, new_stream
from readerloop.engine.stores.schema import VERSION, stored_version
from readerloop.engine.stores.statements import Statements
from readerloop.records.errors import ServerError, needs_extra

T = TypeVar("T")
PATIENCE = 4.0
"""Seconds to wait for a lock, a connection or an answer."""
_NOWHERE = Position("", 0)


class DatabaseStore(ABC):
    """Connections are in autocommit, so a read is one statement and a write begins its own transaction.

    Every write first takes its reader's row of `streams`, and holds it to the commit. So a stream's entries commit in
    the order of their numbers, without gaps, and an erasure comes wholly before or after each of them.
    """

    _BEGIN: ClassVar[str]
    _BEGIN_MIGRATION: ClassVar[tuple[str, ...]]
    _SHARED: ClassVar[bool]

    def __init__(self, engine: sa.Engine, place: str) -> None:
        self._engine = engine
        self._place = place
        self._sql = Statements(engine.dialect)
        self._driver_error: type[Exception] = engine.dialect.loaded_dbapi.Error
        self._process = os.getpid()
        try:
            with self._outages():
                self._open()
        finally:
            engine.dispose()  # a server that forks its workers now hands them no connection

    def append(self, reader: str, entry: Entry) -> None:
        def work(cursor: DBAPICursor) -> None:
            cursor.execute(self._BEGIN)
            cursor.execute(self._sql.lengthen, {"reader": reader, "stream": new_stream()})
            [(stream, number)] = cursor.fetchall()
            key = {"stream": stream, "event_id": entry.event_id}
            content = {"retraction": entry.feedback is None, "feedback": entry.feedback, "reading": entry.reading}
            cursor.execute(self._sql.add, {**key, **content, "number": number})
            if cursor.rowcount:
                cursor.execute("COMMIT")
            elif entry.feedback is not None:
                cursor.execute(self._sql.feedback, key)
                if cursor.fetchall()[0][0] != entry.feedback:
                    raise conflict(entry)

        self._run(work, writes=True)

    def read(self, reader: str, after: Position | None = None) -> Tail:
        start = after or _NOWHERE

        def work(cursor: DBAPICursor) -> Tail:
            cursor.execute(self._sql.tail, {"reader": reader, "stream": start.stream, "length": start.length})
            rows = cursor.fetchall()
            if not rows:
                return Tail([], None, follows=False)
            end = Position(*rows[0][:2])
            entries = [Entry(*row[2:]) for row in rows if row[2] is not None]
            return Tail(entries, end, follows=end.stream == start.stream and end.length >= start.length)

        return self._run(work)

    def erase(self, reader: str) -> None:
        def work(cursor: DBAPICursor) -> None:
            cursor.execute(self._BEGIN)
            cursor.execute(self._sql.drop_stream, {"reader": reader})
            for (stream,) in cursor.fetchall():
                cursor.execute(self._sql.drop_entries, {"stream": stream})
            cursor.execute("COMMIT")

        self._run(work, writes=True)

    def ping(self) -> None:
        def work(cursor: DBAPICursor) -> None:
            cursor.execute(self._sql.version)
            if cursor.fetchall() != [(str(VERSION),)]:
                raise self._outage("another version of readerloop has migrated it")

        self._run(work)

    def close(self) -> None:
        self._engine.dispose(close=self._process == os.getpid())

    @abstractmethod
    def _open(self) -> None:
        """Refuse a database that cannot be used, and bring any other to this version."""

    def _version(self, engine: sa.Engine) -> int:
        with engine.connect() as connection:
            return stored_version(connection, self._place, shared=self._SHARED)

    def _migrate(self) -> None:
        """All or nothing, under a lock, since another process may be doing the same."""
        with needs_extra("store", "a store in a database"):
            from readerloop.engine.stores.migrations import upgrade
        with self._engine.connect() as connection:
            for statement in self._BEGIN_MIGRATION:
                connection.exec_driver_sql(statement)
            upgrade(connection, stored_version(connection, self._place, shared=self._SHARED))
            connection.exec_driver_sql("COMMIT")

    def _run(self, work: Callable[[DBAPICursor], T], *, writes: bool = False) -> T:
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
