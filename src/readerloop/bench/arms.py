"""The arms of an experiment: the same block of readers in each, and another planner of their chapters."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from readerloop.bench.experiment import Experiment, Shard, opening
from readerloop.bench.reference import reference_plan
from readerloop.blocks import Delivery, Flags, Floats, Ints, Layout, PlanBlock, StateBlock, Withdrawal
from readerloop.methods.cohort import Cohort, RecordCohort
from readerloop.methods.loading import Method
from readerloop.methods.prompt_reading import PromptReader
from readerloop.metrics.intervals import Jackknifed
from readerloop.sim.questions import Round
from readerloop.sim.readers import Reaction, Readers

Planner = Callable[[Readers], PlanBlock]
Chart = dict[str, Any]
Listener = Callable[[Delivery], None]
Asker = Callable[[int, int], Flags]
"""From a chapter and its context to the axes that each reader is asked about before it."""


class Watch:
    """Looks on while an arm runs, and keeps sums with one value for each reader."""

    def __init__(self) -> None:
        self.sums: dict[str, Floats] = {}

    def asked(self, arm: "Arm", round_: Round) -> None:
        """Some readers have been asked questions before the next chapter."""

    def before(self, arm: "Arm", plan: PlanBlock) -> None:
        """The readers are about to read this plan's chapter."""

    def after(self, arm: "Arm", reaction: Reaction) -> None:
        """They have read it. The method has yet to hear of it."""

    def jackknifed(self, segment: Ints, segments: int) -> list[Jackknifed]:
        """When the arm has run, the figures that no sum gives."""
        return []

    def charts(self) -> list[tuple[str, Chart]]:
        """When the arm has run, what a report can draw, by kind."""
        return []

    def add(self, values: Mapping[str, NDArray[Any]]) -> None:
        for name, value in values.items():
            self.sums[name] = self.sums.get(name, 0) + value.astype(np.float64)


@dataclass
class Arm:
    readers: Readers
    reading: Floats
    """Each reader's chance of reading the next chapter."""
    read_last: Floats
    """Their chance of having read the latest one."""
    earned: Floats
    """The sum over chapters of the chance of reading it times its expected reward."""
    last_axes: Floats | None = None
    """Those of the latest chapter."""

    @classmethod
    def start(cls, readers: Readers) -> Self:
        return cls(readers, np.ones(len(readers)), np.ones(len(readers)), np.zeros(len(readers)))

    def fork(self) -> Self:
        return replace(self, readers=self.readers.fork())

    def run(
        self,
        planner: Planner,
        listener: Listener | None = None,
        until: int | None = None,
        watches: Sequence[Watch] = (),
        asker: Asker | None = None,
    ) -> Self:
        """Read on to the end of chapter `until`, or of the serial."""
        readers = self.readers
        if listener and readers.chapter == 1:
            for delivery in readers.twist.preface():
                listener(delivery)
        while readers.chapter <= (readers.serial.chapters if until is None else until):
            if listener and asker and (axes := asker(readers.chapter, readers.context)).any():
                self._ask(axes, listener, watches)
            plan = planner(readers)
            plan = PlanBlock(readers.serial.layout.allowed(plan.axes), plan.pays_off, plan.revives, plan.briefs)
            for watch in watches:
                watch.before(self, plan)
            reaction = readers.read(plan, heard=bool(listener or watches))
            self.last_axes = plan.axes
            self.earned = self.earned + self.reading * reaction.reward
            self.read_last, self.reading = self.reading, self.reading * reaction.p_continue
            for watch in watches:
                watch.after(self, reaction)
            if listener:
                for delivery in reaction.deliveries:
                    listener(delivery)
        return self

    def _ask(self, axes: Flags, listener: Listener, watches: Sequence[Watch]) -> None:
        round_ = self.readers.answer(axes, self.last_axes)
        self.reading = self.reading * round_.p_stay
        for watch in watches:
            watch.asked(self, round_)
        listener(round_.answers)

    @property
    def returns(self) -> Floats:
        """J for each reader."""
        return self.earned / self.readers.serial.chapters


def untouched(readers: Readers) -> PlanBlock:
    """The no-update control: the reference planner on the untouched state."""
    layout = readers.serial.layout
    return reference_plan(layout, StateBlock.of(layout.defaults(len(readers))), readers.chapter)


def oracle(readers: Readers) -> PlanBlock:
    """Gold: the reference planner on the true hidden state."""
    return reference_plan(readers.serial.layout, readers.truth(), readers.chapter)


