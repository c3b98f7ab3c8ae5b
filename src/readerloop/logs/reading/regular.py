"""Whether a CSV file needs no tidying.

Polars pads short rows and, when it reads only some columns, passes over long ones, so the bytes are checked here.
"""

import codecs
from collections.abc import Iterator
from io import BufferedReader
from pathlib import Path

import numpy as np

from readerloop.logs.reading.lines import CHUNK, MAX_LINE
from readerloop.logs.reading.tidying import FOOTER_ROWS, Layout, is_footer

_QUOTE, _NEWLINE, _RETURN = b'"\n\r'


def is_regular(file: Path, layout: Layout) -> bool:
    """UTF-8, one header, no footer, quotes only around cells, and as many cells in each row as in the header."""
    with file.open("rb") as stream:
        top = [stream.readline(MAX_LINE) for _ in range(layout.above + 1)]
        header = top[-1].removeprefix(codecs.BOM_UTF8).rstrip(b"\r\n")
        if not (all(layout.names[-1:]) and _is_plain(b"".join(top)) and _is_even(header + b"\n", layout)):
            return False
        tail = b""
        while chunk := stream.read(CHUNK) + stream.readline(MAX_LINE):
            if b'"' in chunk and chunk.count(b'"') % 2:
                chunk += b"".join(_rest_of_cell(stream))
            if not stream.peek(1):
                chunk = chunk.rstrip(b"\r\n") + b"\n"
            if header in chunk or not _is_plain(chunk) or not _is_even(chunk, layout):
                return False
            tail = tail[-4096:] + chunk
    last = tail.decode(errors="ignore").splitlines()[-FOOTER_ROWS:]
    return bool(last) and not any(is_footer(line.replace('"', "").split(layout.separator)) for line in last)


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


def _is_even(chunk: bytes, layout: Layout) -> bool:
    if b'"' not in chunk:
        row = layout.separator.encode() * (len(layout.names) - 1) + b"\n"
        marks = chunk.translate(None, bytes(set(range(256)).difference(row)))
        return marks == row * (len(marks) // len(row))
    data, separator, width = np.frombuffer(chunk, np.uint8), ord(layout.separator), len(layout.names)
    ends = np.flatnonzero((data == separator) | (data == _NEWLINE))
    quotes = np.flatnonzero(data == _QUOTE)
    beside = np.concatenate([data[quotes[::2] - 1], data.take(quotes[1::2] + 1, mode="clip")])
    if len(quotes) % 2 or not np.isin(beside, [separator, _NEWLINE, _RETURN, _QUOTE]).all():
        return False
    ends = ends[~np.logical_xor.accumulate(data == _QUOTE)[ends]]
    is_last = data[ends] == _NEWLINE
    return bool(len(ends) == width * np.count_nonzero(is_last) and is_last[width - 1 :: width].all())
