"""Whether a world fitted to an exported log gives back the true world's retention, rates and ranking. All simulated.

The true world is `deal_breaker` with other rates and a steeper curve, so that `fit`'s starting point is not the answer.
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from readerloop.bench.run import run_bench
from readerloop.logs.fit.diagnostics import distributions
from readerloop.logs.fit.simulation import SimulationSetup, simulate
from readerloop.logs.fit.views import FLAGS
from readerloop.sim.world import World, load_world, save_world
from readerloop.starter import example_story

READERS = 8000
METHODS = ("no_update", "reminder", "last_feedback", "moving_average", "engine")


def true_world() -> World:
    data = load_world("deal_breaker").model_dump()
    data["habits"] |= {"comment_rate": 0.03, "rating_rate": 0.12, "words_per_minute": 330}
    data["behaviour"]["stay"] |= {"newcomer": 1.6, "base": 3.3}
    data["behaviour"]["skim"]["base"] -= 0.7
    return World.model_validate(data)


def main() -> None:
    story = example_story()
    with TemporaryDirectory() as folder:
        true, log, fitted = (str(Path(folder, name)) for name in ("true.json", "log.parquet", "fitted.json"))
        save_world(true_world(), Path(true))
        export = ["--world", true, "--scenario", "implicit", "--readers", str(READERS), "--export-log", log]
        for command in (["bench", "no_update", "--sample", "0", *export], ["fit", log, "--out", fitted]):
            subprocess.run([sys.executable, "-m", "readerloop", *command], check=True, capture_output=True)
        setting = SimulationSetup(story, 40, returning=False, signals=(*FLAGS, "rating", "dwell"))
        one, other = (simulate(load_world(each), setting, seed=2) for each in (true, fitted))
        print(f"{'':26}{'true':>8}{'fitted':>8}")
        for chart in distributions(one, other, setting.chapters):
            for label, *values in zip(chart["labels"], chart["real"], chart["simulated"], strict=True):
                if chart["name"] == "rates" or (chart["name"] == "retention" and label in ("2", "10", "20", "40")):
                    print(f"{chart['name'] + ', ' + label:26}{values[0]:8.4f}{values[1]:8.4f}")
        dwell = [np.expm1(np.median(each.signals["dwell"])) for each in (one, other)]
        print(f"{'median dwell, seconds':26}{dwell[0]:8.0f}{dwell[1]:8.0f}")
        runs = [
            run_bench(story, METHODS, scenarios=["explicit"], world=each, readers=READERS, sample=0)
            for each in (true, fitted)
        ]
    for method in METHODS:
        print(f"{'NCFU, ' + method:26}" + "".join(f"{run.figure('ncfu', method).value:8.3f}" for run in runs))


if __name__ == "__main__":
    main()
