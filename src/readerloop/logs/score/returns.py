"""Return and retention. Every reader who began stays in the count, whenever they left.

Where all readers of a scenario are followed to their end, these are plain means. Elsewhere Kaplan-Meier weighs rows.
"""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from readerloop.blocks import Flags, Floats, Ints
from readerloop.core.errors import shown
from readerloop.core.results import ALL
from readerloop.logs.log import GOES_ON, UNSEEN
from readerloop.logs.score.follow_up import FollowedReaders
from readerloop.logs.score.horizon import Horizon
from readerloop.logs.score.population import Figures, Population, Subgroup, estimate
from readerloop.logs.survival.gaps import UNSEEN_ERROR
from readerloop.logs.survival.kaplan_meier import KaplanMeier, Mean, ratio
from readerloop.metrics.intervals import Estimate
from readerloop.metrics.uplift import reward

_FEWEST_TRIALS = 10
TERMS = {
    "rating": (pl.col("rating") - 1) / 4,
    "continued": pl.col("continued").fill_null(pl.when(GOES_ON).then(True)),
    "reread": pl.col("reread").fill_null(False),
    "fast_swipe": pl.col("fast_swipe").fill_null(False),
    "fatigue": pl.col("fatigue"),
}
"""The arguments of `reward`. What is still blank here takes the mean of its arm and scenario."""


class _Term:
    """One column's share of the return. The mean that fills its blanks is worked out anew in every resample."""

    def __init__(self, population: Population, horizon: Horizon, name: str) -> None:
        self._population = population
        column = population.log.rows.select(TERMS[name]).to_series()
        known, values = column.is_not_null().to_numpy(), column.cast(pl.Float32).fill_null(0).to_numpy()
        chapters = horizon.length[population.scenario.codes]
        self._known = population.table(population.by_stream(values * horizon.counted) / chapters)
        self._means: dict[int, Floats] = {}
        self._group = population.arm_of_cell * len(population.scenario.names) + population.scenario_of_cell
        if not known.all():
            self._blank = population.table(population.by_stream(~known & horizon.counted) / chapters)
            sums, counts = (population.table(population.by_stream(each * horizon.counted)) for each in (values, known))
            groups = np.unique(self._group[self._blank.any(axis=1)]).tolist()
            self._means = {group: self._mean(sums, counts, np.flatnonzero(self._group == group)) for group in groups}

    def total(self, part: Subgroup) -> Floats:
        population, cells = self._population, np.array(part.cells, np.intp)
        total = population.resampled(part.of(self._known))
        for group in sorted(self._means.keys() & self._group[cells].tolist()):
            own = cells[self._group[cells] == group]
            total += self._means[group] * population.resampled(self._blank[own].sum(axis=0))
        return total

    def _mean(self, sums: Floats, counts: Floats, cells: Ints) -> Floats:
        """Without any value, the scenario's mean or else the log's, since 0 would make up a difference between arms."""
        scenario = self._population.scenario_of_cell
        wider = (cells, np.flatnonzero(scenario == scenario[cells[0]]), np.arange(len(scenario)))
        cells = next((each for each in wider if counts[each].any()), cells)
        means = self._population.ratio(sums[cells].sum(axis=0), counts[cells].sum(axis=0))
        return np.nan_to_num(means, nan=float(np.nan_to_num(means[0])))


class _Means(NamedTuple):
    """The sample's and each resample's."""

    dynamic_return: Floats
    retention: Floats


