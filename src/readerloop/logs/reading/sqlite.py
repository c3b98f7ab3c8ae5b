"""One table of a SQLite file, which is never written to."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

import polars as pl

from readerloop.logs.reading.account import Account
from readerloop.logs.reading.table import BATCH, ROW, Table
from readerloop.records.errors import InputError, shown, unknown_name

_TABLES = "SELECT name, type FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*' ORDER BY 1"


def sqlite_table(file: Path, table: str | None, account: Account) -> Table:
    with _connected(file) as database:
        table = account.facts["table"] = _chosen(dict(database.execute(_TABLES)), table)
        names = [column[0] for column in database.execute(f"SELECT * FROM {_quoted(table)} LIMIT 0").description]
    return Table("sqlite", names, partial(_scan, file, table))


@contextmanager
def _connected(file: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True)) as database:
            yield database
    except sqlite3.Error as error:
        raise InputError(f"SQLite cannot read it: {shown(str(error))}", mend="Copy or export it again") from None


def _chosen(kinds: dict[str, str], asked: str | None) -> str:
    if asked is not None:
        for name in kinds:
            if name.lower() == asked.lower():
                return name
        raise unknown_name("table", asked, kinds)
    tables = [name for name, kind in kinds.items() if kind == "table"]
    if not tables:
        raise InputError("the database has no table", mend="Check that this is the right file")
    if len(tables) > 1:
        cause = f"the database has {len(tables)} tables: {', '.join(map(shown, tables[:16]))}"
        raise InputError(cause, mend="Name one with --table")
    return tables[0]


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _text(value: object) -> str | None:
    return None if value is None else value.hex() if isinstance(value, bytes) else str(value)


def _scan(file: Path, table: str, places: Sequence[int]) -> pl.LazyFrame:
    """Every cell as text, since a SQLite column may hold any type."""
    schema = {str(place): pl.String for place in places}
    frames = [pl.DataFrame(schema=schema)]
    with _connected(file) as database:
        # Naming every column keeps the rows in one order, where a few might be served from an index.
        cursor = database.execute(f"SELECT * FROM {_quoted(table)} NOT INDEXED")
        while batch := cursor.fetchmany(BATCH):
            frames.append(pl.DataFrame({str(at): [_text(row[at]) for row in batch] for at in places}, schema))
    return pl.concat(frames).lazy().with_row_index(ROW, 1)
