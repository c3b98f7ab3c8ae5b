"""Which kind of file a log is, told by its content."""

import gzip
import zlib
from collections.abc import Sequence
from io import BufferedIOBase
from pathlib import Path

import polars as pl

from readerloop.files.decoding import empty, opened
from readerloop.logs.reading.account import Account
from readerloop.logs.reading.delimited import delimited_table
from readerloop.logs.reading.json_lines import json_table, looks_like_json
from readerloop.logs.reading.lines import CHUNK, first_lines
from readerloop.logs.reading.sqlite import sqlite_table
from readerloop.logs.reading.table import ROW, Table, check_width
from readerloop.records.errors import InputError

MAX_UNPACKED = 16 * 2**30
MAX_RATIO = 200
_ANY_RATIO_UP_TO = 64 * 2**20
_OTHER_KINDS = {
    b"PK\x03\x04": "a workbook or a zip archive",
    b"\xd0\xcf\x11\xe0": "a workbook",
    b"\x28\xb5\x2f\xfd": "packed with zstd",
    b"\xfd7zXZ": "packed with xz",
    b"BZh91AY": "packed with bzip2",
    b"\x1f\x8b": "gzipped twice",
}


def open_table(path: str, table: str | None, expected: Sequence[str], scratch: Path, account: Account) -> Table:
    """`expected` names tell a header from a title. The table can be read for as long as `scratch` exists."""
    file = _plain_file(path, scratch)
    with file.open("rb") as stream:
        start = stream.read(16)
    if start == b"SQLite format 3\0":
        return sqlite_table(file, table, account)
    if table is not None:
        raise InputError("--table is for SQLite files, and this is not one", mend="Leave it out")
    if start.startswith(b"PAR1"):
        return _parquet_table(file)
    for mark, kind in _OTHER_KINDS.items():
        if start.startswith(mark):
            raise InputError(f"this file is {kind}", mend="Save or unpack it as CSV, JSON Lines or Parquet")
    head = first_lines(file)
    if not any(line.strip() for line in head):
        raise empty(path)
    if looks_like_json(head):
        return json_table(file, account)
    return delimited_table(file, head, expected, scratch, account)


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


def _parquet_table(file: Path) -> Table:
    frame = pl.scan_parquet(file, glob=False, hive_partitioning=False)
    names = frame.collect_schema().names()
    check_width(len(names))
    by_place = frame.select(pl.nth(place).alias(str(place)) for place in range(len(names)))
    return Table.of("parquet", names, by_place.with_row_index(ROW, 1))
