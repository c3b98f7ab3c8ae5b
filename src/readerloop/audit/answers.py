"""A method's replies as flat fields, and as numbers that can be averaged."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from numbers import Real

from readerloop.audit.canaries import CANARY_END

Answer = dict[str, float | str]
"""From a field, such as `state.preferences.pace` or `prompt`, to its value."""
Feature = tuple[str, str]
"""A field and a part of it: `VALUE`, `WHOLE` before its text, `NUMBER` before the word ahead of a number, or a
word or two."""
VALUE, WHOLE, NUMBER = "", "=", "#"

REQUEST = ".request"
"""After a member, the field for what it sent to its chat model."""

_BOOKKEEPING = ("state.trust", "state.fatigue", "state.satisfaction", "state.confidence", "plan.sources", "plan.trace")
_TOKEN = re.compile(r"(-?\d{1,15}(?:\.\d+)?)(?!\w)|\w+")
_DEEPEST = 6
_FIELDS_SHOWN = 4
_LONGEST = 300
_ROUNDING = 1e-9
"""Undoing a step by subtraction leaves about 1e-16, which no reader could meet."""


def flatten(field: str, value: object, depth: int = 0) -> Iterator[tuple[str, float | str]]:
    """
    >>> dict(flatten("plan", {"axes": {"pace": 1}, "pays_off": ["letter"], "scene": None}))
    {'plan.axes.pace': 1.0, 'plan.pays_off': '["letter"]'}
    """
    if type(value) is float and -1e100 < value < 1e100:
        yield field, value
    elif isinstance(value, Mapping) and depth < _DEEPEST:
        for key, inner in value.items():
            yield from flatten(f"{field}.{key}", inner, depth + 1)
    elif isinstance(value, str):
        yield field, value
    elif isinstance(value, Real) and -1e100 < float(value) < 1e100:
        yield field, float(value)
    elif value is not None:
        yield field, _as_text(value)


def _as_text(value: object) -> str:
    try:
        return json.dumps(value, ensure_ascii=False, default=_plain)
    except (TypeError, ValueError):
        return repr(value)


def _plain(value: object) -> object:
    return sorted(map(str, value)) if isinstance(value, set | frozenset) else getattr(value, "__dict__", str(value))


def steers(field: str) -> bool:
    """Whether the field shapes the chapter."""
    return not field.startswith(_BOOKKEEPING)


def differing(one: Answer, other: Answer) -> list[str]:
    if one == other:
        return []
    return [field for field in one | other if not _same(one.get(field), other.get(field))]


def _same(one: float | str | None, other: float | str | None) -> bool:
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, rel_tol=0, abs_tol=_ROUNDING)
    return one == other


def parts(value: float | str | None) -> Mapping[str, float]:
    """
    >>> dict(parts("Pace: 0.7"))
    {'=Pace: 0.7': 1, 'pace': 1, '#pace': 0.7}
    """
    if value is None:
        return {}
    return _text_parts(value) if isinstance(value, str) else {VALUE: value, WHOLE: 1}


@lru_cache(maxsize=1024)
def _text_parts(text: str) -> Mapping[str, float]:
    found: dict[str, float] = defaultdict(int, {WHOLE + text: 1})
    word, end = "", 0
    for token in _TOKEN.finditer(folded := text.casefold()):
        if token[1]:
            found[NUMBER + word] += float(token[1])
            continue
        if folded[end : token.start()] == " " and not (word.endswith(CANARY_END) or token[0].endswith(CANARY_END)):
            found[f"{word} {token[0]}"] += 1
        word, end = token[0], token.end()
        found[word] += 1
    return found


def changes(one: Answer, other: Answer) -> dict[Feature, float]:
    """By how much each feature of `one` exceeds that of `other`, where they differ."""
    found = {}
    for field in differing(one, other):
        first, second = parts(one.get(field)), parts(other.get(field))
        for part in {**first, **second}:
            if change := first.get(part, 0) - second.get(part, 0):
                found[field, part] = change
    return found


def amount(answer: Answer, feature: Feature) -> float:
    return parts(answer.get(feature[0])).get(feature[1], 0)


def is_words(part: str) -> bool:
    return part.replace(" ", "").isalpha()


def is_amount(feature: Feature) -> bool:
    return feature[1] == VALUE or feature[1].startswith(NUMBER)


def is_level(feature: Feature, axis: str) -> bool:
    """Whether this is the level of that axis, in a state, a plan or a prompt."""
    field, part = feature
    if part == VALUE:
        return field in (f"state.preferences.{axis}", f"plan.axes.{axis}")
    return part == NUMBER + axis.casefold()


def shown_difference(answer: Answer, twin: Answer, first: str, noisy: Collection[str]) -> list[dict[str, object]]:
    """The field `first` and a few other steady ones that differ, as they stand in a finding."""
    others = (field for field in differing(answer, twin) if field not in noisy and field in answer and field in twin)
    found: list[dict[str, object]] = []
    for field in list(dict.fromkeys([first, *others]))[:_FIELDS_SHOWN]:
        ours, theirs = answer.get(field), twin.get(field)
        if isinstance(ours, str) and isinstance(theirs, str):
            ours, theirs = _excerpts(ours, theirs)
        found.append({"field": field, "value": _short(ours), "twin": _short(theirs)})
    return found


def _excerpts(one: str, other: str) -> tuple[str, str]:
    """The lines that only one text has, from shortly before they part."""
    lines = one.splitlines(), other.splitlines()
    own = ["\n".join(line for line in mine if line not in theirs) for mine, theirs in (lines, lines[::-1])]
    first, second = own if any(own) else (one, other)
    same = next((at for at, (a, b) in enumerate(zip(first, second, strict=False)) if a != b), min(map(len, own)))
    start = max(0, same - 60)
    lead = "..." if start else ""
    return lead + first[start:], lead + second[start:]


def _short(value: float | str | None) -> float | str | None:
    if isinstance(value, str):
        return value if len(value) <= _LONGEST else f"{value[:_LONGEST]}..."
    return value if value is None else round(value, 9)
