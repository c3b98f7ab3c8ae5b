"""From bytes to text, whichever editor saved them."""

import codecs
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader, StringIO
from pathlib import Path
from typing import BinaryIO

from readerloop.core.errors import InputError

MAX_BYTES = 64 * 2**20
MAX_LINE = 16 * 2**20
CHUNK = 2**20
SAVE_AS_UTF8 = "Save it as UTF-8 text"

_ENCODINGS = ["utf_16", "utf_32", "cp1252"]
_MARKS = {  # UTF-32 first, since its little-endian mark begins with that of UTF-16
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_BINARY = re.compile(rb"\0|\APK\x03\x04|\A%PDF-")


def read_text(path: str | os.PathLike[str]) -> str:
    """The text of a file in UTF-8, UTF-16, UTF-32 or Windows-1252, with `\\n` at the end of each line."""
    with opened(os.fspath(path)) as file:
        return read_stream(file, os.fspath(path))


@contextmanager
def opened(path: str) -> Iterator[BufferedReader]:
    """The file's bytes. Whatever the system refuses becomes an `InputError`."""
    if "\0" in path or not path:
        raise InputError("this is not a file name", path=repr(path), mend="Check the path")
    try:
        if Path(path).is_dir():
            raise InputError("this is a folder", path=path, mend="Name a file in it")
        with Path(path).open("rb") as file:
            yield file
    except (FileNotFoundError, NotADirectoryError):
        raise InputError("no such file", path=path, mend="Check the path") from None
    except OSError as error:
        cause = f"cannot read the file: {error.strerror}"
        raise InputError(cause, path=path, mend="Check its path and permissions") from None


def read_stream(stream: BinaryIO, path: str) -> str:
    """All the text in `stream`, which may be neither empty nor huge."""
    text = decode(stream.read(MAX_BYTES + 1), path)
    if not text or text.isspace():
        raise empty(path)
    return text


def empty(path: str) -> InputError:
    return InputError("the file is empty", path=path, mend="Check that it was saved, and that this is the right file")


def wide_encoding(data: bytes) -> str | None:
    """The encoding that a byte order mark names, if it is one whose lines cannot be split as bytes."""
    return next((name for mark, name in _MARKS.items() if data.startswith(mark)), None)


def decode(data: bytes, path: str, first_line: int = 1) -> str:
    r"""The text in `data`.

    Valid UTF-8 is never left to the guess, which takes a text with many symbols for Windows-1252.

    >>> decode(b"caf\xe9\r\n", "story.yaml"), decode("and £5".encode(), "story.yaml")
    ('café\n', 'and £5')
    """
    if len(data) > MAX_BYTES:
        mend = "Split it. Many plans can go in a .jsonl file of any size, one to a line"
        raise InputError(f"too large: over {MAX_BYTES >> 20} MB", path=path, mend=mend)
    if _BINARY.search(data) and not wide_encoding(data):
        raise InputError("this is binary data, or UTF-16 without its byte order mark", path=path, mend=SAVE_AS_UTF8)
    try:
        text = data.decode()
    except UnicodeDecodeError as error:
        from charset_normalizer import from_bytes

        guess = from_bytes(data, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
        if guess is None or (guess.encoding == "cp1252" and _is_mostly_utf8(data)):
            line = first_line + data.count(b"\n", 0, error.start)
            cause = "the text is damaged, or its encoding is not UTF-8, UTF-16 or Windows-1252"
            raise InputError(cause, path=path, line=line, mend=SAVE_AS_UTF8) from None
        text = str(guess)
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _is_mostly_utf8(data: bytes) -> bool:
    """One bad byte in UTF-8 is damage, and no reason to garble every accent."""
    sound = data.decode(errors="ignore")
    return len(sound) - len(sound.encode("ascii", "ignore")) >= len(data) - len(sound.encode())


def read_lines(file: Path) -> Iterator[str]:
    """The lines of a text file of any size."""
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
                yield from StringIO(chunk if wide else decode(chunk.encode("latin-1"), str(file), number))
                number += chunk.count("\n")
        except UnicodeError:
            raise InputError(f"the text is damaged, or its encoding is not {wide}", mend=SAVE_AS_UTF8) from None
