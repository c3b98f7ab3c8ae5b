"""YAML 1.2, built from the parser's events: no tag is run, and a bomb is refused before it grows."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ruamel.yaml import YAML, __with_libyaml__, events
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.reader import ReaderError

from readerloop.core.errors import InputError, shown
from readerloop.core.files.document import MAX_DEPTH, Key, Place, too_deep
from readerloop.core.files.json_text import duplicate_key

MAX_ALIASED = 10_000_000  # characters that aliases may add, with each value counting for `_VALUE_SIZE` more

_VALUE_SIZE = 20
_WORDS: dict[str, Any] = {"": None, "~": None} | {
    spelling: value
    for word, value in {"null": None, "true": True, "false": False}.items()
    for spelling in (word, word.title(), word.upper())
}
_INTEGER = re.compile(r"[-+]?(?:0|[1-9][0-9]{0,99})")  # 007 stays text: it is more often an id than a number
_FLOAT = re.compile(r"[-+]?(?:(?:[0-9]++\.[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?|[0-9]++[eE][-+]?[0-9]++)")
_NOT_FINITE = re.compile(r"[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN)")
_CORE = "tag:yaml.org,2002:"
_HARMLESS_TAGS = {"!"} | {_CORE + name for name in ("str", "int", "float", "bool", "null", "map", "seq", "timestamp")}
_ODD = r"\u00a0\u2007\u202f\u3000"
_ODD_SPACE = rf"(?m)^ *+[{_ODD}][ {_ODD}]*+(?:- |[\w-]++:\s)|^ *+(?:-|(?:- ++)?[a-z_]++:)[{_ODD}]"
_ODD_AFTER_KEY = re.compile(rf":[{_ODD}]")
_PARSERS_DIFFER = re.compile(r"[\t\r\x85\u2028\u2029\ufeff]|[|>][-+\d]*+(?:#|.*+\n *+\n)|(?<![\w.])[?%]|(?<!\w):\S")


class _Node(NamedTuple):
    data: Any
    place: Place
    size: int
    height: int = 0
    spelling: str | None = None  # of a scalar


def load_yaml(text: str, path: str, first_line: int = 1) -> tuple[Any, Place]:
    """The one document in `text`, and the lines of its values. Keys are always text, and so are dates."""
    if not text.isascii() and (odd := re.search(_ODD_SPACE, text)):
        raise _odd_space(path, first_line + text.count("\n", 0, odd.start()))
    try:
        node = _quickly(text, path, first_line)
        node = node or _Builder(YAML(typ="safe", pure=True).parse(text), path, first_line).document()
    except InputError:
        raise
    except (YAMLError, ValueError, OverflowError) as error:  # the last two for escapes beyond Unicode
        raise _syntax_error(error, text, path, first_line) from None
    return node.data, node.place


def _quickly(text: str, path: str, first_line: int) -> _Node | None:
    """By the parser in C, if it is installed. It knows YAML 1.1, so all that is odd or broken is left to the other."""
    if not __with_libyaml__ or _PARSERS_DIFFER.search(text):
        return None
    try:
        return _Builder(map(_ordinary, YAML(typ="safe").parse(text)), path, first_line).document()
    except (InputError, YAMLError, ValueError):
        return None


def _ordinary(event: Any) -> Any:
    is_missing = isinstance(event, events.ScalarEvent) and not event.value and not event.style
    if is_missing or getattr(event, "anchor", None) or getattr(event, "tag", None):
        raise ValueError("the two parsers may read this differently")
    return event


class _Builder:
    def __init__(self, stream: Iterator[Any], path: str, first_line: int) -> None:
        self._events = stream
        self._path = path
        self._first_line = first_line
        self._anchors: dict[str, _Node | None] = {}  # None while the anchored value is still being read
        self._aliased = 0

    def document(self) -> _Node:
        found = None
        for event in self._events:
            if isinstance(event, events.NodeEvent):
                if found is not None:
                    raise self._error("a second document starts here", event, "Give each document a file")
                found = self._node(event, 0)
        return found or _Node(None, Place(self._first_line), 0)

    def _node(self, event: Any, depth: int) -> _Node:
        if isinstance(event, events.AliasEvent):
            return self._alias(event, depth)
        if event.tag is not None and event.tag not in _HARMLESS_TAGS:
            raise self._error(f"the tag {shown(event.tag)} is not allowed", event, "Remove it, or quote the text")
        if event.anchor:
            self._anchors[event.anchor] = None
        if isinstance(event, events.ScalarEvent):
            node = _Node(_scalar(event), Place(self._line(event)), _VALUE_SIZE + len(event.value), 0, event.value)
        elif depth >= MAX_DEPTH:
            raise too_deep(self._path, self._line(event))
        elif isinstance(event, events.SequenceStartEvent):
            items = dict(enumerate(self._children(depth)))
            node = self._collection([item.data for item in items.values()], items, event)
        else:
            members = self._members(depth)
            node = self._collection({key: member.data for key, member in members.items()}, members, event)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _children(self, depth: int) -> Iterator[_Node]:
        while not isinstance(event := next(self._events), events.CollectionEndEvent):
            yield self._node(event, depth + 1)

    def _members(self, depth: int) -> dict[str, _Node]:
        own: dict[str, _Node] = {}
        merged: dict[str, _Node] = {}
        children = self._children(depth)
        for key, value in zip(children, children, strict=True):
            line = key.place.line
            if key.spelling is None:
                raise InputError("a list or mapping is used as a key", path=self._path, line=line, mend="Quote it")
            if value.spelling == "" and value.data is None and _ODD_AFTER_KEY.search(key.spelling):  # inside { }
                raise _odd_space(self._path, line)
            if key.spelling in own:
                raise duplicate_key(key.spelling, self._path, line)
            if key.spelling == "<<":
                merged = self._merged(value, line) | merged
            elif value.spelling:
                own[key.spelling] = value
            else:  # a block, or nothing at all, is best found by its key
                own[key.spelling] = value._replace(place=Place(line, value.place.inside))
        return merged | own

    def _merged(self, value: _Node, line: int) -> dict[str, _Node]:
        is_list = isinstance(value.data, list)
        sources = (
            zip(value.data, (value.place.inside or {}).values(), strict=True)
            if is_list
            else [(value.data, value.place)]
        )
        members: dict[str, _Node] = {}
        for data, place in sources:
            if not isinstance(data, dict) or place.inside is None:
                raise InputError("<< merges only mappings", path=self._path, line=line, mend="Point it at a mapping")
            share = value.size // max(len(data), 1) // (len(value.data) if is_list else 1)
            for key, item in data.items():
                members.setdefault(key, _Node(item, place.inside[key], share, value.height - 1 - is_list))
        return members

    def _collection(self, data: Any, children: dict[Any, _Node], event: Any) -> _Node:
        inside: dict[Key, Place] = {key: child.place for key, child in children.items()}
        size = _VALUE_SIZE + sum(child.size for child in children.values())
        height = 1 + max((child.height for child in children.values()), default=0)
        return _Node(data, Place(self._line(event), inside), size, height)

    def _alias(self, event: Any, depth: int) -> _Node:
        name = shown(f"*{event.anchor}")
        if event.anchor not in self._anchors:
            raise self._error(f"the alias {name} has no anchor", event, "Quote text that starts with *")
        node = self._anchors[event.anchor]
        if node is None:
            raise self._error(f"the alias {name} is recursive", event, "A value cannot hold itself")
        self._aliased += node.size
        if self._aliased > MAX_ALIASED:
            raise self._error("the aliases expand to too much data", event, "Use fewer aliases of aliases")
        if depth + node.height > MAX_DEPTH:
            raise too_deep(self._path, self._line(event))
        return node

    def _line(self, event: Any) -> int:
        return self._first_line + int(event.start_mark.line)

    def _error(self, cause: str, event: Any, mend: str) -> InputError:
        return InputError(cause, path=self._path, line=self._line(event), mend=mend)


def _scalar(event: Any) -> Any:
    text: str = event.value
    if event.style == '"' and not text.isascii():  # escapes may spell a character as two halves
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if event.style or event.tag in ("!", _CORE + "str"):
        return text
    if text in _WORDS:
        return _WORDS[text]
    if _INTEGER.fullmatch(text):
        return int(text)
    if _NOT_FINITE.fullmatch(text):
        return float(text.replace(".", ""))
    return float(text) if _FLOAT.fullmatch(text) else text


def _odd_space(path: str, line: int) -> InputError:
    return InputError("a no-break or wide space stands for a plain one", path=path, line=line, mend="Use plain spaces")


def _odd_line(text: str, last: int) -> int | None:
    """The line, from 0, whose first colon has an odd space after it: `last`, or the last line with text before it."""
    lines = [(number, line) for number, line in enumerate(text.split("\n")[: last + 1]) if line.strip()]
    return next((number for number, line in lines[-2:] if _ODD_AFTER_KEY.match(line, line.find(":"))), None)


def _syntax_error(error: Exception, text: str, path: str, first_line: int) -> InputError:
    if isinstance(error, ReaderError):
        line = first_line + text.count("\n", 0, error.position)
        return InputError("broken YAML: a control character", path=path, line=line, mend="Remove it")
    if not isinstance(error, MarkedYAMLError) or error.problem_mark is None:
        return InputError(f"broken YAML: {str(error)[:200]}", path=path, mend="Check its escapes and directives")
    problem, mark = str(error.problem)[:200], error.problem_mark
    if (odd := _odd_line(text, mark.line)) is not None:
        return _odd_space(path, first_line + odd)
    if "\\t" in problem:
        mend = "Indent with spaces, not tabs"
    elif "mapping values are not allowed" in problem:
        mend = "Quote text that holds a colon, and check the indent"
    else:
        mend = "Check the indent, quotes and brackets there"
    if error.context and error.context_mark and error.context_mark.line != mark.line:
        problem += f", {error.context} from line {first_line + error.context_mark.line}"
    line = first_line + min(mark.line, text.rstrip().count("\n"))
    return InputError(f"broken YAML: {problem}", path=path, line=line, mend=mend)
