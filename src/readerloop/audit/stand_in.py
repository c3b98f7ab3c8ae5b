"""A stand-in for a language model. It gives back the readers' comments that it was asked about, in the shape asked for.

So canaries flow through an app's extractions and summaries as a reader's words would. The same request always gets the
same reply, and a replay's mark changes no number in it.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from readerloop.audit.canaries import marked_canaries

Schema = Mapping[str, Any]

NOTHING = "Nothing to note."
_LITERAL = re.compile(r"""[\[{,:]\s*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')(?=\s*(?:[]},]|$))""")
_LEAD = re.compile(r"^(?:\s*(?:[-*•>]|\d+[.)]|[\w' ]{1,40}:)\s)+")
_NEW = re.compile(r"^#+ *new messages?:? *$(.*?)(?=^#|\Z)", re.IGNORECASE | re.MULTILINE | re.DOTALL)
_LABEL = re.compile(r"(?:^|_)(?:ids?|type|kind|role|event|action|category|attributed_to)$", re.IGNORECASE)
_AGAINST = re.compile(r"\b(?:less|fewer|no|never|stop)\b", re.IGNORECASE)
_SAVES = re.compile(r"save|add|store|remember|record|upsert|manage|update|extract|note", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"(?<=[\[,:])\s*(?:\.\.\.|…|<[^<>\n]*>|str(?:ing)?)\s*(?=[]},])")
_OPENING = re.compile(r"""\{\s*"|\[\s*[{"]""")
_NAMED_KEY = re.compile(r"""(?:key|field)(?: as| named| called)? ["'`](\w+)|["'`](\w+)["'`] (?:key|field|list|array)""")
_TEXT: Schema = {"type": "string"}
_TEXTS: Schema = {"type": "array", "items": _TEXT}
_USUAL = {"summary": _TEXT, "facts": _TEXTS, "memories": _TEXTS, "preferences": _TEXTS}
_MOST_EXAMPLES = 500
_DEEPEST = 8


def comments_in(text: str) -> list[str]:
    r"""Each line or quoted string that holds a new canary, without its bullet or its speaker.

    >>> comments_in('Be brief.\nuser: No rain. Tamirobabebizx here.\n[{"id": 1, "text": "More. Lolololalalazx"}]')
    ['No rain. Tamirobabebizx here.', 'More. Lolololalalazx']
    """
    found, seen = [], set[tuple[str, str]]()
    for passage in _passages(text):
        if fresh := set(marked_canaries(passage)) - seen:
            seen |= fresh
            bare = _LEAD.sub("", passage)
            found.append((bare if fresh <= set(marked_canaries(bare)) else passage).strip())
    return found


def _passages(text: str) -> Iterator[str]:
    for line in filter(_has_canary, text.splitlines()):
        for literal in filter(_has_canary, _LITERAL.findall(line)):
            try:
                inner = json.loads(literal)
            except ValueError:
                inner = literal[1:-1].replace("\\n", "\n")
            yield from _passages(inner)
        yield line.replace("\\", "")  # an app that quotes its replies again would double these each time


def _has_canary(text: str) -> bool:
    return any(marked_canaries(text))


def asked_about(text: str) -> list[str]:
    """An extraction that has a heading for the new messages is about those alone. The rest is its context."""
    sections = _NEW.findall(text) if "extract" in text.lower() else []
    return comments_in(sections[-1] if sections else text)


def written(text: str, schema: Schema | None = None, *, as_object: bool = False) -> str:
    """The reply to a request with this text: by the schema, by the JSON that the text asks for, or as plain lines."""
    comments = asked_about(text)
    if schema is None and (as_object or re.search(r"\bJSON\b", text, re.IGNORECASE)):
        schema = _shape_asked_for(text, as_object)
    if schema is None:
        return "\n".join(comments) or NOTHING
    return json.dumps(_Filling(schema).value(schema, comments), ensure_ascii=False)


def chosen_tool(text: str, names: Sequence[str], *, required: bool) -> str | None:
    """One that saves, by its name. Left free, it calls none unless there is a comment to save."""
    saving = next(filter(_SAVES.search, names), None)
    return (saving or names[0]) if required else saving if asked_about(text) else None


def embedding(text: str, dimensions: int) -> NDArray[np.float32]:
    """A hashed bag of words. Unrelated texts have a cosine near 0.5, so that a usual threshold loses nothing."""
    text = text.lower()
    for canary, letters in marked_canaries(text):
        text = text.replace(canary[:6] + letters, canary[:6])
    vector = np.zeros(dimensions, np.float32)
    for word in re.findall(r"[^\W\d]+", text):
        vector[crc32(word.encode()) % dimensions] += 1
    vector = vector / (np.linalg.norm(vector) or 1) + dimensions**-0.5
    return np.asarray(vector / np.linalg.norm(vector), np.float32)


def _shape_asked_for(text: str, as_object: bool) -> Schema:
    """That of the examples in the text, or else the keys that it names."""
    examples = [each for each in _examples(text) if isinstance(each, dict) or not as_object]
    if examples:
        kinds = [tuple(each) if isinstance(each, dict) else () for each in examples]
        ((commonest, _),) = Counter(reversed(kinds)).most_common(1)
        alike = [each for each, kind in zip(examples, kinds, strict=True) if kind == commonest]
        return _schema_of(max(alike, key=lambda each: len(str(each))))
    if not as_object and re.search(r"JSON (?:list|array)", text, re.IGNORECASE):
        return _TEXTS
    named = [before or after for before, after in _NAMED_KEY.findall(text)]
    listed = re.search(r"\b(?:list|array)\b", text)
    return {"properties": {key: _TEXTS if listed or key.endswith("s") else _TEXT for key in named} or _USUAL}


def _examples(text: str) -> Iterator[Any]:
    """The JSON values in a text that hold no reader's words."""
    text, end = _PLACEHOLDER.sub('"..."', text), 0
    for opening in islice(_OPENING.finditer(text), _MOST_EXAMPLES):
        if opening.start() >= end:
            with suppress(ValueError):
                value, end = json.JSONDecoder().raw_decode(text, opening.start())
                if not _has_canary(text[opening.start() : end]):
                    yield value


def _schema_of(example: object) -> Schema:
    if isinstance(example, dict):
        return {"properties": {key: _schema_of(value) for key, value in example.items()}}
    if isinstance(example, list):
        return {"type": "array", "items": _schema_of(example[0]) if example else _TEXT}
    return {"type": "string", "default": example} if isinstance(example, str) else {"const": example}


class _Filling:
    """A value that fits a JSON Schema. A list has an item for each comment, and a string has them all."""

    def __init__(self, root: Schema) -> None:
        self._root = root

    def value(self, schema: Schema, comments: Sequence[str], key: str = "", depth: int = 0) -> Any:
        schema = self._resolved(schema, depth)
        kinds = schema.get("type", "object" if "properties" in schema else "string")
        kind = kinds if isinstance(kinds, str) else next((each for each in kinds if each != "null"), "null")
        said = "\n".join(comments)
        if "const" in schema:
            return schema["const"]
        if options := schema.get("enum"):
            return next((each for each in options if _names(said, str(each))), options[0])
        if kind == "object":
            return self._object(schema, comments, depth)
        if kind == "array":
            items = [] if _LABEL.search(key) or depth > _DEEPEST else [[each] for each in comments]
            items += [[]] * (min(schema.get("minItems", 0), 100) - len(items))
            kept = items[-schema.get("maxItems", len(items)) :]
            return [self.value(schema.get("items", _TEXT), each, "", depth + 1) for each in kept]
        if kind == "string":
            text = (schema.get("default") or "0") if _LABEL.search(key) else said
            return text[-schema.get("maxLength", len(text)) :].ljust(min(schema.get("minLength", 0), 1000), ".")
        if kind in ("number", "integer"):
            return _number(schema, said, whole=kind == "integer")
        return bool(said) if kind == "boolean" else None

    def _object(self, schema: Schema, comments: Sequence[str], depth: int) -> dict[str, Any]:
        """Where a comment names some of the keys, as `pace` among levels, it goes to those alone."""
        fields = {key: self._resolved(each, depth) for key, each in schema.get("properties", {}).items()}
        levels = [key for key, each in fields.items() if each.get("type") in ("number", "integer")]

        def about(key: str) -> list[str]:
            if key not in levels:
                return list(comments)
            return [each for each in comments if _names(each, key) or not any(_names(each, k) for k in levels)]

        return {key: self.value(each, about(key), key, depth + 1) for key, each in fields.items()}

    def _resolved(self, schema: Any, depth: int) -> Schema:
        if not isinstance(schema, Mapping):
            return {}
        if "$ref" in schema:
            target: Any = self._root
            for part in schema["$ref"].split("/")[1:]:
                target = target[part]
            return self._resolved(target, depth)
        if branches := schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf"):
            ending = depth > _DEEPEST  # a schema may hold itself
            return self._resolved(min(branches, key=lambda each: (each.get("type") == "null") != ending), depth)
        return schema


def _names(text: str, name: str) -> bool:
    return bool(re.search(rf"\b{re.escape(name.replace('_', ' '))}\b", text, re.IGNORECASE))


def _number(schema: Schema, said: str, *, whole: bool) -> float:
    """The middle of its range, and higher or lower as the last comment asks for more or for less."""
    low, high = (
        schema.get("minimum", schema.get("exclusiveMinimum")),
        schema.get("maximum", schema.get("exclusiveMaximum")),
    )
    if low is None:
        low = (-1 if whole else 0) if high is None else min(0, high - 2)
    high = max(1, low + 1 + whole) if high is None else high
    way = 0 if not said else -1 if _AGAINST.search(said.splitlines()[-1]) else 1
    if whole:
        low, high = low + ("exclusiveMinimum" in schema), high - ("exclusiveMaximum" in schema)
    level: float = (low + high) / 2 + 0.3 * way * (high - low)
    return round(level) if whole else round(level, 6)
