"""A method's state held against the hidden one, and its predictions against what readers did."""

import math
from dataclasses import astuple

import numpy as np

from readerloop.bench.arms import Arm, Arms, Chart, Watch
from readerloop.bench.measures import NO_STATE, Measurement, Row, counterfactuals, is_quarter_end
from readerloop.bench.scale import change_sizes, false_state_scale, state_scale
from readerloop.bench.summary import Sample
from readerloop.blocks import BehaviorBlock, FeedbackBlock, Flags, Floats, Ints, Layout, PlanBlock, StateBlock
from readerloop.core.records import UNTOUCHED_MOOD
from readerloop.methods.cohort import Cohort
from readerloop.metrics import encoder, fidelity
from readerloop.metrics.calibration import BINS, bin_of, calibration_error, reliability, squared_errors
from readerloop.metrics.intervals import Estimate, Jackknifed, combined, jackknife
from readerloop.sim.readers import Reaction

_UNCHANGED = 1e-6
_FIDELITY = fidelity.SECTION.declarations["behavior_fidelity"].components
_NO_PREDICT = "the method has no predict"


class StateWatch(Watch):
    def __init__(self, method: Cohort) -> None:
        super().__init__()
        self._method = method

    def before(self, arm: Arm, plan: PlanBlock) -> None:
        readers, layout = arm.readers, arm.readers.serial.layout
        if not is_quarter_end(readers):
            return
        state = self._method.state(readers.chapter, readers.context)
        believed = _change(state, layout)
        true, axes = _change(readers.truth(), layout), len(layout.axes)
        self.add({"states": np.ones(len(readers)), "cosine": encoder.cosines(believed, true)})
        self.add({"preference cosine": encoder.cosines(believed[:axes], true[:axes])})
        self.add(change_sizes(believed, true, state.preferences))
        confidence = self._method.confidence(readers.chapter, readers.context)
        if confidence is not None:
            claimed = (np.abs(believed) > _UNCHANGED) & ~np.isnan(confidence)
            right = claimed & (np.sign(believed) == np.sign(true))
            stated = np.where(claimed, confidence, 0)
            self.add({"claims": claimed.sum(axis=0), "right": right.sum(axis=0)})
            self.add({"brier": squared_errors(stated, right).sum(axis=0)})
            error, bins = stated - right, bin_of(stated)
            self.add({f"error {row}": (error * (bins == row)).sum(axis=0) for row in range(BINS)})


def _change(state: StateBlock, layout: Layout) -> Floats:
    mood = [getattr(state, name) - np.float32(untouched) for name, untouched in UNTOUCHED_MOOD.items()]
    return np.concatenate([state.preferences - layout.default, mood])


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

    def jackknifed(self, segment: Ints, segments: int) -> list[Jackknifed]:
        predicted, happened = np.hstack(self._predicted), np.hstack(self._happened)
        reader = happened[4].astype(np.intp)

        def parts(readers: Flags) -> dict[str, float]:
            return _fidelity_parts(happened[:4, readers[reader]], predicted[:, readers[reader]])

        reason = "a prediction is missing, or no reader both did and did not quit or comment"
        return jackknife(parts, segment, segments, np.bincount(reader, minlength=len(segment)), reason)


def _fidelity_parts(happened: Floats, predicted: Floats) -> dict[str, float]:
    continued, commented, fast_swipe, dwell = (
        None if np.isnan(guessed).any() else (seen, guessed) for seen, guessed in zip(happened, predicted, strict=True)
    )
    both_kinds = len(happened[0]) and 0 < happened[0].mean() < 1 and happened[1].any()
    base_rate = float(fidelity.base_rate_fidelity(happened[1].mean())) if both_kinds else math.nan
    return fidelity.fidelity_components(continued, commented, dwell, fast_swipe) | {"base_rate_fidelity": base_rate}


def _watches(learner: Cohort | None, arms: Arms) -> list[Watch]:
    if learner is None:
        return []
    watches: list[Watch] = [StateWatch(learner)] if "state" in learner.members else []
    if "predict" in learner.members and arms.shard.is_first:
        watches.append(BehaviourWatch(learner, len(arms.shard.readers)))
    return watches


def _estimates(sample: Sample, subject: str) -> Row:
    def per_claim(quantity: str) -> Estimate:
        return sample.rate(subject, quantity, "claims", "no confidence was stated")

    behaviour = {name: sample.jackknifed(subject, name, _NO_PREDICT) for name in (*_FIDELITY, "base_rate_fidelity")}
    calibration = combined(
        lambda *gaps: calibration_error(np.array(gaps)), *(per_claim(f"error {each}") for each in range(BINS))
    )
    false_scale = false_state_scale(sample, subject)
    parts = {
        "behavior_fidelity": combined(fidelity.weighed, *(behaviour[name] for name in _FIDELITY)),
        "state_delta_cosine": sample.rate(subject, "cosine", "states", NO_STATE).withheld(false_scale),
        "counterfactual_consistency": counterfactuals.consistency(sample, subject),
        "ece": combined(encoder.overall_ece, calibration, behaviour["ece_behavior"]),
    }
    return {
        "encoder_state_score": combined(encoder.weighed, *parts.values()),
        **parts,
        **behaviour,
        "preference_cosine": sample.rate(subject, "preference cosine", "states", NO_STATE).withheld(false_scale),
        "state_delta_scale": state_scale(sample, subject, NO_STATE),
        "calibration_ece": calibration,
        "brier_score": per_claim("brier"),
        "brier_base_rate": combined(fidelity.brier_base_rate, per_claim("right")),
    }


MEASUREMENT = Measurement(order=80, watches=_watches, estimates=_estimates)
