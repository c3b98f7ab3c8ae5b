"""The lines of a text file of any size."""

import io
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from readerloop.core.errors import InputError
from readerloop.core.files.decoding import SAVE_AS_UTF8, decode, wide_encoding

CHUNK = 2**20
MAX_LINE = 16 * 2**20
_HEAD = 200


def lines(file: Path) -> Iterator[str]:
    with file.open("rb") as stream:
        wide = wide_encoding(stream.peek(8))
    # Latin-1 keeps each byte as it is, so that `decode` can judge the encoding of whole lines.
    with file.open(encoding=wide or "latin-1") as text:
        number = 1
        try:
            while chunk := text.read(CHUNK):
                rest = text.readline(MAX_LINE)
                if len(rest) == MAX_LINE:
                    raise InputError(f"a line is over {MAX_LINE >> 20} MB", mend="Put each event on a line of its own")
                chunk += rest
                if chunk.count("\0") <= len(chunk) // 10:  # strays, where more would mean a binary file
                    chunk = chunk.replace("\0", " ")
                yield from io.StringIO(chunk if wide else decode(chunk.encode("latin-1"), str(file), number))
                number += chunk.count("\n")
        except UnicodeError:
            raise InputError(f"the text is damaged, or its encoding is not {wide}", mend=SAVE_AS_UTF8) from None


def first_lines(file: Path) -> list[str]:
    return list(islice(lines(file), _HEAD))
