"""A file of any kind as a table. Its content tells the kind."""

import gzip
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from io import BufferedIOBase
from itertools import islice
from pathlib import Path

import polars as pl

from readerloop.core.errors import InputError, shown, unknown_name
from readerloop.core.files.decoding import CHUNK, empty, opened, read_lines
from readerloop.logs.log import Provenance
from readerloop.logs.reading.columns import ColumnMap
from readerloop.logs.reading.delimited import delimited_table
from readerloop.logs.reading.json_events import json_table, looks_like_json, with_properties
from readerloop.logs.reading.table import BATCH, ROW, SAMPLE, SourceTable, check_width

MAX_UNPACKED = 16 * 2**30
MAX_RATIO = 200
_ANY_RATIO_UP_TO = 64 * 2**20
_HEAD_LINES = 200
_TABLES = "SELECT name, type FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*' ORDER BY 1"
_OTHER_KINDS = {
    b"PK\x03\x04": "a workbook or a zip archive",
    b"\xd0\xcf\x11\xe0": "a workbook",
    b"\x28\xb5\x2f\xfd": "packed with zstd",
    b"\xfd7zXZ": "packed with xz",
    b"BZh91AY": "packed with bzip2",
    b"\x1f\x8b": "gzipped twice",
}


def open_table(path: str, table: str | None, wanted: ColumnMap, scratch: Path, provenance: Provenance) -> SourceTable:
    """The table can be read for as long as `scratch` exists."""
    file = _plain_file(path, scratch)
    with file.open("rb") as stream:
        start = stream.read(16)
    if start == b"SQLite format 3\0":
        return _sqlite_table(file, table, wanted, provenance)
    if table is not None:
        raise InputError("--table is for SQLite files, and this is not one", mend="Leave it out")
    if start.startswith(b"PAR1"):
        return with_properties(_parquet_table(file), wanted)
    for mark, kind in _OTHER_KINDS.items():
        if start.startswith(mark):
            raise InputError(f"this file is {kind}", mend="Save or unpack it as CSV, JSON Lines or Parquet")
    head = list(islice(read_lines(file), _HEAD_LINES))
    if not any(line.strip() for line in head):
        raise empty(path)
    if looks_like_json(head):
        return json_table(file, head, wanted, provenance)
    return with_properties(delimited_table(file, head, wanted.may_read, scratch, provenance), wanted)


def _plain_file(path: str, scratch: Path) -> Path:
    """The file itself, or a copy if it is gzipped or is a pipe, which can be read only once."""
    copy = scratch / "unpacked"
    with opened(path) as stream:
        on_disk = Path(path).is_file()
        if stream.peek(2).startswith(b"\x1f\x8b"):
            allowed = max(_ANY_RATIO_UP_TO, MAX_RATIO * Path(path).stat().st_size) if on_disk else MAX_UNPACKED
            try:
                _copy(gzip.GzipFile(fileobj=stream), copy, min(allowed, MAX_UNPACKED))
            except (EOFError, zlib.error, gzip.BadGzipFile):
                raise InputError("the gzip file is damaged or cut off", mend="Copy or export it again") from None
        elif on_disk:
            return Path(path).absolute()
        else:
            _copy(stream, copy, MAX_UNPACKED)
    return copy


def _copy(stream: BufferedIOBase, target: Path, limit: int) -> None:
    with target.open("wb") as out:
        while chunk := stream.read(CHUNK):
            if out.tell() + len(chunk) > limit:
                cause = f"it unpacks to over {MAX_RATIO} times its size, or over {MAX_UNPACKED >> 30} GB"
                raise InputError(cause, mend="If you trust it, unpack it to a file and name that")
            out.write(chunk)


def _parquet_table(file: Path) -> SourceTable:
    frame = pl.scan_parquet(file, glob=False, hive_partitioning=False)
    schema = frame.collect_schema()
    check_width(len(schema))
    leaves = [leaf for at, (name, dtype) in enumerate(schema.items()) for leaf in _fields(name, pl.nth(at), dtype)]
    by_place = frame.select(cells.alias(str(place)) for place, (_, cells) in enumerate(leaves))
    return SourceTable.of("parquet", [name for name, _ in leaves], by_place.with_row_index(ROW, 1))


def _fields(name: str, cells: pl.Expr, dtype: object) -> Iterator[tuple[str, pl.Expr]]:
    if isinstance(dtype, pl.Struct):
        for at, inner in enumerate(dtype.fields):
            yield from _fields(f"{name}.{inner.name}", cells.struct[at], inner.dtype)
    else:
        yield name, cells


def _sqlite_table(file: Path, table: str | None, wanted: ColumnMap, provenance: Provenance) -> SourceTable:
    with _connected(file) as database:
        table = provenance.facts["table"] = _chosen_table(dict(database.execute(_TABLES)), table)
        names = [column[0] for column in database.execute(f"SELECT * FROM {_quoted(table)} LIMIT 0").description]
    scan = partial(_sqlite_scan, file, table)
    return with_properties(SourceTable("sqlite", names, scan), wanted, partial(scan, limit=SAMPLE))


@contextmanager
def _connected(file: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True)) as database:
            yield database
    except sqlite3.Error as error:
        raise InputError(f"SQLite cannot read it: {shown(str(error))}", mend="Copy or export it again") from None


def _chosen_table(kinds: dict[str, str], asked: str | None) -> str:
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


def _sqlite_text(value: object) -> str | None:
    return None if value is None else value.hex() if isinstance(value, bytes) else str(value)


def _sqlite_scan(file: Path, table: str, places: Sequence[int], limit: int = -1) -> pl.LazyFrame:
    """Every cell as text, since a SQLite column may hold any type."""
    schema = {str(place): pl.String for place in places}
    frames = [pl.DataFrame(schema=schema)]
    with _connected(file) as database:
        # Naming every column keeps the rows in one order, where a few might be served from an index.
        cursor = database.execute(f"SELECT * FROM {_quoted(table)} NOT INDEXED LIMIT ?", [limit])
        while batch := cursor.fetchmany(BATCH):
            frames.append(pl.DataFrame({str(at): [_sqlite_text(row[at]) for row in batch] for at in places}, schema))
    return pl.concat(frames).lazy().with_row_index(ROW, 1)
