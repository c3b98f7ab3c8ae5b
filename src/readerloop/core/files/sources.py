"""Documents from files, folders and standard input, whether in YAML, JSON, JSON Lines or a model's reply."""

import glob
import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from io import BufferedReader
from itertools import count, islice
from pathlib import Path, PurePath

from readerloop.core.errors import InputError
from readerloop.core.files.decoding import MAX_BYTES, decode, empty, opened, read_stream, wide_encoding
from readerloop.core.files.document import Document, Place, Unreadable
from readerloop.core.files.json_text import json_places, load_json, load_lenient, syntax_error
from readerloop.core.files.model_output import find_passage

YAML_SUFFIXES = (".yaml", ".yml")
MAX_NOT_JSON = 4 * 2**20
STANDARD_INPUT = "-"

_LINES_SUFFIXES = (".jsonl", ".ndjson")
_SUFFIXES = (".json", *_LINES_SUFFIXES, *YAML_SUFFIXES, ".txt", ".md")
_WILDCARD = re.compile(r"[*?[]")
_DIGITS = re.compile(r"([0-9]+)")
_NOT_BY_LINE = re.compile(rb"\A(?:\xef\xbb\xbf)?\s*(?:\[|\{\s*\n)|\r[^\n]")  # indented JSON, or old Mac line ends
_LINES = re.compile(r"[^\n]++")
_SAMPLED_LINES = 20
_REPLY = re.compile(r"^(?:```|</?(?:think|thinking|reasoning|thought)>)", re.MULTILINE | re.IGNORECASE)
_BARE_JSON = re.compile(r"^\{", re.MULTILINE)
_INLINE_LEAD_IN = re.compile(r'[A-Z]\w*+: *+\{\s*+(?:"|$)')
_YAML_LINE = re.compile(r"^(?:[a-z_]++:\s|---)", re.MULTILINE)
_NOT_DATA = re.compile(r"\ufeff?\s*+(?:\Z|#|//|```\w*+\s*+\Z)")
_CONTENT = re.compile(r"^[ \t]*+(?!%|\.\.\.\s)(?:---(?:[ \t]++|$))?+([^#\s].*)", re.MULTILINE)
_YAML_START = re.compile(r"""(?:[\w.-]++|"[^"]*+"|'[^']*+') *+:(?:\s|$)|- """)
_YAML_SEPARATOR = re.compile(r"^(?=---(?:\s|\Z))", re.MULTILINE)
_YAML_DIRECTIVE = re.compile(r"^%YAML .*", re.MULTILINE)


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


def parse_documents(text: str, path: str) -> Iterator[Document | Unreadable]:
    """Every document in `text`. Raises `InputError` where the text as a whole cannot be read."""
    not_json = None
    try:
        data = load_json(text, path)
    except json.JSONDecodeError as error:
        not_json = error
    except InputError:
        if not _is_json_lines(text):
            raise
    else:
        yield Document(data, path, places=partial(json_places, text))
        return
    if _is_json_lines(text):
        for number, line in enumerate(text.split("\n"), 1):
            if document := parse_line(line, path, number):
                yield document
    elif not_json and len(text) > MAX_NOT_JSON and text.lstrip().startswith(("{", "[")):
        raise syntax_error(not_json, path, 1)
    elif len(text) > MAX_NOT_JSON:
        cause = f"too large for YAML or model output: over {MAX_NOT_JSON >> 20} MB"
        raise InputError(cause, path=path, mend="Save it as plain JSON or JSON Lines")
    elif _is_yaml(text, path):
        yield from _yaml_documents(text, path)
    else:
        yield _reply(text, path)


def _attempt(name: str, read: Callable[[], Document]) -> Document | Unreadable:
    try:
        return read()
    except InputError as error:
        return Unreadable(name, error)


def parse_line(line: str, path: str, number: int) -> Document | Unreadable | None:
    """One line of JSON Lines, or `None` for a blank line, a comment or a code fence."""
    if _NOT_DATA.match(line):
        return None
    name = f"{path}:{number}"
    return _attempt(
        name, lambda: Document(load_lenient(line.lstrip("\ufeff"), path, number), path, name, Place(number))
    )


def _is_json_lines(text: str) -> bool:
    """True if the first lines are mostly whole objects; some may be broken, even the first."""
    lines = [line for match in islice(_LINES.finditer(text), _SAMPLED_LINES) if (line := match[0].strip())]
    whole = [line.startswith("{") and line.endswith("}") for line in lines]
    if len(lines) < 2 or lines[0].startswith("[") or _REPLY.search("\n".join(lines)):
        return False
    if lines[0].startswith("{") and lines[0].endswith(("{", "[", ",")) and not all(whole[1:]):
        return False
    return sum(line.startswith("{") for line in lines) > 1 and 2 * sum(whole) >= len(lines)


def _is_yaml(text: str, path: str) -> bool:
    if _REPLY.search(text):
        return False
    content = _CONTENT.search(text)
    if content is None:
        return True
    bare = None if content[1].startswith(("{", "[")) else _BARE_JSON.search(text)
    if bare and not _YAML_LINE.search(text, 0, bare.start()):  # a lead-in that ends in a colon would pass for a key
        return False
    if PurePath(path).suffix.lower() in YAML_SUFFIXES:
        return True
    return bool(_YAML_START.match(content[1])) and not _INLINE_LEAD_IN.match(content[1])


def _yaml_documents(text: str, path: str) -> Iterator[Document | Unreadable]:
    """Documents are split before parsing, so that a broken one does not take the rest with it."""
    parts, line = [], 1
    for part in _YAML_SEPARATOR.split(_YAML_DIRECTIVE.sub("", text)):
        if _CONTENT.search(part):
            parts.append((part, line))
        line += part.count("\n")
    if not parts:
        raise InputError("the file is empty but for comments", path=path, mend="Add the data, or write {} for none")
    for part, line in parts:
        name = f"{path}:{line}" if len(parts) > 1 else path
        yield _attempt(name, partial(_yaml_document, part, path, name, line))


def _yaml_document(text: str, path: str, name: str, first_line: int) -> Document:
    from readerloop.core.files.yaml_text import load_yaml  # the parser is slow to import, and JSON does not need it

    data, places = load_yaml(text, path, first_line)
    return Document(data, path, name, places)


def _reply(text: str, path: str) -> Document:
    passage = find_passage(text, path)
    if passage is None:
        raise InputError("found neither JSON nor YAML", path=path, mend="Check that this is the right file")
    if passage.is_yaml:
        return _yaml_document(passage.text, path, path, passage.line)
    data = load_lenient(passage.text, path, passage.line)
    return Document(data, path, places=partial(json_places, passage.text, passage.line))
