"""Where readers' events are kept: in memory, in SQLite or in PostgreSQL, under one contract."""

import os

from readerloop.core.errors import needs_extra
from readerloop.engine.stores.contract import Position, Store, StreamEntry, Tail
from readerloop.engine.stores.memory import MemoryStore
from readerloop.story import Story

__all__ = ["Position", "Store", "StreamEntry", "Tail", "open_store"]


def open_store(url: str | os.PathLike[str] | None, story: Story | None = None, *, create: bool = True) -> Store:
    """The store at a database URL or a file's path. `None` is a new store in memory.

    Without a `story`, a database is only checked and brought up to date, and no reader can be reached through it.
    """
    if url is None or url in ("sqlite://", "sqlite:///:memory:", ":memory:"):
        return MemoryStore()
    with needs_extra("store", "a store in a database"):
        from readerloop.engine.stores.address import open_database
    return open_database(url, story, create)
