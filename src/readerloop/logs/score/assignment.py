"""Signs that readers were not assigned to arms at random."""

import math
from collections.abc import Iterator

import numpy as np
import polars as pl

from readerloop.blocks import Ints
from readerloop.core.errors import shown
from readerloop.core.results import ALL, Finding
from readerloop.logs.score.population import Population

_ALARM = 0.001
"""For the whole log, so it is shared among the scenarios."""


def assignment_findings(population: Population) -> Iterator[Finding]:
    arms = len(population.arm.names)
    if arms > 1:
        reader, arm = np.divmod(pl.Series(population.reader * arms + population.arm.codes).unique().to_numpy(), arms)
        yield from _in_two_arms(population, np.bincount(reader))
        yield from _unequal_arms(population, np.bincount(arm))


def chance_of_sizes(sizes: Ints) -> float:
    """The chi-square test's chance of sizes at least this unequal, had each reader drawn an arm with equal odds.

    >>> round(chance_of_sizes(np.array([60, 40])), 4)
    0.0455
    """
    half = float(np.square(sizes - sizes.mean()).sum() / sizes.mean()) / 2
    if not half:
        return 1.0
    powers = np.arange((len(sizes) - 1) / 2 - 1, -0.25, -1)
    series = sum(math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers)
    return series + (0 if len(sizes) % 2 else math.erfc(math.sqrt(half)))


def _in_two_arms(population: Population, arms_of_reader: Ints) -> Iterator[Finding]:
    if count := int((arms_of_reader > 1).sum()):
        stream = np.argmax(arms_of_reader[population.reader] > 1)
        example = population.log.rows["reader"][int(population.starts[stream])]
        yield Finding(
            subject=ALL,
            rule="reader-in-two-arms",
            severity="warning",
            message=f"{count:,} of {population.readers:,} readers are in more than one arm, such as {shown(example)}. "
            "They count in each, and the intervals allow for it, but one arm may have coloured how they read another.",
            evidence={"readers": count, "example": example},
        )


def _unequal_arms(population: Population, overall: Ints) -> Iterator[Finding]:
    """The whole log, or else the first scenario that shows it."""
    tests = {ALL: overall}
    if len(population.scenario.names) > 1:
        for code, name in enumerate(population.scenario.names):
            tests[name] = np.bincount(population.arm.codes[population.scenario.codes == code], minlength=len(overall))
    for scenario, sizes in tests.items():
        if (chance := chance_of_sizes(sizes)) < _ALARM / len(tests):
            counts = dict(zip(population.arm.names, sizes.tolist(), strict=True))
            where = "" if scenario == ALL else f" in the scenario {shown(scenario)}"
            yield Finding(
                subject=ALL,
                rule="unequal-arms",
                severity="warning",
                message=f"The arms' sizes{where} run from {sizes.min():,} to {sizes.max():,} readers, which equal "
                f"shares would hardly give (chi-square p < {_ALARM}). Unless the split was meant to be unequal, "
                "assignment or logging is broken, and uplift cannot be trusted.",
                evidence={"scenario": scenario, "readers": counts, "p": chance},
            )
            return
