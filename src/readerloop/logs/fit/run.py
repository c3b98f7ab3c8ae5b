"""A whole fit, from a log to a world and its result record."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import polars as pl

from readerloop.core.results import ALL, Figure, Finding, Result, Severity
from readerloop.logs.censoring import without_empty_continued
from readerloop.logs.fit.encoder import PREDICTED, predicted
from readerloop.logs.fit.figures import BASE_RATE, FITTED, Columns, base_rates, figures
from readerloop.logs.fit.likeness import distributions
from readerloop.logs.fit.simulation import simulate
from readerloop.logs.fit.split import Split, split
from readerloop.logs.fit.unknowns import unknowns
from readerloop.logs.fit.views import Views
from readerloop.logs.fit.world import Fitted, fit_world
from readerloop.logs.log import Log
from readerloop.logs.pace import MOST_LOST
from readerloop.metrics.calibration import reliability
from readerloop.sim.world import World
from readerloop.story import Story

_UNLIKE = 0.05
_SUSPICIOUS_AUC = 0.98


@dataclass(frozen=True)
class Fit:
    world: World
    result: Result
    tests: pl.DataFrame


def run_fit(log: Log, story: Story, *, test_from: str | None = None, control: str | None = None) -> Fit:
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
    likeness = distributions(fitted.views, simulate(world, setting, seed=1), setting.chapters)
    settings = {
        "log": log.account,
        "test_from": parts.test_from,
        "training_rows": len(training),
        "test_rows": len(tests),
        "arm": fitted.arm,
        "world": {"name": world.name, "version": world.version, "digest": world.digest},
        "charts": {"distributions": likeness, "reliability": list(_reliability(tests, predictions))},
    }
    findings = [*log.findings, *_advice(parts, fitted, rows, likeness), *unknowns(log, fitted)]
    result = Result(command="fit", passed=True, settings=settings, results=rows, findings=findings)
    return Fit(world, result, tests)


def _reliability(tests: pl.DataFrame, predictions: Columns) -> Iterator[dict[str, Any]]:
    for outcome, column in PREDICTED.items():
        if column in predictions and (known := tests[outcome].is_not_null().to_numpy()).any():
            bins = reliability(predictions[column][known], tests[outcome].drop_nulls().to_numpy())
            yield {"subject": FITTED, "outcome": outcome, "bins": bins}


def _advice(parts: Split, fitted: Fitted, rows: list[Figure], likeness: list[dict[str, Any]]) -> Iterator[Finding]:
    def finding(rule: str, severity: Severity, message: str) -> Finding:
        return Finding(subject=FITTED, rule=rule, severity=severity, message=message)

    if parts.share < 1:
        yield finding("sampled", "note", f"The log is large, so {parts.share:.1%} of its readers were used.")
    if parts.first_chapter != 1:
        message = f"The first logged chapter is {parts.first_chapter}. It is the world's chapter 1."
        yield finding("first-chapter", "note", message)
    if not (fitted.views.signals["continued"] == 0).any():
        message = "No reader is seen to quit, so none of the world's do. If a blank `continued` is a quit, write false."
        yield finding("no-quits", "warning", message)
    if fitted.arm is not None:
        message = f"The world's readers are those of the arm {fitted.arm}, taken not to adapt. --control names another."
        yield finding("control", "note", message)
    if fitted.paced:
        message = (
            "Slow readers quit or rate unlike quick ones. So the world is matched to readers seen from the first "
            f"chapter, and only as far as {1 - MOST_LOST:.0%} of those who joined as early could get."
        )
        yield finding("pace-matters", "note", message)
    for each in likeness:
        gap = max(abs(real - made) for real, made in zip(each["real"], each["simulated"], strict=True))
        if gap > _UNLIKE:
            yield finding("unlike", "warning", f"In {each['name']}, simulated readers are up to {gap:.2f} off the log.")
    overall = {(row.subject, row.metric): row.value for row in rows if row.segment == ALL}
    own, base = overall[FITTED, "behavior_fidelity"], overall[BASE_RATE, "behavior_fidelity"]
    if own is not None and base is not None and own <= base:
        yield finding("no-better", "warning", "It predicts the test rows no better than the base rate does.")
    if (overall[FITTED, "auc_continue"] or 0) > _SUSPICIOUS_AUC:
        message = "It predicts continuing almost perfectly. Is a segment or a feature_ known only after reading?"
        yield finding("too-good", "warning", message)
