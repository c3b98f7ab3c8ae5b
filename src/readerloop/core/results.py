"""The one record that every judging verb returns, and that every report is drawn from."""

from typing import Any, Literal

from pydantic import Field

from readerloop.core.errors import InputError, unknown_name
from readerloop.core.records import Record

ALL = "all"
NOTHING_CHECKED = ("nothing-checked", "nothing-gated")
UNDECIDED = "out-of-calls"
LIMITS_UNCHECKED = "limits-unchecked"
COULD_NOT_JUDGE = ("method-failed", UNDECIDED, "plan-unreadable", "check-crashed", LIMITS_UNCHECKED, *NOTHING_CHECKED)
"""The rules of the errors that say that there is no verdict, which is exit 2."""

Severity = Literal["error", "warning", "note"]


class Figure(Record):
    """One measured value with its 95% interval and its count. What could not be measured is `None`, with a reason."""

    subject: str
    scenario: str = ALL
    segment: str = ALL
    metric: str
    value: float | None
    low: float | None = None
    high: float | None = None
    n: int
    reason: str | None = None


class Finding(Record):
    """Something that a user should look at. An `error` fails the gate."""

    subject: str
    rule: str
    severity: Severity
    message: str
    path: str | None = None
    line: int | None = None
    evidence: dict[str, Any] = Field(default_factory=dict)


def warnings_as_errors(findings: list[Finding]) -> list[Finding]:
    """What `--fail-on-warning` does."""
    return [each.model_copy(update={"severity": "error"}) if each.severity == "warning" else each for each in findings]


class Result(Record):
    """The figures and findings of one run."""

    format_version: Literal[1] = 1
    command: str
    passed: bool
    settings: dict[str, Any] = Field(default_factory=dict)
    results: list[Figure] = Field(default_factory=list)
    findings: list[Finding] = Field(default_factory=list)

    @classmethod
    def judged(cls, command: str, settings: dict[str, Any], results: list[Figure], findings: list[Finding]) -> "Result":
        """It passes if something was measured and no finding is an error."""
        passed = all(finding.severity != "error" for finding in findings)
        if passed and not any(row.value is not None and row.n for row in results):
            message = "No figure could be measured. Each one's `reason` says why."
            passed = False
            findings = [Finding(subject=ALL, rule="nothing-checked", severity="error", message=message), *findings]
        return cls(command=command, passed=passed, settings=settings, results=results, findings=findings)

    def figure(self, metric: str, subject: str | None = None, scenario: str = ALL, segment: str = ALL) -> Figure:
        """The one row that matches. `subject` may be left out where there is only one."""
        rows = self.results
        for key, wanted in {"metric": metric, "subject": subject, "scenario": scenario, "segment": segment}.items():
            known = dict.fromkeys(getattr(row, key) for row in rows)
            if wanted is None and len(known) > 1:
                raise InputError(f"{metric} was measured for {len(known)} subjects", mend="Name the subject")
            if wanted is not None and wanted not in known:
                raise unknown_name(key, wanted, known)
            rows = [row for row in rows if wanted in (None, getattr(row, key))]
        return rows[0]
