"""From summed arms to the rows of the result."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from readerloop.bench.estimate import Estimate, pooled
from readerloop.bench.experiment import ORACLE, Experiment
from readerloop.bench.shard import CONTROL
from readerloop.bench.summary import READERS, Key, Summary
from readerloop.bench.watch_state import BINS
from readerloop.blocks import Floats
from readerloop.methods.loading import BASELINES
from readerloop.metrics.uplift import normalised_uplift
from readerloop.records.results import ALL, Figure

METRICS = (
    "ncfu",
    "ncfu_update",
    "ncfu_blind",
    "ncfu_learned",
    "ncfu_bounded",
    "ncfu_lead",
    "ncfu_update_lead",
    "dynamic_return",
    "regret_to_oracle",
    "retention",
    "calibration_ece",
    "brier_score",
    "brier_base_rate",
)
Table = dict[Key, Estimate]
"""By subject and metric."""


class Sample:
    """The readers of one scenario and segment."""

    def __init__(self, summary: Summary, segment: int | None) -> None:
        self._sums = {key: sums.sum(axis=0) if segment is None else sums[segment] for key, sums in summary.sums.items()}
        self.readers = int(self._sums[READERS][0])

    def has(self, subject: str, quantity: str) -> bool:
        return (subject, quantity) in self._sums

    def mean(self, subject: str, quantity: str) -> Estimate:
        with np.errstate(invalid="ignore"):
            means: Floats = self._sums[subject, quantity] / self._sums[READERS]
        return Estimate(means, self.readers, None if self.readers else "no reader fell in this segment")

    def rate(self, subject: str, quantity: str, per: str, lacking: str) -> Estimate:
        """One sum over another, which is also the count. `lacking` says why, should there be nothing to count."""
        if not self.has(subject, per) or not self._sums[subject, per][0]:
            return Estimate.missing(lacking)
        with np.errstate(invalid="ignore", divide="ignore"):
            rates: Floats = self._sums[subject, quantity] / self._sums[subject, per]
        return Estimate(rates, max(1, round(self._sums[subject, per][0])), readers=self.readers)

    def ncfu(self, subject: str, arm: str, gold_arm: str) -> Estimate:
        model, floor, gold = self.mean(subject, arm), self.mean(CONTROL, "return"), self.mean(ORACLE, gold_arm)
        values = normalised_uplift(model.values, floor.values, gold.values)
        return Estimate(values, self.readers, model.reason or "the oracle did not beat no update")


def figures(experiment: Experiment, summaries: dict[str, Summary], failed: set[str]) -> Iterator[Figure]:
    """`summaries` is by scenario."""
    subjects = [*experiment.methods, ORACLE]
    segments = {ALL: None} | {name: row for row, name in enumerate(experiment.world.segments)}
    tables: dict[tuple[str, str], Table] = {}
    for segment, row in segments.items():
        by_scenario = {name: _table(Sample(summary, row), subjects, failed) for name, summary in summaries.items()}
        first = next(iter(by_scenario.values()))
        overall = {key: pooled([table[key] for table in by_scenario.values()]) for key in first}
        for scenario, table in {ALL: overall, **by_scenario}.items():
            tables[scenario, segment] = table | _derived(table, subjects)
    for subject in subjects:
        for scenario in (ALL, *summaries):
            for segment in segments:
                for (name, metric), estimate in tables[scenario, segment].items():
                    if name == subject:
                        yield estimate.figure(subject, scenario, segment, metric)


def _table(sample: Sample, subjects: list[str], failed: set[str]) -> Table:
    table: Table = {}
    for subject in subjects:
        if subject in failed:
            row = dict.fromkeys(
                _uplift(sample, ORACLE) | _confidence(sample, ORACLE), Estimate.missing("the method failed")
            )
        else:
            row = _uplift(sample, subject) | _confidence(sample, subject)
        table |= {(subject, metric): estimate for metric, estimate in row.items()}
    return table


def _uplift(sample: Sample, subject: str) -> dict[str, Estimate]:
    no_state, sees_all = Estimate.missing("the method has no state"), Estimate.missing("the oracle uses no feedback")
    return {
        "ncfu": sample.ncfu(subject, "return", "return"),
        "ncfu_update": sample.ncfu(subject, "update", "update") if sample.has(subject, "update") else no_state,
        "ncfu_blind": sample.ncfu(subject, "blind", "return") if sample.has(subject, "blind") else sees_all,
        "dynamic_return": sample.mean(subject, "return"),
        "regret_to_oracle": sample.mean(ORACLE, "return") - sample.mean(subject, "return"),
        "retention": sample.mean(subject, "retention"),
    }


def _confidence(sample: Sample, subject: str) -> dict[str, Estimate]:
    def per_claim(quantity: str) -> Estimate:
        return sample.rate(subject, quantity, "claims", "no confidence was stated")

    right = per_claim("right")
    gaps = sum(np.abs(per_claim(f"error {row}").values) for row in range(BINS))
    return {
        "calibration_ece": replace(right, values=np.asarray(gaps)),
        "brier_score": per_claim("brier"),
        "brier_base_rate": replace(right, values=right.values * (1 - right.values)),
    }


def _derived(table: Table, subjects: list[str]) -> Table:
    """Rows that follow from the others after pooling."""
    derived: Table = {}
    for subject in subjects:
        ncfu = table[subject, "ncfu"]
        derived[subject, "ncfu_bounded"] = replace(ncfu, values=ncfu.values.clip(0, 1))
        derived[subject, "ncfu_learned"] = ncfu - table[subject, "ncfu_blind"]
    for metric in ("ncfu", "ncfu_update"):
        baselines = [table[name, metric] for name in subjects if name in BASELINES and table[name, metric].n]
        best = Estimate.missing("no baseline that learns has this figure; name moving_average too")
        if len(baselines) > 1:  # no_update always runs
            best = max(baselines, key=lambda estimate: estimate.value)
        for subject in subjects:
            if subject != ORACLE and subject not in BASELINES:
                derived[subject, f"{metric}_lead"] = table[subject, metric] - best
    return derived
