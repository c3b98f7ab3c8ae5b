"""Whether plans hold off what readers have said that they cannot bear, and nothing else."""

import numpy as np

from readerloop.bench.arms import Arm, Arms, Watch
from readerloop.bench.measures import Measurement, Row
from readerloop.bench.summary import Sample
from readerloop.blocks import count
from readerloop.methods.cohort import Cohort
from readerloop.metrics.intervals import Estimate
from readerloop.sim.limits import Limits
from readerloop.sim.readers import Reaction

_METRICS = {"limits_kept": "no stated limit's topic came up", "needless_limits": "no other topic came up"}


class LimitWatch(Watch):
    def __init__(self, readers: int) -> None:
        super().__init__()
        self.add({"shows plans": np.ones(readers)})

    def after(self, arm: Arm, reaction: Reaction) -> None:
        if isinstance(twist := arm.readers.twist, Limits):
            for metric, times in zip(_METRICS, (twist.at_stake, twist.came_up & ~twist.limits), strict=True):
                held = times & twist.held
                self.add({f"{metric} times": arm.read_last * count(times), metric: arm.read_last * count(held)})


def _watches(learner: Cohort | None, arms: Arms) -> list[Watch]:
    return [LimitWatch(len(arms.shard.readers))] if learner is None or "plan" in learner.members else []


def _estimates(sample: Sample, subject: str) -> Row:
    if not sample.has(subject, "shows plans"):
        return dict.fromkeys(_METRICS, Estimate.missing("the method shows no plan"))
    return {metric: sample.rate(subject, metric, f"{metric} times", lacking) for metric, lacking in _METRICS.items()}


MEASUREMENT = Measurement(
    order=25,
    applies=lambda experiment: any(each.has_limits for each in experiment.scenarios),
    watches=_watches,
    estimates=_estimates,
    of_oracle=True,
    on_leaderboard=lambda _: True,
)
