"""How a run ended, which the exit code and every format must agree on."""

from collections import Counter
from enum import StrEnum
from typing import get_args

from readerloop.core.results import COULD_NOT_JUDGE, Finding, Result, Severity
from readerloop.report.figures import counted


class Outcome(StrEnum):
    PASSED = "PASSED"
    FAILED = "FAILED"
    COULD_NOT_FINISH = "COULD NOT FINISH"
    NO_GATE_SET = "NO GATE SET"
    NOT_CHECKED = "NOT CHECKED"

    @property
    def exit_code(self) -> int:
        return {Outcome.PASSED: 0, Outcome.NO_GATE_SET: 0, Outcome.FAILED: 1}.get(self, 2)


def stoppages(result: Result) -> list[Finding]:
    """The findings that say that some or all of the input could not be judged, which is exit 2."""
    errors = () if result.passed else (finding for finding in result.findings if finding.severity == "error")
    return [finding for finding in errors if finding.rule in COULD_NOT_JUDGE]


def tally(result: Result) -> str:
    counts = Counter(finding.severity for finding in result.findings)
    return ", ".join(counted(counts[each], each) for each in get_args(Severity) if counts[each]) or "No findings"
