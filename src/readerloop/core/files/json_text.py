"""JSON: parsed by the standard library, with lines found only when someone asks."""

import json
import re
from typing import Any

from readerloop.core.errors import InputError, shown
from readerloop.core.files.document import MAX_DEPTH, Key, Place, too_deep

STRING = r'"(?:[^"\\]++|\\.)*+"'
COMMENT = r"//[^\n]*+|/\*.*?(?:\*/|\Z)"

_OPEN_STRING = rf'{STRING}|".*'  # taking an unclosed string whole keeps every scan linear
_COMMENTS = re.compile(rf"({_OPEN_STRING})|{COMMENT}", re.DOTALL)
_TRAILING_COMMAS = re.compile(rf"({_OPEN_STRING}|[\[{{,]\s*+,)|,(?=\s*+[\]}}])", re.DOTALL)
_TOKENS = re.compile(rf'{STRING}|[\[\]{{}}]|[^\s,:"\[\]{{}}]++', re.DOTALL)
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_ESCAPES = re.compile(r"\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f][0-9a-f]{2})|\\.", re.IGNORECASE)
_END = r"\s*+(?:```\s*+)?\Z"
_NOTHING_LEFT = re.compile(_END)
_UNFINISHED = re.compile(rf"\s*+(?:[-+.\deE]*+|t|tr|tru|f|fa|fal|fals|n|nu|nul|\\|\\?u[\da-fA-F]{{0,4}}){_END}")
_NOT_NEWLINE = re.compile(r"[^\n]")


class _DuplicateKeyError(Exception):
    pass


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        raise _DuplicateKeyError
    return mapping


_DECODER = json.JSONDecoder(object_pairs_hook=_unique, strict=False)


def load_json(text: str, path: str | None, first_line: int = 1) -> Any:
    """The value in `text`. Bad syntax raises `JSONDecodeError`; what is too deep or ambiguous, `InputError`."""
    if _SURROGATE.search(text):  # half a character could be neither printed nor stored
        text = _ESCAPES.sub(lambda match: r"\ufffd" if match[1] else match[0], text)
    try:
        data = _DECODER.decode(text)
    except RecursionError:
        raise too_deep(path, first_line) from None
    except _DuplicateKeyError:
        json_places(text, first_line, path)  # raises, with the key and its line
        raise InputError("a key is given twice", path=path, mend="Keep one") from None
    except json.JSONDecodeError:
        raise
    except ValueError:
        raise InputError("a number has thousands of digits", path=path, line=first_line, mend="Quote it") from None
    if text.count("{") + text.count("[") > MAX_DEPTH and _is_too_deep(data):
        raise too_deep(path, first_line)
    return data


def load_lenient(text: str, path: str | None, first_line: int = 1) -> Any:
    """The value in `text`, which may have comments and trailing commas. Nothing missing is ever made up."""
    try:
        return load_json(text, path, first_line)
    except json.JSONDecodeError as error:
        if error.msg.startswith("Unterminated"):
            raise syntax_error(error, path, first_line) from None
    try:
        return load_json(_TRAILING_COMMAS.sub(_blank, _COMMENTS.sub(_blank, text)), path, first_line)
    except json.JSONDecodeError as error:
        raise syntax_error(error, path, first_line) from None


def cut_off(what: str, path: str | None, line: int) -> InputError:
    mend = "Get the whole text; if a model wrote it, raise the token limit"
    return InputError(f"{what} is cut off before its end", path=path, line=line, mend=mend)


def json_places(text: str, first_line: int = 1, path: str | None = None) -> Place:
    """The line of every value in a JSON text."""
    if "/" in text:
        text = _COMMENTS.sub(_blank, text)
    top: dict[Key, Place] = {}
    stack: list[tuple[dict[Key, Place], bool]] = [(top, False)]
    key: str | None = None
    line, position = first_line, 0
    for match in _TOKENS.finditer(text):
        token = match[0]
        line += text.count("\n", position, match.start())
        position = match.start()
        inside, is_object = stack[-1]
        if token in "]}":
            stack.pop()
        elif is_object and key is None:
            key = _DECODER.decode(token) if "\\" in token else token[1:-1]
            if key in inside and path is not None:
                raise duplicate_key(key, path, line)
        else:
            children: dict[Key, Place] | None = {} if token in "[{" else None
            inside[len(inside) if key is None else key] = Place(line, children)
            key = None
            if children is not None:
                stack.append((children, token == "{"))
    return top[0]


def duplicate_key(key: str, path: str, line: int) -> InputError:
    return InputError(f"the key {shown(key)} is given twice", path=path, line=line, mend="Keep one, or join them")


def _blank(match: re.Match[str]) -> str:
    """Keep the first group, and turn anything else into spaces, so that lines and columns stay."""
    return match[1] or _NOT_NEWLINE.sub(" ", match[0])


def _is_too_deep(data: Any) -> bool:
    level = [data] if type(data) in (dict, list) else []
    for _ in range(MAX_DEPTH):
        level = [
            child
            for parent in level
            for child in (parent.values() if type(parent) is dict else parent)
            if type(child) in (dict, list)
        ]
        if not level:
            return False
    return True


def syntax_error(error: json.JSONDecodeError, path: str | None, first_line: int) -> InputError:
    rest = _NOTHING_LEFT if error.msg.startswith("Expecting property") else _UNFINISHED
    ran_out = error.msg != "Extra data" and rest.match(error.doc, error.pos)
    if ran_out or error.msg.startswith("Unterminated"):
        return cut_off("the JSON", path, first_line + error.doc.rstrip().count("\n"))
    near = shown(error.doc[error.pos : error.pos + 30].partition("\n")[0])
    cause = f"broken JSON at column {error.colno}, near {near}: {error.msg[0].lower()}{error.msg[1:]}"
    mend = "Check the quotes, commas and brackets there"
    return InputError(cause, path=path, line=first_line + error.lineno - 1, mend=mend)
