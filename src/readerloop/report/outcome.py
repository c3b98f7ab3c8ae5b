"""How a run ended, which the exit code and every format must agree on."""

from collections import Counter
from enum import StrEnum
from typing import get_args

from readerloop.core.results import COULD_NOT_JUDGE, NOTHING_CHECKED, Finding, Result, Severity
from readerloop.report.cells import counted
from readerloop.report.compare.figures import measured

_GATED_ON_REQUEST = ("bench", "score", "fit")


class Outcome(StrEnum):
    PASSED = "PASSED"
    FAILED = "FAILED"
    COULD_NOT_FINISH = "COULD NOT FINISH"
    NO_GATE_SET = "NO GATE SET"
    NOT_CHECKED = "NOT CHECKED"

    @property
    def exit_code(self) -> int:
        return {Outcome.PASSED: 0, Outcome.NO_GATE_SET: 0, Outcome.FAILED: 1}.get(self, 2)


def outcome(result: Result) -> Outcome:
    """The verdict. What was not measured, or not gated, is no pass."""
    if stopping := {finding.rule for finding in stoppages(result)}:
        return Outcome.NOT_CHECKED if stopping.issubset(NOTHING_CHECKED) else Outcome.COULD_NOT_FINISH
    if not result.passed:
        return Outcome.FAILED
    if _checked_nothing(result):  # `write` has still done its job
        return Outcome.NO_GATE_SET if result.command == "write" else Outcome.NOT_CHECKED
    if result.command in _GATED_ON_REQUEST and not result.settings.get("require"):
        return Outcome.NO_GATE_SET
    return Outcome.PASSED


def _checked_nothing(result: Result) -> bool:
    """Models give warnings and no figures, so a run of them may have checked something and measured nothing."""
    if result.command == "compare":
        return not result.settings.get("gated")
    if result.settings.get("nli") or result.settings.get("chat"):
        return False
    return result.settings.get("claims") == 0 or not any(map(measured, result.results))


def stoppages(result: Result) -> list[Finding]:
    """The findings that say that some or all of the input could not be judged, which is exit 2."""
    errors = () if result.passed else (finding for finding in result.findings if finding.severity == "error")
    return [finding for finding in errors if finding.rule in COULD_NOT_JUDGE]


def tally(result: Result) -> str:
    counts = Counter(finding.severity for finding in result.findings)
    return ", ".join(counted(counts[each], each) for each in get_args(Severity) if counts[each]) or "No findings"


def place(finding: Finding) -> str:
    if finding.path is None:
        return finding.subject
    return finding.path if finding.line is None else f"{finding.path}:{finding.line}"
