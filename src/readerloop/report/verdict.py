"""The end of every terminal report: the findings, then the verdict."""

from collections import Counter

from readerloop.records.results import Finding, Result, Severity
from readerloop.report.cells import counted
from readerloop.report.screen import Screen, Style

_STYLES: dict[Severity, Style] = {"error": "red", "warning": "yellow", "note": "dim"}


def finding_lines(result: Result, screen: Screen) -> list[str]:
    """One unwrapped line each, as `path:line: severity rule: message`, which editors and `grep` understand."""
    return [
        f"{screen.text(_place(finding), 'bold')}: {screen.text(finding.severity, _STYLES[finding.severity])} "
        + screen.text(f"{finding.rule}: {finding.message}")
        for finding in result.findings
    ]


def verdict_lines(result: Result, screen: Screen, about: str = "") -> list[str]:
    """PASSED or FAILED, what that is `about`, and a count of the findings."""
    counts = Counter(finding.severity for finding in result.findings)
    tally = ", ".join(counted(counts[severity], severity) for severity in _STYLES if counts[severity])
    sentences = " ".join(filter(None, [about, f"{tally or 'No findings'}."]))
    if result.passed:
        return screen.prose(sentences, "green", lead="PASSED: ")
    return screen.prose(sentences, "red", lead="FAILED: ")


def _place(finding: Finding) -> str:
    if finding.path is None:
        return finding.subject
    return finding.path if finding.line is None else f"{finding.path}:{finding.line}"
