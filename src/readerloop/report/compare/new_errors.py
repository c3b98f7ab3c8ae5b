"""Errors that the later run has and the earlier had not. A rate can hide one, since sound text dilutes it."""

from collections import Counter
from collections.abc import Iterator, Mapping

from readerloop.core.results import COULD_NOT_JUDGE, Finding, Result
from readerloop.core.text import fold


def new_errors(before: Result, after: Result, pairs: Mapping[str, tuple[str, str]]) -> Iterator[Finding]:
    """`pairs` gives a subject's name before and after, by its name in the comparison."""
    earlier = {old: name for name, (old, _) in pairs.items()}
    later = {new: name for name, (_, new) in pairs.items()}
    known_as = ("error", "warning") if after.settings.get("fail_on_warning") else ("error",)
    known = Counter(_identity(each, earlier) for each in before.findings if each.severity in known_as)
    for finding in after.findings:
        if finding.severity != "error" or finding.rule in COULD_NOT_JUDGE:
            continue
        identity = _identity(finding, later)
        known[identity] -= 1
        if known[identity] < 0:
            yield finding.model_copy(
                update={
                    "subject": identity[0],
                    "rule": "new-error",
                    "message": f"The earlier run had no such {finding.rule}: {finding.message}",
                    "evidence": {key: value for key, value in finding.evidence.items() if key != "metric"}
                    | {"rule": finding.rule},
                }
            )


def _identity(finding: Finding, names: Mapping[str, str]) -> tuple[str, ...]:
    """Without its file, line and figures, which change while the error stays the same."""
    about = finding.evidence.get("quote") or finding.evidence.get("metric") or ""
    against = finding.evidence.get("statement") or finding.evidence.get("event") or ""
    return names.get(finding.subject, finding.subject), finding.rule, fold(str(about)), fold(str(against))
