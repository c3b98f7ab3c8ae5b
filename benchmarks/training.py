"""What training gains where readers lean, and what it loses where they do not. Simulated readers.

python benchmarks/training.py [READERS] [SEEDS]
"""

import sys
from dataclasses import replace

import numpy as np

from readerloop.bench.arms import Arms, oracle
from readerloop.bench.experiment import Experiment
from readerloop.bench.training_log import with_training
from readerloop.engine.model.prior import Prior
from readerloop.engine.model.settings import EngineSettings
from readerloop.methods.built_in import BuiltIn
from readerloop.methods.loading import BUILT_INS
from readerloop.sim.scenarios import DEFAULT_SCENARIOS, SCENARIOS
from readerloop.sim.world import load_world, shipped_worlds
from readerloop.starter import example_story


def scores(world: str, scenario: str, seed: int, readers: int, name: str = "engine") -> list[float]:
    """The NCFU untrained, trained and, where readers lean, started from their true centre."""
    chosen, method = replace(SCENARIOS[scenario], trains=True), BUILT_INS[name]
    experiment = Experiment(example_story(), load_world(world), (chosen,), (), readers, None, seed)
    arms = Arms.of(experiment, experiment.shards()[0])
    learners = [arms.instance(each, "met") for each in (method, with_training(method, experiment, chosen))]
    if chosen.is_off_centre:
        centre = arms.fresh.readers.twist.ideals.mean(axis=(0, 2))[:, None]
        learners.append(told := arms.instance(method, "met"))
        assert isinstance(told, BuiltIn)
        told.start_from(replace(Prior.untrained(arms.layout, EngineSettings()), centre=centre))
    floor, gold = arms.control.returns.mean(), arms.fresh.fork().run(oracle).returns.mean()
    return [float((arms.met(each).returns.mean() - floor) / (gold - floor)) for each in learners]


def main(readers: int = 1500, seeds: int = 3) -> None:
    for world, name in [*((world, "engine") for world in shipped_worlds()), ("distance", "moving_average")]:
        runs = np.array([scores(world, "off_centre", seed, readers, name) for seed in range(seeds)])
        untrained, trained, told = runs.mean(axis=0)
        least = ((runs[:, 1] - runs[:, 0]) / (runs[:, 2] - runs[:, 0])).min()
        print(
            f"off_centre, {world}, {name}: untrained {untrained:.3f}, trained {trained:.3f}, true centre {told:.3f}; "
            f"{(trained - untrained) / (told - untrained):.0%} of the gain, and {least:.0%} in the worst seed",
            flush=True,
        )
    others = [(world, "explicit") for world in shipped_worlds() if world != "distance"]
    others += [(f"family:train:{member}", "explicit") for member in range(1, 5)]
    for world, scenario in [*(("distance", scenario) for scenario in DEFAULT_SCENARIOS), *others]:
        changes = [np.diff(scores(world, scenario, seed, readers))[0] for seed in range(seeds)]
        print(f"{scenario}, {world}: training adds {np.mean(changes):+.3f}, at worst {min(changes):+.3f}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
