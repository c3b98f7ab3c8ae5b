"""How far a log follows each reader: from where, to where, and whether they quit there."""

from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np
import polars as pl

from readerloop.blocks import Flags, Floats, Ints
from readerloop.logs.log import GOES_ON, UNSEEN, rows_of, times_and_steps
from readerloop.logs.score.population import Population
from readerloop.logs.survival.kaplan_meier import KaplanMeier
from readerloop.logs.survival.pace import is_telling, last_followed, pace_score

_LONG_GAP = 0.99
_FEWEST_PLACED = 0.1
"""If a smaller share of an arm is first seen later than a long gap, too many of those are back from a longer one."""
_UNLIKE_STARTS = 1.95
"""The Kolmogorov-Smirnov statistic that chance passes once in a thousand."""


class FollowedReaders(NamedTuple):
    """Some readers of one arm and scenario, over a run of chapters."""

    streams: Ints
    rows: Ints
    survival: KaplanMeier


class FollowUp:
    """Arrays are by stream unless their name says otherwise."""

    def __init__(self, population: Population) -> None:
        self._population, rows = population, population.log.rows
        self.chapter_of_row = rows["chapter"].to_numpy()
        ends = population.starts + population.lengths - 1
        self.first, self.furthest = self.chapter_of_row[population.starts], self.chapter_of_row[ends]
        self._counted_to = self.furthest.copy()
        self._unseen_of_row = None
        if population.log.has(UNSEEN):
            self._at_risk_of_row = rows[UNSEEN].is_not_null().to_numpy()
            self._unseen_of_row = rows[UNSEEN].fill_null(0).to_numpy()
            self.quit: Flags = self._at_risk_of_row[ends]
        else:
            self._at_risk_of_row = rows["continued"].is_not_null().to_numpy()
            self.quit = ~rows["continued"].gather(ends).fill_null(True).to_numpy()
        self.unplaced = _unplaced(population)
        """Those who may have begun before the log, which has no chapters to say where they were."""

    def arms(self, scenario: int) -> Iterator[tuple[int, Ints]]:
        """Each arm of a scenario, with its streams."""
        population = self._population
        streams = np.flatnonzero(population.scenario.codes == scenario)
        arms = population.arm.codes[streams]
        for arm in np.unique(population.arm_of_cell[population.scenario_of_cell == scenario]).tolist():
            yield arm, streams[arms == arm]

    def is_whole(self, scenario: int, chapters: Ints) -> bool:
        """Whether every reader is followed from the first of these chapters until they quit or reach the last."""
        behind = ~self.quit & (self.furthest < chapters[-1])
        partial = behind | (self.first > chapters[0]) | self.unplaced
        return self._unseen_of_row is None and not partial[self._population.scenario.codes == scenario].any()

    def cohort(self, streams: Ints, chapters: Ints) -> FollowedReaders:
        """Without those of `streams` who have no row in these chapters, unless they left just before chapter 1."""
        population = self._population
        streams = streams[~self.unplaced[streams]]
        lengths = population.lengths[streams]
        rows = rows_of(population.starts[streams], lengths)
        chapter, last = self.chapter_of_row.take(rows), np.minimum(self._counted_to[streams], chapters[-1])
        left_early = self.quit & (self.furthest == 0) & (chapters[0] == 1) & (self._unseen_of_row is None)
        within = ((chapter >= chapters[0]) | left_early[streams].repeat(lengths)) & (chapter <= last.repeat(lengths))
        if not within.all():
            lengths = np.add.reduceat(within, lengths.cumsum() - lengths, dtype=np.intp)
            rows, chapter, streams, lengths = rows[within], chapter[within], streams[lengths > 0], lengths[lengths > 0]
        last = np.minimum(self._counted_to[streams], chapters[-1])
        survival = KaplanMeier(
            chapters=len(chapters),
            chapter=_positions(chapters, np.maximum(chapter, chapters[0])),
            at_risk=self._at_risk_of_row.take(rows),
            unseen=None if self._unseen_of_row is None else self._unseen_of_row.take(rows),
            starts=lengths.cumsum() - lengths,
            last=_positions(chapters, np.maximum(last, chapters[0])),
            quit=self.quit[streams] & (self.furthest[streams] == last),
            unread=chapter < chapters[0] if left_early[streams].any() else None,
        )
        return FollowedReaders(streams, rows, survival)

    def depends_on_pace(self, cohorts: Collection[FollowedReaders]) -> bool:
        """Whether slow readers quit or rate unlike quick ones."""
        if not self._population.log.has("time"):
            return False
        cohorts, rows = [each for each in cohorts if len(each.streams)], self._population.log.rows
        outcomes = [[each.survival.went_on for each in cohorts]]
        if "rating" in rows:
            outcomes.append([rows["rating"].gather(each.rows).cast(pl.Float64).to_numpy() for each in cohorts])
        return any(
            is_telling(
                pace_score(self._time_of_row[own], survival.chapter, survival.starts, values)
                for (_, own, survival), values in zip(cohorts, outcome, strict=True)
            )
            for outcome in outcomes
        )

    def censor_by_joining(self, cohort: FollowedReaders, chapters: Ints) -> None:
        """From now on, follow these readers as `last_followed` says. Those who enter late lean slow, and stay out."""
        streams, rows, survival = cohort
        lost = np.where(survival.quit, survival.chapters, survival.last + 1)
        if survival.unseen is not None or self._population.log.trial:
            is_unsure = ~survival.at_risk & (survival.chapter < survival.chapters - 1)
            unsure_from = np.minimum.reduceat(np.where(is_unsure, survival.chapter, survival.chapters), survival.starts)
            lost = np.minimum(lost, unsure_from)
        if (began := survival.first == 0).any():
            joined = self._time_of_row[rows[survival.starts[began]]]
            last = chapters[last_followed(joined, survival.last[began], lost[began], survival.chapters)]
            self._counted_to[streams[began]] = np.minimum(self.furthest[streams[began]], last)
        self._counted_to[streams[~began]] = -1

    @cached_property
    def _time_of_row(self) -> Floats:
        return times_and_steps(self._population.log.rows)[0]


