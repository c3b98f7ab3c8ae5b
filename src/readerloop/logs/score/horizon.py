"""The chapters over which a return runs. All arms of a scenario share them."""

import numpy as np
import polars as pl

from readerloop.blocks import Flags
from readerloop.logs.score.population import Population

REACHED_BY = 0.05
"""Without chapters the horizon is the longest run of views that this share of readers reach. The longest run of all
would let one avid reader set everybody's return."""


class Horizon:
    def __init__(self, population: Population) -> None:
        log, scenario = population.log, population.scenario.codes
        self.chapter_of_row = log.rows["chapter"].to_numpy()
        if "chapter" in log.derived:
            runs = [population.lengths[scenario == code] for code in range(len(population.scenario.names))]
            self.last = np.array([np.quantile(each, 1 - REACHED_BY, method="higher") for each in runs], np.int32)
            self.length = self.last
        else:
            rows = pl.DataFrame({"of": scenario.astype(np.uint8).repeat(population.lengths), "at": log.rows["chapter"]})
            found = rows.group_by("of").agg(last=pl.max("at"), length=pl.n_unique("at")).sort("of")
            self.last, self.length = found["last"].to_numpy(), found["length"].to_numpy()
        last_of_row = self.last[scenario].repeat(population.lengths)
        self.counted: Flags = self.chapter_of_row <= last_of_row
        """The rows within the horizon."""
        self.finished: Flags = population.by_stream(self.chapter_of_row == last_of_row) > 0
        """The streams that hold the last chapter."""
