"""From bytes to text, whichever editor saved them."""

import codecs
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO

from readerloop.records.errors import InputError

MAX_BYTES = 64 * 2**20
SAVE_AS_UTF8 = "Save it as UTF-8 text"

_BOMS = (  # UTF-32 first, since its little-endian mark begins with that of UTF-16
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_UNMARKED = (
    (re.compile(rb"(?:[^\0]\0\0\0){2}"), "utf-32-le"),
    (re.compile(rb"(?:\0\0\0[^\0]){2}"), "utf-32-be"),
    (re.compile(rb"(?:[^\0]\0){2}"), "utf-16-le"),
    (re.compile(rb"(?:\0[^\0]){2}"), "utf-16-be"),
)
_CONTROL = re.compile("[\x00-\x08\x0e-\x19]")
_SNIFFED = 4096
_OTHER_SCRIPT = re.compile(rb"[\xc0-\xff]{5}")  # no Western word has five accented letters in a row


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
    """The form of UTF-16 or UTF-32 that `data` begins in, if any."""
    marked = next((name for mark, name in _BOMS if data.startswith(mark)), None)
    return marked or next((name for pattern, name in _UNMARKED if pattern.match(data)), None)


def decode(data: bytes, path: str, first_line: int = 1) -> str:
    r"""The text in `data`.

    >>> decode(b"caf\xe9\r\n", "story.yaml")
    'café\n'
    """
    if len(data) > MAX_BYTES:
        mend = "Split it. Many plans can go in a .jsonl file of any size, one to a line"
        raise InputError(f"too large: over {MAX_BYTES >> 20} MB", path=path, mend=mend)
    encoding = wide_encoding(data)
    if encoding is None and (b"\0" in data or _CONTROL.search(data[:_SNIFFED].decode("latin-1"))):
        raise InputError("this is binary data, not text", path=path, mend=SAVE_AS_UTF8)
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        fallback = None if encoding else _windows_text(data)
        if fallback is None:
            line = first_line + data[: error.start].decode(encoding or "utf-8", "ignore").count("\n")
            cause = f"the text is damaged, or its encoding is not {(encoding or 'utf-8').upper()}"
            raise InputError(cause, path=path, line=line, mend=SAVE_AS_UTF8) from None
        text = fallback
    if encoding and "\0" in text:
        raise InputError("this is binary data, not text", path=path, mend=SAVE_AS_UTF8)
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _windows_text(data: bytes) -> str | None:
    """`data` as Windows-1252, unless that would garble it: damaged UTF-8, or the code page of another script."""
    salvaged = data.decode("utf-8", "ignore")
    good_characters = len(salvaged) - len(salvaged.encode("ascii", "ignore"))
    bad_bytes = len(data) - len(salvaged.encode())
    if good_characters * 4 >= bad_bytes or _OTHER_SCRIPT.search(data):
        return None
    try:
        return data.decode("cp1252")
    except UnicodeDecodeError:
        return None
