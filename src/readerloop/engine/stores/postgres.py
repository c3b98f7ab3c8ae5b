"""The store in PostgreSQL, alone or beside an app's own tables."""

import time
from typing import Any

import psycopg
import sqlalchemy as sa
from psycopg.abc import PQGen

from readerloop.engine.stores import database
from readerloop.engine.stores.database import DatabaseStore, T
from readerloop.engine.stores.schema import VERSION
from readerloop.records.errors import InputError

_MIGRATION_LOCK = int.from_bytes(b"readloop")
_CONNECTIONS = 10


class PostgresStore(DatabaseStore):
    _BEGIN = "BEGIN ISOLATION LEVEL READ COMMITTED"
    _BEGIN_MIGRATION = (_BEGIN, f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
    _SHARED = True

    def __init__(self, url: sa.URL) -> None:
        place = sa.URL.create("postgresql", url.username, None, url.host, url.port, url.database).render_as_string()
        engine = sa.create_engine(
            url.set(drivername="postgresql+psycopg"),
            isolation_level="AUTOCOMMIT",
            pool_size=_CONNECTIONS,
            max_overflow=0,
            pool_timeout=database.PATIENCE,
            pool_pre_ping=True,
            use_native_hstore=False,
        )
        sa.event.listen(engine, "do_connect", _connect)
        super().__init__(engine, place)

    def _open(self) -> None:
        try:
            with self._engine.connect() as connection:
                encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
        except sa.exc.ProgrammingError:  # libpq's own message may quote a part of the password
            mend = "Use libpq's options after the `?`, and percent-encode the password"
            raise InputError("the URL has an option that PostgreSQL refuses", path=self._place, mend=mend) from None
        if encoding not in ("UTF8", "SQL_ASCII"):
            cause = f"this database is in {encoding}, which cannot hold every reader's words"
            raise InputError(cause, path=self._place, mend="Create one with ENCODING 'UTF8'")
        if self._version(self._engine) < VERSION:
            self._migrate()


class _Connection(psycopg.Connection[Any]):
    """Gives up on a server that has fallen silent, for which libpq would wait for ever."""

    def wait(self, gen: PQGen[T], *args: Any, **kwargs: Any) -> T:
        return super().wait(self._bounded(gen), *args, **kwargs)

    def _bounded(self, steps: PQGen[T]) -> PQGen[T]:
        heard = time.monotonic()
        try:
            wanted = next(steps)
            while time.monotonic() - heard < database.PATIENCE + 1:  # a live server reports its own timeout first
                if ready := (yield wanted):
                    heard = time.monotonic()
                wanted = steps.send(ready)
        except StopIteration as stop:
            result: T = stop.value
            return result
        self.close()
        raise psycopg.OperationalError("the server does not answer")


def _connect(_dialect: object, _record: object, arguments: list[Any], options: dict[str, Any]) -> _Connection:
    defaults = {"connect_timeout": max(2, int(database.PATIENCE)), "fallback_application_name": "readerloop"}
    options = {**defaults, **options, "client_encoding": "utf8", "autocommit": True}
    connection = _Connection.connect(*arguments, **options)
    limit = int(database.PATIENCE * 1000)
    connection.execute(f"SET statement_timeout = {limit}; SET idle_in_transaction_session_timeout = {4 * limit}")
    return connection
