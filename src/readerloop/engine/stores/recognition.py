"""Telling a store from any other file, without the packages that opening one needs."""

import os
import re
import sqlite3
from contextlib import closing
from pathlib import Path

VERSION_TABLE = "readerloop_version"
MEANT_AS_URL = re.compile(
    r"://|^\s*(?:sqlite|postgres)[\w+]*:|^\s*(?:host|dbname|service|user)\s*=|\bpassword\s*=|:[^\\/].*@", re.IGNORECASE
)


def is_store(address: str) -> bool:
    """Only SQLite opens the file: closing it otherwise would drop the locks that this process holds on it."""
    if not os.path.isfile(address):  # noqa: PTH113 (a URL may be no path)
        return bool(MEANT_AS_URL.search(address)) and not re.match(r"(?:https?|s3|gs)://[^@]*$", address)
    try:
        with closing(sqlite3.connect(reading_uri(Path(address).resolve()), uri=True)) as database:
            return bool(database.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [VERSION_TABLE]).fetchall())
    except sqlite3.Error:
        return False


def reading_uri(path: Path) -> str:
    """Changes no file. A writer would fold a left-over log into the file; a mere reader would leave a new log."""
    if any(Path(f"{path}-{kind}").exists() for kind in ("wal", "journal")):
        return f"{path.as_uri()}?mode=ro"
    is_writable = os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)
    return f"{path.as_uri()}?{'mode=rw' if is_writable else 'immutable=1'}"
