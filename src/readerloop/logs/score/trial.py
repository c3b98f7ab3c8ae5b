"""What a store's record of its holdout adds to the figures: whether to trust them, and how many readers are lacking."""

import math
from collections.abc import Iterator
from statistics import NormalDist
from typing import Any

import numpy as np

from readerloop.blocks import Floats
from readerloop.core.results import ALL, Figure, Finding, Severity
from readerloop.engine.stores.contract import ADAPTED, HOLDOUT
from readerloop.logs.log import Trial, counted
from readerloop.logs.score.horizon import Horizon
from readerloop.logs.score.population import Population
from readerloop.logs.survival.kaplan_meier import KaplanMeier, ratio
from readerloop.metrics.intervals import wilson

LEVEL, POWER = 0.05, 0.8
USUAL_EFFECT = 0.05
"""As a share of the control's return."""
_FEWEST = 30
"""Readers in each arm, for a variance that can be planned with."""
_ALARM = 0.001
_BEST_RETURN = 1.6
"""Five stars for every chapter, and always going on."""
_Z = NormalDist().inv_cdf(1 - LEVEL / 2)


def why_no_uplift(trial: Trial) -> str | None:
    if not trial.sizes:
        return "nobody was held out, so there is no arm to compare with; `readerloop serve --holdout SHARE` makes one"
    empty = [arm for arm in (HOLDOUT, ADAPTED) if not trial.size(arm)]
    return f"the arm {empty[0]} has no reader yet" if empty else None


def readers_needed(error: float, readers: int, effect: float) -> int:
    """How many give a two-sided test its power against `effect`, if `readers` gave this standard error.

    >>> readers_needed(error=0.2, readers=100, effect=0.5)  # 63 in each arm, for half a standard deviation
    126
    """
    return math.ceil(readers * ((_Z + NormalDist().inv_cdf(POWER)) * error / effect) ** 2)


def verdict_size(
    trial: Trial, horizon: Horizon, uplift: Figure | None, control: Figure | None, effect: float | None
) -> dict[str, Any]:
    """Readers who are too new to count yet are among those that the trial has, but not behind its variance."""
    followed = horizon.followed()
    if effect is None and control and control.value and control.value > 0:
        effect = float(f"{USUAL_EFFECT * control.value:.2g}")
    plan = {"more": None, "total": None, "effect": effect, "level": LEVEL, "power": POWER, "reason": None}
    if reason := why_no_uplift(trial):
        return plan | {"reason": reason}
    if followed.min() < _FEWEST or not uplift or uplift.low is None or uplift.high is None:
        return plan | {"reason": f"it takes {_FEWEST} followed readers in each arm to tell how much they vary"}
    if uplift.low == uplift.high or effect is None:
        return plan | {"reason": "the readers' returns do not vary yet"}
    total = readers_needed((uplift.high - uplift.low) / (2 * _Z), int(followed.sum()), effect)
    return plan | {"more": max(0, total - trial.size(ADAPTED) - trial.size(HOLDOUT)), "total": total}


def trial_findings(trial: Trial, uplift: Figure | None, returns: dict[str, Figure]) -> Iterator[Finding]:
    if reason := why_no_uplift(trial):
        yield _finding("no-uplift", "note", f"There is no uplift: {reason}.")
    else:
        yield _finding("causal", "note", "The store assigned each reader to an arm at random, so the uplift is causal.")
    if len(trial.sizes) > 1:
        message = "Readers joined under different holdout shares. Arms are compared within each, shown as a scenario."
        yield _finding("several-shares", "note", message, shares=list(trial.sizes))
    for share, sizes in trial.sizes.items():
        if (chance := chance_of_split(sizes[HOLDOUT], sum(sizes.values()), share)) < _ALARM / len(trial.sizes):
            message = (
                f"{sizes[HOLDOUT]:,} of {sum(sizes.values()):,} readers are held out, which a share of {share} would "
                f"hardly give (binomial p < {_ALARM}). Readers have gone missing from an arm, and uplift cannot be "
                "trusted."
            )
            yield _finding("unequal-arms", "warning", message, share=share, readers=sizes, p=chance)
    if any(trial.forgotten.values()):
        yield _forgotten(trial, uplift, returns)


