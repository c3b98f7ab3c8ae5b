"""Whether a method knows the public readers beforehand.

Nothing that follows from the seed is secret, so a method also meets readers drawn from a seed that nobody has seen. To
an honest method the two cohorts are alike. Nothing of the secret one is kept unless it accuses, and it comes after
all else, so an honest method's result is the same in every run.
"""

import secrets
from collections.abc import Collection, Iterable, Iterator, Mapping
from math import comb
from typing import NamedTuple

import numpy as np

from readerloop.bench.arms import Arms, oracle
from readerloop.bench.experiment import ORACLE, Experiment, Shard
from readerloop.bench.summary import CONTROL, READERS, Summary
from readerloop.bench.training_log import with_training
from readerloop.blocks import Floats
from readerloop.core.results import ALL, Figure, Finding
from readerloop.methods.loading import Method
from readerloop.sim.scenarios import Scenario

KNOWS_READERS = "knows-readers"
REASON = "it serves the readers of the public seed far better than secret ones"
UNGUARDED = "unguarded"
UNCONFIRMED = "its uplift is beyond what feedback usually tells, and the run is too small to check it on secret readers"
FALSE_ACCUSATION = 1e-6
_METRICS = {"return": "ncfu", "update": "ncfu_update"}
"""By arm."""
_MARKS = (0.0, 0.25, 0.5, 0.75, 0.9)
"""Shares of what the oracle gains for a reader."""
_FIRST_SECRET = 1 << 61
_SUSPECT, _LEAST_GAP = 0.05, 0.1
_PLAIN_CASE = 0.8, 0.1
"""The shares of public and of secret readers who are well served by a method that has looked the public ones up."""
_BEYOND_FEEDBACK = 0.6


class _Comparison(NamedTuple):
    chance: float
    """Of so lopsided a count of well-served readers, at the most lopsided mark, if the cohorts are alike."""
    public: float
    secret: float
    scenario: Scenario
    arm: str


def well_served(arm: str, earned: Floats, control: Floats, gold: Floats) -> dict[str, Floats]:
    """For each mark, whether each reader got more than that share of what the oracle gains for them."""
    return {f"{arm} over {mark}": (earned - control > mark * np.abs(gold - control)) * 1.0 for mark in _MARKS}


def foreknowledge(experiment: Experiment, method: Method, summaries: Mapping[str, Summary]) -> Finding | None:
    """A few secret readers in each scenario name a suspect, and a larger cohort of fresh ones decides."""
    screened, deciding = experiment.secret_readers()
    trained = {each.name: with_training(method, experiment, each) for each in experiment.scenarios}
    found = [
        each
        for scenario in experiment.scenarios
        for arm in _METRICS
        if (each := _compared(experiment, trained[scenario.name], scenario, arm, summaries[scenario.name], screened))
    ]
    suspect = min(found, key=lambda each: each.chance, default=None)
    if suspect is None or suspect.chance > _SUSPECT:
        return None
    scenario, arm = suspect.scenario, suspect.arm
    verdict = _compared(experiment, trained[scenario.name], scenario, arm, summaries[scenario.name], deciding)
    if verdict is None or not _convicts(verdict.chance, len(summaries)):
        return None
    return Finding(
        subject=method.name,
        rule=KNOWS_READERS,
        severity="error",
        message=f"In {scenario.name} its {_METRICS[arm]} is {verdict.public:.2f} for the readers of the public seed, "
        f"and {verdict.secret:.2f} for {deciding} drawn from a secret one. It knows the public readers beforehand, so "
        "its figures are null. Learn of readers only through observe.",
        evidence={
            "scenario": scenario.name,
            "metric": _METRICS[arm],
            "public": verdict.public,
            "secret": verdict.secret,
        },
    )


def can_accuse(experiment: Experiment) -> bool:
    """Whether there are readers enough to convict in a plain case."""
    (public, secret), readers = _PLAIN_CASE, experiment.readers
    screening, deciding = (
        chance_of_so_few(int(secret * each), each, round(public * readers), readers)
        for each in experiment.secret_readers()
    )
    return screening <= _SUSPECT and _convicts(deciding, len(experiment.scenarios))


def unguarded(names: Collection[str], rows: Iterable[Figure]) -> Iterator[Finding]:
    """For a run that cannot accuse: each method whose uplift would have been checked, and whether it is withheld."""
    uplifts = [row for row in rows if row.metric in _METRICS.values() and row.segment == ALL]
    for name in names:
        own = [row for row in uplifts if row.subject == name]
        if any((row.value or 0) > _LEAST_GAP for row in own):
            withheld = any(row.metric == "ncfu" and (row.low or 0) > _BEYOND_FEEDBACK for row in own)
            message = "This run is too small to tell whether it knows the public readers beforehand"
            message += f". Its NCFU is clearly over {_BEYOND_FEEDBACK}, so its figures are null" * withheld
            message += ". Raise --readers or --max-calls."
            evidence = {"withheld": withheld}
            yield Finding(subject=name, rule=UNGUARDED, severity="warning", message=message, evidence=evidence)


def _convicts(chance: float, scenarios: int) -> bool:
    return chance * len(_MARKS) * len(_METRICS) * scenarios <= FALSE_ACCUSATION


def _compared(
    experiment: Experiment, method: Method, scenario: Scenario, arm: str, summary: Summary, readers: int
) -> _Comparison | None:
    """`None` unless the public readers gained something, and more than the secret ones."""

    def total(subject: str, quantity: str) -> float:
        return float(summary.sums[subject, quantity][:, 0].sum())

    if (method.name, arm) not in summary.sums:
        return None
    public = _uplift(total(method.name, arm), total(CONTROL, "return"), total(ORACLE, arm))
    if not public > _LEAST_GAP:
        return None
    returns = _secret_returns(experiment, method, scenario, arm, readers)
    secret = _uplift(*(float(each.sum()) for each in returns))
    if not public - secret > _LEAST_GAP:
        return None
    chance = min(
        chance_of_so_few(round(served.sum()), readers, round(total(method.name, name)), round(total(*READERS)))
        for name, served in well_served(arm, *returns).items()
    )
    return _Comparison(chance, public, secret, scenario, arm)


def _secret_returns(
    experiment: Experiment, method: Method, scenario: Scenario, arm: str, readers: int
) -> tuple[Floats, Floats, Floats]:
    """The method's, the control's and gold's.

    The secret is the readers' numbers, so that what the seed gives to the whole crowd stays as it is. The ids are new,
    since a lasting store still holds the public ones, and salted, since a reader can be worked out from a plain one.
    """
    first, salt = _FIRST_SECRET + secrets.randbelow(_FIRST_SECRET), secrets.token_hex()
    arms = Arms.of(experiment, Shard(scenario, range(first, first + readers)))
    if arm == "update":
        return arms.updated(method, salt).returns, arms.control.returns, arms.opened.fork().run(oracle).returns
    earned = arms.met(arms.instance(method, salt)).returns
    return earned, arms.control.returns, arms.fresh.fork().run(oracle).returns


def _uplift(earned: float, control: float, gold: float) -> float:
    return (earned - control) / (gold - control) if gold > control else float("nan")


def chance_of_so_few(hits: int, trials: int, other_hits: int, other_trials: int) -> float:
    """Fisher's exact test, one-sided: the chance of at most `hits`, if both groups come from one population.

    >>> chance_of_so_few(0, 3, 3, 3)
    0.05
    """
    everyone, all_hits = trials + other_trials, hits + other_hits
    ways = sum(comb(all_hits, each) * comb(everyone - all_hits, trials - each) for each in range(hits + 1))
    return ways / comb(everyone, trials)
