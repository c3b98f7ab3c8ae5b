"""The end of every terminal report: the findings, then the verdict."""

from readerloop.core.results import Result, Severity
from readerloop.report.outcome import Outcome, outcome, place, tally
from readerloop.report.screen import Screen, Style

_STYLES: dict[Severity, Style] = {"error": "red", "warning": "yellow", "note": "dim"}
_VERDICT_STYLES: dict[Outcome, Style] = {
    Outcome.PASSED: "green",
    Outcome.FAILED: "red",
    Outcome.COULD_NOT_FINISH: "red",
    Outcome.NOT_CHECKED: "yellow",
}


def finding_lines(result: Result, screen: Screen) -> list[str]:
    """One unwrapped line each, as `path:line: severity rule: message`, which editors and `grep` understand."""
    return [
        f"{screen.text(place(finding), 'bold')}: {screen.text(finding.severity, _STYLES[finding.severity])} "
        + screen.text(f"{finding.rule}: {finding.message}")
        for finding in result.findings
    ]


def verdict_lines(result: Result, screen: Screen, about: str = "") -> list[str]:
    """The verdict, what that is `about`, and a count of the findings."""
    sentences = " ".join(filter(None, [about, f"{tally(result)}."]))
    ended = outcome(result)
    return screen.prose(sentences, _VERDICT_STYLES.get(ended), lead=f"{ended}: ")


def requirement_lines(result: Result, screen: Screen, example: str) -> list[str]:
    """The verdict of a verb that takes `--require`."""
    required = ", ".join(map(str, result.settings.get("require") or ()))
    about = {Outcome.PASSED: f"Met {required}.", Outcome.NO_GATE_SET: f"To make one, add --require '{example}'."}
    return verdict_lines(result, screen, about.get(outcome(result), f"Required: {required}." if required else ""))
