"""Documents from files, folders and standard input."""

import glob
import os
import re
import sys
from collections.abc import Iterable, Iterator
from io import BufferedReader
from itertools import count, islice
from pathlib import Path

from readerloop.core.errors import InputError
from readerloop.core.files.decoding import MAX_BYTES, decode, empty, opened, read_stream, wide_encoding
from readerloop.core.files.document import Document, Unreadable
from readerloop.core.files.formats import YAML_SUFFIXES, parse_documents, parse_line

STANDARD_INPUT = "-"

_LINES_SUFFIXES = (".jsonl", ".ndjson")
_SUFFIXES = (".json", *_LINES_SUFFIXES, *YAML_SUFFIXES, ".txt", ".md")
_WILDCARD = re.compile(r"[*?[]")
_DIGITS = re.compile(r"([0-9]+)")
_NOT_BY_LINE = re.compile(rb"\A(?:\xef\xbb\xbf)?\s*(?:\[|\{\s*\n)|\r[^\n]")  # indented JSON, or old Mac line ends


def read_document(path: str | os.PathLike[str]) -> Document:
    """The one document in a file of YAML, JSON or raw model output."""
    name = os.fspath(path)
    first, *others = islice(_documents_in(name), 2)
    if isinstance(first, Unreadable):
        raise first.error
    if others:
        line = others[0].line_of() if isinstance(others[0], Document) else others[0].error.line
        raise InputError("the file holds more than one document", path=name, line=line, mend="Keep one")
    return first


def read_documents(sources: Iterable[str]) -> Iterator[Document | Unreadable]:
    """Every document in these files, folders and patterns, or in `-`, standard input. What is bad is `Unreadable`."""
    for source in (match for typed in sources for match in _expanded(os.fspath(typed))):
        is_folder = source != STANDARD_INPUT and os.path.isdir(source)  # noqa: PTH112 (Path("") would be a folder)
        for entry in _files_in(source) if is_folder else [source]:
            if isinstance(entry, Unreadable):
                yield entry
                continue
            try:
                yield from _documents_in(entry)
            except InputError as error:
                yield Unreadable(entry, error)


def _expanded(source: str) -> list[str]:
    """What a pattern matches, since shells on Windows pass it on as typed. A file of that very name comes first."""
    if not _WILDCARD.search(source) or "\0" in source or os.path.lexists(source):
        return [source]
    plain_brackets = source.replace("[", "[[]")  # as in `draft [2]/*.yaml`
    matches = glob.glob(plain_brackets, recursive=True) or glob.glob(source, recursive=True)  # noqa: PTH207 (keeps "./")
    if "**" in source:  # the files in each folder are matches already
        matches = [match for match in matches if not Path(match).is_dir()]
    return sorted(matches, key=_natural_order) or [source]


def _documents_in(path: str) -> Iterator[Document | Unreadable]:
    if path == STANDARD_INPUT:
        yield from parse_documents(_standard_input(), path)
        return
    with opened(path) as file:
        if path.lower().endswith(_LINES_SUFFIXES) and _reads_by_line(file.peek()):
            yield from _streamed_lines(file, path)
        else:
            yield from parse_documents(read_stream(file, path), path)


def _standard_input() -> str:
    if sys.stdin is None:
        raise empty(STANDARD_INPUT)
    return read_stream(sys.stdin.buffer, STANDARD_INPUT)


def _reads_by_line(head: bytes) -> bool:
    return wide_encoding(head) is None and not _NOT_BY_LINE.search(head)


def _streamed_lines(file: BufferedReader, path: str) -> Iterator[Document | Unreadable]:
    """JSON Lines of any size. Each line is decoded alone, so a damaged one costs only itself."""
    found = False
    for number in count(1):
        line = file.readline(MAX_BYTES + 1)
        if not line:
            break
        if len(line) > MAX_BYTES:
            cause = f"the line is too large: over {MAX_BYTES >> 20} MB"
            raise InputError(cause, path=path, line=number, mend="Remove it; the lines after it were not read")
        if document := _line_document(line, path, number):
            found = True
            yield document
    if not found:
        raise empty(path)


def _line_document(line: bytes, path: str, number: int) -> Document | Unreadable | None:
    try:
        return parse_line(decode(line, path, number).rstrip(), path, number)
    except InputError as error:
        error.line = number
        return Unreadable(f"{path}:{number}", error)


def _files_in(folder: str) -> list[str | Unreadable]:
    """The files that may hold documents, with `2` before `10`. Hidden files and READMEs are left out."""
    found: list[str | Unreadable] = []

    def note(error: OSError) -> None:
        cause = f"cannot read the folder: {error.strerror}"
        found.append(Unreadable(error.filename, InputError(cause, path=error.filename, mend="Check its permissions")))

    files, seen = [], set()
    for parent, folders, names in os.walk(folder, onerror=note, followlinks=True):
        real = os.path.realpath(parent)
        if real in seen:  # a link that leads back
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        files += [os.path.join(parent, name) for name in names if _is_wanted(name)]  # noqa: PTH118 (keeps "./")
    found += sorted(files, key=_natural_order)
    if not found:
        mend = f"Put files in it that end in {', '.join(_SUFFIXES)}"
        found.append(Unreadable(folder, InputError("the folder has no files to read", path=folder, mend=mend)))
    return found


def _is_wanted(name: str) -> bool:
    return name.lower().endswith(_SUFFIXES) and not name.lower().startswith((".", "readme."))


def _natural_order(path: str) -> tuple[list[list[str | int]], str]:
    parts = (_DIGITS.split(part.casefold()) for part in Path(path).with_suffix("").parts)
    return [[int(run) if index % 2 else run for index, run in enumerate(part)] for part in parts], path
