"""From summed arms to the rows of the result."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

import numpy as np

from readerloop.bench.experiment import FURTHER_ARMS, LEADERBOARD, ORACLE, Experiment
from readerloop.bench.measures import Measurement, Row, measurements, measurements_for
from readerloop.bench.resamples import Resamples, can_pair
from readerloop.bench.summary import CONTROL, READERS, Sample, Summary
from readerloop.bench.unread import WITHOUT_READING, unread_methods
from readerloop.core.results import ALL, Figure
from readerloop.methods.loading import BASELINES
from readerloop.metrics.intervals import Estimate, pooled
from readerloop.metrics.uplift import bounded_uplift

Table = dict[str, Row]
"""By subject."""
LEFT_OUT = "it was left out to keep within --max-calls"


def figures(
    experiment: Experiment, summaries: dict[str, Summary], void: Mapping[str, str], resamples: Resamples | None = None
) -> Iterator[Figure]:
    """`summaries` is by scenario, and `void` gives the reason for each method that has no figures.

    `resamples`, if given, is filled with those that another run can be paired with.
    """
    subjects = [*experiment.methods, ORACLE]
    taken = measurements_for(experiment)
    gaps = {subject: dict.fromkeys(experiment.left_out, LEFT_OUT) for subject in subjects}
    for subject, finding in unread_methods(experiment, summaries.values()).items():
        gaps[subject] |= {name: finding.evidence["reason"] for name in taken if name not in WITHOUT_READING}
    named = () if experiment.leaderboard_only else experiment.world.segments
    segments = {ALL: None} | {name: place for place, name in enumerate(named)}
    tables: dict[tuple[str, str], Table] = {}
    for segment, place in segments.items():
        samples = {name: Sample(summary, place, name) for name, summary in summaries.items()}
        by_scenario = {
            name: {
                subject: _void_row(taken, void[subject])
                if subject in void
                else _row(sample, subject, taken, gaps[subject])
                for subject in subjects
            }
            for name, sample in samples.items()
        }
        overall = {
            subject: {metric: pooled([table[subject][metric] for table in by_scenario.values()]) for metric in metrics}
            for subject, metrics in next(iter(by_scenario.values())).items()
        }
        tables |= {(name, segment): _with_derived(table) for name, table in {ALL: overall, **by_scenario}.items()}
    for subject in subjects:
        for scenario in (ALL, *summaries):
            for segment in segments:
                for metric, estimate in tables[scenario, segment][subject].items():
                    if experiment.leaderboard_only and metric not in LEADERBOARD:
                        continue
                    figure = estimate.figure(subject, scenario, segment, metric)
                    if resamples is not None and can_pair(figure, estimate):
                        resamples[subject, scenario, metric] = estimate
                    yield figure


def metric_names() -> list[str]:
    """Every row that a method has."""
    return list(_with_derived({"method": _void_row(measurements(), "")})["method"])


def metrics_of(part: str) -> Collection[str]:
    """The rows that are null if this is in `Experiment.left_out`."""
    if part == FURTHER_ARMS:
        return "ncfu_update", "ncfu_blind", "ncfu_learned", "ncfu_update_lead"
    return _void_row({part: measurements()[part]}, "").keys()


def _row(sample: Sample, subject: str, taken: dict[str, Measurement], gaps: Mapping[str, str]) -> Row:
    """`gaps` says why a measurement was not taken."""
    row: Row = {}
    for name, measurement in taken.items():
        if name in gaps and (subject != ORACLE or measurement.of_oracle):
            row |= _void_row({name: measurement}, gaps[name])
        elif subject != ORACLE or measurement.of_oracle:
            estimates = measurement.estimates(sample, subject)
            if sample.has(subject, f"{name} failed"):
                estimates = dict.fromkeys(estimates, Estimate.missing("the method failed when this was measured"))
            row |= estimates
    if FURTHER_ARMS in gaps and "uplift" not in gaps and subject != ORACLE:
        row |= dict.fromkeys(("ncfu_update", "ncfu_blind"), Estimate.missing(gaps[FURTHER_ARMS]))
    return row


def _void_row(taken: dict[str, Measurement], reason: str) -> Row:
    nobody = np.zeros((1, 1))
    keys = [READERS, (CONTROL, "return"), (CONTROL, "retention"), (ORACLE, "return")]
    row = _row(Sample(Summary(dict.fromkeys(keys, nobody)), None), CONTROL, taken, {})
    return dict.fromkeys(row, Estimate.missing(reason))


def _with_derived(table: Table) -> Table:
    """Add the rows that follow from the others after pooling."""
    best = {}
    for metric in ("ncfu", "ncfu_update"):
        baselines = [each[metric] for name, each in table.items() if name in BASELINES and each[metric].n]
        best[metric] = Estimate.missing("no baseline that learns has this figure; name moving_average too")
        if len(baselines) > 1:  # no_update always runs
            best[metric] = max(baselines, key=lambda estimate: estimate.value)
    derived = {}
    for subject, each in table.items():
        ncfu = each["ncfu"]
        more = {
            "ncfu_bounded": replace(ncfu, values=bounded_uplift(ncfu.values)),
            "ncfu_learned": ncfu - each["ncfu_blind"],
        }
        if subject != ORACLE and subject not in BASELINES:
            more |= {f"{metric}_lead": each[metric] - rival for metric, rival in best.items()}
        derived[subject] = {"ncfu": ncfu, **more, **each}
    return derived
