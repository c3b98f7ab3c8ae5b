"""The whole loop with the engine (plan, step, observe), in turn with that of other checkouts.

    python benchmarks/loop_speed.py PATH_TO_OTHER_CHECKOUT...

A new process runs one shard of `explicit` while every comment is new, and again when all have been read. The best
processor time of each counts.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from pkgutil import resolve_name

from readerloop.bench.experiment import SHARD_READERS, Experiment
from readerloop.methods.loading import load_method
from readerloop.sim.scenarios import SCENARIOS
from readerloop.sim.world import load_world
from readerloop.starter import example_story

CHAPTERS, WARM_RUNS = 40, 3


def seconds() -> tuple[float, float]:
    """With new comments and with known ones, for the checkout that was imported."""
    scenarios = (SCENARIOS["explicit"],)
    experiment = Experiment(example_story(), load_world(), scenarios, (), SHARD_READERS, CHAPTERS, seed=0)
    try:
        kind = resolve_name("readerloop.bench.arms:Arms")
    except ImportError:  # 0.1.0
        kind = resolve_name("readerloop.bench.start:Start")
    shard = kind.of(experiment, next(iter(experiment.shards())))
    spent = []
    for _ in range(1 + WARM_RUNS):
        began = time.process_time()
        shard.met(shard.instance(load_method("engine"), "met"))
        spent.append(time.process_time() - began)
    return spent[0], min(spent[1:])


def seconds_in(checkout: Path) -> list[float]:
    environment = os.environ | {"PYTHONPATH": str(checkout.resolve() / "src")}
    return list(json.loads(subprocess.check_output([sys.executable, __file__], env=environment)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("others", type=Path, nargs="*", help="with none, prints this checkout's two times as JSON")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    if not options.others:
        print(json.dumps(seconds()))
        return
    for other in options.others:
        if not (other / "src" / "readerloop").is_dir():
            parser.error(f"{other} is no checkout of readerloop")
    checkouts = [Path(__file__).parents[1], *options.others]
    rounds = [list(map(seconds_in, checkouts)) for _ in range(options.repeats)]
    for at, label in enumerate(("New comments", "Known comments")):
        ours, *theirs = (min(run[at] for run in runs) for runs in zip(*rounds, strict=True))
        print(f"{label}: {SHARD_READERS * CHAPTERS / ours / 1e6:.2f}M reader-chapters a CPU second")
        for other, spent in zip(options.others, theirs, strict=True):
            print(f"  {spent / ours:.2f} times as fast as {other}")


if __name__ == "__main__":
    main()
