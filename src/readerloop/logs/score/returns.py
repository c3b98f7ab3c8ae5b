"""Return and retention. Every reader who began stays in the count, whenever they left."""

from dataclasses import replace

import numpy as np
import polars as pl

from readerloop.bench.estimate import Estimate
from readerloop.blocks import Floats, Ints
from readerloop.logs.score.horizon import Horizon
from readerloop.logs.score.population import GOES_ON, Figures, Part, Population, estimate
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
            sums, counts = (population.table(population.by_stream(each)) for each in (values, known))
            groups = np.unique(self._group[self._blank.any(axis=1)]).tolist()
            self._means = {group: self._mean(sums, counts, np.flatnonzero(self._group == group)) for group in groups}

    def total(self, part: Part) -> Floats:
        population, cells = self._population, np.array(part.cells)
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


def returns(population: Population, horizon: Horizon) -> Figures:
    terms = {name: _Term(population, horizon, name) for name in TERMS if population.log.has(name)}
    began, finished = population.table(), population.table(horizon.finished)

    def dynamic_return(part: Part) -> Estimate:
        readers = population.resampled(part.of(began))
        totals = {name: terms[name].total(part) if name in terms else np.zeros(1) for name in TERMS}
        return estimate(reward(**totals) / np.where(readers > 0, readers, np.nan), part.of(began), "")

    def retention(part: Part) -> Estimate:
        share = estimate(population.ratio(part.of(finished), part.of(began)), part.of(began), "")
        once_each = len({(population.arm_of_cell[at], population.scenario_of_cell[at]) for at in part.cells}) == 1
        return replace(share, trials=once_each and share.n >= _FEWEST_TRIALS)

    return {
        "dynamic_return": [dynamic_return(part) for part in population.parts],
        "retention": [retention(part) for part in population.parts],
    }
