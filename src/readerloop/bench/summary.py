"""What a shard hands back: sums over its readers, for the sample itself and for each bootstrap resample.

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
from readerloop.metrics.intervals import RESAMPLES, Jackknifed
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
    measured: dict[str, list[Jackknifed]] = field(default_factory=dict)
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
        self.measured |= other.measured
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
