"""One arm's return against the control's and the gold arm's, resample by resample."""

from dataclasses import dataclass, replace

import numpy as np

from readerloop.bench.estimate import Estimate
from readerloop.blocks import Floats
from readerloop.logs.score.population import Part, Population
from readerloop.metrics.uplift import normalised_uplift
from readerloop.records.errors import InputError, shown, unknown_name
from readerloop.records.results import ALL

METRICS = ("uplift", "ncfu", "ncfu_bounded", "regret_to_oracle")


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


def comparisons(parts: list[Part], returns: list[Estimate], roles: Roles) -> list[dict[str, Estimate]]:
    """For each part, the rows that its roles allow."""
    found = {(part.subject, part.scenario, part.segment): each for part, each in zip(parts, returns, strict=True)}

    def beside(part: Part, arm: str | None) -> Estimate | None:
        nobody = Estimate.missing(f"the arm {shown(arm)} has no reader here")
        return None if arm is None else found.get((arm, part.scenario, part.segment), nobody)

    return [
        {} if part.subject == ALL else _rows(own, beside(part, roles.control), beside(part, roles.gold))
        for part, own in zip(parts, returns, strict=True)
    ]


def _rows(own: Estimate, control: Estimate | None, gold: Estimate | None) -> dict[str, Estimate]:
    rows = {}
    if control is not None and control is not own:
        rows["uplift"] = _compared(own.values - control.values, own, control)
    if control is not None and gold is not None:
        ncfu = _compared(normalised_uplift(own.values, control.values, gold.values), own, control, gold)
        rows |= {"ncfu": ncfu, "ncfu_bounded": replace(ncfu, values=ncfu.values.clip(0, 1))}
    if gold is not None:
        rows["regret_to_oracle"] = _compared(gold.values - own.values, own, gold)
    return rows


def _compared(values: Floats, *arms: Estimate) -> Estimate:
    """The count is the first arm's. The smallest arm decides whether there is an interval, and how wide."""
    absent = next((arm for arm in arms if np.isnan(arm.value)), None)
    fewest = min(arm.readers or 0 for arm in arms)
    return absent or Estimate(values, arms[0].n, "the gold arm does not beat the control", fewest)
