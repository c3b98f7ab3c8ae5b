"""CSV and its kin. A regular file goes straight to polars, and any other is first written again as a regular one.

Polars cannot be the judge of which is which. It pads short rows and, when it reads only some columns, passes over long
ones and loses the rows between two stray quotes.
"""

import codecs
import csv
import re
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, partial
from io import BufferedReader
from itertools import islice
from pathlib import Path

import polars as pl

from readerloop.core.errors import InputError, shown
from readerloop.core.files.decoding import CHUNK, MAX_LINE, read_lines
from readerloop.logs.log import Provenance, counted
from readerloop.logs.reading.table import MAX_COLUMNS, ROW, SourceTable, check_width

_SEPARATORS = ",\t;|"
_FOOTER_ROWS = 10
_LONGEST_NAME = 100
_TOTAL = re.compile(r"(grand |sub)?(totals?|sum|summe|gesamt|average|mean|count)( ?[:(].*)?", re.IGNORECASE)
_QUOTE_IT = "Put double quotes around a cell that holds the separator or a quote, and double each quote within it"

Row = tuple[int, list[str]]


@dataclass(frozen=True)
class Dialect:
    separator: str
    above: int
    """How many lines come before the header."""
    names: list[str]


def delimited_table(
    file: Path, head: list[str], is_expected: Callable[[str], bool], scratch: Path, provenance: Provenance
) -> SourceTable:
    with _long_cells():
        dialect = _dialect(head, cache(is_expected))
        check_width(len(dialect.names))
        provenance.skip("title row", sum(bool(line.strip()) for line in head[: dialect.above]), " above the header")
        if _is_regular(file, dialect):
            parsed = partial(_regular, file, dialect)
        else:
            _tidy(file, dialect, scratch / "tidy", provenance)
            parsed = partial(_tidied, scratch / "tidy", dialect)
    return replace(
        SourceTable.of("tsv" if dialect.separator == "\t" else "csv", dialect.names, parsed({})), parsed=parsed
    )


def _regular(file: Path, dialect: Dialect, types: Mapping[str, pl.DataType]) -> pl.LazyFrame:
    schema = _schema(dialect, types)
    frame = pl.scan_csv(
        file, separator=dialect.separator, skip_lines=dialect.above + 1, has_header=False, schema=schema, glob=False
    )
    return frame.with_row_index(ROW, dialect.above + 2)


def _tidied(file: Path, dialect: Dialect, types: Mapping[str, pl.DataType]) -> pl.LazyFrame:
    return pl.scan_csv(file, schema={ROW: pl.UInt32(), **_schema(dialect, types)}, glob=False)


def _schema(dialect: Dialect, types: Mapping[str, pl.DataType]) -> dict[str, pl.DataType]:
    return {place: types.get(place, pl.String()) for place in map(str, range(len(dialect.names)))}


@contextmanager
def _long_cells() -> Iterator[None]:
    before = csv.field_size_limit(2 * MAX_LINE)
    try:
        yield
    finally:
        csv.field_size_limit(before)


def _dialect(head: list[str], is_expected: Callable[[str], bool]) -> Dialect:
    """The header is the first line with the most expected names, or failing that with the most cells."""
    declared = re.match(r'\W?sep=([^\w"\n])', head[0], re.IGNORECASE)
    separators = declared[1] if declared and declared[1].isascii() else _SEPARATORS
    dialects = [
        Dialect(separator, above, [name.strip(" \t\ufeff") for name in cells])
        for above, line in enumerate(head)
        for separator in separators
        for cells in csv.reader([line.strip("\n\ufeff")], delimiter=separator, skipinitialspace=True)
    ]

    def merit(dialect: Dialect) -> tuple[int, int]:
        known = sum(is_expected(name) for name in set(dialect.names[:MAX_COLUMNS]) if len(name) < _LONGEST_NAME)
        return (known, 0) if known > 1 else (0, sum(map(bool, dialect.names)))

    return max(dialects, key=merit)


def _is_regular(file: Path, dialect: Dialect) -> bool:
    """UTF-8, one header, no footer, quotes only around cells, and as many cells in each row as in the header."""
    with file.open("rb") as stream:
        top = [stream.readline(MAX_LINE) for _ in range(dialect.above + 1)]
        header = top[-1].removeprefix(codecs.BOM_UTF8).rstrip(b"\r\n")
        if not (all(dialect.names[-1:]) and _is_plain(b"".join(top)) and _is_even(header + b"\n", dialect)):
            return False
        tail = b""
        while chunk := stream.read(CHUNK) + stream.readline(MAX_LINE):
            if b'"' in chunk and chunk.count(b'"') % 2:
                chunk += b"".join(_rest_of_cell(stream))
            if not stream.peek(1):
                chunk = chunk.rstrip(b"\r\n") + b"\n"
            if header in chunk or not _is_plain(chunk) or not _is_even(chunk, dialect):
                return False
            tail = tail[-4096:] + chunk
    last = tail.decode(errors="ignore").splitlines()[-_FOOTER_ROWS:]
    return bool(last) and not any(_is_footer(line.replace('"', "").split(dialect.separator)) for line in last)


