"""The time of `readerloop bench` with no arguments, as a share of another checkout's, and whether the figures agree.

python benchmarks/first_command.py PATH_TO_OTHER_CHECKOUT

The two take turns, and the best of each counts. On a busy machine, trust the processor time.
"""

import argparse
import math
import os
import sys
from pathlib import Path

from timed_command import Run, timed


def first_command(checkout: Path) -> Run:
    os.environ["PYTHONPATH"] = str(checkout.resolve() / "src")
    return timed("bench")


def same(one: object, other: object) -> bool:
    """Numbers may differ by rounding."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(same(value, other[key]) for key, value in one.items())
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(same, one, other))
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, rel_tol=0, abs_tol=1e-12)
    return one == other


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    if not (options.other / "src" / "readerloop").is_dir():
        parser.error(f"{options.other} is no checkout of readerloop")
    pairs = [(first_command(Path(__file__).parents[1]), first_command(options.other)) for _ in range(options.repeats)]
    for label, field in (("wall time", "seconds"), ("processor time", "cpu_seconds")):
        ours, theirs = (min(getattr(run, field) for run in runs) for runs in zip(*pairs, strict=True))
        print(f"{label}: {ours:.1f} s against {theirs:.1f} s, a ratio of {ours / theirs:.2f}")
    if not all(same(ours.record, theirs.record) for ours, theirs in pairs):
        sys.exit("The results differ.")
    print("The results are the same.")


if __name__ == "__main__":
    main()
