"""Predicting logged readers one step ahead, from the world's own rates and each reader's state."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from readerloop.blocks import Floats, Ints, sigmoid
from readerloop.logs.fit.features import (
    Groups,
    SignalEvidence,
    Terms,
    bends,
    condition_terms,
    described,
    spreads_of,
    state_terms,
)
from readerloop.logs.fit.moments import Moments
from readerloop.logs.fit.regression import DwellMixture, applied, least_absolute, linear, logistic
from readerloop.logs.fit.simulation import SimulationSetup, simulate
from readerloop.logs.fit.views import FLAGS, Views, log_length, logit
from readerloop.sim.world import EncoderWeights, Weights, World
from readerloop.story import Story

PREDICTED = {"continued": "p_continue", "commented": "p_comment", "fast_swipe": "p_fast_swipe"}
_DWELL_PARTS = ("skim", "swipe given skim", "swipe time", "skim time", "read time")
_CORRECTION = "dwell correction"
"""Real dwell is no exact mixture of normals, so the mixture's median is corrected towards the true one."""
_GUESS_KNOTS = np.arange(0, 8.5, 0.5).tolist()
_SPREAD_RANGE = (0.01, 4.0)
_LONGEST_LOG_DWELL = 20


@dataclass(frozen=True)
class Prior:
    """What the world expects of a reader of whom only segment and chapter are known."""

    moments: Moments
    stretch: Ints
    segments: list[str]

    @classmethod
    def of(cls, world: World, setting: SimulationSetup) -> Self:
        steps = np.resize(world.behaviour.stay.by_chapter, setting.chapters)
        stretch = np.cumsum(np.diff(steps, prepend=steps[0]) != 0)
        return cls(Moments.of(simulate(world, setting), len(world.segments), stretch), stretch, list(world.segments))

    def offset(self, signal: str, views: Views) -> Floats:
        """A logit for a flag, and otherwise a mean."""
        level = self.moments.by_segment[signal][views.segment]
        if signal != "continued":
            return logit(level) if signal in FLAGS else level
        staying = self.moments.staying[self.stretch[np.minimum(views.chapter, len(self.stretch)) - 1]]
        return logit(staying) + logit(level) - logit(self.moments.means[signal])

    def habit_variance(self, signal: str) -> float:
        mean = self.moments.means[signal]
        scale = (mean * (1 - mean)) ** 2 if signal in FLAGS else 1
        return float(np.clip(self.moments.between[signal] / scale, *_SPREAD_RANGE))

    def evidence(self, signal: str, views: Views, added: Floats) -> SignalEvidence:
        values, expected = views.signals[signal], self.offset(signal, views) + added
        known = ~np.isnan(values)
        if signal in FLAGS:
            chance = sigmoid(expected)
            return SignalEvidence(np.nan_to_num(values - chance), known * chance * (1 - chance), added)
        precision = 1 / max(self.moments.within[signal], 0.01)
        return SignalEvidence(np.nan_to_num(values - expected) * precision, known * precision, added)


