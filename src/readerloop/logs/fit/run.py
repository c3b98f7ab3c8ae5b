"""A whole fit, from a log to a world and its result record."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import polars as pl

from readerloop.core.results import Result
from readerloop.logs.fit.diagnostics import advice, distributions, unidentified
from readerloop.logs.fit.encoder import PREDICTED, predicted
from readerloop.logs.fit.evaluation import BASE_RATE, FITTED, Columns, base_rates, figures
from readerloop.logs.fit.simulation import simulate
from readerloop.logs.fit.split import split
from readerloop.logs.fit.views import Views
from readerloop.logs.fit.world import fit_world
from readerloop.logs.log import ViewLog
from readerloop.logs.survival.quits import without_empty_continued
from readerloop.metrics.calibration import reliability
from readerloop.sim.world import World
from readerloop.story import Story


@dataclass(frozen=True)
class Fit:
    world: World
    result: Result
    tests: pl.DataFrame


def run_fit(log: ViewLog, story: Story, *, test_from: str | None = None, control: str | None = None) -> Fit:
    log = without_empty_continued(log)
    parts = split(log, test_from)
    training, tests, tested = parts.training, parts.rows.filter("tested"), parts.rows["tested"].to_numpy()
    fitted = fit_world(training, story, log.path, control)
    world, setting = fitted.world, fitted.setting
    predictions = {name: each[tested] for name, each in predicted(world, story, parts.as_known).items()}
    segments = list(world.segments) if log.has("segment") else []
    segment = Views.of(tests, list(world.segments)).segment
    subjects = {FITTED: predictions, BASE_RATE: base_rates(training, len(tests))}
    rows = [row for subject, each in subjects.items() for row in figures(subject, tests, each, segment, segments)]
    shapes = distributions(fitted.views, simulate(world, setting, seed=1), setting.chapters)
    settings = {
        "log": log.provenance,
        "test_from": parts.test_from,
        "training_rows": len(training),
        "test_rows": len(tests),
        "arm": fitted.arm,
        "world": {"name": world.name, "version": world.version, "digest": world.digest},
        "charts": {"distributions": shapes, "reliability": list(_reliability(tests, predictions))},
    }
    findings = [*log.findings, *advice(parts, fitted, rows, shapes), *unidentified(log, fitted)]
    result = Result(command="fit", passed=True, settings=settings, results=rows, findings=findings)
    return Fit(world, result, tests)


def _reliability(tests: pl.DataFrame, predictions: Columns) -> Iterator[dict[str, Any]]:
    for outcome, column in PREDICTED.items():
        if column in predictions and (known := tests[outcome].is_not_null().to_numpy()).any():
            bins = reliability(predictions[column][known], tests[outcome].drop_nulls().to_numpy())
            yield {"subject": FITTED, "outcome": outcome, "bins": bins}