def _positions(chapters: Ints, chapter: Ints) -> Ints:
    is_unbroken = chapters[-1] - chapters[0] + 1 == len(chapters)
    return (chapter - chapters[0]).astype(np.intp) if is_unbroken else np.searchsorted(chapters, chapter)


def _unplaced(population: Population) -> Flags:
    """Where arms began at different times, those first seen so soon after the log's start that they may be back."""
    log, unplaced = population.log, np.zeros(len(population.starts), np.bool_)
    if "chapter" not in log.derived or len(population.arm.names) < 2:
        return unplaced
    began = log.rows["time"].gather(population.starts).to_numpy()
    gaps = log.rows.select("arm", gap=pl.when(GOES_ON).then(pl.col("time").diff().shift(-1)))
    long_gap = gaps.group_by("arm").agg(pl.col("gap").quantile(_LONG_GAP))["gap"].fill_null(0).to_numpy().max()
    for scenario in range(len(population.scenario.names)):
        own = population.scenario.codes == scenario
        arms = [np.sort(began[own & (population.arm.codes == arm)]) for arm in np.unique(population.arm.codes[own])]
        if any(_differ(one, other) for one, other in combinations(arms, 2)):
            unplaced |= own & (began <= began.min() + long_gap)
    group = population.scenario.codes * len(population.arm.names) + population.arm.codes
    placed = np.bincount(group, ~unplaced)[group] / np.bincount(group)[group]
    unplaced[placed < _FEWEST_PLACED] = True
    return unplaced


def _differ(one: Floats, other: Floats) -> bool:
    """Of sorted samples."""
    both = np.concatenate([one, other])
    shares = [np.searchsorted(each, both, side="right") / len(each) for each in (one, other)]
    return bool(np.abs(shares[0] - shares[1]).max() > _UNLIKE_STARTS * np.sqrt(1 / len(one) + 1 / len(other)))
