"""How a run ended, which the exit code and every format must agree on."""

from collections import Counter
from enum import StrEnum
from typing import get_args

from readerloop.compare.figures import measured
from readerloop.records.results import Finding, Result, Severity
from readerloop.report.cells import counted

_COULD_NOT_FINISH = ("method-failed", "plan-unreadable", "check-crashed")
_NOTHING_GATED = "nothing-gated"
_GATED_ON_REQUEST = ("bench", "score", "fit")


class Outcome(StrEnum):
    PASSED = "PASSED"
    FAILED = "FAILED"
    COULD_NOT_FINISH = "COULD NOT FINISH"
    NO_GATE_SET = "NO GATE SET"
    NOT_CHECKED = "NOT CHECKED"


def outcome(result: Result) -> Outcome:
    """The verdict. What was not measured, or not gated, is no pass."""
    if stopping := {finding.rule for finding in stoppages(result)}:
        return Outcome.NOT_CHECKED if stopping == {_NOTHING_GATED} else Outcome.COULD_NOT_FINISH
    if not result.passed:
        return Outcome.FAILED
    if _checked_nothing(result):
        return Outcome.NOT_CHECKED
    if result.command in _GATED_ON_REQUEST and not result.settings.get("require"):
        return Outcome.NO_GATE_SET
    return Outcome.PASSED


def _checked_nothing(result: Result) -> bool:
    return (
        not any(map(measured, result.results))
        or (result.command == "compare" and not result.settings.get("gated"))
        or (result.command == "continuity" and result.settings.get("claims") == 0)
    )


def stoppages(result: Result) -> list[Finding]:
    """The findings that say that some or all of the input could not be judged, which is exit 2."""
    errors = () if result.passed else (finding for finding in result.findings if finding.severity == "error")
    return [finding for finding in errors if finding.rule in (*_COULD_NOT_FINISH, _NOTHING_GATED)]


def tally(result: Result) -> str:
    counts = Counter(finding.severity for finding in result.findings)
    return ", ".join(counted(counts[each], each) for each in get_args(Severity) if counts[each]) or "No findings"


def place(finding: Finding) -> str:
    if finding.path is None:
        return finding.subject
    return finding.path if finding.line is None else f"{finding.path}:{finding.line}"
