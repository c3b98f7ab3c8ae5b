"""Logged predictions against what readers did. Each figure uses the rows where both of its columns have a value."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from readerloop.blocks import Floats, Ints
from readerloop.logs.score.population import STREAMS_AT_ONCE, Figures, Population, by_cell, estimate
from readerloop.metrics.calibration import BINS, bin_of, calibration_error, squared_errors
from readerloop.metrics.fidelity import base_rate_fidelity, weighed
from readerloop.metrics.intervals import Estimate, combined
from readerloop.metrics.ranking import ClassScores, wins_within
from readerloop.metrics.sums import EPSILON, Array, blocks

PREDICTED_BY = {
    "continued": "p_continue",
    "commented": "p_comment",
    "fast_swipe": "p_fast_swipe",
    "dwell_seconds": "predicted_dwell_seconds",
}
EVENTS = ("continued", "commented", "fast_swipe")
COMPONENTS = ("auc_continue", "auprc_comment", "norm_mae_log_dwell", "ece_behavior")
_NO_PAIRS = "no row here has both the prediction and its outcome"
LEVELS = 4096
_EDGES_FROM = 1 << 18
_STEPS = 1 << 20


class Pairs(NamedTuple):
    stream: Ints
    happened: Array
    predicted: Array


Measure = Callable[[Population, Pairs], Iterator[Estimate]]


def pairs(population: Population, outcome: str) -> Pairs:
    rows = population.log.rows.select("stream", outcome, PREDICTED_BY[outcome]).drop_nulls()
    return Pairs(*(column.to_numpy() for column in rows))


def is_predicted(population: Population, outcome: str) -> bool:
    return population.log.has(outcome) and population.log.has(PREDICTED_BY[outcome])


def predictions(population: Population, pool: Executor) -> Figures:
    """The figures whose columns the log has."""

    def measured(outcome: str, measure: Measure) -> list[Estimate]:
        return list(measure(population, pairs(population, outcome)))

    jobs = {
        metric: pool.submit(measured, outcome, measure)
        for metric, (outcome, measure) in _MEASURES.items()
        if is_predicted(population, outcome)
    }
    events = (event for event in EVENTS if is_predicted(population, event))
    calibrations = {event: pool.submit(measured, event, _ece) for event in events}
    found, errors = ({name: job.result() for name, job in each.items()} for each in (jobs, calibrations))
    if "continued" in errors:
        found["calibration_ece"] = errors["continued"]
    if "continued" in errors and "commented" in errors:
        found["ece_behavior"] = [_mean_error(*each) for each in zip(*errors.values(), strict=True)]
    if all(name in found for name in COMPONENTS):
        components = zip(*(found[name] for name in COMPONENTS), strict=True)
        found["behavior_fidelity"] = [_composed(weighed, *each) for each in components]
    if population.log.has("commented") and population.log.has("dwell_seconds"):
        found["base_rate_fidelity"] = list(_base_rate(population))
    return found


def _composed(formula: Callable[..., Floats], *parts: Estimate) -> Estimate:
    return replace(combined(formula, *parts), readers=min(part.readers or 0 for part in parts))


def _mean_error(continuing: Estimate, commenting: Estimate, *swiping: Estimate) -> Estimate:
    given = (each for each in swiping if each.n)
    return _composed(lambda *errors: np.mean(errors, axis=0), continuing, commenting, *given)


def _why(counts: Floats, reason: str = "") -> str:
    return reason if counts.any() else _NO_PAIRS


class _Ranked(NamedTuple):
    """One cell's rows, and how many are of each kind."""

    cluster: Ints
    kind: Ints
    counts: Ints
    classes: ClassScores

    @classmethod
    def of(cls, cluster: Ints, happened: Array, predicted: Array, kind: Ints) -> "_Ranked":
        return cls(cluster, kind, np.bincount(kind, minlength=2 * LEVELS), ClassScores.of(happened, predicted))


def _ranked(
    population: Population,
    rows: Pairs,
    metric: Callable[[ClassScores], float],
    influence: Callable[[Ints], Floats],
    reason: str,
) -> Iterator[Estimate]:
    table = population.table(streams=rows.stream)
    cells = [_Ranked.of(*each) for each in by_cell(population, *rows, kinds(rows.happened, rows.predicted))]
    for part in population.parts:
        own = [cells[at] for at in part.cells]
        value, moved = metric(ClassScores.joined([cell.classes for cell in own])), np.zeros(population.clusters)
        if not np.isnan(value):
            slopes = influence(np.sum([cell.counts for cell in own], axis=0))
            for of, each in (block for cell in own for block in blocks(cell.cluster, cell.kind)):
                moved += np.bincount(of, slopes.take(each), minlength=len(moved))
        yield estimate(population.spread(value, moved).clip(0, 1), part.of(table), _why(part.of(table), reason))


def _auc(population: Population, rows: Pairs) -> Iterator[Estimate]:
    return _ranked(
        population, rows, ClassScores.auc, auc_influence, "it needs rows that continued and rows that did not"
    )


def _precision(population: Population, rows: Pairs) -> Iterator[Estimate]:
    return _ranked(population, rows, ClassScores.average_precision, precision_influence, "nobody commented")


def _auc_within(population: Population, rows: Pairs) -> Iterator[Estimate]:
    won, compared = np.zeros((2, len(population.starts)))
    cuts = np.searchsorted(rows.stream, np.arange(0, len(won), STREAMS_AT_ONCE, dtype=rows.stream.dtype))
    for stream, happened, predicted in zip(*(np.split(column, cuts[1:]) for column in rows), strict=True):
        for of, wins, count in wins_within(stream, happened, predicted):
            np.add.at(won, of, wins)
            np.add.at(compared, of, count.astype(np.float64))
    tables = [
        *(population.table(each) for each in (won, compared, compared > 0)),
        population.table(streams=rows.stream),
    ]
    for part in population.parts:
        above, below, readers, counts = map(part.of, tables)
        yield estimate(population.ratio(above, below), readers, _why(counts, "no reader both continued and did not"))


