"""Which changes fail a comparison."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from readerloop.core.errors import InputError, shown, unknown_name
from readerloop.core.results import Figure, Finding, Severity
from readerloop.metrics import trust
from readerloop.report.compare.declared import DECLARED, better
from readerloop.report.compare.differences import Change
from readerloop.report.compare.figures import measured

_USUAL = ("ncfu", *trust.SECTION.declarations)
_DEFAULTS = {
    "check": ("semantic_score", "canon_violation_count"),
    "score": ("dynamic_return", "uplift", "ncfu"),
    "fit": ("behavior_fidelity",),
}
_EXACT = ("check", "continuity", "audit")
"""Their figures are counts of what was found and have no intervals, so the difference itself is gated."""
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Gate:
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

    def findings(self, change: Change) -> Iterator[Finding]:
        """For an overall row."""
        row = change.difference
        if not self.covers(change.before):
            return
        if row.value is None or not measured(change.after):
            reason = (change.after.reason or "no reason was recorded").rstrip(".")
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

    def judges(self, change: Change) -> bool:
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


def _finding(change: Change, rule: str, severity: Severity, message: str) -> Finding:
    row = change.difference
    evidence = {"metric": row.metric, "before": change.before.value, "after": change.after.value}
    return Finding(subject=row.subject, rule=rule, severity=severity, message=message, evidence=evidence)
