"""What a method's plans do: whether they meet expectations, and how much they differ between readers."""

import numpy as np

from readerloop.bench.arm import Arm, Watch
from readerloop.blocks import Flags, Floats, Ints, PlanBlock, count
from readerloop.metrics import direct_generation_diversity
from readerloop.metrics.intervals import Jackknifed, jackknife
from readerloop.sim.readers import Reaction


class PlanWatch(Watch):
    def __init__(self) -> None:
        super().__init__()
        self._axes: Floats = np.empty((0, 0))

    def before(self, arm: Arm, plan: PlanBlock) -> None:
        # An expectation counts if its reader read the chapter that created it, and is matched only if they read this.
        self.add({"created": arm.read_last * count(arm.readers.mind.due)})
        self._axes = plan.axes

    def after(self, arm: Arm, reaction: Reaction) -> None:
        self.add({"matched": arm.read_last * reaction.matched})

    def measured(self, segment: Ints, segments: int) -> list[Jackknifed]:
        """Of the last chapter's plans."""

        def diversity(readers: Flags) -> dict[str, float]:
            return {"direct_generation_diversity": direct_generation_diversity(self._axes[:, readers].T)}

        return jackknife(diversity, segment, segments, np.ones(len(segment)), "one plan has no pair")
