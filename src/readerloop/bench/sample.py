"""The readers of one scenario and segment, and the estimates that their sums give."""

import numpy as np

from readerloop.bench.experiment import ORACLE
from readerloop.bench.summary import CONTROL, READERS, Summary
from readerloop.blocks import Floats
from readerloop.metrics.intervals import RESAMPLES, Estimate
from readerloop.metrics.uplift import normalised_uplift
from readerloop.sim.draws import Draws


class Sample:
    def __init__(self, summary: Summary, segment: int | None, scenario: str = "") -> None:
        self._sums = {key: sums.sum(axis=0) if segment is None else sums[segment] for key, sums in summary.sums.items()}
        self._measured = {
            (subject, each.metric): each
            for subject, figures in summary.measured.items()
            for each in figures
            if each.segment == segment
        }
        self._normal = np.append(0, Draws.of(0, scenario, range(RESAMPLES)).normal("jackknife")[0])
        self.readers = int(self._sums[READERS][0])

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
            rates: Floats = self._sums[subject, quantity] / self._sums[subject, per]
        return Estimate(rates, max(1, round(self._sums[subject, per][0])), readers=readers)

    def ncfu(self, subject: str, arm: str, gold_arm: str) -> Estimate:
        model, floor, gold = self.mean(subject, arm), self.mean(CONTROL, "return"), self.mean(ORACLE, gold_arm)
        values = normalised_uplift(model.values, floor.values, gold.values)
        return Estimate(values, self.readers, model.reason or "the oracle did not beat no update")

    def measured(self, subject: str, metric: str, lacking: str) -> Estimate:
        """A jackknifed figure from 0 to 1, with normal draws standing in for resamples."""
        if not (each := self._measured.get((subject, metric))):
            return Estimate.missing(lacking if self.readers else "no reader fell in this segment")
        values = (each.value + each.error * self._normal).clip(0, 1)
        values[0] = each.value
        return Estimate(values, each.n, each.reason, each.readers)
