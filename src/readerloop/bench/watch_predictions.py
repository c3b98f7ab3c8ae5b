"""A method's predictions, held against what readers did and what they would have done."""

import math
from collections.abc import Callable
from dataclasses import astuple

import numpy as np

from readerloop.bench.arm import Arm, Chart, Watch
from readerloop.bench.watch_state import is_checkpoint
from readerloop.blocks import BehaviorBlock, FeedbackBlock, Flags, Floats, Ints, PlanBlock
from readerloop.methods.cohort import Cohort
from readerloop.metrics.calibration import ece, norm_mae_log, reliability
from readerloop.metrics.intervals import Jackknifed, jackknife
from readerloop.metrics.ranking import auc, average_precision
from readerloop.sim.readers import Reaction, Readers

_WHAT_IF_SPREAD = 0.2


class WhatIfWatch(Watch):
    """Pairs: one chapter and two readers, and one reader and two chapters. With no method, the simulator's own."""

    def __init__(self, method: Cohort | None) -> None:
        super().__init__()
        self._method = method

    def before(self, arm: Arm, plan: PlanBlock) -> None:
        readers = arm.readers
        if not is_checkpoint(readers):
            return
        partner = np.minimum(np.arange(len(readers)) ^ 1, len(readers) - 1)
        first = np.minimum(partner, np.arange(len(readers)))
        chapters = [_what_if(readers, name)[:, first] for name in ("one", "other")]
        true = believed = np.array([readers.worth(axes) for axes in chapters])
        if self._method:
            believed = np.array([self._method.predict(readers.chapter, readers.context, x).reward for x in chapters])
        true, believed = (np.array([one - one[partner], one - other]) for one, other in (true, believed))
        paired = np.isfinite(believed).all(axis=0) & (partner != np.arange(len(readers)))
        ordered = paired & (true != 0)
        self.add({"triples": paired, "separation": np.where(paired, np.abs(believed).mean(axis=0).clip(0, 1e3), 0)})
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


class BehaviourWatch(Watch):
    """One row for each chapter that a reader read, up to their drawn quit."""

    def __init__(self, method: Cohort, readers: int) -> None:
        super().__init__()
        self._method = method
        self._there = np.arange(readers)
        self._predicted: list[Floats] = []
        self._happened: list[Floats] = []
        self.latest: BehaviorBlock | None = None

    def before(self, arm: Arm, plan: PlanBlock) -> None:
        self.latest = prediction = self._method.predict(arm.readers.chapter, arm.readers.context, plan.axes)
        self._predicted.append(np.array(astuple(prediction)[:4], np.float64)[:, self._there])

    def after(self, arm: Arm, reaction: Reaction) -> None:
        feedback, commented = reaction.feedback, np.zeros(len(arm.readers))
        for block in (feedback, *reaction.deliveries):
            if isinstance(block, FeedbackBlock):
                commented[block.commenters[block.chapter[block.commenters] == feedback.chapter[0]]] = 1
        columns = [
            reaction.continued,
            commented,
            feedback.fast_swipe,
            feedback.dwell_seconds,
            np.arange(len(commented)),
        ]
        self._happened.append(np.array(columns, np.float64)[:, self._there])
        self._there = self._there[reaction.continued[self._there]]

    def charts(self) -> list[tuple[str, Chart]]:
        rows = zip(
            ("continued", "commented", "fast_swipe"),
            np.hstack(self._predicted),
            np.hstack(self._happened),
            strict=False,
        )
        return [
            ("reliability", {"outcome": name, "bins": reliability(chance, outcome)})
            for name, chance, outcome in rows
            if not np.isnan(chance).any()
        ]

    def measured(self, segment: Ints, segments: int) -> list[Jackknifed]:
        predicted, happened = np.hstack(self._predicted), np.hstack(self._happened)
        reader = happened[4].astype(np.intp)

        def parts(readers: Flags) -> dict[str, float]:
            return _fidelity_parts(happened[:4, readers[reader]], predicted[:, readers[reader]])

        reason = "a prediction is missing, or no reader both did and did not quit or comment"
        return jackknife(parts, segment, segments, np.bincount(reader, minlength=len(segment)), reason)


def _fidelity_parts(happened: Floats, predicted: Floats) -> dict[str, float]:
    """Rows: continued, commented, fast swipe, dwell. A part whose predictions are missing is NaN."""

    def part(score: Callable[[Floats, Floats], float], row: int) -> float:
        return math.nan if np.isnan(predicted[row]).any() else score(happened[row], predicted[row])

    errors = [part(lambda outcome, chance: ece(chance, outcome), row) for row in range(3)]
    both_kinds = len(happened[0]) and 0 < happened[0].mean() < 1 and happened[1].any()
    return {
        "auc_continue": part(auc, 0),
        "auprc_comment": part(average_precision, 1),
        "norm_mae_log_dwell": part(norm_mae_log, 3),
        "ece_behavior": float(np.mean(errors[:2] if math.isnan(errors[2]) else errors)),
        # A constant has AUC 1/2, the comment rate as its precision, the median's dwell error, and no calibration error.
        "base_rate_fidelity": (1.5 + float(happened[1].mean())) / 4 if both_kinds else math.nan,
    }
