"""The end of every terminal report: the findings, then the verdict."""

from readerloop.records.results import Result, Severity
from readerloop.report.outcome import place, tally
from readerloop.report.screen import Screen, Style

_STYLES: dict[Severity, Style] = {"error": "red", "warning": "yellow", "note": "dim"}


def finding_lines(result: Result, screen: Screen) -> list[str]:
    """One unwrapped line each, as `path:line: severity rule: message`, which editors and `grep` understand."""
    return [
        f"{screen.text(place(finding), 'bold')}: {screen.text(finding.severity, _STYLES[finding.severity])} "
        + screen.text(f"{finding.rule}: {finding.message}")
        for finding in result.findings
    ]


def verdict_lines(result: Result, screen: Screen, about: str = "") -> list[str]:
    """PASSED or FAILED, what that is `about`, and a count of the findings."""
    sentences = " ".join(filter(None, [about, f"{tally(result)}."]))
    if result.passed:
        return screen.prose(sentences, "green", lead="PASSED: ")
    return screen.prose(sentences, "red", lead="FAILED: ")
