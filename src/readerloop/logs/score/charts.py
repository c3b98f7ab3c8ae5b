"""The curves of a result, as plain JSON."""

from typing import Any

import numpy as np

from readerloop.logs.score.horizon import Horizon
from readerloop.logs.score.population import Population
from readerloop.logs.score.predictions import EVENTS, is_predicted, pairs
from readerloop.metrics.calibration import reliability
from readerloop.metrics.sums import blocks

MOST_POINTS = 500


def charts(population: Population, horizon: Horizon) -> dict[str, list[dict[str, Any]]]:
    return {"retention": _retention(population, horizon), "reliability": _reliability(population)}


def _retention(population: Population, horizon: Horizon) -> list[dict[str, Any]]:
    """The share who read each chapter, of the arm's readers whose scenario runs that far."""
    arms = population.arm
    read = np.zeros((len(arms.names), MOST_POINTS))
    for stream, chapter, counted in blocks(population.stream_of_row, horizon.chapter_of_row, horizon.counted):
        shown = counted & (chapter <= MOST_POINTS)
        np.add.at(read.reshape(-1), arms.codes[stream[shown]] * MOST_POINTS + chapter[shown] - 1, 1.0)
    last = horizon.last.clip(max=MOST_POINTS)[population.scenario.codes]
    curves = []
    for arm, name in enumerate(arms.names):
        could = np.bincount(last[arms.codes == arm])[:0:-1].cumsum()[::-1]
        curves.append({"subject": name, "values": (read[arm, : len(could)] / could).tolist()})
    return curves


def _reliability(population: Population) -> list[dict[str, Any]]:
    curves = []
    for outcome in EVENTS:
        if is_predicted(population, outcome):
            stream, happened, predicted = pairs(population, outcome)
            arm_of_row = population.arm.codes.astype(np.uint8)[stream]
            for arm, name in enumerate(population.arm.names):
                if bins := reliability(predicted[own := arm_of_row == arm], happened[own]):
                    curves.append({"subject": name, "outcome": outcome, "bins": bins})
    return curves
