"""Where a shard's arms set out from, and the three arms that every method runs."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from readerloop.bench.arm import Arm, Watch, as_met, plan_for, untouched
from readerloop.bench.experiment import Experiment, Shard, opening
from readerloop.bench.reference import reference_plan
from readerloop.blocks import Delivery, Layout, StateBlock, Withdrawal
from readerloop.methods.cohort import Cohort, RecordCohort
from readerloop.methods.loading import Method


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
        return self._unheard(self.fresh, self.instance(method, "blind"), own=True)

    def updated(self, method: Method) -> Arm:
        return self._unheard(self.opened, self.taught(method, "update"), own=False)

    @cached_property
    def control(self) -> Arm:
        return self.opened.fork().run(untouched)

    def _unheard(self, arm: Arm, learner: Cohort, *, own: bool) -> Arm:
        """An arm whose method hears no more. If all its plans are the control's, so is its outcome, unsimulated."""
        serial, layout = arm.readers.serial, self.layout
        usual = StateBlock.of(layout.defaults(1))
        for chapter in range(arm.readers.chapter, serial.chapters + 1):
            plan, same = (
                plan_for(learner, layout, chapter, serial.context[chapter], own=own),
                reference_plan(layout, usual, chapter),
            )
            if (
                plan.revives is not None
                or (plan.axes != layout.allowed(same.axes)).any()
                or (plan.pays_off != same.pays_off).any()
            ):
                break
        else:
            return self.control
        arm = arm.fork().run(untouched, until=chapter - 1).run(lambda readers: plan, until=chapter)
        return arm.run(lambda readers: plan_for(learner, layout, readers.chapter, readers.context, own=own))
