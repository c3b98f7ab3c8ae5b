"""What a method's questions earn, and how many readers they could lose before they earned nothing."""

from dataclasses import replace
from itertools import count, takewhile

import numpy as np

from readerloop.bench.arms import Arm, Arms, Watch
from readerloop.bench.experiment import ORACLE
from readerloop.bench.measures import Measurement, Row
from readerloop.bench.summary import CONTROL, Sample
from readerloop.methods.cohort import Cohort
from readerloop.metrics.intervals import Estimate
from readerloop.metrics.uplift import break_even, normalised_uplift
from readerloop.sim.questions import Round
from readerloop.sim.readers import Reaction

_METRICS = ("asking_gain", "break_even_cost")


class QuestionWatch(Watch):
    """The return had nobody left for being asked, by the number of rounds that came before it was earned.

    Feedback is drawn as if readers stayed, so these parts give the return at any cost without another run.
    """

    def __init__(self, readers: int) -> None:
        super().__init__()
        self._rounds = np.zeros(readers, np.intp)
        self._reading = np.ones(readers)

    def asked(self, arm: Arm, round_: Round) -> None:
        self._rounds += round_.asked

    def after(self, arm: Arm, reaction: Reaction) -> None:
        earned = self._reading * reaction.reward / arm.readers.serial.chapters
        self.add({_part(rounds): earned * (self._rounds == rounds) for rounds in range(self._rounds.max() + 1)})
        self._reading = self._reading * reaction.p_continue


def _part(rounds: int) -> str:
    return f"return after {rounds} rounds"


def _watches(learner: Cohort | None, arms: Arms) -> list[Watch]:
    return [QuestionWatch(len(arms.shard.readers))] if learner and arms.may_ask(learner.members) else []


def _estimates(sample: Sample, subject: str) -> Row:
    if not sample.has(subject, _part(1)):
        return dict.fromkeys(_METRICS, Estimate.missing("the method asked no questions here"))
    names = takewhile(lambda name: sample.has(subject, name), map(_part, count()))
    parts = np.array([sample.mean(subject, name).values for name in names])
    asking, unasked = sample.mean(subject, "return"), sample.mean(subject, "unasked")
    controls = sample.mean(CONTROL, "return").values, sample.mean(ORACLE, "return").values
    gain = normalised_uplift(asking.values, *controls) - normalised_uplift(unasked.values, *controls)
    return {
        "asking_gain": Estimate(gain, sample.readers, asking.reason or "the oracle did not beat no update"),
        "break_even_cost": replace(asking, values=break_even(parts, unasked.values)),
    }


MEASUREMENT = Measurement(
    order=15,
    applies=lambda experiment: any(each.questions for each in experiment.scenarios),
    watches=_watches,
    estimates=_estimates,
    on_leaderboard=lambda _: True,
)
