"""Moving a world's parameters until its simulated log has the real log's moments.

Each round simulates with the same noise and moves each parameter by the gap in the moment that it governs. Both logs go
through one estimator, so its biases cancel.
"""

import math
from typing import Any

import numpy as np

from readerloop.blocks import Floats, Ints
from readerloop.logs.fit.moments import LEAST_DWELL_SD, Mixture, Moments
from readerloop.logs.fit.simulation import Setting, simulate
from readerloop.logs.fit.views import logit
from readerloop.sim.world import World

ROUNDS = 10
_LONGEST_STEP, _WIDEST_LOGIT, _WIDEST_SD = 2.0, 15.0, 3.0
_STARS_PER_LOGIT = 0.4
_RAREST_RATE = 0.02
"""Below this, a reader's own rate cannot be told from chance."""

Draft = dict[str, Any]


def calibrated(world: World, real: Moments, setting: Setting, stretch: Ints, rounds: int = ROUNDS) -> World:
    for _ in range(rounds):
        made = Moments.of(simulate(world, setting), len(world.segments), stretch)
        draft = world.model_dump()
        _staying(draft, real, made, stretch, returning=setting.returning)
        for step in (_ratings, _feedback_rates, _skimming, _dwell):
            step(draft, real, made)
        world = World.model_validate(draft)
    return world


def _staying(draft: Draft, real: Moments, made: Moments, stretch: Ints, *, returning: bool) -> None:
    stay = draft["behaviour"]["stay"]
    offsets = np.resize(stay["by_chapter"], len(stretch)) + _gap(real.staying, made.staying)[stretch]
    stay["by_chapter"] = offsets.clip(-_WIDEST_LOGIT, _WIDEST_LOGIT).tolist()
    _shift_segments(draft, "loyalty", _segment_gaps("continued", real, made))
    if returning:  # where quitting is final, loyal survivors look the same as a curve that flattens
        _widen(draft["habits"], "loyalty_sd", _between("continued", real) - _between("continued", made))


def _ratings(draft: Draft, real: Moments, made: Moments) -> None:
    behaviour = draft["behaviour"]
    if _both("reread", real, made):
        _shift(behaviour["reread"], "base", _gap(real.means["reread"], made.means["reread"]))
    if _both("rating", real, made):
        stars = np.array(behaviour["stars"]) + _gap(real.stars_above, made.stars_above)
        behaviour["stars"] = np.minimum.accumulate(stars.clip(-_WIDEST_LOGIT, _WIDEST_LOGIT)).tolist()
        _shift_segments(draft, "harshness", (_leans("rating", made) - _leans("rating", real)) / _STARS_PER_LOGIT)
        _widen(draft["habits"], "harshness_sd", (real.between["rating"] - made.between["rating"]) / _STARS_PER_LOGIT)


def _feedback_rates(draft: Draft, real: Moments, made: Moments) -> None:
    habits, spreads = draft["habits"], []
    for signal, rate, multiple in (("rated", "rating_rate", "rates"), ("remarked", "comment_rate", "comments")):
        if _both(signal, real, made):
            habits[rate] = min(1.0, habits[rate] * real.means[signal] / made.means[signal])
            ratios = real.by_segment[signal] / made.by_segment[signal] * made.means[signal] / real.means[signal]
            for segment, ratio in zip(draft["segments"].values(), ratios, strict=True):
                segment[multiple] = float(np.clip(segment[multiple] * ratio, 1e-3, 1e3))
            if real.means[signal] > _RAREST_RATE:
                one, other = (math.log1p(each.between[signal] / each.means[signal] ** 2) for each in (real, made))
                spreads.append(one - other)
    if spreads:
        _widen(habits, "log_rate_sd", float(np.mean(spreads)))
    if _both("remarked", real, made):
        typed = [each.means.get("commented", 0) / each.means["remarked"] for each in (real, made)]
        habits["button_share"] = float(np.clip(habits["button_share"] + typed[1] - typed[0], 0, 1))


