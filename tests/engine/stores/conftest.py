import sqlite3
from contextlib import ExitStack, closing

import psycopg
import pytest

from readerloop import Story
from readerloop.engine.stores import open_store


@pytest.fixture
def opened():
    """`open_store` for one story, with each store closed after the test."""
    with ExitStack() as stack:
        yield lambda url: stack.enter_context(closing(open_store(url, Story())))


@pytest.fixture
def connect():
    """Another program's connection to a store's database, in autocommit."""

    def connection(url):
        if url.startswith("sqlite"):
            return sqlite3.connect(url.removeprefix("sqlite:///"), isolation_level=None)
        return psycopg.connect(url, autocommit=True)

    with ExitStack() as stack:
        yield lambda url: stack.enter_context(closing(connection(url)))


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr("readerloop.engine.stores.database.PATIENCE", 0.4)