def plan_for(method: Cohort, layout: Layout, chapter: int, context: int, *, own: bool = True) -> PlanBlock:
    """The method's own plan if it makes any, or else the reference planner's from its state or prompt."""
    if own and "plan" in method.members:
        plan = method.plan(chapter, context)
    else:
        plan = reference_plan(layout, method.state(chapter, context), chapter)
    return PlanBlock(layout.allowed(plan.axes), plan.pays_off, plan.revives, plan.briefs)


def as_met(method: Cohort) -> Planner:
    """The method as a reader meets it."""
    return lambda readers: plan_for(method, readers.serial.layout, readers.chapter, readers.context)


@dataclass(frozen=True)
class Arms:
    """The arms of one shard. They set out before chapter 1, or after the shared opening with its feedback.

    An instance is finished with before the next is built, since building one resets a method at a URL.
    """

    experiment: Experiment
    shard: Shard
    fresh: Arm
    opened: Arm
    opening_feedback: list[Delivery]
    _smaller: dict[int, "Arms"] = field(default_factory=dict)
    _prompts: dict[str, PromptReader] = field(default_factory=dict)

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
        return cls(experiment, shard, fresh, opened, settled)

    def first(self, readers: int) -> "Arms":
        """The same arms with only the first few readers."""
        if readers not in self._smaller:
            self._smaller[readers] = self.of(self.experiment, replace(self.shard, readers=self.shard.readers[:readers]))
        return self._smaller[readers]

    @property
    def is_charted(self) -> bool:
        """Charts are of a run's first shard."""
        is_first = self.shard.is_first and self.shard.scenario == self.experiment.scenarios[0]
        return is_first and not self.experiment.leaderboard_only

    @property
    def layout(self) -> Layout:
        return self.fresh.readers.serial.layout

    def instance(self, method: Method, arm: str) -> Cohort:
        """Readers have other ids in each arm, so that a method with a shared store cannot carry answers across."""
        draws = self.fresh.readers.draws
        (seed,) = draws.only(np.zeros(1, np.intp)).names(arm)
        random.seed(seed)
        np.random.seed(int(seed[:8], 16))  # noqa: NPY002 (the global generator is the one that methods share)
        cohort = method.cohort(self.layout, self.shard.ids(draws, arm))
        if isinstance(cohort, RecordCohort):
            cohort.concurrency = self.experiment.concurrency
            cohort.prompts = self._prompts.setdefault(method.name, PromptReader(self.layout, self.experiment.reader))
        return cohort

    def taught(self, method: Method, arm: str) -> Cohort:
        """An instance that has heard the opening."""
        learner = self.instance(method, arm)
        for delivery in self.opening_feedback:
            learner.take(delivery)
        return learner

    def met(self, learner: Cohort, watches: Sequence[Watch] = (), until: int | None = None) -> Arm:
        asker = learner.ask if self.may_ask(learner.members) else None
        return self.fresh.fork().run(as_met(learner), learner.take, until, watches, asker)

    def may_ask(self, members: frozenset[str]) -> bool:
        return self.shard.scenario.questions is not None and "ask" in members

    def unasked(self, method: Method) -> Arm:
        """As readers meet the method when it is not allowed to ask."""
        learner = self.instance(method, "unasked")
        return self.fresh.fork().run(as_met(learner), learner.take)

    def blind(self, method: Method) -> Arm:
        return self._unheard(self.fresh, self.instance(method, "blind"), own=True)

    def updated(self, method: Method, arm: str = "update") -> Arm:
        """Where questions are put, the method may ask during the opening, and pays for it."""
        if self.shard.scenario.questions:
            learner, until = self.instance(method, arm), self.opened.readers.chapter - 1
            asker = learner.ask if self.may_ask(learner.members) else None
            return self._unheard(self.fresh.fork().run(untouched, learner.take, until, asker=asker), learner, own=False)
        return self._unheard(self.opened, self.taught(method, arm), own=False)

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
                or (self.shard.scenario.has_limits and plan.briefs and any(map(any, plan.briefs())))
                or (plan.axes != layout.allowed(same.axes)).any()
                or (plan.pays_off != same.pays_off).any()
            ):
                break
        else:
            return self.control if arm is self.fresh or arm is self.opened else arm.fork().run(untouched)
        arm = arm.fork().run(untouched, until=chapter - 1).run(lambda readers: plan, until=chapter)
        return arm.run(lambda readers: plan_for(learner, layout, readers.chapter, readers.context, own=own))
