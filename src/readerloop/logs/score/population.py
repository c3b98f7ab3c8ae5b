"""Who is in a log, and the parts of it that get figures.

A cell is one arm, scenario and segment. A cluster is a few readers, who enter a bootstrap resample together with all
their rows in every arm. Sums are kept by cell and cluster, so a resample costs the same however long the log is.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
import polars as pl

from readerloop.blocks import Floats, Ints
from readerloop.core.errors import InputError
from readerloop.core.results import ALL
from readerloop.logs.log import ViewLog
from readerloop.metrics.intervals import RESAMPLES, Estimate
from readerloop.metrics.sums import Array

CLUSTERS = 400
MOST = {"arm": 50, "scenario": 100, "segment": 100}
MOST_PARTS = 2000
STREAMS_AT_ONCE = 1 << 13
_LOGGED_ALL = "all (logged)"


@dataclass(frozen=True)
class Subgroup:
    subject: str
    scenario: str
    segment: str
    cells: tuple[int, ...]

    def of(self, table: Floats) -> Floats:
        """From sums by cell and cluster to this part's sums by cluster."""
        sums: Floats = table[list(self.cells)].sum(axis=0)
        return sums


Figures = dict[str, list[Estimate]]
"""By metric, an estimate for each part."""


class Labels(NamedTuple):
    names: list[str]
    codes: Ints
    """For each stream, the place of its name."""


