"""A proof in words and as data."""

from typing import Any

from readerloop.audit.answers import VALUE, Answer, differing
from readerloop.audit.permutation import mean
from readerloop.audit.script import STORY, Pair
from readerloop.audit.tester import Proof
from readerloop.core.errors import shown

_FIELDS = 5
_LONGEST = 300


def evidence(proof: Proof, noisy: set[str], pair: Pair | None = None) -> dict[str, Any]:
    """The events of `pair`, by default the proof's own, and the difference that the proof rests on."""
    script = (pair or proof.pair).script
    return {
        "events": [step.record | ({"twin": step.twin.record} if step.twin else {}) for step in script],
        "difference": _differences(proof, noisy),
        "replays_per_arm": len(proof.first),
        "p_value": proof.contrast.p,
    }


def where(pair: Pair) -> str:
    if pair.label == STORY:
        return "the shared story object"
    query = pair.script[-1]
    context = f" in {shown(query.context)}" if query.context else ""
    return f"chapter {query.chapter}{context} for reader {shown(query.reader)}"


def _differences(proof: Proof, noisy: set[str]) -> list[dict[str, Any]]:
    first, second = proof.first[0], proof.second[0]
    steady = [field for field in differing(first, second) if all(a.get(field) == first.get(field) for a in proof.first)]
    fields = [field for field in steady if field not in noisy]
    found = [_difference(field, first, second) for field in fields[:_FIELDS]]
    if (feature := proof.contrast.feature) and not found:
        means = {"value": round(mean(proof.first, feature), 4), "twin": round(mean(proof.second, feature), 4)}
        measure = "mean" if feature[1] == VALUE else f"mean of {shown(feature[1].lstrip('=#'))}"
        found = [{"field": feature[0], "measure": measure, **means}]
    return found


def _difference(field: str, first: Answer, second: Answer) -> dict[str, Any]:
    value, twin = first.get(field), second.get(field)
    if isinstance(value, str) and isinstance(twin, str):
        value, twin = _excerpts(value, twin)
    return {"field": field, "value": _short(value), "twin": _short(twin)}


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
