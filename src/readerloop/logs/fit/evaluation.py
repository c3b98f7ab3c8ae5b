"""How well the test rows were predicted, by the fitted world and by the training rows' rates."""

import math
from collections.abc import Iterator

import numpy as np
import polars as pl

from readerloop.blocks import Flags, Floats, Ints
from readerloop.core.results import ALL, Figure
from readerloop.logs.fit.encoder import PREDICTED
from readerloop.metrics import fidelity
from readerloop.metrics.calibration import brier, ece
from readerloop.metrics.intervals import jackknife
from readerloop.metrics.ranking import auc_within

FITTED, BASE_RATE = "fitted", "base_rate"
OUTCOMES = PREDICTED | {"dwell_seconds": "predicted_dwell_seconds"}
_Z = 1.96
_NEEDS = {
    "auc_continue": "continued",
    "auprc_comment": "commented",
    "norm_mae_log_dwell": "dwell_seconds",
    "ece_behavior": "commented",
}
Columns = dict[str, Floats]


def base_rates(training: pl.DataFrame, rows: int) -> Columns:
    """Each outcome's mean, and the median dwell."""
    known = {
        name: training[name].drop_nulls().cast(pl.Float64).to_numpy() for name in OUTCOMES if name in training.columns
    }
    return {
        OUTCOMES[name]: np.full(rows, np.median(values) if name == "dwell_seconds" else values.mean())
        for name, values in known.items()
        if len(values)
    }


def figures(
    subject: str, tests: pl.DataFrame, predictions: Columns, segment: Ints, segments: list[str]
) -> Iterator[Figure]:
    """`segment` is each row's place among `segments`. Intervals are a jackknife's, over groups of readers."""
    happened = {
        name: tests[name].cast(pl.Float64).to_numpy() for name, column in OUTCOMES.items() if column in predictions
    }
    _, first, reader = np.unique(tests["reader"].rank("dense").to_numpy(), return_index=True, return_inverse=True)

    def statistics(readers: Flags) -> dict[str, float]:
        return _statistics(happened, predictions, reader, readers[reader])

    for each in jackknife(statistics, segment[first], len(segments), np.bincount(reader), ""):
        name, is_known = ALL if each.segment is None else segments[each.segment], not math.isnan(each.value)
        has_interval = is_known and not math.isnan(each.error)
        yield Figure(
            subject=subject,
            segment=name,
            metric=each.metric,
            value=each.value if is_known else None,
            low=max(0, each.value - _Z * each.error) if has_interval else None,
            high=min(1, each.value + _Z * each.error) if has_interval else None,
            n=each.n,
            reason=None
            if has_interval
            else "too few rows for an interval"
            if is_known
            else _why(each.metric, happened),
        )


def _statistics(happened: Columns, predictions: Columns, reader: Ints, rows: Flags) -> dict[str, float]:
    known = {name: rows & ~np.isnan(values) for name, values in happened.items()}
    pairs = {
        name: (happened[name][kept], predictions[OUTCOMES[name]][kept]) for name, kept in known.items() if kept.any()
    }
    parts = fidelity.fidelity_components(*map(pairs.get, ("continued", "commented", "dwell_seconds", "fast_swipe")))
    outcome, chance = pairs.get("continued", (np.empty(0), np.empty(0)))
    return {
        "behavior_fidelity": fidelity.weighed(*parts.values()),
        **parts,
        "auc_within_reader": auc_within(outcome, chance, reader[known["continued"]]) if len(outcome) else math.nan,
        "calibration_ece": ece(chance, outcome),
        "brier_score": brier(chance, outcome),
    }


def _why(metric: str, happened: Columns) -> str:
    needed = (
        list(dict.fromkeys(_NEEDS.values())) if metric == "behavior_fidelity" else [_NEEDS.get(metric, "continued")]
    )
    if missing := [name for name in needed if name not in happened]:
        return f"the training rows have no {' or '.join(missing)}"
    if metric == "auc_within_reader":
        return "no reader both did and did not continue in the test rows"
    return "these test rows lack a quit, a comment or a dwell time to judge by"
