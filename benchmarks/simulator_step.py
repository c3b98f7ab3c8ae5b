"""Reader-chapters per CPU second of the simulator's step.

A step is `Readers.read`: all random draws, the hidden state's update, every behaviour, the expected reward, and the
text of each comment. It excludes planning and the one-off drawing of the population.
"""

import time

from readerloop.bench.arm import untouched
from readerloop.bench.experiment import SHARD_READERS, Experiment
from readerloop.sim.scenarios import SCENARIOS
from readerloop.sim.world import load_world, shipped_worlds
from readerloop.starter import example_story

TARGET = 4e6
SHARDS, CHAPTERS = 3, 40


def steps_per_second(world: str, scenario: str) -> float:
    readers = SHARDS * SHARD_READERS
    experiment = Experiment(example_story(), load_world(world), (SCENARIOS[scenario],), (), readers, CHAPTERS, seed=0)
    spent = 0.0
    for shard in experiment.shards():
        block = experiment.simulate(shard)
        for _ in range(CHAPTERS):
            plan = untouched(block)
            began = time.process_time()
            block.read(plan)
            spent += time.process_time() - began
    return readers * CHAPTERS / spent


def main() -> None:
    print(f"{'world':14}{'scenario':16}{'M per CPU second':>18}{'times the target':>18}")
    for world in shipped_worlds():
        for scenario in SCENARIOS:
            rate = steps_per_second(world, scenario)
            print(f"{world:14}{scenario:16}{rate / 1e6:18.1f}{rate / TARGET:18.1f}")


if __name__ == "__main__":
    main()
