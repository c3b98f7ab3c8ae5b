"""Where a shard's arms set out from, and the three arms that every method runs."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from readerloop.bench.arm import Arm, Watch, as_met, from_state, untouched
from readerloop.bench.experiment import Experiment, Shard, opening
from readerloop.blocks import Delivery, Layout, Withdrawal
from readerloop.methods.cohort import Cohort
from readerloop.methods.loading import Method
from readerloop.methods.record_cohort import RecordCohort


@dataclass(frozen=True)
class Start:
    """Before chapter 1, and after the shared opening with its feedback.

    An instance is finished with before the next is built, since building one resets a method at a URL.
    """

    fresh: Arm
    opened: Arm
    opening_feedback: list[Delivery]
    concurrency: int

    @classmethod
    def of(cls, experiment: Experiment, shard: Shard) -> Self:
        fresh = Arm.start(experiment.simulate(shard))
        heard: list[Delivery] = []
        opened = fresh.fork().run(untouched, heard.append, opening(fresh.readers.serial.chapters))
        # A slip that is still standing would never be taken back, which no method could help.
        withdrawn = {each.label for each in heard if isinstance(each, Withdrawal)}
        settled = [
            each for each in heard if isinstance(each, Withdrawal) or not each.revocable or each.label in withdrawn
        ]
        return cls(fresh, opened, settled, experiment.concurrency)

    @property
    def layout(self) -> Layout:
        return self.fresh.readers.serial.layout

    def instance(self, method: Method, arm: str) -> Cohort:
        """Readers have other ids in each arm, so that a method with a shared store cannot carry answers across."""
        ids = self.fresh.readers.draws.names(arm)
        random.seed(ids[0])
        np.random.seed(int(ids[0][:8], 16))  # noqa: NPY002 (the global generator is the one that methods share)
        cohort = method.cohort(self.layout, ids)
        if isinstance(cohort, RecordCohort):
            cohort.concurrency = self.concurrency
        return cohort

    def taught(self, method: Method, arm: str) -> Cohort:
        """An instance that has heard the opening."""
        learner = self.instance(method, arm)
        for delivery in self.opening_feedback:
            learner.take(delivery)
        return learner

    def met(self, learner: Cohort, watches: Sequence[Watch] = (), until: int | None = None) -> Arm:
        return self.fresh.fork().run(as_met(learner), learner.take, until, watches)

    def blind(self, method: Method) -> Arm:
        return self.fresh.fork().run(as_met(self.instance(method, "blind")))

    def updated(self, method: Method) -> Arm:
        return self.opened.fork().run(from_state(self.taught(method, "update")))
