"""The curves of a result, as plain JSON."""

from typing import Any

import numpy as np
import polars as pl

from readerloop.logs.score.horizon import Horizon
from readerloop.logs.score.population import Population
from readerloop.logs.score.predictions import EVENTS, is_predicted, pairs
from readerloop.logs.score.trial import retention_curves
from readerloop.metrics.calibration import BINS, reliability

MOST_POINTS = 500


def charts(population: Population, horizon: Horizon) -> dict[str, list[dict[str, Any]]]:
    is_trial = population.log.trial is not None
    curves = retention_curves(population, horizon, MOST_POINTS) if is_trial else _retention(population, horizon)
    return {"retention": curves, "reliability": _reliability(population)}


def _retention(population: Population, horizon: Horizon) -> list[dict[str, Any]]:
    """The share who read each chapter, of the arm's readers whose scenario has it in its horizon."""
    curves = []
    for arm, name in enumerate(population.arm.names):
        own = population.arm.codes == arm
        readers = np.bincount(population.scenario.codes[own])
        codes = [code for code in np.flatnonzero(readers).tolist() if (arm, code) not in horizon.unknown]
        if not (spans := {code: horizon.chapters[code][:MOST_POINTS] for code in codes}):
            continue
        chapters = np.unique(np.concatenate(list(spans.values())))[:MOST_POINTS]
        could = sum(readers[code] * np.isin(chapters, span) for code, span in spans.items())
        whole = [code for code in codes if (arm, code) not in horizon.cohorts]
        rows = (own & np.isin(population.scenario.codes, whole)).repeat(population.lengths) & horizon.counted
        read = pl.Series("at", horizon.chapter_of_row[rows]).value_counts()
        counts = pl.Series(chapters).replace_strict(read["at"], read["count"], default=0).to_numpy().astype(np.float64)
        for code in sorted(spans.keys() - whole):
            survival, drawn = horizon.cohorts[arm, code].survival, spans[code][spans[code] <= chapters[-1]]
            shares = (survival.weight * survival.views).clip(0, 1)[: len(drawn)]
            counts[np.searchsorted(chapters, drawn)] += readers[code] * shares
        curves.append({"subject": name, "chapters": chapters.tolist(), "values": (counts / could).tolist()})
    return curves


def _reliability(population: Population) -> list[dict[str, Any]]:
    curves = []
    for outcome in EVENTS:
        if is_predicted(population, outcome):
            stream, happened, predicted = pairs(population, outcome)
            arm_of_row = population.of_rows(population.arm.codes.astype(np.uint8), stream)
            for arm, name in enumerate(population.arm.names):
                if len(own := np.flatnonzero(arm_of_row == arm)):
                    bins = reliability(predicted.take(own), happened.take(own), BINS)
                    curves.append({"subject": name, "outcome": outcome, "bins": bins})
    return curves
