"""How a run ended, which the exit code and every format must agree on."""

from collections import Counter
from typing import get_args

from readerloop.records.results import Finding, Result, Severity
from readerloop.report.cells import counted

_COULD_NOT_FINISH = ("method-failed", "plan-unreadable", "check-crashed")


def stoppages(result: Result) -> list[Finding]:
    """The findings that say that some of the input could not be judged."""
    errors = () if result.passed else (finding for finding in result.findings if finding.severity == "error")
    return [finding for finding in errors if finding.rule in _COULD_NOT_FINISH]


def tally(result: Result) -> str:
    counts = Counter(finding.severity for finding in result.findings)
    return ", ".join(counted(counts[each], each) for each in get_args(Severity) if counts[each]) or "No findings"


def place(finding: Finding) -> str:
    if finding.path is None:
        return finding.subject
    return finding.path if finding.line is None else f"{finding.path}:{finding.line}"
