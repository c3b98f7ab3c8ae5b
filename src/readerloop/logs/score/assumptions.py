"""What the figures had to assume about a log, in words."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from readerloop.logs.score.diversity import sampled_readers
from readerloop.logs.score.horizon import REACHED_BY, Horizon
from readerloop.logs.score.population import Population
from readerloop.logs.score.returns import TERMS
from readerloop.records.errors import shown
from readerloop.records.results import ALL, Finding, Severity

_SAME_STREAM = pl.col("stream") == pl.col("stream").shift(-1)


def assumptions(population: Population, horizon: Horizon) -> Iterator[Finding]:
    yield from _blanks(population)
    yield from _horizon(population, horizon)
    log = population.log
    if log.has("segment") and log.rows.select((_SAME_STREAM & _changes("segment")).any()).item():
        yield _finding("segment-changed", "Some readers change segment. Each counts in the one where they began.")
    if (sampled := sampled_readers(population)) < population.readers:
        yield _finding("diversity-sampled", f"Diversity is measured on a random {sampled:,} of the readers.")
    if len(population.arm.names) > 1:
        yield _finding("causal", "Uplift between arms is causal only under random assignment of readers to arms.")


def _blanks(population: Population) -> Iterator[Finding]:
    log = population.log
    if absent := [name for name in TERMS if not log.has(name)]:
        message = f"dynamic_return counts zero for the absent columns: {', '.join(absent)}."
        yield _finding("absent-columns", message, columns=absent)
    for name in filter(log.has, TERMS):
        known = log.rows.select(TERMS[name].is_not_null()).to_series().to_numpy()
        blanks = int((~known).sum())
        where = (
            f"{name} is {'not yet known' if name == 'continued' else 'missing'} in {blanks:,} of {len(known):,} rows"
        )
        if blanks == len(known):
            yield _finding("filled-in", f"{where}, so dynamic_return counts zero for it.", column=name, rows=blanks)
        elif blanks:
            message = f"{where}. There dynamic_return uses the arm's mean observed value."
            yield _finding("filled-in", message, column=name, rows=blanks)
            for arm in np.flatnonzero(np.bincount(population.arm.codes, population.by_stream(known)) == 0):
                message = f"The arm {shown(population.arm.names[arm])} has no {name}, so it takes the whole log's mean."
                yield _finding("arm-without-values", message, "warning", column=name)


def _horizon(population: Population, horizon: Horizon) -> Iterator[Finding]:
    rows = population.log.rows
    if "chapter" in population.log.derived:
        beyond = int((~horizon.counted).sum())
        yield _finding(
            "horizon",
            f"The log has no chapters, so the horizon is the longest run of views that {REACHED_BY:.0%} of readers "
            f"reach. Return and retention leave out {beyond:,} later views.",
            rows=beyond,
        )
    if back := rows.select((_SAME_STREAM & ~pl.col("continued")).sum()).item():
        message = f"A reader came back {back:,} times after continued was false. What they then read counts."
        yield _finding("came-back", message, rows=back)
    if {"chapter", "continued"} <= population.log.derived:
        return  # no row can show a quit, which reading the log has said
    staying = rows["continued"].gather(population.starts + population.lengths - 1).fill_null(True).to_numpy()
    if behind := int((staying & ~horizon.finished).sum()):
        yield _finding(
            "still-reading",
            f"{behind:,} of {len(staying):,} readers have neither quit nor reached the last chapter. Their unread "
            "chapters count 0, which understates return and retention, most in an arm whose readers began later.",
            "warning",
            readers=behind,
        )


def _changes(column: str) -> pl.Expr:
    return pl.col(column) != pl.col(column).shift(-1)


def _finding(rule: str, message: str, severity: Severity = "note", **evidence: object) -> Finding:
    return Finding(subject=ALL, rule=rule, severity=severity, message=message, evidence=evidence)
