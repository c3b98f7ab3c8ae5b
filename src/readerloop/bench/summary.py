"""Sums over a shard's readers, for the sample and for each bootstrap resample, and the estimates that they give.

Each reader enters each resample a Poisson number of times, drawn by address. Values are rounded to whole multiples of
a small unit first, which makes every sum exact, so summaries merge to the same bits in any order.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from math import exp, factorial
from typing import Any, Self

import numpy as np

from readerloop.blocks import Floats, Ints
from readerloop.core.results import Finding
from readerloop.methods.calls import MethodError
from readerloop.metrics.intervals import RESAMPLES, Estimate, Jackknifed
from readerloop.metrics.sums import share
from readerloop.sim.draws import LEVELS, Draws

_UNITS = float(1 << 24)

Key = tuple[str, str]
"""A subject and a quantity."""
CONTROL = ""
"""The subject under which the no-update arm is summed."""
READERS: Key = (CONTROL, "readers")


@dataclass
class Summary:
    sums: dict[Key, Floats] = field(default_factory=dict)
    """Segment by resample. Resample 0 is the sample itself."""
    jackknifed: dict[str, list[Jackknifed]] = field(default_factory=dict)
    findings: dict[Key, Finding] = field(default_factory=dict)
    """The first for each subject and rule."""
    failures: dict[str, MethodError] = field(default_factory=dict)
    charts: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    """By kind. Only a run's first shard has any."""
    log: dict[str, bytes] = field(default_factory=dict)
    """One shard's rows by arm, if they were asked for. They are never merged."""

    @classmethod
    def of(cls, values: dict[Key, Floats], segment: Ints, segments: int, draws: Draws) -> Self:
        """From one value for each reader under each key."""
        values = {READERS: np.ones(len(segment)), **values}
        table = np.rint(np.array(list(values.values()), np.float64) * _UNITS)
        sums = np.empty((len(values), segments, 1 + RESAMPLES))
        for row in range(segments):
            members = np.flatnonzero(segment == row)
            sums[:, row, 0] = table[:, members].sum(axis=1)
            weights = _poisson().take(draws.only(members).levels("resample", count=RESAMPLES))
            sums[:, row, 1:] = table[:, members] @ weights.T
        return cls(dict(zip(values, sums / _UNITS, strict=True)))

    def merge(self, other: Self) -> None:
        for key, sums in other.sums.items():
            self.sums[key] = self.sums.get(key, 0) + sums
        self.jackknifed |= other.jackknifed
        self.charts |= other.charts
        self.note(other.findings.values())

    def note(self, findings: Iterable[Finding]) -> None:
        for finding in findings:
            self.findings.setdefault((finding.subject, finding.rule), finding)


@cache
def _poisson() -> Floats:
    """The Poisson(1) count for each level of a uniform draw."""
    cumulative = np.cumsum([exp(-1) / factorial(count) for count in range(12)])
    return np.searchsorted(cumulative, (np.arange(LEVELS) + 0.5) / LEVELS).astype(np.float64)


class Sample:
    """The readers of one scenario and segment."""

    def __init__(self, summary: Summary, segment: int | None, scenario: str = "") -> None:
        self._sums = {key: sums.sum(axis=0) if segment is None else sums[segment] for key, sums in summary.sums.items()}
        self._jackknifed = {
            (subject, each.metric): each
            for subject, figures in summary.jackknifed.items()
            for each in figures
            if each.segment == segment
        }
        self._normal = np.append(0, Draws.of(0, scenario, range(RESAMPLES)).normal("jackknife")[0])
        self.readers = int(self._sums[READERS][0])
        self.whole: Sample = self if segment is None else Sample(summary, None, scenario)
        """The scenario's readers of every segment."""

    def has(self, subject: str, quantity: str) -> bool:
        return (subject, quantity) in self._sums

    def mean(self, subject: str, quantity: str) -> Estimate:
        with np.errstate(invalid="ignore"):
            means: Floats = self._sums[subject, quantity] / self._sums[READERS]
        return Estimate(means, self.readers, None if self.readers else "no reader fell in this segment")

    def rate(self, subject: str, quantity: str, per: str, lacking: str, among: str | None = None) -> Estimate:
        """One sum over another, which is also the count. `lacking` says why, should there be nothing to count.

        `among` names the sum that counts the readers, where only some were measured.
        """
        readers = self.readers if among is None else int(self._sums.get((subject, among), [0])[0])
        if not readers:
            return Estimate.missing("no reader was sampled here")
        if not self.has(subject, per) or not self._sums[subject, per][0]:
            return Estimate.missing(lacking)
        with np.errstate(invalid="ignore", divide="ignore"):
            rates: Floats = share(self._sums[subject, quantity], self._sums[subject, per], epsilon=0)
        return Estimate(rates, max(1, round(self._sums[subject, per][0])), readers=readers)

    def jackknifed(self, subject: str, metric: str, lacking: str) -> Estimate:
        """A jackknifed figure from 0 to 1, with normal draws standing in for resamples."""
        if not (each := self._jackknifed.get((subject, metric))):
            return Estimate.missing(lacking if self.readers else "no reader fell in this segment")
        values = (each.value + each.error * self._normal).clip(0, 1)
        values[0] = each.value
        return Estimate(values, each.n, each.reason, each.readers, jackknifed=True)