def trained(world: World, setting: SimulationSetup, rows: pl.DataFrame) -> EncoderWeights:
    prior = Prior.of(world, setting)
    views, (levels, knots) = Views.of(rows, prior.segments), described(rows)
    given = condition_terms(rows, levels, knots)
    names, matrix = _stacked(given)
    signals = [name for name in views.signals if name in prior.moments.means and name != "remarked"]
    conditions = {name: _named(names, _fitted(name, matrix, views, prior)) for name in signals}
    groups, evidence = Groups(rows, views, list(levels)), _evidence(given, conditions, views, prior)
    spreads = {name: spreads_of(each, groups) for name, each in evidence.items()}
    habits = {name: prior.habit_variance(name) for name in signals}
    terms = given | state_terms(rows, views, groups, evidence, spreads, habits)
    names, matrix = _stacked(terms)
    forecasts = {name: _named(names, _fitted(name, matrix, views, prior)) for name in PREDICTED if name in signals}
    dwell_spreads = []
    if "dwell" in signals:
        mixture = DwellMixture.fitted(matrix, views.signals["dwell"] - prior.offset("dwell", views))
        forecasts |= {part: _named(names, each) for part, each in zip(_DWELL_PARTS, mixture.weights, strict=True)}
        dwell_spreads = mixture.spreads.tolist()
        guess = mixture.median(matrix) + prior.offset("dwell", views)
        names, matrix = _stacked(terms | _guess_terms(guess, given))
        forecasts[_CORRECTION] = _named(names, least_absolute(matrix, views.signals["dwell"] - guess))
    return EncoderWeights(
        chapters=setting.chapters,
        returning=setting.returning,
        levels=levels,
        knots=knots,
        conditions=conditions,
        spreads=spreads,
        forecasts=forecasts,
        dwell_spreads=dwell_spreads,
    )


def predicted(world: World, story: Story, rows: pl.DataFrame) -> dict[str, Floats]:
    """For each row, under a log's names for them, the predictions that earlier rows allow."""
    assert world.encoder is not None
    encoder = world.encoder
    prior = Prior.of(world, SimulationSetup(story, encoder.chapters, encoder.returning, list(encoder.conditions)))
    views, given = Views.of(rows, prior.segments), condition_terms(rows, encoder.levels, encoder.knots)
    groups, evidence = Groups(rows, views, list(encoder.levels)), _evidence(given, encoder.conditions, views, prior)
    habits = {name: prior.habit_variance(name) for name in evidence}
    terms = given | state_terms(rows, views, groups, evidence, encoder.spreads, habits)
    names, matrix = _stacked(terms)
    weights = {name: _in_order(each, names) for name, each in encoder.forecasts.items()}
    columns = {
        column: sigmoid(prior.offset(name, views) + applied(matrix, weights[name]))
        for name, column in PREDICTED.items()
        if name in weights
    }
    if encoder.dwell_spreads:
        mixture = DwellMixture(np.array([weights[part] for part in _DWELL_PARTS]), np.array(encoder.dwell_spreads))
        guess = mixture.median(matrix) + prior.offset("dwell", views)
        names, matrix = _stacked(terms | _guess_terms(guess, given))
        log_dwell = guess + applied(matrix, _in_order(encoder.forecasts[_CORRECTION], names)) + log_length(rows)
        columns["predicted_dwell_seconds"] = np.expm1(log_dwell.clip(0, _LONGEST_LOG_DWELL))
    return columns


def _guess_terms(guess: Floats, given: Terms) -> Terms:
    """A condition may move short views and long ones differently."""
    crossed = {f"guess x {name}": (each * guess / 2).astype(np.float32) for name, each in given.items()}
    return crossed | bends("guess", guess, _GUESS_KNOTS)


def _fitted(signal: str, matrix: Floats, views: Views, prior: Prior) -> Floats:
    values, offset = views.signals[signal], prior.offset(signal, views)
    return logistic(matrix, values, offset) if signal in FLAGS else linear(matrix, values - offset)


def _evidence(given: Terms, conditions: dict[str, Weights], views: Views, prior: Prior) -> dict[str, SignalEvidence]:
    names, matrix = _stacked(given)
    return {
        signal: prior.evidence(signal, views, applied(matrix, _in_order(weights, names)))
        for signal, weights in conditions.items()
    }


def _stacked(terms: Terms) -> tuple[list[str], Floats]:
    names = sorted(terms)
    return names, np.stack([terms[name] for name in names], axis=1)


def _in_order(weights: Weights, names: list[str]) -> Floats:
    return np.array([weights.get(name, 0.0) for name in names])


def _named(names: list[str], weights: Floats) -> Weights:
    return {name: round(weight, 6) for name, weight in zip(names, weights.tolist(), strict=True)}
