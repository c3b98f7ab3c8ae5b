"""Run every arm on one shard of readers."""

import random
import sys
from collections.abc import Collection, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from typing import Self

import numpy as np

from readerloop.bench.arm import Arm, Watch, as_met, from_state, oracle, untouched
from readerloop.bench.experiment import ORACLE, Experiment, Shard
from readerloop.bench.summary import Key, Summary
from readerloop.bench.watch_state import StateWatch
from readerloop.blocks import FeedbackBlock, Floats
from readerloop.methods.calls import MethodError
from readerloop.methods.cohort import Cohort
from readerloop.methods.loading import Method, load_method

CONTROL = ""
"""The subject under which the no-update arm is summed."""


@dataclass(frozen=True)
class Start:
    """Where arms set out from: before chapter 1, or after the shared opening with its feedback."""

    fresh: Arm
    opened: Arm
    opening_feedback: list[FeedbackBlock]

    @classmethod
    def of(cls, experiment: Experiment, shard: Shard) -> Self:
        fresh = Arm.start(experiment.simulate(shard))
        heard: list[FeedbackBlock] = []
        return cls(fresh, fresh.fork().run(untouched, heard.append, experiment.opening), heard)

    def instance(self, method: Method, arm: str) -> Cohort:
        """Readers have other ids in each arm, so that a method with a shared store cannot carry answers across."""
        readers = self.fresh.readers
        ids = readers.draws.names(arm)
        random.seed(ids[0])
        np.random.seed(int(ids[0][:8], 16))  # noqa: NPY002 (the global generator is the one that methods share)
        return method.cohort(readers.serial.layout, ids)

    def met(self, learner: Cohort, watches: Sequence[Watch] = ()) -> Arm:
        return self.fresh.fork().run(as_met(learner), learner.observe, watches=watches)

    def blind(self, method: Method) -> Arm:
        return self.fresh.fork().run(as_met(self.instance(method, "blind")))

    def updated(self, method: Method) -> Arm:
        learner = self.instance(method, "update")
        for feedback in self.opening_feedback:
            learner.observe(feedback)
        return self.opened.fork().run(from_state(learner))


def run_shard(experiment: Experiment, shard: Shard, skip: Collection[str] = ()) -> Summary:
    """`skip` names methods that have already failed."""
    start = Start.of(experiment, shard)
    values: dict[Key, Floats] = {(CONTROL, "return"): start.opened.fork().run(untouched).returns}
    outcomes, failures, prompt_only = {ORACLE: _oracle_arms(start)}, {}, set()
    with redirect_stdout(sys.stderr):  # what a method prints must not end up in the report
        for name in experiment.methods:
            if name not in skip:
                try:
                    method = load_method(name)
                    learner = start.instance(method, "met")
                    outcomes[name] = _method_arms(method, learner, start)
                    prompt_only |= {name} if learner.members.isdisjoint({"state", "plan"}) else set()
                except MethodError as error:
                    failures[name] = error
    values |= {(name, quantity): each for name, outcome in outcomes.items() for quantity, each in outcome.items()}
    readers = start.fresh.readers
    summary = Summary.of(values, readers.who.segment, len(experiment.world.segments), readers.draws)
    summary.failures, summary.prompt_only = failures, prompt_only
    return summary


def _oracle_arms(start: Start) -> dict[str, Floats]:
    gold = start.fresh.fork().run(oracle)
    return {
        "return": gold.returns,
        "retention": gold.read_last,
        "update": start.opened.fork().run(oracle).returns,
    }


def _method_arms(method: Method, learner: Cohort, start: Start) -> dict[str, Floats]:
    watches = [StateWatch(learner)] if "state" in learner.members else []
    met = start.met(learner, watches)
    outcome = {"return": met.returns, "retention": met.read_last, "blind": start.blind(method).returns}
    outcome |= {name: sums for watch in watches for name, sums in watch.sums.items()}
    if "state" in learner.members:
        outcome["update"] = start.updated(method).returns
    return outcome
