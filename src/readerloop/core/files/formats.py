"""Telling YAML, JSON, JSON Lines and a model's reply apart, and making documents of each."""

import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import PurePath

from readerloop.core.errors import InputError
from readerloop.core.files.document import Document, Place, Unreadable
from readerloop.core.files.json_text import json_places, load_json, load_lenient, syntax_error
from readerloop.core.files.model_output import find_passage

YAML_SUFFIXES = (".yaml", ".yml")
MAX_NOT_JSON = 4 * 2**20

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
