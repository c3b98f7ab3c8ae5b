"""A method's predicted rewards, held against what readers would have made of other chapters."""

import numpy as np

from readerloop.bench.arms import Arm, Arms, Watch
from readerloop.bench.measures import Measurement, Row, is_quarter_end
from readerloop.bench.summary import Sample
from readerloop.blocks import Floats, PlanBlock
from readerloop.methods.cohort import Cohort
from readerloop.metrics import encoder
from readerloop.metrics.intervals import Estimate
from readerloop.sim.readers import Readers

_WHAT_IF_SPREAD = 0.2
_NO_REWARD = "no reward was predicted"


class WhatIfWatch(Watch):
    """Pairs: one chapter and two readers, and one reader and two chapters. With no method, the simulator's own."""

    def __init__(self, method: Cohort | None) -> None:
        super().__init__()
        self._method = method

    def before(self, arm: Arm, plan: PlanBlock) -> None:
        readers = arm.readers
        if not is_quarter_end(readers):
            return
        partner = np.minimum(np.arange(len(readers)) ^ 1, len(readers) - 1)
        first = np.minimum(partner, np.arange(len(readers)))
        chapters = [_what_if(readers, name)[:, first] for name in ("one", "other")]
        true = believed = np.array([readers.worth(axes) for axes in chapters])
        if self._method:
            believed = np.array([self._method.predict(readers.chapter, readers.context, x).reward for x in chapters])
        separation = encoder.separations(believed[0], believed[0][partner], believed[1])
        true, believed = (np.array([one - one[partner], one - other]) for one, other in (true, believed))
        paired = np.isfinite(believed).all(axis=0) & (partner != np.arange(len(readers)))
        ordered = paired & (true != 0)
        self.add({"triples": paired, "separation": np.where(paired, separation.clip(0, 1e3), 0)})
        self.add(
            {
                "pairs": ordered.sum(axis=0),
                "ordered": np.where(ordered, np.sign(true * believed) + 1, 0).sum(axis=0) / 2,
            }
        )


def _what_if(readers: Readers, name: str) -> Floats:
    layout = readers.serial.layout
    spread = readers.draws.normal(f"what if {name}", readers.chapter, len(layout.axes))
    return layout.allowed(layout.default + _WHAT_IF_SPREAD * spread)


def _watches(learner: Cohort | None, arms: Arms) -> list[Watch]:
    return [WhatIfWatch(learner)] if learner is None or "predict" in learner.members else []


def _estimates(sample: Sample, subject: str) -> Row:
    return {"counterfactual_separation": sample.rate(subject, "separation", "triples", _NO_REWARD)}


def consistency(sample: Sample, subject: str) -> Estimate:
    """It is shown with the encoder score, of which it is a part."""
    return sample.rate(subject, "ordered", "pairs", _NO_REWARD)


MEASUREMENT = Measurement(order=30, watches=_watches, estimates=_estimates, of_oracle=True)
