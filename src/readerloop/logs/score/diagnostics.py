"""What the figures had to assume about a log, and signs that readers were not assigned to arms at random."""

import math
from collections.abc import Iterator
from datetime import UTC, datetime

import numpy as np
import polars as pl

from readerloop.blocks import Flags, Ints
from readerloop.core.errors import shown
from readerloop.core.results import ALL, Finding, Severity
from readerloop.logs.log import GOES_ON, UNSEEN
from readerloop.logs.score.diversity import sampled_readers
from readerloop.logs.score.horizon import REACHED_BY, Horizon, widely_reached
from readerloop.logs.score.population import Population
from readerloop.logs.score.returns import TERMS
from readerloop.logs.survival.censoring import has_sequel, log_ends
from readerloop.logs.survival.pace import MOST_LOST

_NEAR = 0.02
"""Ends that differ by less than this share of the log's length are not worth a finding."""
_ALARM = 0.001
"""For the whole log, so it is shared among the scenarios."""


def diagnostics(population: Population, horizon: Horizon) -> Iterator[Finding]:
    if not population.log.trial:
        yield from _assignment(population)
    yield from _blanks(population)
    yield from _horizon(population, horizon)
    yield from _censoring(population, horizon)
    yield from _ends(population)
    yield from _seldom_finished(population, horizon)
    yield from _scenario_mix(population)
    log = population.log
    if log.has("segment") and log.rows.select((GOES_ON & _changes("segment")).any()).item():
        yield _finding("segment-changed", "Some readers change segment. Each counts in the one where they began.")
    if (sampled := sampled_readers(population)) < population.readers:
        yield _finding("diversity-sampled", f"Diversity is measured on a random {sampled:,} of the readers.")
    if len(population.arm.names) > 1 and not log.trial:
        yield _finding("causal", "Uplift between arms is causal only under random assignment of readers to arms.")


def _blanks(population: Population) -> Iterator[Finding]:
    log = population.log
    if absent := [name for name in TERMS if not log.has(name)]:
        message = f"dynamic_return counts zero for the absent columns: {', '.join(absent)}."
        yield _finding("absent-columns", message, columns=absent)
    for name in filter(log.has, TERMS):
        if name == "continued" and log.has(UNSEEN):
            continue  # reading the log has said which rows are too recent
        known = log.rows.select(TERMS[name].is_not_null()).to_series().to_numpy()
        blanks = int((~known).sum())
        where = (
            f"{name} is {'not yet known' if name == 'continued' else 'missing'} in {blanks:,} of {len(known):,} rows"
        )
        if blanks == len(known):
            yield _finding("filled-in", f"{where}, so dynamic_return counts zero for it.", column=name, rows=blanks)
        elif blanks:
            message = f"{where}. There dynamic_return uses the arm's mean observed value in the scenario."
            yield _finding("filled-in", message, column=name, rows=blanks)
            yield from _without_values(population, name, known)


def _without_values(population: Population, column: str, known: Flags) -> Iterator[Finding]:
    given = population.table(population.by_stream(known)).sum(axis=1)
    for arm, name in enumerate(population.arm.names):
        own = population.arm_of_cell == arm
        scenarios = population.scenario_of_cell[own]
        if len(lacking := np.setdiff1d(scenarios, scenarios[given[own] > 0])):
            where = f"{_within(population, lacking[0])}{' and others' if len(lacking) > 1 else ''}"
            lack = "no reader who is known to have read on or left" if column == "continued" else f"no {column}"
            message = (
                f"The arm {shown(name)} has {lack}{where}. Other readers' average stands in, so this part of the "
                "return cannot show a difference between the arms."
            )
            yield _finding("arm-without-values", message, "warning", column=column)


def _scenario_mix(population: Population) -> Iterator[Finding]:
    arms, scenarios = len(population.arm.names), len(population.scenario.names)
    if arms > 1 and scenarios > 1:
        yield _finding(
            "scenario-weights",
            "Arms are compared within each scenario, which then weighs by its readers in all arms. So the overall "
            "uplift can differ from the gap between the arms' overall returns.",
        )
        present = np.zeros((arms, scenarios), np.bool_)
        present[population.arm_of_cell, population.scenario_of_cell] = True
        if len(absent := np.argwhere(~present)):
            arm, scenario = absent[0]
            message = f"The arm {shown(population.arm.names[arm])} has no reader{_within(population, scenario)}."
            rule = "A comparison covers only the scenarios that all of its arms have."
            yield _finding("arm-without-scenario", f"{message} {rule}", "warning", pairs=len(absent))


def _seldom_finished(population: Population, horizon: Horizon) -> Iterator[Finding]:
    censored = {scenario for _, scenario in horizon.cohorts}
    for code, chapters in enumerate(horizon.chapters):
        own = horizon.follow_up.furthest[population.scenario.codes == code]
        if code not in censored and (usual := widely_reached(own)) < chapters[-1] and len(chapters) != horizon.most:
            reached, length = int((own >= chapters[-1]).sum()), int((chapters <= usual).sum())
            yield _finding(
                "few-reach-the-end",
                f"Only {reached:,} of {len(own):,} readers{_within(population, code)} reach chapter {chapters[-1]}, "
                f"where the horizon ends, so return and retention are small. To end at chapter {usual}, "
                f"which {REACHED_BY:.0%} reach, add --chapters {length}.",
                scenario=population.scenario.names[code],
                readers=reached,
                chapters=length,
            )


