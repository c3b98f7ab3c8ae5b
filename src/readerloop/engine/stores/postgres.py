"""The store in PostgreSQL, alone or beside an app's own tables."""

import re
import time
from typing import Any

import psycopg
import sqlalchemy as sa
from psycopg.abc import PQGen
from psycopg.conninfo import conninfo_to_dict

from readerloop.core.errors import InputError
from readerloop.engine.stores import database
from readerloop.engine.stores.database import DatabaseStore, T
from readerloop.engine.stores.schema import VERSION
from readerloop.story import Story

_STORE_LOCK = int.from_bytes(b"readloop")
_CONNECTIONS = 10
_MEND = (
    "Write postgresql://user:password@host:5432/database, with libpq's options after a `?`, and percent-encode values"
)


class PostgresStore(DatabaseStore):
    BEGIN = "BEGIN ISOLATION LEVEL READ COMMITTED"
    _BEGIN_ALONE = (BEGIN, f"SELECT pg_advisory_xact_lock({_STORE_LOCK})")
    _SHARED = True

    def __init__(self, url: str, story: Story | None) -> None:
        super().__init__(*engine_at(url), story)

    def _open(self) -> None:
        try:
            with self._engine.connect() as connection:
                encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
        except sa.exc.ProgrammingError:  # libpq's own message may quote a part of the password
            raise InputError("the URL has an option that PostgreSQL refuses", path=self._place, mend=_MEND) from None
        if encoding not in ("UTF8", "SQL_ASCII"):
            cause = f"this database is in {encoding}, which cannot hold every reader's words"
            raise InputError(cause, path=self._place, mend="Create one with ENCODING 'UTF8'")
        if self._version(self._engine) < VERSION:
            self._migrate()

    def _make_way(self) -> None:
        """An erasure locks no row that another reader needs."""

    def _drop_copies(self) -> None:
        """Dead tuples and the server's log are out of a client's reach."""


def engine_at(url: str) -> tuple[sa.Engine, str]:
    """With the database's name for messages, which has no password."""
    options = _options(url)
    engine = sa.create_engine(
        "postgresql+psycopg://",
        connect_args=options,
        isolation_level="AUTOCOMMIT",
        pool_size=_CONNECTIONS,
        max_overflow=0,
        pool_timeout=database.PATIENCE,
        pool_pre_ping=True,
        use_native_hstore=False,
    )
    sa.event.listen(engine, "do_connect", _connect)
    return engine, _place(options)


def _options(url: str) -> dict[str, Any]:
    """libpq reads the URL. What it would take a piece of a password for, and messages then show, is refused."""
    rest = url.partition("://")[2]
    authority, _, path = rest.partition("/")
    if authority.count("@") > 1 or re.search(r"password=.*@", authority) or "@" in path.partition("?")[0]:
        raise InputError("the store's URL has an @ or a / inside a name or password", mend="Write @ as %40, / as %2F")
    try:
        options = conninfo_to_dict(f"postgresql://{rest}")
    except (psycopg.ProgrammingError, UnicodeError):
        raise InputError("the store's URL cannot be read", mend=_MEND) from None
    if not re.fullmatch(r"[0-9,]*", str(options.get("port", ""))):
        raise InputError("the ports in the store's URL cannot be read", mend=_MEND)
    return options


def _place(options: dict[str, Any]) -> str:
    user, host, port, name = (options.get(key, "") for key in ("user", "host", "port", "dbname"))
    return f"postgresql://{user and f'{user}@'}{host}{port and f':{port}'}/{name}"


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
