"""From what a user gives as a store to its database. No message repeats the text, which may hold a password."""

import os
from pathlib import Path

import sqlalchemy as sa

from readerloop.core.errors import InputError, needs_extra, unknown_name
from readerloop.engine.stores.contract import Store
from readerloop.engine.stores.recognition import MEANT_AS_URL
from readerloop.story import Story

_POSTGRES = ("postgresql", "postgres", "postgresql+psycopg")
_SQLITE = ("sqlite", "sqlite+pysqlite")
_FORMS = "Write sqlite:///readers.db or postgresql://user:password@host:5432/database"


def open_database(address: str | os.PathLike[str], story: Story | None, create: bool) -> Store:
    """Without `create`, an SQLite file that does not exist is an error."""
    where = located(address)
    if isinstance(where, str):
        with needs_extra("postgres", "a store in PostgreSQL"):
            from readerloop.engine.stores.postgres import PostgresStore
        return PostgresStore(where, story)
    from readerloop.engine.stores.sqlite import SqliteStore

    if not create and not where.exists():
        raise InputError("no such store", path=str(where), mend="Check --store; `readerloop serve` creates one")
    return SqliteStore(where, story)


def located(address: str | os.PathLike[str]) -> Path | str:
    """An SQLite file, or a PostgreSQL URL."""
    if not isinstance(address, str | os.PathLike):
        raise InputError(f"a store is named by a URL or a path, not by {type(address).__name__}", mend=_FORMS)
    text = os.fspath(address)
    if not text.strip() or "\0" in text:
        raise InputError("the store's name is empty, or holds a NUL", mend=_FORMS)
    if not MEANT_AS_URL.search(text):
        return _file(text)
    scheme, slashes, _ = text.strip().partition("://")
    if slashes and scheme.lower() in _POSTGRES:
        return text.strip()
    url = _parse(text.strip())
    if url.drivername.lower() not in _SQLITE:
        raise unknown_name("kind of store", url.drivername, ("sqlite", *_POSTGRES))
    if url.host or url.username or url.query or not url.database:
        mend = "Write sqlite:///relative.db or sqlite:////absolute.db"
        raise InputError("a SQLite URL has three slashes, then a path, and no options", mend=mend)
    return _file(url.database)


def _parse(text: str) -> sa.URL:
    try:
        return sa.make_url(text)
    except (sa.exc.ArgumentError, ValueError):
        raise InputError("the store's URL cannot be read", mend=_FORMS) from None


def _file(path: str) -> Path:
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path.expanduser fails on an unknown user)
