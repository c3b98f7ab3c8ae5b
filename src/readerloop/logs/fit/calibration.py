"""Moving a world's parameters until its simulated log has the real log's moments.

Each round simulates with the same noise and moves each parameter by the gap in the moment that it governs. Both logs go
through the same estimators, so their biases cancel.
"""

import math
from typing import Any

import numpy as np

from readerloop.blocks import Floats, Ints
from readerloop.logs.fit.moments import Moments
from readerloop.logs.fit.simulation import SKIMMED, SimulationSetup, simulate
from readerloop.logs.fit.views import logit
from readerloop.sim.world import World

_LONGEST_STEP, _WIDEST_LOGIT, _WIDEST_SD = 2.0, 15.0, 3.0
_STARS_PER_LOGIT = 0.4
_USUAL_SKIMS = 0.4
_SLOWEST, _FASTEST = 0.01, 1e5
_FEWEST_EVENTS = 200
"""With fewer, readers' own rates cannot be told from chance."""

Draft = dict[str, Any]


def calibrated(world: World, real: Moments, setting: SimulationSetup, stretch: Ints, rounds: int) -> World:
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
            if real.means[signal] * real.rows > _FEWEST_EVENTS:
                one, other = (math.log1p(each.between[signal] / each.means[signal] ** 2) for each in (real, made))
                spreads.append(one - other)
    if spreads:
        _widen(habits, "log_rate_sd", float(np.mean(spreads)))
    if _both("remarked", real, made):
        typed = [each.means.get("commented", 0) / each.means["remarked"] for each in (real, made)]
        habits["button_share"] = float(np.clip(habits["button_share"] + typed[1] - typed[0], 0, 1))


def _skimming(draft: Draft, real: Moments, made: Moments) -> None:
    behaviour, swipes = draft["behaviour"], [each.means.get("fast_swipe", 0) for each in (real, made)]
    if real.mixture or swipes[0]:
        skims = swipes[0] + (1 - swipes[0]) * (real.mixture.skim_share if real.mixture else _USUAL_SKIMS)
        _shift(behaviour["skim"], "base", _gap(skims, made.means[SKIMMED]))
    if swipes[0]:
        _shift(behaviour["swipe"], "base", _gap(swipes[0] / skims, swipes[1] / max(made.means[SKIMMED], 1e-6)))
        _shift_segments(draft, "skims", _segment_gaps("fast_swipe", real, made))
        _widen(draft["habits"], "skims_sd", _between("fast_swipe", real) - _between("fast_swipe", made))


def _dwell(draft: Draft, real: Moments, made: Moments) -> None:
    """The shape is the log's own mixture. Only the level, and the part of the spread that is between readers, move."""
    if not (mixture := real.mixture):
        return
    habits, swipe = draft["habits"], mixture.skim_mean if real.swipe_dwell is None else real.swipe_dwell
    speed = habits["words_per_minute"] * math.exp(made.means["dwell"] - real.means["dwell"])
    habits["words_per_minute"] = min(max(speed, _SLOWEST), _FASTEST)
    habits["skim_time"], habits["swipe_time"] = (
        math.exp(max(-9, each - mixture.read_mean)) for each in (mixture.skim_mean, swipe)
    )
    _shift_segments(draft, "log_speed", _leans("dwell", made) - _leans("dwell", real))
    speeds, shares = np.array([[each["log_speed"], each["share"]] for each in draft["segments"].values()]).T
    by_segment = float(shares @ speeds**2 - (shares @ speeds) ** 2)
    read, skim = (max(0, each - by_segment) for each in (mixture.read_variance, mixture.skim_variance))
    between = habits["log_speed_sd_between"] ** 2 + real.between["dwell"] - made.between["dwell"]
    between = max(0, min(between, read, skim))
    habits["log_speed_sd_between"] = math.sqrt(between)
    habits["log_speed_sd_within"], habits["log_skim_time_sd"] = math.sqrt(read - between), math.sqrt(skim - between)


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
