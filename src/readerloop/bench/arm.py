"""One arm of an experiment: a block of readers, and whoever plans their chapters."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from readerloop.bench.reference import reference_plan
from readerloop.blocks import Delivery, Floats, Ints, Layout, PlanBlock, StateBlock
from readerloop.methods.cohort import Cohort
from readerloop.metrics.intervals import Jackknifed
from readerloop.sim.readers import Reaction, Readers

Planner = Callable[[Readers], PlanBlock]
Chart = dict[str, Any]
Listener = Callable[[Delivery], None]


class Watch:
    """Looks on while an arm runs, and keeps sums with one value for each reader."""

    def __init__(self) -> None:
        self.sums: dict[str, Floats] = {}

    def before(self, arm: "Arm", plan: PlanBlock) -> None:
        """The readers are about to read this plan's chapter."""

    def after(self, arm: "Arm", reaction: Reaction) -> None:
        """They have read it. The method has yet to hear of it."""

    def measured(self, segment: Ints, segments: int) -> list[Jackknifed]:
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
    ) -> Self:
        """Read on to the end of chapter `until`, or of the serial."""
        readers = self.readers
        while readers.chapter <= (readers.serial.chapters if until is None else until):
            plan = planner(readers)
            plan = replace(plan, axes=readers.serial.layout.allowed(plan.axes))
            for watch in watches:
                watch.before(self, plan)
            reaction = readers.read(plan)
            self.earned = self.earned + self.reading * reaction.reward
            self.read_last, self.reading = self.reading, self.reading * reaction.p_continue
            for watch in watches:
                watch.after(self, reaction)
            if listener:
                for delivery in reaction.deliveries:
                    listener(delivery)
        return self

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
        state = method.state(chapter, context)
        plan = reference_plan(layout, state, chapter)
        if state.stated is not None:
            plan.axes = np.where(np.isnan(state.stated), plan.axes, state.stated)
    return replace(plan, axes=layout.allowed(plan.axes))


def as_met(method: Cohort) -> Planner:
    """The method as a reader meets it."""
    return lambda readers: plan_for(method, readers.serial.layout, readers.chapter, readers.context)