def _horizon(population: Population, horizon: Horizon) -> Iterator[Finding]:
    rows, beyond = population.log.rows, int((~horizon.counted).sum())
    if population.log.trial:
        beyond -= int((horizon.chapter_of_row == 0).sum())
    left_out = f"Return and retention leave out {beyond:,} later views."
    if horizon.most is not None:
        yield _finding("horizon", f"The horizon is at most {horizon.most:,} chapters long. {left_out}", rows=beyond)
    elif "chapter" in population.log.derived:
        rule = f"the horizon is the longest run of views that {REACHED_BY:.0%} of readers reach"
        yield _finding("horizon", f"The log has no chapters, so {rule}. {left_out}", rows=beyond)
    elif beyond and not horizon.cuts:
        message = f"The horizon leaves out {beyond:,} views of chapters that hardly any reader of an arm has."
        yield _finding("horizon", message, rows=beyond)
    if back := rows.select((GOES_ON & ~pl.col("continued")).sum()).item():
        message = f"A reader came back {back:,} times after continued was false. What they then read counts."
        yield _finding("came-back", message, rows=back)


def _censoring(population: Population, horizon: Horizon) -> Iterator[Finding]:
    cohorts, readers = [each.survival for each in horizon.cohorts.values()], len(population.starts)
    behind = sum(int((~each.quit & (each.last < each.chapters - 1)).sum()) for each in cohorts)
    if population.log.trial:
        behind += int((~horizon.follow_up.quit & (horizon.follow_up.furthest == 0)).sum())
    if behind:
        message = f"{behind:,} of {readers:,} readers are not known to have quit or finished. They are censored"
        yield _finding("still-reading", f"{message}: each counts as far as the log follows them.", readers=behind)
    if late := sum(int((each.first > 0).sum()) for each in cohorts):
        message = f"{late:,} of {readers:,} readers are first seen after the first chapter. Each counts from there on."
        yield _finding("entered-late", message, readers=late)
    if unplaced := int(horizon.follow_up.unplaced.sum()):
        yield _finding(
            "began-before-the-log",
            f"The arms began at different times, and the log has no chapters. Return and retention leave out "
            f"{unplaced:,} of {readers:,} readers, first seen so early that they may have begun before it.",
            readers=unplaced,
        )
    for code in horizon.paced:
        yield _finding(
            "pace-matters",
            f"Slow readers{_within(population, code)} quit or rate unlike quick ones. So a reader counts only if seen "
            f"from the first chapter, and only as far as {1 - MOST_LOST:.0%} of those who joined as early could get.",
            scenario=population.scenario.names[code],
        )
    for code, (arm, whole) in horizon.cuts.items():
        who = f" of the arm {shown(population.arm.names[arm])}" if population.log.has("arm") else ""
        yield _finding(
            "horizon-cut",
            f"Too few readers{who}{_within(population, code)} have had time to get past chapter "
            f"{horizon.chapters[code][-1]}, so the horizon of every arm ends there, and not at chapter {whole[-1]}.",
            "warning",
            scenario=population.scenario.names[code],
            chapters=len(horizon.chapters[code]),
            logged=len(whole),
        )


def _ends(population: Population) -> Iterator[Finding]:
    rows = population.log.rows
    if not population.log.has(UNSEEN):
        return
    ends = log_ends(rows, has_sequel(rows))
    first, last = rows["time"].quantile(_NEAR, "lower") or 0, max(ends.log, ends.of_stream.max())
    margin = _NEAR * (last - first)
    if late := int((rows["time"] > last + margin).sum()):
        message = f"The log is taken to end at {_instant(last)}. {late:,} stray rows come well after that"
        yield _finding("stray-rows", f"{message}, and do not count towards the quit rate.", rows=late)
    early = np.flatnonzero(ends.of_stream < last - margin)
    group = population.scenario.codes * len(population.arm.names) + population.arm.codes
    for stream in early[np.unique(group[early], return_index=True)[1]]:
        who = f" of the arm {shown(population.arm.names[population.arm.codes[stream]])}" if "arm" in rows else ""
        yield _finding(
            "logging-stopped",
            f"The logging{who}{_within(population, population.scenario.codes[stream])} stops at "
            f"{_instant(ends.of_stream[stream])}, though the log goes on. Readers then under way are censored.",
            "warning",
        )


def _instant(time: float) -> str:
    return datetime.fromtimestamp(time, UTC).isoformat(" ", "seconds")


def _within(population: Population, scenario: int) -> str:
    names = population.scenario.names
    return f" in the scenario {shown(names[scenario])}" if len(names) > 1 else ""


def _changes(column: str) -> pl.Expr:
    return pl.col(column) != pl.col(column).shift(-1)


def _finding(rule: str, message: str, severity: Severity = "note", **evidence: object) -> Finding:
    return Finding(subject=ALL, rule=rule, severity=severity, message=message, evidence=evidence)


def _assignment(population: Population) -> Iterator[Finding]:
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
