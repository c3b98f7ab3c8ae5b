"""What each rule hands back: values with their counts, and remarks that become findings."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from readerloop.checks.plan.plan import Keys, place
from readerloop.core.results import Finding, Severity

FLOAT_ERROR = 1e-9
_LISTED = 8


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
    keys: Keys
    cause: str
    mend: str
    evidence: dict[str, Any] = field(default_factory=dict)

    def finding(self, subject: str, path: str | None, line: int | None) -> Finding:
        message = " ".join(part if part[-1] in ".?!" else f"{part}." for part in (self.cause, self.mend) if part)
        evidence = dict(self.evidence)
        if self.mend:
            evidence["mend"] = self.mend
        if self.keys:
            evidence["field"] = place(self.keys)
        return Finding(
            subject=subject,
            rule=self.rule,
            severity=self.severity,
            message=message,
            path=path,
            line=line,
            evidence=evidence,
        )


class Outcome(NamedTuple):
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
