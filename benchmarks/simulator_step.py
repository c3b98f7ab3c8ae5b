"""Reader-chapters per CPU second of the simulator's step, alone or in turn with RecSim NG's.

    python benchmarks/simulator_step.py                          every world and scenario
    python benchmarks/simulator_step.py --peer peer/bin/python   `explicit` and `implicit` beside the peer

The peer needs an environment of its own, on Python 3.11:

    python3.11 -m venv peer
    peer/bin/pip install recsim-ng==0.1.2 tensorflow==2.15.1 tensorflow-probability==0.23.0 edward2==0.0.2 \\
        numpy==1.26.4 scipy==1.10.1 gym==0.23.1 jax==0.4.23 jaxlib==0.4.23 gin-config==0.5.0

A shared machine's speed changes from second to second, so each ratio is taken within one round.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median

from readerloop.bench.arms import untouched
from readerloop.bench.experiment import SHARD_READERS, Experiment
from readerloop.sim.scenarios import SCENARIOS
from readerloop.sim.world import load_world, shipped_worlds
from readerloop.starter import example_story

SHARDS, CHAPTERS, ROUNDS = 3, 40, 9
STEPS = f"""\
readerloop: `Readers.read`, for blocks of {SHARD_READERS:,} readers and 8 axes. It includes all random draws;
  the update of memory, fatigue, satisfaction, trust and awaited threads; staying, skimming, swiping,
  rereading, dwell and stars; the expected reward; and buttons and the text of each comment.
  It excludes planning and drawing the population.
RecSim NG: `InterestEvolutionUser`, for 10,000 users and 10 topics. It includes drawing a slate of 2 from
  100 documents, their affinities, one choice, the time consumed and the update of interests.
  It excludes compiling and drawing the users and corpus."""

Rates = dict[str, float]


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


@contextmanager
def peer(python: str) -> Iterator[Callable[[], Rates]]:
    """A function that has the peer time one round. Between rounds it waits, compiled."""
    command, pipe = [python, str(Path(__file__).with_name("recsim_peer.py"))], subprocess.PIPE
    with tempfile.TemporaryFile() as log, subprocess.Popen(command, 0, stdin=pipe, stdout=pipe, stderr=log) as process:

        def one_round() -> Rates:
            assert process.stdin
            assert process.stdout
            with suppress(BrokenPipeError):
                process.stdin.write(b"\n")
            if not (line := process.stdout.readline()):
                log.seek(0)
                sys.exit(
                    f"{log.read().decode(errors='replace')[-2000:]}\nThe peer stopped. --help tells what it needs."
                )
            return dict(json.loads(line))

        yield one_round


def beside_peer(python: str, world: str) -> None:
    with peer(python) as theirs:
        rounds = [
            theirs() | {scenario: steps_per_second(world, scenario) for scenario in ("explicit", "implicit")}
            for _ in range(ROUNDS)
        ]
    print(f"{STEPS}\n\nThe world `{world}`. Medians of {ROUNDS} rounds, with the lowest and highest.")
    print(f"{'':20}{'M per CPU second':>22}{'times the plain peer':>22}{'times the XLA peer':>22}")
    labels = {"plain": "RecSim NG", "xla": "RecSim NG with XLA"}
    for name in rounds[0]:
        rates = [each[name] / 1e6 for each in rounds]
        ratios = [[each[name] / each[other] for each in rounds] for other in labels if name not in labels]
        figures = (f"{median(values):.2f} ({min(values):.2f}-{max(values):.2f})" for values in (rates, *ratios))
        print(f"{labels.get(name, name):20}" + "".join(f"{figure:>22}" for figure in figures))


def alone(worlds: list[str]) -> None:
    print(f"{'world':14}{'scenario':16}{'M per CPU second':>18}")
    for world in worlds:
        for scenario in SCENARIOS:
            print(f"{world:14}{scenario:16}{steps_per_second(world, scenario) / 1e6:18.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--peer", metavar="PYTHON", help="the Python of the peer's environment")
    parser.add_argument("--world", choices=shipped_worlds(), help="by default all, or `distance` beside the peer")
    arguments = parser.parse_args()
    if arguments.peer is None:
        alone([arguments.world] if arguments.world else list(shipped_worlds()))
    elif shutil.which(arguments.peer):
        beside_peer(arguments.peer, arguments.world or "distance")
    else:
        parser.error(f"--peer {arguments.peer} is not a program")


if __name__ == "__main__":
    main()
