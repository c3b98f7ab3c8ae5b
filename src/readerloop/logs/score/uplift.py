"""One arm's return against the control's and the gold arm's, resample by resample.

Arms are compared within each scenario, and a scenario weighs the same in every arm. Were each arm pooled by its own
mix, the one with more readers of the better story would show an uplift.
"""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from readerloop.blocks import Floats, Ints
from readerloop.core.errors import InputError, shown, unknown_name
from readerloop.core.results import ALL
from readerloop.logs.score.population import CLUSTERS, Population, Subgroup
from readerloop.metrics.intervals import Estimate
from readerloop.metrics.uplift import bounded_uplift, normalised_uplift

METRICS = ("uplift", "ncfu", "ncfu_bounded", "regret_to_oracle")
_QUIT_OR_BEHIND = (
    "nothing tells a reader who quit from one who is behind; it needs the column time or continued, "
    "and continued must say more than whether a next row exists"
)


@dataclass(frozen=True)
class Roles:
    control: str | None = None
    gold: str | None = None

    def check(self, population: Population) -> None:
        for option, arm in (("--control", self.control), ("--gold", self.gold)):
            if arm is not None and not population.log.has("arm"):
                mend = "Name the column that holds it with --column arm=NAME"
                raise InputError(f"{option} needs the column arm", path=population.log.path, mend=mend)
            if arm is not None and arm not in population.arm.names:
                raise unknown_name("arm", arm, population.arm.names)
        if self.control is not None and self.control == self.gold:
            raise InputError(f"--control and --gold are both {shown(self.gold)}", mend="Name two different arms")

    def gated(self, arms: list[str]) -> list[str]:
        """The arms that `--require` tests: those on trial, and never none."""
        rivals = [arm for arm in arms if arm != self.control]
        return [arm for arm in rivals if arm != self.gold] or rivals or arms


def comparisons(population: Population, returns: list[Estimate], roles: Roles) -> list[dict[str, Estimate]]:
    """For each part, the rows that its roles allow."""
    arms = _Arms(population, returns)
    rows = [{} if part.subject == ALL else _rows(arms, part, roles) for part in population.parts]
    return (
        [dict.fromkeys(each, Estimate.missing(_QUIT_OR_BEHIND)) for each in rows]
        if population.log.hides_quits
        else rows
    )


class _Arms:
    def __init__(self, population: Population, returns: list[Estimate]) -> None:
        self._returns: dict[tuple[str, str, str], Estimate] = {}
        self._weights: dict[str, dict[str, int]] = defaultdict(dict)
        """By segment and scenario, the readers of all arms together."""
        for part, each in zip(population.parts, returns, strict=True):
            self._returns[part.subject, part.scenario, part.segment] = each
            if part.subject == ALL and part.scenario != ALL:
                self._weights[part.segment][part.scenario] = each.n

    def alike(self, part: Subgroup, *others: str) -> list[Estimate]:
        """The returns of the part's arm and of the others, over the scenarios that all of them have."""
        arms, weights = (part.subject, *others), self._weights[part.segment]
        found = [self._return(arm, part.scenario, part.segment) for arm in arms]
        if part.scenario != ALL or len(weights) < 2 or not all(each.n for each in found):
            return found
        shared = [name for name in weights if all((arm, name, part.segment) in self._returns for arm in arms)]
        if not shared:
            return [Estimate.missing("the compared arms share no scenario here")] * len(arms)
        table = [[self._return(arm, name, part.segment) for name in shared] for arm in arms]
        if unknown := [each for row in table for each in row if np.isnan(each.value)]:
            return unknown[:1] * len(arms)
        return _weighed(table, np.array([weights[name] for name in shared]))

    def _return(self, arm: str, scenario: str, segment: str) -> Estimate:
        nobody = Estimate.missing(f"the arm {shown(arm)} has no reader here")
        return self._returns.get((arm, scenario, segment), nobody)


def _weighed(table: list[list[Estimate]], weights: Ints) -> list[Estimate]:
    """From returns by arm and scenario. A resample that misses an arm in a scenario leaves it out for every arm."""
    values = np.array([[each.values for each in row] for row in table])
    shares = weights[:, None] * ~np.isnan(values).any(axis=0)
    shares = shares / np.where(shares.any(axis=0), shares.sum(axis=0), np.nan)
    means = (np.nan_to_num(values) * shares).sum(axis=1)
    sizes = np.array([[each.n for each in row] for row in table])
    worth = 1 / (np.square(shares[:, 0]) / sizes).sum(axis=1)  # a few readers with a large weight count as few
    return [Estimate(mean, int(n), None, round(each)) for mean, n, each in zip(means, sizes.sum(1), worth, strict=True)]


def _rows(arms: _Arms, part: Subgroup, roles: Roles) -> dict[str, Estimate]:
    rows = {}
    if roles.control is not None and roles.control != part.subject:
        own, control = arms.alike(part, roles.control)
        rows["uplift"] = _compared(own.values - control.values, own, control)
    if roles.control is not None and roles.gold is not None:
        own, control, gold = arms.alike(part, roles.control, roles.gold)
        ncfu = _compared(normalised_uplift(own.values, control.values, gold.values), own, control, gold)
        rows |= {"ncfu": ncfu, "ncfu_bounded": replace(ncfu, values=bounded_uplift(ncfu.values))}
    if roles.gold is not None:
        own, gold = arms.alike(part, roles.gold)
        rows["regret_to_oracle"] = _compared(gold.values - own.values, own, gold)
    return rows


def _compared(values: Floats, *arms: Estimate) -> Estimate:
    """The count is the first arm's. The smallest arm decides whether there is an interval, and how wide."""
    absent = next((arm for arm in arms if np.isnan(arm.value)), None)
    fewest = min(CLUSTERS, *(arm.readers or 0 for arm in arms))
    return absent or Estimate(values, arms[0].n, "the gold arm does not beat the control", fewest)