def chance_of_split(held: int, readers: int, share: float) -> float:
    """The exact binomial test: twice the smaller tail.

    >>> round(chance_of_split(1, 10, 0.5), 4)
    0.0215
    """
    counts = np.arange(readers + 1)
    ways = np.concatenate([[0], np.log((readers - counts[:-1]) / counts[1:]).cumsum()])
    chances = np.exp(ways + counts * math.log(share) + (readers - counts) * math.log1p(-share))
    return min(1.0, 2 * float(min(chances[: held + 1].sum(), chances[held:].sum())))


def _forgotten(trial: Trial, uplift: Figure | None, returns: dict[str, Figure]) -> Finding:
    """They matter if, at their best in one arm and their worst in the other, they would undo or blur the verdict."""
    gone = trial.forgotten
    message = (
        f"Forgotten at their own wish, and in no figure: {counted(gone[ADAPTED], 'reader')} of the arm {ADAPTED} and "
        f"{gone[HOLDOUT]:,} of the arm {HOLDOUT}."
    )
    if not uplift or uplift.value is None:
        return _finding("forgotten", "note", message, readers=gone)
    shares = {arm: gone[arm] / (gone[arm] + trial.size(arm)) for arm in gone}
    worst = {arm: shares[arm] * (returns[arm].value or 0) for arm in gone}
    best = {arm: shares[arm] * _BEST_RETURN - worst[arm] for arm in gone}
    (other,) = gone.keys() - {uplift.subject}
    down, up = worst[uplift.subject] + best[other], best[uplift.subject] + worst[other]
    low, high = uplift.low, uplift.high
    matters = low is None or high is None or 0 < low <= down or -up <= high < 0 or max(down, up) > (high - low) / 2
    bounds = f"With them, the uplift could lie from {uplift.value - down:+.3f} to {uplift.value + up:+.3f}"
    return _finding("forgotten", "warning" if matters else "note", f"{message} {bounds}.", readers=gone)


def retention_curves(population: Population, horizon: Horizon, most: int) -> list[dict[str, Any]]:
    """With Wilson's intervals, at the sample size that Greenwood's variance implies.

    A holdout share weighs the same in both arms, and counts at the chapters that its horizon has in both.
    """
    if population.log.trial and population.log.trial.too_young:
        return []
    arms, length = population.arm.names, min(most, int(horizon.length.max()))
    shares, variances, present = np.zeros((3, len(arms), length))
    weights = np.zeros(length)
    for scenario, chapters in enumerate(horizon.chapters):
        streams = dict(horizon.follow_up.arms(scenario))
        if len(streams) < len(arms) or any((arm, scenario) in horizon.unknown for arm in streams):
            continue
        weight, span = sum(map(len, streams.values())), min(length, len(chapters))
        weights[:span] += weight
        for arm, own in streams.items():
            cohort = horizon.cohorts.get((arm, scenario)) or horizon.follow_up.cohort(own, chapters)
            share, variance = _reading(cohort.survival)
            shares[arm, :span] += weight * share[:span]
            variances[arm, :span] += weight**2 * variance[:span]
            present[arm, :span] += len(cohort.streams)
    drawn, curves = np.flatnonzero(weights), []
    for arm, name in enumerate(arms if len(drawn) else ()):
        share, variance = shares[arm, drawn] / weights[drawn], variances[arm, drawn] / weights[drawn] ** 2
        worth = np.where(variance > 0, ratio(share * (1 - share), variance), present[arm, drawn]).clip(1)
        low, high = zip(*map(wilson, share.clip(0, 1).tolist(), worth.tolist()), strict=True)
        curve = {"subject": name, "chapters": (drawn + 1).tolist(), "values": share.tolist()}
        curves.append(curve | {"low": list(low), "high": list(high)})
    return curves


def _reading(survival: KaplanMeier) -> tuple[Floats, Floats]:
    """By chapter, the share who read it and its variance."""
    share = (survival.weight * survival.views).clip(0, 1)
    steps = ratio(survival.quits, survival.risk_set * (survival.risk_set - survival.quits))
    unread = ratio(survival.present - survival.views, survival.present * survival.views)
    return share, share**2 * (steps.cumsum() - steps + unread)


def _finding(rule: str, severity: Severity, message: str, **evidence: object) -> Finding:
    return Finding(subject=ALL, rule=rule, severity=severity, message=message, evidence=evidence)
