"""What a method's plans do: whether they meet expectations, and how much they differ between readers."""

from dataclasses import replace

import numpy as np

from readerloop.bench.arms import Arm, Arms, Watch, plan_for, untouched
from readerloop.bench.experiment import ALIKE_READERS
from readerloop.bench.measures import Measurement, Row
from readerloop.bench.summary import Sample
from readerloop.blocks import Delivery, Flags, Floats, Ints, PlanBlock, count
from readerloop.methods.loading import Method
from readerloop.metrics import encoder
from readerloop.metrics.intervals import RESAMPLES, Estimate, Jackknifed, jackknife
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


def _control(method: Method, arms: Arms) -> dict[str, Floats]:
    """How far the last plans differ where feedback does not: with none at all, and with one history under two ids."""
    arms = arms.first(ALIKE_READERS)
    readers = arms.fresh.readers
    last = readers.serial.chapters
    history: list[Delivery] = []
    arms.fresh.fork().run(untouched, history.append, last - 1)

    def plans(ids: str, heard: list[Delivery]) -> Floats:
        learner = arms.instance(method, ids)
        for delivery in heard:
            learner.take(delivery)
        return plan_for(learner, arms.layout, last, readers.serial.context[last]).axes

    unheard, one, other = plans("alike", []), plans("alike", history), plans("alike again", history)
    return {
        "alike": np.ones(len(readers)),
        "apart unheard": np.abs(unheard[:, None] - unheard[:, :, None]).mean(axis=0).sum(axis=0)
        / max(1, len(readers) - 1),
        "apart alike": np.abs(one - other).mean(axis=0),
        "moved by feedback": (one != unheard).any(axis=0),
    }


def _unprompted(sample: Sample, subject: str) -> Estimate:
    if not sample.has(subject, "alike"):  # it sees no ids and draws nothing
        return replace(sample.mean(subject, "return"), values=np.zeros(1 + RESAMPLES))
    apart = (sample.whole.rate(subject, f"apart {how}", "alike", "", "alike") for how in ("unheard", "alike"))
    return max(apart, key=lambda estimate: estimate.value)


def _diversity(sample: Sample, subject: str) -> Row:
    """Only what feedback caused counts."""
    diversity = sample.jackknifed(subject, "direct_generation_diversity", "there were no plans")
    unprompted = _unprompted(sample, subject) if diversity.n else diversity
    if unprompted.value > 0 and not sample.whole.mean(subject, "moved by feedback").value:
        diversity = Estimate.missing("its plans differ between readers, but feedback moved none of them")
    elif unprompted.value > 0:
        spread = np.nan_to_num(unprompted.values, nan=unprompted.value)
        diversity = replace(diversity, values=(diversity.values - spread).clip(0))
    return {"direct_generation_diversity": diversity, "unprompted_diversity": unprompted}


def _estimates(sample: Sample, subject: str) -> Row:
    return {
        "expectation_alignment": sample.rate(subject, "matched", "created", "no expectation was created"),
        **_diversity(sample, subject),
    }


MEASUREMENT = Measurement(
    order=20, watches=lambda *_: [PlanWatch()], control=_control, estimates=_estimates, of_oracle=True
)