def _brier(population: Population, rows: Pairs) -> Iterator[Estimate]:
    errors = population.table(squared_errors(rows.predicted, rows.happened), rows.stream)
    table = population.table(streams=rows.stream)
    for part in population.parts:
        yield estimate(population.ratio(part.of(errors), part.of(table)), part.of(table), _why(part.of(table)))


def _ece(population: Population, rows: Pairs) -> Iterator[Estimate]:
    table = population.table(streams=rows.stream)
    gaps = np.zeros((len(table), BINS, population.clusters))
    first_bin = population.cell.astype(np.int32) * (BINS * population.clusters) + population.cluster
    for at, happened, predicted in blocks(population.of_rows(first_bin, rows.stream), *rows[1:]):
        np.add.at(gaps.reshape(-1), bin_of(predicted, BINS) * population.clusters + at, happened - predicted)
    for part in population.parts:
        counts = part.of(table)
        yield estimate(calibration_error(population.ratio(part.of(gaps), counts)), counts, _why(counts))


def _dwell_error(population: Population, rows: Pairs) -> Iterator[Estimate]:
    """A resample keeps the sample's median, since moving it changes the median's error only to second order."""
    logs = np.log1p(rows.happened, dtype=np.float64)
    gaps = np.log1p(rows.predicted)
    errors = population.table(np.abs(np.subtract(logs, gaps, out=gaps), out=gaps), rows.stream)
    del gaps
    table = population.table(streams=rows.stream)
    cells = by_cell(population, rows.stream, logs, rows.happened)
    del logs
    for part in population.parts:
        counts, baseline = part.of(table), np.zeros(population.clusters)
        seconds = np.concatenate([cells[at][2] for at in part.cells])
        if len(seconds):
            seconds.partition(len(seconds) // 2)
            middle = np.log1p(float(seconds[len(seconds) // 2]))
            for of, each in (block for at in part.cells for block in blocks(*cells[at][:2])):
                baseline += np.bincount(of, np.abs(each - middle), minlength=len(baseline))
        yield estimate(population.ratio(part.of(errors), baseline + EPSILON * counts).clip(0, 1), counts, _why(counts))


def _base_rate(population: Population) -> Iterator[Estimate]:
    commented, no_rows = pl.col("commented"), "no row here has a value for commented"
    if population.log.has("p_comment"):
        commented = pl.when(pl.col("p_comment").is_not_null()).then(commented)
        no_rows = _NO_PAIRS
    flags = (commented, commented.is_not_null(), pl.col("continued"), ~pl.col("continued"))
    columns = (population.log.rows.select(flag.fill_null(False)).to_series().to_numpy() for flag in flags)
    tables = [population.table(population.by_stream(column)) for column in columns]
    for part in population.parts:
        comments, counts, stayed, left = map(part.of, tables)
        values = base_rate_fidelity(population.ratio(comments, counts))
        if not (comments.any() and stayed.any() and left.any()):
            values[:] = np.nan
        reason = "it needs a comment, a row that continued and one that did not" if counts.any() else no_rows
        yield estimate(values, counts, reason)


def kinds(outcome: Array, chance: Array) -> Ints:
    """Each row's level of probability, plus `LEVELS` if it is positive. Levels hold about equally many rows.

    How far a row of each kind moves AUC and average precision gives their errors without ranking every resample. The
    rounding to levels touches the intervals only: the values themselves are exact.
    """
    some = np.sort(chance[:: len(chance) // _EDGES_FROM + 1])
    edges = np.unique(some[:: len(some) // (LEVELS - 1) + 1])
    if len(chance) < _STEPS:
        levels = np.searchsorted(edges, chance).astype(np.int16)
    else:  # looking a rounded probability up is ten times as fast as searching for it
        table = np.searchsorted(edges, np.arange(_STEPS + 1) / _STEPS).astype(np.int16)
        levels = np.concatenate([table.take((each * _STEPS).astype(np.intp)) for (each,) in blocks(chance)])
    found: Ints = levels + LEVELS * outcome.astype(np.int16)
    return found


def auc_influence(counts: Ints) -> Floats:
    """From the number of rows of each kind to the slope of AUC in that number."""
    negative, positive = (each / each.sum() for each in counts.reshape(2, -1))
    beats, beaten_by = negative.cumsum() - negative / 2, 1 - positive.cumsum() + positive / 2
    slopes: Floats = (np.array([beaten_by, beats]) - positive @ beats) / counts.reshape(2, -1).sum(axis=1)[:, None]
    return slopes.ravel()


def precision_influence(counts: Ints) -> Floats:
    """The same for average precision."""
    positive = counts.reshape(2, -1)[1]
    misses, hits = counts.reshape(2, -1)[:, ::-1].cumsum(axis=1)[:, ::-1]
    flagged = np.maximum(misses + hits, 1.0)
    precision, weight = hits / flagged, positive / flagged**2
    of_positive = precision - positive @ precision / positive.sum() + (weight * misses).cumsum()
    slopes: Floats = np.concatenate([-(weight * hits).cumsum(), of_positive]) / positive.sum()
    return slopes


_MEASURES: dict[str, tuple[str, Measure]] = {
    "auc_continue": ("continued", _auc),
    "auc_within_reader": ("continued", _auc_within),
    "auprc_comment": ("commented", _precision),
    "norm_mae_log_dwell": ("dwell_seconds", _dwell_error),
    "brier_score": ("continued", _brier),
}
