"""YAML 1.2, from ruamel's tree of nodes: no tag is run, and a bomb is refused before it grows.

The round-trip loader has the same nodes and lines, but fails on some places of comments. The parser in C is ten times
as fast, but knows only YAML 1.1.
"""

import re
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.composer import MaxDepthExceededError
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode
from ruamel.yaml.reader import ReaderError
from ruamel.yaml.resolver import VersionedResolver
from ruamel.yaml.tag import Tag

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
_TAGS = {"?"} | {_CORE + name for name in ("str", "int", "float", "bool", "null", "map", "seq", "timestamp")}
_ODD = r"\u00a0\u2007\u202f\u3000"
_ODD_SPACE = rf"(?m)^ *+[{_ODD}][ {_ODD}]*+(?:- |[\w-]++:\s)|^ *+(?:-|(?:- ++)?[a-z_]++:)[{_ODD}]"
_ODD_AFTER_KEY = re.compile(rf":[{_ODD}]")


class _Unresolved(VersionedResolver):
    """Leaves a value with no tag to `_scalar`, where ruamel would make a date of 2024-01-02 and a number of 007."""

    def resolve(self, kind: Any, value: Any, implicit: Any) -> Tag:
        return Tag(suffix="?")


def load_yaml(text: str, path: str, first_line: int = 1) -> tuple[Any, Place]:
    """The one document in `text`, and the lines of its values. Keys are always text, and so are dates."""
    if not text.isascii() and (odd := re.search(_ODD_SPACE, text)):
        raise _odd_space(path, first_line + text.count("\n", 0, odd.start()))
    yaml = YAML(typ="safe", pure=True)
    yaml.Resolver = _Unresolved
    yaml.max_depth = MAX_DEPTH + 1  # it counts the innermost value too
    yaml.composer.warn_double_anchors = False
    try:
        root = yaml.compose(text)
    except (YAMLError, ValueError, OverflowError) as error:  # the last two for escapes beyond Unicode
        raise _syntax_error(error, text, path, first_line) from None
    if root is None:
        return None, Place(first_line)
    tree = _NodeTree(path, first_line)
    tree.check(root, root)
    return tree.value(root, 0)


class _NodeTree:
    """Makes plain data and places of nodes. An alias is the very node that has its anchor."""

    def __init__(self, path: str, first_line: int) -> None:
        self._path = path
        self._first_line = first_line
        self._sizes: dict[Node, int | None] = {}  # None while the node is being measured
        self._aliased = 0

    def check(self, node: Node, parent: Node) -> int:
        """Refuses tags, and aliases that have no end or add too much. Gives the size with aliases expanded."""
        if node in self._sizes:
            size = self._sizes[node]
            if size is None:
                raise self._error(f"the alias {shown(f'*{node.anchor}')} is recursive", parent, "It cannot hold itself")
            self._aliased += size
            if self._aliased > MAX_ALIASED:
                raise self._error("the aliases expand to too much data", parent, "Use fewer aliases of aliases")
            return size
        if node.tag not in _TAGS:
            raise self._error(f"the tag {shown(node.tag)} is not allowed", node, "Remove it, or quote the text")
        self._sizes[node] = None
        if isinstance(node, ScalarNode):
            size = len(node.value)
        else:
            children = [each for pair in node.value for each in pair] if isinstance(node, MappingNode) else node.value
            size = sum(self.check(child, node) for child in children)
        self._sizes[node] = _VALUE_SIZE + size
        return _VALUE_SIZE + size

    def value(self, node: Node, depth: int) -> tuple[Any, Place]:
        if isinstance(node, ScalarNode):
            return _scalar(node), Place(self._line(node))
        if depth >= MAX_DEPTH:
            raise too_deep(self._path, self._line(node))
        if isinstance(node, MappingNode):
            members = self._members(node, depth + 1)
            data: Any = {key: value for key, (value, _) in members.items()}
        else:
            members = {index: self.value(item, depth + 1) for index, item in enumerate(node.value)}
            data = [value for value, _ in members.values()]
        return data, Place(self._line(node), {key: place for key, (_, place) in members.items()})

    def _members(self, mapping: Node, depth: int) -> dict[Key, tuple[Any, Place]]:
        own: dict[Key, tuple[Any, Place]] = {}
        merged: dict[Key, tuple[Any, Place]] = {}
        for key, node in mapping.value:
            if not isinstance(key, ScalarNode):
                raise self._error("a list or mapping is used as a key", key, "Quote it")
            if key.value in own:
                raise duplicate_key(key.value, self._path, self._line(key))
            if key.value == "<<":
                merged = self._merged(key, node, depth) | merged
                continue
            value, place = self.value(node, depth)
            if value is None and not node.value and _ODD_AFTER_KEY.search(key.value):  # inside { }
                raise _odd_space(self._path, self._line(key))
            is_written = isinstance(node, ScalarNode) and node.value  # a block, or nothing, is best found by its key
            own[key.value] = value, place if is_written else Place(self._line(key), place.inside)
        return merged | own

    def _merged(self, key: Node, node: Node, depth: int) -> dict[Key, tuple[Any, Place]]:
        members: dict[Key, tuple[Any, Place]] = {}
        for source in [node] if isinstance(node, MappingNode | ScalarNode) else node.value:
            if not isinstance(source, MappingNode):
                raise self._error("<< merges only mappings", key, "Point it at a mapping")
            data, place = self.value(source, depth)
            for name, inner in (place.inside or {}).items():
                members.setdefault(name, (data[name], inner))
        return members

    def _line(self, node: Node) -> int:
        return self._first_line + int(node.start_mark.line)

    def _error(self, cause: str, node: Node, mend: str) -> InputError:
        return InputError(cause, path=self._path, line=self._line(node), mend=mend)


def _scalar(node: ScalarNode) -> Any:
    text: str = node.value
    if node.style == '"' and not text.isascii():  # escapes may spell a character as two halves
        return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    written = node.start_mark.buffer[node.start_mark.pointer : node.end_mark.pointer]
    if node.style or node.tag == _CORE + "str" or (node.tag == "?" and written.startswith("!")):  # a bare ! means text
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
    if isinstance(error, MaxDepthExceededError):
        return too_deep(path, first_line + mark.line)
    if (odd := _odd_line(text, mark.line)) is not None:
        return _odd_space(path, first_line + odd)
    if "\\t" in problem:
        mend = "Indent with spaces, not tabs"
    elif "undefined alias" in problem:
        mend = "Add its anchor, or quote text that starts with *"
    elif "another document" in problem:
        mend = "Give each document a file"
    elif "mapping values are not allowed" in problem:
        mend = "Quote text that holds a colon, and check the indent"
    else:
        mend = "Check the indent, quotes and brackets there"
    if error.context and error.context_mark and error.context_mark.line != mark.line:
        problem += f", {error.context} from line {first_line + error.context_mark.line}"
    line = first_line + min(mark.line, text.rstrip().count("\n"))
    return InputError(f"broken YAML: {problem}", path=path, line=line, mend=mend)
