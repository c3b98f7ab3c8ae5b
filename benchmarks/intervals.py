"""How often the 95% NCFU interval covers the large-sample value, and how much narrower pairing makes it."""

import argparse

import numpy as np

from readerloop.bench.arms import Arms, oracle, untouched
from readerloop.bench.experiment import Experiment
from readerloop.bench.run import run_bench
from readerloop.core.results import Figure
from readerloop.methods.loading import load_method
from readerloop.metrics.uplift import normalised_uplift
from readerloop.sim.scenarios import SCENARIOS
from readerloop.sim.world import load_world
from readerloop.starter import example_story

STORY = example_story()
METHOD, SCENARIO, READERS = "moving_average", "explicit", 200


def measured(readers: int, seed: int) -> Figure:
    return run_bench(STORY, [METHOD], scenarios=[SCENARIO], readers=readers, seed=seed, sample=0).figure("ncfu", METHOD)


def unpaired_width(seed: int) -> float:
    """The width of the same interval when each arm has readers and noise of its own."""
    experiments = [
        Experiment(STORY, load_world(), (SCENARIOS[SCENARIO],), (), READERS, 40, 3 * seed + arm) for arm in range(3)
    ]
    model, floor, gold = (Arms.of(experiment, experiment.shards()[0]) for experiment in experiments)
    arms = model.met(model.instance(load_method(METHOD), "met")), floor.fresh.run(untouched), gold.fresh.run(oracle)
    random = np.random.default_rng(seed)
    means = [random.choice(arm.returns, (1000, READERS)).mean(axis=1) for arm in arms]
    low, high = np.nanquantile(normalised_uplift(*means), [0.025, 0.975])
    return float(high - low)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reruns", type=int, default=400)
    reruns = parser.parse_args().reruns
    truth = measured(200_000, seed=-1).value
    rows = [measured(READERS, seed) for seed in range(reruns)]
    low, high = np.array([(row.low, row.high) for row in rows], float).T
    paired, unpaired = np.median(high - low), np.median([unpaired_width(seed) for seed in range(40)])
    print(f"large-sample NCFU of {METHOD} on {SCENARIO}: {truth:.4f} (simulated)")
    print(f"coverage over {reruns} reruns of {READERS} readers: {np.mean((low <= truth) & (truth <= high)):.1%}")
    print(f"median width: paired {paired:.3f}, unpaired {unpaired:.3f}, {unpaired / paired:.1f} times as wide")


if __name__ == "__main__":
    main()
