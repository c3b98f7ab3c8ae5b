"""The whole command at several sizes, and the loop with the engine. Run it on idle cores."""

import argparse
import sys
import time
from functools import cache
from statistics import fmean

from timed_command import Run, timed

from readerloop.bench.arms import Arms
from readerloop.bench.experiment import SHARD_READERS, Experiment
from readerloop.methods.loading import load_method
from readerloop.sim.scenarios import SCENARIOS
from readerloop.sim.world import load_world
from readerloop.starter import example_story


@cache
def engine_run(readers: int, workers: int) -> Run:
    return timed("bench", "engine", "--scenario", "explicit", "--sample", 0, "--readers", readers, "--workers", workers)


def first() -> None:
    run = timed("bench")
    rows = [
        row
        for row in run.record["results"]
        if (row["metric"], row["scenario"], row["segment"]) == ("ncfu", "all", "all")
    ]
    margin = max(max(row["high"] - row["value"], row["value"] - row["low"]) for row in rows)
    print(f"`readerloop bench`: {run.seconds:.1f} s (target 30), overall NCFU within ±{margin:.3f} (target 0.02)")


def loop() -> None:
    """Planning, reading and learning. Each distinct comment is read once, mostly in the first shards."""
    readers, chapters = 16 * SHARD_READERS, 40
    experiment = Experiment(example_story(), load_world(), (SCENARIOS["explicit"],), (), readers, chapters, seed=0)
    spent = []
    for shard in experiment.shards():
        arms = Arms.of(experiment, shard)
        began = time.process_time()
        arms.met(arms.instance(load_method("engine"), "met"))
        spent.append(time.process_time() - began)
    overall, cold, warm = (
        SHARD_READERS * chapters / each / 1e6 for each in (fmean(spent), spent[0], fmean(spent[-4:]))
    )
    print(
        f"The loop with the engine: {overall:.2f}M reader-chapters a CPU second over {readers:,} readers (target 0.5)"
    )
    print(f"  {cold:.2f}M in the first shard, and {warm:.2f}M in the last four")


def million() -> None:
    small, large = engine_run(100_000, 1), engine_run(1_000_000, 1)
    print(f"100,000 readers: {small.seconds:.0f} s, {small.gigabytes:.2f} GB")
    print(f"1,000,000 readers: {large.seconds:.0f} s, {large.gigabytes:.2f} GB (target 1)")
    print(f"Ten times the readers take {large.seconds / small.seconds:.1f} times as long (target 11)")


def workers() -> None:
    for readers in (16 * SHARD_READERS, 1_000_000):
        one, two = engine_run(readers, 1), engine_run(readers, 2)
        times = f"one worker {one.seconds:.0f} s, two {two.seconds:.0f} s"
        print(f"{readers:,} readers: {times}, {one.seconds / two.seconds:.2f} times as fast (target 1.7)")
        if one.record != two.record:
            sys.exit("Their results differ")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (first, loop, million, workers)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    for name in parser.parse_args().only:
        parts[name]()
