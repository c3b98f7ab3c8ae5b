"""The store in a SQLite file of its own."""

import os
import sqlite3
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy.engine.interfaces import DBAPICursor

from readerloop.core.errors import InputError
from readerloop.engine.stores import database
from readerloop.engine.stores.database import DatabaseStore, T
from readerloop.engine.stores.recognition import reading_uri
from readerloop.engine.stores.schema import VERSION
from readerloop.story import Story

_OLDEST_SQLITE = (3, 35)
_SMALLEST_FILE = 512
_POLL = 0.004
"""SQLite's own waiting backs off to 100 ms, which lets busy writers starve one that has waited long."""
_LOG_WAIT = 0.05
"""How long writers are held up at a time, while reads that still use the log come to an end."""
_CREATING = threading.Lock()


class SqliteStore(DatabaseStore):
    BEGIN = "BEGIN IMMEDIATE"
    _BEGIN_ALONE = (BEGIN,)
    _SHARED = False

    def __init__(self, path: Path, story: Story | None) -> None:
        _prepare_file(path)
        self._path = path.resolve()
        self._writer = threading.Lock()
        super().__init__(_engine(self._path, "rw"), str(path), story)

    def _open(self) -> None:
        try:
            version = _patiently(self._look)
        except sa.exc.DBAPIError as error:
            if _code(error) == sqlite3.SQLITE_NOTADB:
                raise _not_sqlite(self._place) from None
            if _code(error) == sqlite3.SQLITE_CORRUPT:
                raise InputError("this file is damaged", path=self._place, mend="Restore it from a backup") from None
            if _code(error) in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY):
                mend = "Check that you may write to it and to its folder"
                raise InputError("this file cannot be opened", path=self._place, mend=mend) from None
            raise
        self.run(lambda cursor: cursor.execute("PRAGMA journal_mode = WAL"))
        if version < VERSION:
            _patiently(self._migrate)
        if 0 < version < VERSION:
            self._drop_copies()

    def _make_way(self) -> None:
        self.run(_copy_log)
        time.sleep(4 * _POLL)  # a writer on a busy machine may miss a poll or two

    def _drop_copies(self) -> None:
        """A wiped page stands in the log, after its older versions, and the file has yet to get it."""
        deadline = time.monotonic() + database.PATIENCE
        self.run(_copy_log)
        while not self.run(_empty_log, writes=True):
            if time.monotonic() > deadline:
                raise self._outage("another connection is in a long transaction")
            time.sleep(_LOG_WAIT)

    def _look(self) -> int:
        """Changes no file. A writer would fold a left-over log into the file; a mere reader would leave a new log."""
        logged = self._path.stat().st_size and Path(f"{self._path}-wal").exists()
        engine = _engine(self._path, "ro" if logged else "rw")
        try:
            return self._version(engine)
        finally:
            engine.dispose()

    def _attempt(self, work: Callable[[DBAPICursor], T], *, writes: bool) -> T:
        attempt = partial(super()._attempt, work, writes=writes)
        if not writes:
            return _patiently(attempt)
        start = time.monotonic()
        if not self._writer.acquire(timeout=database.PATIENCE):  # threads queue here, so that only processes poll
            raise self._outage("database is locked")
        try:
            return _patiently(attempt, waited=time.monotonic() - start)
        finally:
            self._writer.release()


def _engine(path: Path, mode: str) -> sa.Engine:
    def connect() -> sqlite3.Connection:
        uri = f"{path.as_uri()}?mode={mode}"
        connection = sqlite3.connect(uri, uri=True, timeout=_POLL, isolation_level=None, check_same_thread=False)
        try:
            connection.executescript("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY")
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    return sa.create_engine(
        "sqlite://", creator=connect, paramstyle="named", poolclass=sa.QueuePool, pool_size=16, max_overflow=-1
    )


def reading_engine(path: Path) -> sa.Engine:
    """Its connections can change nothing."""

    def connect() -> sqlite3.Connection:
        connection = sqlite3.connect(reading_uri(path), uri=True, timeout=database.PATIENCE, isolation_level=None)
        connection.execute("PRAGMA query_only = ON")
        return connection

    return sa.create_engine("sqlite://", creator=connect, poolclass=sa.NullPool)


def _patiently(attempt: Callable[[], T], waited: float = 0.0) -> T:
    deadline = time.monotonic() + database.PATIENCE - waited
    while True:
        try:
            return attempt()
        except (sqlite3.Error, sa.exc.DBAPIError) as error:
            if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
        time.sleep(_POLL / 4)


def _code(error: Exception) -> int:
    """SQLite's primary result code."""
    return getattr(getattr(error, "orig", error), "sqlite_errorcode", 0) & 0xFF


def _copy_log(cursor: DBAPICursor) -> None:
    """Bring the file up to date as far as that holds nobody up."""
    cursor.execute("PRAGMA wal_checkpoint(PASSIVE)")


def _empty_log(cursor: DBAPICursor) -> bool:
    cursor.execute(f"PRAGMA busy_timeout = {_LOG_WAIT * 1000:.0f}")
    try:
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        return not cursor.fetchall()[0][0]
    finally:
        cursor.execute(f"PRAGMA busy_timeout = {_POLL * 1000:.0f}")


def _create(path: Path) -> None:
    """For its owner alone. SQLite gives the log and its index the mode of the file."""
    with _CREATING, suppress(FileExistsError):  # closing a file would drop any lock that another thread had taken on it
        os.close(os.open(path.resolve(), os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))


def _prepare_file(path: Path) -> None:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        cause = f"a store needs SQLite 3.35 or later, and this Python has {sqlite3.sqlite_version}"
        raise InputError(cause, mend="Use a newer Python, or PostgreSQL")
    try:
        if not path.parent.is_dir():
            raise InputError("the store's folder does not exist", path=str(path), mend="Create the folder")
        if path.exists() and not path.is_file():
            raise InputError("this is not a file", path=str(path), mend="Name a file, such as readers.db")
        if path.exists() and 0 < path.stat().st_size < _SMALLEST_FILE:  # SQLite would overwrite a file of one byte
            raise _not_sqlite(str(path))
        _create(path)
    except OSError as error:
        raise InputError(f"this file cannot be opened: {error.strerror}", path=str(path)) from None


def _not_sqlite(place: str) -> InputError:
    return InputError("this file is not a SQLite database", path=place, mend="Name a store, or a file that is new")
