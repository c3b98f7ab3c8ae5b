"""Models' answers, kept by the content that was asked about. A cache that fails only costs time."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

FILE_NAME = "continuity-v1.sqlite"
_OWNER_ONLY = 0o600
"""It holds quotes from the chapters. SQLite gives its journal the same mode."""
_DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB")


def key_of(*content: object) -> str:
    """The key for any JSON data."""
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()


class Cache:
    """JSON values by key, in a file under `folder` that processes may share. With no folder, nothing is kept."""

    def __init__(self, folder: Path | None) -> None:
        self._path = None if folder is None else Path(folder, FILE_NAME)

    def get(self, keys: list[str]) -> dict[str, Any]:
        """The values of those keys that have one."""
        found = {}
        if self._path and keys:
            with _forgiving(self._path), _opened(self._path) as database:
                for key in keys:
                    for (value,) in database.execute("SELECT value FROM answers WHERE key = ?", (key,)):
                        with suppress(ValueError, TypeError):
                            found[key] = json.loads(value)
        return found

    def put(self, values: Mapping[str, object]) -> None:
        if self._path and values:
            rows = [(key, json.dumps(value)) for key, value in values.items()]
            with _forgiving(self._path), _opened(self._path) as database:
                database.executemany("INSERT OR REPLACE INTO answers VALUES (?, ?)", rows)


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):  # never opened again here, as closing it would drop SQLite's locks
        path.touch(_OWNER_ONLY, exist_ok=False)
    path.chmod(_OWNER_ONLY)
    with closing(sqlite3.connect(path, timeout=5)) as database, database:
        database.execute("CREATE TABLE IF NOT EXISTS answers (key TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID")
        yield database


@contextmanager
def _forgiving(path: Path) -> Iterator[None]:
    """Carry on without the cache. A damaged file is removed, so that the next use starts a new one."""
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        if getattr(error, "sqlite_errorname", None) in _DAMAGED:
            with suppress(OSError):
                path.unlink()