def _skimming(draft: Draft, real: Moments, made: Moments) -> None:
    behaviour, swipes = draft["behaviour"], [each.means.get("fast_swipe", 0) for each in (real, made)]
    if real.mixture and made.mixture:
        shares = (real.mixture.skim_share, made.mixture.skim_share)
        skims = [swipe + (1 - swipe) * share for swipe, share in zip(swipes, shares, strict=True)]
        _shift(behaviour["skim"], "base", _gap(*skims))
        if swipes[0]:
            _shift(behaviour["swipe"], "base", _gap(swipes[0] / skims[0], swipes[1] / skims[1]))
    elif swipes[0]:
        for link in ("skim", "swipe"):
            _shift(behaviour[link], "base", _gap(*swipes) / 1.5)
    if swipes[0]:
        _shift_segments(draft, "skims", _segment_gaps("fast_swipe", real, made))
        _widen(draft["habits"], "skims_sd", _between("fast_swipe", real) - _between("fast_swipe", made))


def _dwell(draft: Draft, real: Moments, made: Moments) -> None:
    if not (real.mixture and made.mixture):
        return
    habits, gap = draft["habits"], Mixture(*np.subtract(real.mixture, made.mixture).clip(-3, 3))
    skim_gap = gap.skim_mean - gap.read_mean
    swipe_gap = (
        real.swipe_dwell - made.swipe_dwell - gap.read_mean if real.swipe_dwell and made.swipe_dwell else skim_gap
    )
    for key, change, most in (
        ("words_per_minute", -gap.read_mean, 1e5),
        ("skim_time", skim_gap, 1),
        ("swipe_time", swipe_gap, 1),
    ):
        habits[key] = float(np.clip(habits[key] * math.exp(change), 1e-4, most))
    _shift_segments(draft, "log_speed", _leans("dwell", made) - _leans("dwell", real))
    before = habits["log_speed_sd_between"] ** 2
    room = min(real.mixture.skim_variance, real.mixture.read_variance) - LEAST_DWELL_SD**2
    between = max(0, min(before + real.between["dwell"] - made.between["dwell"], room))
    habits["log_speed_sd_between"] = math.sqrt(between)
    _widen(habits, "log_speed_sd_within", gap.read_variance - between + before)
    _widen(habits, "log_skim_time_sd", gap.skim_variance - between + before)


def _both(signal: str, real: Moments, made: Moments) -> bool:
    return signal in real.means and signal in made.means


def _gap(real: Floats | float, made: Floats | float) -> Floats:
    return (logit(real) - logit(made)).clip(-_LONGEST_STEP, _LONGEST_STEP)


def _segment_gaps(flag: str, real: Moments, made: Moments) -> Floats:
    return _gap(real.by_segment[flag], made.by_segment[flag]) - _gap(real.means[flag], made.means[flag])


def _leans(signal: str, moments: Moments) -> Floats:
    return moments.by_segment[signal] - moments.means[signal]


def _between(flag: str, moments: Moments) -> float:
    """The variance of readers' logits, roughly."""
    return moments.between[flag] / (moments.means[flag] * (1 - moments.means[flag])) ** 2


def _shift(part: Draft, key: str, change: Floats | float) -> None:
    part[key] = float(
        np.clip(part[key] + np.clip(change, -_LONGEST_STEP, _LONGEST_STEP), -_WIDEST_LOGIT, _WIDEST_LOGIT)
    )


def _shift_segments(draft: Draft, key: str, changes: Floats) -> None:
    for segment, change in zip(draft["segments"].values(), changes, strict=True):
        _shift(segment, key, change)


def _widen(part: Draft, key: str, variance: float) -> None:
    part[key] = min(math.sqrt(max(0, part[key] ** 2 + min(variance, 1))), _WIDEST_SD)
