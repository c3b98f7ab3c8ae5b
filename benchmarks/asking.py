"""What questions earn on simulated readers: at `explicit`'s rates, and with behaviour alone at `implicit`'s."""

import argparse
from dataclasses import replace

from readerloop.bench.experiment import Experiment
from readerloop.bench.figures import figures
from readerloop.bench.shard import run_shard
from readerloop.core.results import ALL, Figure
from readerloop.methods.loading import BUILT_INS
from readerloop.sim.scenarios import SCENARIOS
from readerloop.sim.world import load_world
from readerloop.starter import example_story

METRICS = ("ncfu", "asking_gain", "break_even_cost")


def shown(figure: Figure) -> str:
    if figure.value is None or figure.low is None:
        return "-"
    return f"{figure.value:.3f} [{figure.low:.3f}, {figure.high:.3f}]"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("methods", nargs="*", default=[name for name in BUILT_INS if name != "no_update"])
    parser.add_argument("--readers", type=int, default=8000)
    parser.add_argument("--world", default="distance")
    questions = SCENARIOS["asking"].questions
    assert questions
    parser.add_argument("--correlation", type=float, default=questions.answer_correlation, help="up to 0.79")
    options = parser.parse_args()
    questions = replace(questions, answer_correlation=options.correlation)
    methods, world = tuple(options.methods), load_world(options.world)
    for name in ("explicit", "implicit"):
        scenario = replace(SCENARIOS[name], questions=questions)
        experiment = Experiment(example_story(), world, (scenario,), methods, options.readers, None, seed=0, sample=0)
        summary, *others = (run_shard(experiment, shard) for shard in experiment.shards())
        for other in others:
            summary.merge(other)
        found = figures(experiment, {name: summary}, {})
        rows = {(row.subject, row.metric): row for row in found if row.scenario == row.segment == ALL}
        print(f"{name + ', simulated':22}" + "".join(f"{metric:26}" for metric in METRICS))
        for method in methods:
            print(f"{method:22}" + "".join(f"{shown(rows[method, metric]):26}" for metric in METRICS), flush=True)


if __name__ == "__main__":
    main()