class Population:
    """Arrays are by stream unless their name says otherwise. A stream keeps the segment of its first row."""

    def __init__(self, log: ViewLog) -> None:
        self.log = log
        self.stream_of_row = log.rows["stream"].to_numpy()
        self.starts = np.flatnonzero(np.concatenate([[True], self.stream_of_row[1:] != self.stream_of_row[:-1]]))
        self.lengths = np.diff(self.starts, append=log.rows.height)
        self.arm, self.scenario, self.segment = map(self._labels, MOST)
        ranks = _ranks(log.rows["reader"].gather(self.starts))
        self.readers = int(ranks.max()) + 1
        self.reader = np.random.default_rng(0).permutation(self.readers)[ranks]
        """Numbered in a fixed shuffled order, so that any range of numbers is a random sample."""
        self.clusters = min(self.readers, CLUSTERS)
        self.cluster = (self.reader % self.clusters).astype(np.int16)
        labels = (self.arm, self.scenario, self.segment)
        shape = [len(each.names) for each in labels]
        found, cell = np.unique(np.ravel_multi_index([each.codes for each in labels], shape), return_inverse=True)
        self.arm_of_cell, self.scenario_of_cell, self.segment_of_cell = np.unravel_index(found, shape)
        self.parts = self._parts()
        self.cell = cell.astype(np.int16)
        self._slot = (cell * self.clusters + self.cluster).astype(np.int32)

    def table(self, values: Array | None = None, streams: Ints | None = None) -> Floats:
        """Sums by cell and cluster, of a value for each stream or for each of `streams`. Without values, counts."""
        if streams is not None and self.is_every_row(streams):
            values = self.lengths if values is None else self.by_stream(values)
        elif streams is not None:
            values = np.bincount(streams, values, minlength=len(self.starts))
        sums = np.bincount(self._slot, values, minlength=len(self.arm_of_cell) * self.clusters)
        return sums.reshape(-1, self.clusters).astype(np.float64, copy=False)

    def is_every_row(self, streams: Ints) -> bool:
        """`streams` is `stream_of_row`, perhaps with rows left out."""
        return len(streams) == len(self.stream_of_row)

    def of_rows(self, values: Array, streams: Ints) -> Array:
        """From a value for each stream to one for each of `streams`."""
        return values.repeat(self.lengths) if self.is_every_row(streams) else values.take(streams)

    def by_stream(self, values: Array) -> Floats:
        """Sums of a value for each row."""
        sums = []
        for at in range(0, len(self.starts), STREAMS_AT_ONCE):
            starts = self.starts[at : at + STREAMS_AT_ONCE]
            end = starts[-1] + self.lengths[at + len(starts) - 1]
            sums.append(np.add.reduceat(values[starts[0] : end].astype(np.float64), starts - starts[0]))
        return np.concatenate(sums)

    def resampled(self, sums: Floats) -> Floats:
        """From sums by cluster to the total of the sample, and then of each resample."""
        totals: Floats = np.einsum("...c,rc->...r", sums, self._weights)  # too small to gain from the threads of `@`
        return totals

    def ratio(self, above: Floats, below: Floats) -> Floats:
        """One resampled total over another. NaN where the lower one is 0."""
        total = self.resampled(below)
        return self.resampled(above) / np.where(total > 0, total, np.nan)

    def spread(self, value: float, influence: Floats) -> Floats:
        """A value, and its resamples to first order from how far each cluster moves it."""
        moved = self.resampled(influence)
        resamples: Floats = value + (moved - moved[0])
        return resamples

    @cached_property
    def _weights(self) -> Floats:
        drawn = np.random.default_rng(1).multinomial(self.clusters, [1 / self.clusters] * self.clusters, RESAMPLES)
        return np.vstack([np.ones(self.clusters), drawn])

    def _labels(self, kind: str) -> Labels:
        if not self.log.has(kind):
            return Labels([ALL], np.zeros(len(self.starts), np.intp))
        column = self.log.rows[kind].gather(self.starts)
        names = column.unique().sort()
        if len(names) > MOST[kind]:
            raise InputError(
                f"the column {kind} has {len(names):,} different values, and the limit is {MOST[kind]}",
                path=self.log.path,
                mend=f"Merge some, or name another column with --column {kind}=NAME",
            )
        codes = column.cast(pl.Enum(names)).to_physical().to_numpy().astype(np.intp)
        return Labels([_LOGGED_ALL if name == ALL and len(names) > 1 else name for name in names], codes)

    def _parts(self) -> list[Subgroup]:
        """Those that have a reader: arms before `all`, and in each the overall part first."""
        cells: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for cell, codes in enumerate(zip(self.arm_of_cell, self.scenario_of_cell, self.segment_of_cell, strict=True)):
            names = (
                each.names[code] for each, code in zip((self.arm, self.scenario, self.segment), codes, strict=True)
            )
            for key in product(*({ALL, name} for name in names)):
                cells[key].append(cell)
            if len(cells) > MOST_PARTS:
                raise InputError(
                    f"arms, scenarios and segments make more than {MOST_PARTS:,} combinations, which is the limit",
                    path=self.log.path,
                    mend="Merge some, or score the scenarios one at a time",
                )
        order = sorted(cells, key=lambda key: (key[0] == ALL, key[0], key[1] != ALL, key[1], key[2] != ALL, key[2]))
        return [Subgroup(key[0], key[1], key[2], tuple(cells[key])) for key in order]


def _ranks(readers: pl.Series) -> Ints:
    """Each one's place in the alphabet, from 0. Reading a log leaves them in that order."""
    ranks = readers.rle_id() if readers.is_sorted() else readers.rank("dense") - 1
    return ranks.to_numpy()


def estimate(values: Floats, counts: Floats, reason: str) -> Estimate:
    """`counts` is by cluster, and `reason` says why the value would be undefined."""
    return Estimate(values, round(counts.sum()), reason, int(np.count_nonzero(counts)))


def by_cell(population: Population, streams: Ints, *columns: Array) -> list[list[Array]]:
    """For each cell, the clusters of its rows and then its rows of each column."""
    cell = population.of_rows(population.cell, streams)
    order = np.argsort(cell, kind="stable")
    ends = population.table(streams=streams).sum(axis=1).cumsum().astype(np.intp)
    clusters = population.of_rows(population.cluster, streams)
    pieces = [np.split(column.take(order), ends[:-1]) for column in (clusters, *columns)]
    return [list(each) for each in zip(*pieces, strict=True)]


def by_part(population: Population, streams: Ints, *columns: Array) -> Iterator[list[Array]]:
    """The same for each part in turn."""
    cells = by_cell(population, streams, *columns)
    for part in population.parts:
        yield [np.concatenate(each) for each in zip(*(cells[at] for at in part.cells), strict=True)]
