"""Coordinate search for a built-in method's settings.

It sees only worlds that are not held out, and a seed that no test or published figure uses. The objective is the mean
NCFU over those worlds and the scenarios given, with `ncfu_update` at a quarter of the weight.
"""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Generic, TypeVar

import numpy as np

from readerloop.bench.arms import Arms, oracle, untouched
from readerloop.bench.experiment import Experiment
from readerloop.blocks import Layout
from readerloop.methods.cohort import Cohort
from readerloop.methods.loading import Method
from readerloop.sim.scenarios import SCENARIOS
from readerloop.sim.world import load_world, shipped_worlds
from readerloop.starter import example_story

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Settings = TypeVar("Settings", bound="DataclassInstance")
TUNING_SEED = 9001
UPDATE_WEIGHT = 0.25


class Rollout:
    """One block of readers in one world and scenario, with its controls run once."""

    def __init__(self, world: str, scenario: str, readers: int) -> None:
        experiment = Experiment(
            example_story(), load_world(world), (SCENARIOS[scenario],), (), readers, None, TUNING_SEED
        )
        arms = self._arms = Arms.of(experiment, experiment.shards()[0])
        controls = arms.fresh.fork().run(untouched), arms.fresh.fork().run(oracle), arms.opened.fork().run(oracle)
        self._floor, self._gold, self._gold_update = (float(arm.returns.mean()) for arm in controls)

    def ncfu(self, method: Method) -> float:
        earned = self._arms.met(self._arms.instance(method, "met")).returns.mean()
        return float(earned - self._floor) / (self._gold - self._floor)

    def ncfu_update(self, method: Method) -> float:
        return float(self._arms.updated(method).returns.mean() - self._floor) / (self._gold_update - self._floor)


class Tuner(Generic[Settings]):
    def __init__(
        self, build: Callable[[Layout, int, Settings], Cohort], scenarios: Sequence[str], readers: int
    ) -> None:
        self._build = build
        worlds = [name for name in shipped_worlds() if not load_world(name).held_out]
        self._rollouts = [Rollout(world, scenario, readers) for world in worlds for scenario in scenarios]

    def score(self, settings: Settings) -> float:
        method = Method("candidate", type, lambda layout, readers: self._build(layout, readers, settings))
        scores = [each.ncfu(method) + UPDATE_WEIGHT * each.ncfu_update(method) for each in self._rollouts]
        return float(np.mean(scores)) / (1 + UPDATE_WEIGHT)

    def tune(self, settings: Settings, factors: Sequence[float] = (2, 1.4, 1.15)) -> Settings:
        """Multiply and divide each setting by ever smaller factors, for as long as that helps."""
        best = self.score(settings)
        for factor in factors:
            for name in asdict(settings):
                for step in (factor, 1 / factor):
                    before = best
                    while True:
                        candidate = replace(settings, **{name: float(f"{getattr(settings, name) * step:.2g}")})
                        score = self.score(candidate)
                        if not score > best + 1e-4:
                            break
                        settings, best = candidate, score
                    if best > before:
                        break
            print(f"{best:.4f} {settings}", flush=True)
        return settings
