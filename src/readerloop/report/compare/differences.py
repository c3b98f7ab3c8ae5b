"""One figure minus another, with the 95% interval of the difference."""

from dataclasses import dataclass, replace
from math import hypot, isfinite

from readerloop.core.results import Figure
from readerloop.metrics.intervals import Estimate

NO_INTERVAL = "the runs' own figures have no interval"


@dataclass(frozen=True)
class Change:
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
        why = figure.reason or "no reason was recorded"
        return row.model_copy(update={"value": None, "reason": f"not measured {when}: {why}"})
    value = after.value - before.value
    ends = {}
    if not (before.low is None or before.high is None or after.low is None or after.high is None):
        ends["low"] = value - hypot(after.value - after.low, before.high - before.value)
        ends["high"] = value + hypot(after.high - after.value, before.value - before.low)
    if not all(map(isfinite, [value, *ends.values()])):
        return row.model_copy(update={"value": None, "reason": "the difference is too large to hold"})
    reason = None if ends else after.reason or before.reason or NO_INTERVAL
    return row.model_copy(update={"value": value, "reason": reason, **ends})


def unchanged(subject: str, figure: Figure) -> Figure:
    """For a subject whose figures all agree to the last bit: it is one measurement, and not two."""
    row = unpaired(subject, figure, figure)
    return row if row.low is None else row.model_copy(update={"low": 0.0, "high": 0.0})
