"""What got worse between two runs: each figure's change with its 95% interval, the gate on it, and new errors."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from readerloop.core.errors import InputError, shown, unknown_name
from readerloop.core.results import COULD_NOT_JUDGE, Figure, Finding, Result, Severity
from readerloop.core.text import fold
from readerloop.metrics import trust
from readerloop.metrics.intervals import Estimate
from readerloop.report.catalog import DECLARED, better
from readerloop.report.figures import NO_REASON, measured

_USUAL = ("ncfu", *trust.SECTION.declarations)
_DEFAULTS = {
    "check": ("semantic_score", "canon_violation_count"),
    "score": ("dynamic_return", "uplift", "ncfu"),
    "fit": ("behavior_fidelity",),
}
_EXACT = ("check", "continuity", "audit")
"""Their figures are counts of what was found and have no intervals, so the difference itself is gated."""
_ROUNDING = 1e-9
_NO_INTERVAL = "the runs' own figures have no interval"


@dataclass(frozen=True)
class FigureChange:
    """A figure of the earlier run, the same of the later one, and the row that gives after minus before."""

    before: Figure
    after: Figure
    difference: Figure


def paired(subject: str, before: Figure, after: Figure, old: Estimate, new: Estimate) -> Figure:
    """Resample by resample, which cancels what both runs owe to their readers."""
    readers = min(old.readers or old.n, new.readers or new.n)
    difference = replace(new - old, n=min(before.n, after.n), readers=readers)
    return difference.figure(subject, after.scenario, after.segment, after.metric)


def unpaired(subject: str, before: Figure, after: Figure) -> Figure:
    """Each end adds the two runs' own margins in quadrature, so lopsided intervals stay lopsided.

    From two Wilson intervals, that is Newcombe's interval for a difference of shares.
    """
    row = after.model_copy(update={"subject": subject, "n": min(before.n, after.n), "low": None, "high": None})
    if before.value is None or after.value is None:
        when, figure = ("after", after) if after.value is None else ("before", before)
        why = figure.reason or NO_REASON
        return row.model_copy(update={"value": None, "reason": f"not measured {when}: {why}"})
    value = after.value - before.value
    ends = {}
    if not (before.low is None or before.high is None or after.low is None or after.high is None):
        ends["low"] = value - math.hypot(after.value - after.low, before.high - before.value)
        ends["high"] = value + math.hypot(after.high - after.value, before.value - before.low)
    if not all(map(math.isfinite, [value, *ends.values()])):
        return row.model_copy(update={"value": None, "reason": "the difference is too large to hold"})
    reason = None if ends else after.reason or before.reason or _NO_INTERVAL
    return row.model_copy(update={"value": value, "reason": reason, **ends})


def unchanged(subject: str, figure: Figure) -> Figure:
    """For a subject whose figures all agree to the last bit: it is one measurement, and not two."""
    row = unpaired(subject, figure, figure)
    return row if row.low is None else row.model_copy(update={"low": 0.0, "high": 0.0})


@dataclass(frozen=True)
class RegressionGate:
    metrics: tuple[str, ...]
    tolerance: float
    exact: bool

    @classmethod
    def of(cls, command: str, metrics: Sequence[str], tolerance: float) -> Self:
        if not 0 <= tolerance < math.inf:
            raise InputError(f"--tolerance is {shown(tolerance)}", mend="Use a number of 0 or more")
        for metric in metrics:
            if metric not in DECLARED:
                raise unknown_name("metric", metric, DECLARED)
            if not better(metric):
                raise InputError(f"{metric} is neither better high nor better low", mend="Give --metric another")
        return cls(tuple(dict.fromkeys(metrics)) or _DEFAULTS.get(command, _USUAL), tolerance, command in _EXACT)

    def covers(self, before: Figure) -> bool:
        """Whether the later run is held to this figure of the earlier one."""
        return before.metric in self.metrics and measured(before)

    def findings(self, change: FigureChange) -> Iterator[Finding]:
        """For an overall row."""
        row = change.difference
        if not self.covers(change.before):
            return
        if row.value is None or not measured(change.after):
            reason = (change.after.reason or NO_REASON).rstrip(".")
            message = f"{row.metric} was {change.before.value:z.4g}, and is no longer measured: {reason}."
            yield _finding(change, "no-longer-measured", "error", message)
            return
        moved = f"from {change.before.value:z.4g} to {change.after.value:z.4g}"
        gain = self._greatest_gain(row)
        if gain is None and self._is_a_loss(better(row.metric) * row.value):
            message = f"{row.metric} went {moved}, which could not be gated: {row.reason}."
            yield _finding(change, "not-gated", "warning", message)
        elif gain is not None and self._is_a_loss(gain):
            interval = (
                "" if row.low is None or row.high is None else f" (95% interval {row.low:+.3g} to {row.high:+.3g})"
            )
            message = f"{row.metric} got worse: {moved}, by {row.value:+.3g}{interval}."
            yield _finding(change, "regression", "error", message)

    def judges(self, change: FigureChange) -> bool:
        """Whether this row could have failed."""
        if not self.covers(change.before):
            return False
        return not measured(change.after) or self._greatest_gain(change.difference) is not None

    def _is_a_loss(self, gain: float) -> bool:
        return gain < -self.tolerance - _ROUNDING

    def _greatest_gain(self, row: Figure) -> float | None:
        """The interval's better end, signed so that above 0 is better."""
        sign = better(row.metric)
        end = row.high if sign > 0 else row.low
        if end is None and (self.exact or DECLARED[row.metric].direction == "must be 1"):
            end = row.value
        return None if end is None else sign * end


def _finding(change: FigureChange, rule: str, severity: Severity, message: str) -> Finding:
    row = change.difference
    evidence = {"metric": row.metric, "before": change.before.value, "after": change.after.value}
    return Finding(subject=row.subject, rule=rule, severity=severity, message=message, evidence=evidence)


def new_errors(before: Result, after: Result, pairs: Mapping[str, tuple[str, str]]) -> Iterator[Finding]:
    """Errors that the later run has and the earlier had not. A rate can hide one, since sound text dilutes it.

    `pairs` gives a subject's name before and after, by its name in the comparison.
    """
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
