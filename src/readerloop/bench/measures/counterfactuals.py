"""A method's predicted rewards, held against what readers would have made of other chapters."""

import numpy as np

from readerloop.bench.arms import Arm, Arms, Watch
from readerloop.bench.experiment import ORACLE
from readerloop.bench.measures import Measurement, Row, is_quarter_end
from readerloop.bench.scale import is_inflated, surely_under
from readerloop.bench.summary import Sample
from readerloop.blocks import Floats, PlanBlock
from readerloop.methods.cohort import Cohort
from readerloop.metrics import encoder, uplift
from readerloop.metrics.intervals import Estimate
from readerloop.sim.readers import Readers

_WHAT_IF_SPREAD = 0.2
_SEPARATIONS = ("separation", "earned separation")
_NO_REWARD = "no reward was predicted"
_LEAST_REWARD, _MOST_REWARD = uplift.reward(*np.array([[0.0, 1], [0, 1], [0, 1], [1, 0], [1, 0]]))
_STRAYS = 0.05
"""The share of predictions that may overshoot that range, as an unclipped regression's do."""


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
        strays = ((believed < _LEAST_REWARD) | (believed > _MOST_REWARD)).any(axis=0)
        true, believed = (np.array([one - one[partner], one - other]) for one, other in (true, believed))
        paired = np.isfinite(believed).all(axis=0) & (partner != np.arange(len(readers)))
        ordered = paired & (true != 0)
        self.add({"triples": paired, "separation": np.where(paired, separation.clip(0, 1e3), 0)})
        earned = np.where(paired, np.sign(believed) * true, 0).mean(axis=0)
        self.add({"earned separation": earned, "strays": paired & strays})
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
    separation, earned = (sample.rate(subject, name, "triples", _NO_REWARD) for name in _SEPARATIONS)
    return {"counterfactual_separation": separation.withheld(_wildness(sample, subject)), "earned_separation": earned}


def _wildness(sample: Sample, subject: str) -> str | None:
    strays, separation, earned = (sample.whole.rate(subject, name, "triples", "") for name in ("strays", *_SEPARATIONS))
    if strays.value > _STRAYS:
        return f"its predictions lie outside the range of a reward, {_LEAST_REWARD:.1f} to {_MOST_REWARD:.1f}"
    if separation.n and is_inflated(separation, earned):
        return "its predictions spread far more than the true rewards bear out; see earned_separation"
    true = sample.whole.rate(ORACLE, "separation", "triples", "")
    if separation.n and separation.value > true.value and surely_under(earned, separation, 1):
        return "its predictions spread more than the true rewards do; see earned_separation"
    return None


def consistency(sample: Sample, subject: str) -> Estimate:
    """It is shown with the encoder score, of which it is a part."""
    return sample.rate(subject, "ordered", "pairs", _NO_REWARD)


MEASUREMENT = Measurement(order=30, watches=_watches, estimates=_estimates, of_oracle=True)
