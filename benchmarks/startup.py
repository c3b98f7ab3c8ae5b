"""How long the quick commands take from start to exit. Run `python benchmarks/startup.py`."""

import os
import subprocess
import sys
import tempfile
import time
from statistics import median

RUNS = 9
COMMANDS = ("--help", "check plan.yaml --story story.yaml", "check plan.yaml --story story.yaml --format json")


def run(arguments: str, folder: str) -> tuple[float, float]:
    """CPU and wall seconds of one run."""
    before, start = os.times(), time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "readerloop", *arguments.split()], cwd=folder, capture_output=True, check=True
    )
    wall, after = time.perf_counter() - start, os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system, wall


def main() -> None:
    if sys.dont_write_bytecode:
        print("PYTHONDONTWRITEBYTECODE is set, so these times may include compiling readerloop's source.")
    print(f"Median of {RUNS} runs (target: under 0.5 s)\n   CPU    wall")
    with tempfile.TemporaryDirectory() as folder:
        run("init", folder)  # a story with canon, characters and an outline, and a plan that names them
        for arguments in COMMANDS:
            cpu, wall = map(median, zip(*(run(arguments, folder) for _ in range(RUNS)), strict=True))
            print(f"{cpu:5.2f}s  {wall:5.2f}s  readerloop {arguments}")


if __name__ == "__main__":
    main()
