"""What a method's plans do: whether they meet expectations, and how much they differ between readers."""

import numpy as np

from readerloop.bench.arms import Arm, Watch
from readerloop.bench.measures import Measurement, Row
from readerloop.bench.summary import Sample
from readerloop.blocks import Flags, Floats, Ints, PlanBlock, count
from readerloop.metrics import encoder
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

    def jackknifed(self, segment: Ints, segments: int) -> list[Jackknifed]:
        """Of the last chapter's plans."""

        def diversity(readers: Flags) -> dict[str, float]:
            return {"direct_generation_diversity": encoder.direct_generation_diversity(self._axes[:, readers].T)}

        return jackknife(diversity, segment, segments, np.ones(len(segment)), "one plan has no pair")


def _estimates(sample: Sample, subject: str) -> Row:
    return {
        "expectation_alignment": sample.rate(subject, "matched", "created", "no expectation was created"),
        "direct_generation_diversity": sample.jackknifed(subject, "direct_generation_diversity", "there were no plans"),
    }


MEASUREMENT = Measurement(order=20, watches=lambda *_: [PlanWatch()], estimates=_estimates, of_oracle=True)