def _rest_of_cell(stream: BufferedReader) -> Iterator[bytes]:
    for _ in range(1000):
        yield (line := stream.readline(CHUNK))
        if line.count(b'"') % 2:
            return


def _is_plain(chunk: bytes) -> bool:
    if b"\0" in chunk or (b"\r" in chunk and chunk.count(b"\r") != chunk.count(b"\r\n")):
        return False
    try:
        chunk.decode()
    except UnicodeDecodeError:
        return False
    return True


def _is_even(chunk: bytes, dialect: Dialect) -> bool:
    """Whether each row of this UTF-8 text has the header's number of cells, with quotes only around them."""
    gaps = len(dialect.names) - 1
    if b'"' not in chunk:  # twice as quick as the pattern
        row = dialect.separator.encode() * gaps + b"\n"
        marks = chunk.translate(None, bytes(set(range(256)).difference(row)))
        return marks == row * (len(marks) // len(row))
    separator = pl.escape_regex(dialect.separator)
    cell = rf'(?:[^"\n{separator}]*|(?:"[^"]*")+)'
    return pl.Series([chunk.decode()]).str.contains(rf"^(?:{cell}(?:{separator}{cell}){{{gaps}}}\r?\n)*$").all()


def _is_footer(cells: list[str]) -> bool:
    """A row of totals, or a lone remark such as `Exported on 4 May`."""
    filled = [cell.strip() for cell in cells if cell.strip()]
    if not filled:
        return False
    remark = len(filled) == 1 and re.search(r"\s|^[#=*-]|^(end|eof)$", filled[0], re.IGNORECASE)
    return bool(remark or _TOTAL.fullmatch(filled[0]))


def _tidy(file: Path, dialect: Dialect, target: Path, provenance: Provenance) -> None:
    width = len(dialect.names)
    named = max((place + 1 for place, name in enumerate(dialect.names) if name), default=0)
    short = first_short = number = 0
    writes_blanks = False
    with target.open("w", encoding="utf-8", newline="") as out:
        writer = csv.writer(out, lineterminator="\n")
        writer.writerow([ROW, *range(width)])
        for number, cells in _without_footer(_body(file, dialect, provenance), provenance):
            if len(cells) > named and "".join(cells[named:]).strip():
                raise InputError(f"row {number} has more cells than the header's {named}", mend=_QUOTE_IT)
            if len(cells) < named:
                short, first_short = short + 1, first_short or number
            else:
                writes_blanks = writes_blanks or not cells[named - 1]
            writer.writerow([number, *cells[:width], *[""] * (width - len(cells))])
    if short and first_short == number:
        cause = f"row {number}, the last, has fewer cells than the header, so the file may be cut off"
        raise InputError(cause, mend="Export it again, or complete or remove that row")
    if short and writes_blanks:
        cause = f"row {first_short} has fewer cells than the header, though other rows keep their blank last cells"
        raise InputError(f"{cause}, so its values may be in the wrong columns", mend="Complete or remove that row")
    if short:
        provenance.facts["short_rows"] = short
        message = f"The file leaves out blank last cells, in {counted(short, 'row')}, first row {first_short}."
        provenance.warn("log-short-rows", message)


def _rows(file: Path, dialect: Dialect) -> Iterator[Row]:
    number = dialect.above + 1
    below = islice(read_lines(file), number, None)
    try:
        for cells in csv.reader(below, delimiter=dialect.separator, skipinitialspace=True, strict=True):
            number += 1
            yield number, cells
    except csv.Error:
        raise InputError(f"row {number + 1} has a quote that does not close its cell", mend=_QUOTE_IT) from None


def _body(file: Path, dialect: Dialect, provenance: Provenance) -> Iterator[Row]:
    empty = headers = remarks = 0
    names = [name for name in dialect.names if name]
    for number, cells in _rows(file, dialect):
        whole = "".join(cells).strip(" \t\xa0\x1a")
        if not whole:
            empty += 1
        elif names[-1] in whole and [name for cell in cells if (name := cell.strip(' \ufeff"'))] == names:
            headers += 1
        elif whole.startswith(("#", "```")) and len(cells) == 1:
            remarks += 1
        else:
            yield number, cells
    provenance.skip("empty row", empty)
    provenance.skip("repeated header", headers)
    provenance.skip("remark", remarks, " beginning with # or ```")


def _without_footer(rows: Iterator[Row], provenance: Provenance) -> Iterator[Row]:
    held: deque[Row] = deque()
    for row in rows:
        held.append(row)
        if len(held) > _FOOTER_ROWS:
            yield held.popleft()
    footer = []
    while held and _is_footer(held[-1][1]):
        footer.append(held.pop())
    if footer:
        number, cells = footer[-1]
        provenance.skip("footer row", len(footer), f", from row {number}: {shown(' '.join(cells).strip())}")
    yield from held