class _Censored:
    """The means of each cohort, resampled to first order."""

    def __init__(self, population: Population, horizon: Horizon) -> None:
        self._population, self._horizon, log = population, horizon, population.log
        terms = TERMS | {
            "continued": pl.when(pl.col(UNSEEN).is_not_null()).then(GOES_ON) if log.has(UNSEEN) else "continued"
        }
        columns = {name: log.rows.select(terms[name]).to_series() for name in TERMS if log.has(name)}
        self._known = {name: each.is_not_null().to_numpy() for name, each in columns.items()}
        self._values = {name: each.cast(pl.Float32).fill_null(0).to_numpy() for name, each in columns.items()}
        self._found: dict[tuple[int, int, int | None], _Means | str] = {}

    def means(self, arm: int, scenario: int, segment: int | None) -> _Means | str:
        """Or why there are none."""
        if (key := (arm, scenario, segment)) not in self._found:
            self._found[key] = self._horizon.unknown.get((arm, scenario)) or self._estimated(*key)
        return self._found[key]

    def _estimated(self, arm: int, scenario: int, segment: int | None) -> _Means | str:
        horizon, segments = self._horizon, self._population.segment
        cohort = horizon.cohorts[arm, scenario]
        if segment is not None:
            streams = cohort.streams[segments.codes[cohort.streams] == segment]
            cohort = horizon.follow_up.cohort(streams, horizon.chapters[scenario])
            if reason := horizon.why_unknown(cohort.survival, f"the segment {shown(segments.names[segment])}"):
                return reason
        survival, nothing = cohort.survival, np.zeros(1, np.float32)
        terms = {name: self._term(name, cohort, scenario) if name in self._values else nothing for name in TERMS}
        earned = survival.total(reward(**terms))
        own_step = reward(nothing, survival.weight @ survival.expected_unseen + nothing, nothing, nothing, nothing)
        earned = earned._replace(unseen=earned.unseen + float(own_step[0]))
        kept = survival.total(survival.chapter == survival.chapters - 1)
        means = (self._resampled(each, cohort, (arm, scenario)) for each in (earned, kept))
        return _Means(next(means) / survival.chapters, next(means).clip(0, 1))

    def _term(self, name: str, cohort: FollowedReaders, scenario: int) -> Floats:
        values, known = self._values[name].take(cohort.rows), self._known[name].take(cohort.rows)
        if name == "continued":
            values, known = _continuing(cohort.survival, values, known)
        filled = cohort.survival.filled(values, known)
        return np.full(len(values), self._wider_mean(name, scenario)) if filled is None else filled

    def _wider_mean(self, name: str, scenario: int) -> float:
        population, known = self._population, self._known[name]
        own = known & (population.scenario.codes == scenario).repeat(population.lengths)
        return next((float(self._values[name][each].mean()) for each in (own, known) if each.any()), 0.0)

    def _resampled(self, mean: Mean, cohort: FollowedReaders, seed: tuple[int, int]) -> Floats:
        population = self._population
        moved = np.bincount(population.cluster[cohort.streams], mean.influence, minlength=population.clusters)
        values = population.spread(mean.value, moved.astype(np.float64))
        values[1:] += UNSEEN_ERROR * mean.unseen * np.random.default_rng([2, *seed]).normal(size=len(values) - 1)
        return values


def _continuing(survival: KaplanMeier, values: Floats, known: Flags) -> tuple[Floats, Flags]:
    """Values whose sum in each chapter is its views times the rate among its rows at risk, and whether it has any."""
    if survival.unseen is None and known.all():
        return values, known
    if survival.unread is not None:
        known = known & ~survival.unread
    shown_if_so = known if survival.unseen is None else known - survival.unseen
    exposure = survival.by_chapter(shown_if_so)
    rate = ratio(survival.by_chapter(values), exposure).take(survival.chapter)
    spread = rate + ratio(survival.views, exposure).take(survival.chapter) * (values - rate * shown_if_so)
    return spread, (exposure > 0).take(survival.chapter)


def returns(population: Population, horizon: Horizon) -> Figures:
    groups = list(zip(population.arm_of_cell.tolist(), population.scenario_of_cell.tolist(), strict=True))
    names = [name for name in TERMS if population.log.has(name) and not horizon.cohorts.keys() >= set(groups)]
    terms = {name: _Term(population, horizon, name) for name in names}
    censored = _Censored(population, horizon) if horizon.cohorts else None
    began, finished = population.table(), population.table(horizon.finished)

    def estimates(part: Subgroup) -> tuple[Estimate, Estimate]:
        cells = defaultdict(list)
        for at in part.cells:
            cells[groups[at]].append(at)
        whole = replace(part, cells=tuple(at for at in part.cells if groups[at] not in horizon.cohorts))
        readers, kept = population.resampled(part.of(began)), population.resampled(whole.of(finished))
        earned = reward(**{name: terms[name].total(whole) if name in terms else np.zeros(1) for name in TERMS})
        readers, counts = np.where(readers > 0, readers, np.nan), part.of(began)
        for group, own in cells.items():
            if censored and group in horizon.cohorts:
                segment = None if part.segment == ALL else int(population.segment_of_cell[own[0]])
                if isinstance(means := censored.means(*group, segment), str):
                    return (estimate(np.full(len(readers), np.nan), counts, means),) * 2
                size = population.resampled(began[own].sum(axis=0))
                earned, kept = earned + size * means.dynamic_return, kept + size * means.retention
        retention = estimate(kept / readers, counts, "")
        are_trials = len(cells) == 1 and whole == part and retention.n >= _FEWEST_TRIALS
        return estimate(earned / readers, counts, ""), replace(retention, trials=are_trials)

    earned, kept = zip(*map(estimates, population.parts), strict=True)
    return {"dynamic_return": list(earned), "retention": list(kept)}
