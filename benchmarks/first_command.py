"""The time of `readerloop bench` with no arguments, as a share of another checkout's.

python benchmarks/first_command.py PATH_TO_OTHER_CHECKOUT

The two take turns, and the best of each counts. On a busy machine, trust the processor time.
"""

import argparse
import os
from pathlib import Path

from timed_command import Run, timed


def first_command(checkout: Path) -> Run:
    os.environ["PYTHONPATH"] = str(checkout.resolve() / "src")
    return timed("bench", form="text")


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


if __name__ == "__main__":
    main()
