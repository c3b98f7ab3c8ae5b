"""What the rules of a plan share: their declarations, the text they match, and the values and remarks they return."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from readerloop.checks.plan.plan import PlanText
from readerloop.checks.waivers import covering, excuse
from readerloop.core.declaration import Declaration
from readerloop.core.files.validation import KeyPath, dotted
from readerloop.core.results import Finding, Severity
from readerloop.story import Waiver

FLOAT_ERROR = 1e-9
NO_TEXT = "the plan has no descriptions"
_LISTED = 8


class Component(NamedTuple):
    """One of M1 to M5."""

    label: str
    weight: float
    declaration: Declaration


def component(label: str, weight: float, *, name: str, meaning: str, formula: str, notes: tuple[str, ...]) -> Component:
    share = f"{label} of `check`, with weight {weight:.2f} in semantic_score."
    return Component(label, weight, Declaration(name=name, meaning=meaning, formula=formula, notes=(share, *notes)))


class Measure(NamedTuple):
    """With `n` 0 there was nothing to check, and `reason` says why."""

    value: float
    n: int
    reason: str | None = None


@dataclass(frozen=True, slots=True)
class Remark:
    """A finding that has not yet been given its file and line."""

    rule: str
    severity: Severity
    keys: KeyPath
    cause: str
    mend: str
    evidence: dict[str, Any] = field(default_factory=dict)

    def finding(self, subject: str, path: str | None, line: int | None) -> Finding:
        message = " ".join(part if part[-1] in ".?!" else f"{part}." for part in (self.cause, self.mend) if part)
        evidence = dict(self.evidence)
        if self.mend:
            evidence["mend"] = self.mend
        if self.keys:
            evidence["field"] = dotted(self.keys)
        return Finding(
            subject=subject,
            rule=self.rule,
            severity=self.severity,
            message=message,
            path=path,
            line=line,
            evidence=evidence,
        )


class RuleResult(NamedTuple):
    measures: dict[str, Measure]
    remarks: list[Remark]


def listed(texts: Iterable[str]) -> str:
    """The first few texts, in quotes.

    >>> print(listed("ab"))
    "a", "b"
    """
    quoted = [f'"{text}"' for text in texts]
    more = f" and {len(quoted) - _LISTED} more" if len(quoted) > _LISTED else ""
    return ", ".join(quoted[:_LISTED]) + more


class Match(NamedTuple):
    """Text that a rule found. `core` is its start and end without the `can` of `cannot` or a plural ending."""

    passage: PlanText
    start: int
    end: int
    core: tuple[int, int]

    @property
    def text(self) -> str:
        return self.passage.folded[self.start : self.end]

    @property
    def quote(self) -> str:
        return self.passage.quote(self.start, self.end)


def distinct(matches: Iterable[Match], waivers: list[Waiver]) -> Iterator[tuple[Match, Waiver | None]]:
    """Each match with its first waiver, less those that would only repeat a finding about the same passage."""
    seen = set()
    for match in matches:
        waiver = next(covering(waivers, match.passage.folded, match.core), None)
        key = (match.passage.keys, match.text, match.core[1] - match.core[0], waiver)
        if key not in seen:
            seen.add(key)
            yield match, waiver


def waived(remark: Remark, waiver: Waiver | None) -> Remark:
    """The remark as it stands after its waiver, if it has one."""
    if waiver is None:
        return remark
    mend, excused = excuse(waiver)
    return replace(remark, severity="note", mend=mend, evidence=remark.evidence | excused)
