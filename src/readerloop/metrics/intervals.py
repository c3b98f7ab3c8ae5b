"""95% intervals: the bootstrap for ratios of sums, Wilson's for shares of trials, and the jackknife for the rest."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from math import isnan, nan, sqrt
from statistics import NormalDist
from typing import NamedTuple, Self

import numpy as np

from readerloop.core.results import Figure
from readerloop.metrics.sums import Array

RESAMPLES = 1000
_TAIL = 0.025
_FEWEST = 10
"""Fewer readers than this cannot show their own spread."""
_GROUPS = 6
_STUDENT = 1.31
"""Student's t over the normal quantile at 97.5%, for five degrees of freedom."""


@dataclass(frozen=True)
class Estimate:
    """A figure with its bootstrap resamples."""

    values: Array
    """The sample's value, then each resample's. NaN where it is undefined."""
    n: int
    reason: str | None = None
    """Why the value is undefined, should it be."""
    readers: int | None = None
    """How many readers the resamples are drawn from, where `n` counts something else."""
    trials: bool = False
    """A share of `n` trials. No resample of ten clean trials holds a fault, so these get Wilson's interval."""
    jackknifed: bool = False
    """Normal draws stand in for some of the resamples."""

    @classmethod
    def missing(cls, reason: str) -> Self:
        return cls(np.array([np.nan]), 0, reason)

    @property
    def value(self) -> float:
        return float(self.values[0])

    def withheld(self, reason: str | None) -> Self:
        """Null if there is a reason. It keeps its count, so that no mean over scenarios passes over it."""
        return replace(self, values=np.full_like(self.values, nan), reason=reason) if reason and self.n else self

    def __sub__(self, other: Self) -> "Estimate":
        """The paired difference."""
        return combined(np.subtract, self, other)

    def figure(self, subject: str, scenario: str, segment: str, metric: str) -> Figure:
        value, low, high, reason = None, None, None, self.reason
        if not isnan(self.value):
            value = self.value
            low, high, reason = self._interval()
        return Figure(
            subject=subject,
            scenario=scenario,
            segment=segment,
            metric=metric,
            value=value,
            low=low,
            high=high,
            n=self.n,
            reason=reason,
        )

    def _interval(self) -> tuple[float | None, float | None, str | None]:
        if self.trials:
            return *wilson(self.value, self.n), None
        resamples = self.values[1:]
        ascending = np.sort(resamples)
        defined = ascending[: ascending.searchsorted(nan)]
        readers = min(self.n, self.readers or self.n)
        if readers < _FEWEST or len(defined) < (1 - _TAIL) * len(resamples):
            return None, None, "too few readers for an interval"
        tail = _expanded_tail(readers)
        low, high = np.interp([tail, 1 - tail], _ranks(len(defined)), defined).tolist()
        return min(low, self.value), max(high, self.value), None


def combined(formula: Callable[..., Array], *parts: Estimate) -> Estimate:
    """A formula applied resample by resample. Count and reason are the first undefined part's, or else the first's."""
    telling = next((part for part in parts if isnan(part.value)), parts[0])
    values = formula(*(part.values for part in parts))
    return replace(telling, values=values, jackknifed=any(part.jackknifed for part in parts))


def pooled(estimates: Sequence[Estimate]) -> Estimate:
    """The mean with equal weights of those that had anything to measure. It is undefined if one of them is."""
    measured = [estimate for estimate in estimates if estimate.n]
    if not measured:
        return estimates[0]
    reason = next((estimate.reason for estimate in measured if isnan(estimate.value)), None)
    values = np.mean([estimate.values for estimate in measured], axis=0)
    readers = sum(each.readers or each.n for each in measured)
    return Estimate(
        values, sum(each.n for each in measured), reason, readers, measured[0].trials, measured[0].jackknifed
    )


@lru_cache(maxsize=64)
def _ranks(count: int) -> Array:
    return np.linspace(0, 1, count)


def wilson(share: float, n: float) -> tuple[float, float]:
    weight = NormalDist().inv_cdf(1 - _TAIL) ** 2 / n
    centre, half = share + weight / 2, sqrt(weight * share * (1 - share) + weight**2 / 4)
    return min(share, max(0, (centre - half) / (1 + weight))), max(share, min(1, (centre + half) / (1 + weight)))


@lru_cache(maxsize=4096)
def _expanded_tail(n: int) -> float:
    """The percentile bootstrap is too narrow in small samples. Widen it as Student's t widens the normal interval."""
    normal = NormalDist()
    z = normal.inv_cdf(1 - _TAIL)
    t = z + (z**3 + z) / (4 * (n - 1)) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * (n - 1) ** 2)
    return normal.cdf(-t * sqrt(n / (n - 1)))


class Jackknifed(NamedTuple):
    """A figure of one segment, or of all, with its standard error."""

    metric: str
    segment: int | None
    value: float
    error: float
    n: int
    readers: int
    reason: str
    """Why the value is NaN, should it be."""


def jackknife(
    statistics: Callable[[Array], dict[str, float]], segment: Array, segments: int, rows: Array, reason: str
) -> list[Jackknifed]:
    """`statistics` takes the readers to use, and `rows` says how much each adds to the count."""
    measured, group = [], np.arange(len(segment)) % _GROUPS
    for row in (None, *range(segments)):
        members = np.ones(len(segment), np.bool_) if row is None else segment == row
        if members.any():
            partial = [statistics(rest) for left in range(_GROUPS) if (rest := members & (group != left)).any()]
            for metric, value in statistics(members).items():
                spread = float(np.std([each[metric] for each in partial])) if len(partial) == _GROUPS else nan
                error = _STUDENT * spread * sqrt(_GROUPS - 1)
                measured.append(
                    Jackknifed(metric, row, value, error, int(rows[members].sum()), int(members.sum()), reason)
                )
    return measured
