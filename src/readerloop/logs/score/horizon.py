"""The chapters over which a return runs. All arms of a scenario share them."""

import numpy as np
import polars as pl

from readerloop.blocks import Flags, Ints
from readerloop.logs.score.population import Population

REACHED_BY = 0.05
"""Without chapters the horizon is the longest run of views that this share of readers reach. The longest run of all
would let one avid reader set everybody's return."""


class Horizon:
    def __init__(self, population: Population, most: int | None = None) -> None:
        """`most` keeps only that many chapters of each scenario, from its first."""
        self.most = most
        self.chapter_of_row = population.log.rows["chapter"].to_numpy()
        self.chapters = [each[:most] for each in _chapters(population, most is None)]
        """For each scenario, in order."""
        self.length = np.array([len(each) for each in self.chapters])
        last = np.array([each[-1] for each in self.chapters], np.int32)
        last_of_row = last[population.scenario.codes].repeat(population.lengths)
        self.counted: Flags = self.chapter_of_row <= last_of_row
        """The rows within the horizon."""
        self.finished: Flags = np.zeros(len(population.starts), np.bool_)
        """The streams that hold the last chapter."""
        self.finished[population.stream_of_row[self.chapter_of_row == last_of_row]] = True


def widely_reached(furthest: Ints) -> int:
    """From each reader's furthest chapter to the furthest that `REACHED_BY` of them reach."""
    return int(np.quantile(furthest, 1 - REACHED_BY, method="higher"))


def _chapters(population: Population, cut_runs: bool) -> list[Ints]:
    log, scenario = population.log, population.scenario.codes
    if "chapter" in log.derived:
        runs = (population.lengths[scenario == code] for code in range(len(population.scenario.names)))
        return [np.arange(widely_reached(each) if cut_runs else each.max()) + 1 for each in runs]
    rows = pl.DataFrame({"of": scenario.astype(np.uint8).repeat(population.lengths), "at": log.rows["chapter"]})
    return [each.to_numpy() for each in rows.group_by("of").agg(pl.col("at").unique().sort()).sort("of")["at"]]
