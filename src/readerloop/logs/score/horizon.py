"""The chapters over which a return runs. A scenario's arms share them, so they end where an arm's evidence does."""

from typing import NamedTuple

import numpy as np
import polars as pl

from readerloop.blocks import Flags, Floats, Ints
from readerloop.core.errors import shown
from readerloop.logs.score.follow_up import FollowedReaders, FollowUp
from readerloop.logs.score.population import Population
from readerloop.logs.survival.censoring import last_chapter
from readerloop.logs.survival.kaplan_meier import KaplanMeier, has_opening, reach

REACHED_BY = 0.05
"""Without chapters the horizon is the longest run of views that this share of readers reach. The longest run of all
would let one avid reader set everybody's return."""
_ENOUGH = 30
"""Fewer readers than this at a chapter may not stand for more than as many again."""
_FEWEST_IN_PART = 5
"""The same for a segment, or an arm too small to end the horizon."""
_SMALLEST_ARM = 10


class Cut(NamedTuple):
    """A horizon that ends early, because of this arm."""

    arm: int
    whole: Ints


class Horizon:
    def __init__(self, population: Population, most: int | None = None) -> None:
        """`most` keeps only that many chapters of each scenario, from its first."""
        self.most, self._population = most, population
        self.follow_up = FollowUp(population)
        self.chapter_of_row = self.follow_up.chapter_of_row
        self.chapters = [each[:most] for each in _chapters(population, self.follow_up, most is None)]
        """For each scenario, in order."""
        self.cohorts: dict[tuple[int, int], FollowedReaders] = {}
        """By arm and scenario, in the scenarios where some reader is censored or enters late."""
        self.unknown: dict[tuple[int, int], str] = {}
        """Why one of those has no return."""
        self.cuts: dict[int, Cut] = {}
        self.paced: list[int] = []
        """The scenarios in which readers are censored by when they joined."""
        for scenario, chapters in enumerate(self.chapters):
            if not self.follow_up.is_whole(scenario, chapters):
                self._follow(scenario)
        self.length = np.array([len(each) for each in self.chapters])
        first, last = (np.array([each[at] for each in self.chapters], np.int32) for at in (0, -1))
        last_of_row = last[population.scenario.codes].repeat(population.lengths)
        self.counted: Flags = self.chapter_of_row <= last_of_row
        """The rows within the horizon."""
        if self.cohorts or population.log.trial:
            self.counted &= self.chapter_of_row >= first[population.scenario.codes].repeat(population.lengths)
        self.finished: Flags = np.zeros(len(population.starts), np.bool_)
        """The streams that hold the last chapter."""
        self.finished[population.stream_of_row[self.chapter_of_row == last_of_row]] = True

    def weights(self, rows: Ints) -> Floats:
        """For each of these rows, how many it stands for once those of censored readers are made up for."""
        if not self.cohorts:
            return np.ones(len(rows))
        weights = np.ones(len(self.counted), np.float32)
        is_censored = np.isin(self._population.scenario.codes, [scenario for _, scenario in self.cohorts])
        weights[is_censored.repeat(self._population.lengths)] = 0
        for streams, own, survival in self.cohorts.values():
            weights[own] = len(streams) * survival.weight.take(survival.chapter)
        return weights.take(rows).astype(np.float64)

    def followed(self) -> Ints:
        """By arm, the readers that its return rests on."""
        population = self._population
        is_whole = ~np.isin(population.scenario.codes, [scenario for _, scenario in self.cohorts])
        counts = np.bincount(population.arm.codes[is_whole], minlength=len(population.arm.names))
        for (arm, _), cohort in self.cohorts.items():
            counts[arm] += len(cohort.streams)
        return counts

    def why_unknown(self, survival: KaplanMeier, who: str) -> str | None:
        if self._population.log.trial and not len(survival.starts):
            return f"no reader of {who} has had time to count yet"
        if not len(survival.starts) or not has_opening(survival, _FEWEST_IN_PART)[0]:
            if self.follow_up.unplaced.any():
                return f"readers of {who} may have begun before the log did; it needs the column chapter"
            return f"readers of {who} began before the log did, and too few are seen at the first chapter"
        if reach(survival, _FEWEST_IN_PART) < survival.chapters:
            return f"too few readers of {who} have had time to reach the horizon's end; --chapters N ends it sooner"
        return None

    def _follow(self, scenario: int) -> None:
        arms, whole = dict(self.follow_up.arms(scenario)), self.chapters[scenario]

        def followed(chapters: Ints) -> dict[int, FollowedReaders]:
            self.chapters[scenario] = chapters
            return {arm: self.follow_up.cohort(streams, chapters) for arm, streams in arms.items()}

        cohorts = followed(whole)
        is_trial = self._population.log.trial is not None
        if start := not is_trial and _start([each.survival for each in cohorts.values() if len(each.streams)], whole):
            cohorts = followed(whole := whole[start:])
        if self.follow_up.depends_on_pace(cohorts.values()):
            self.paced.append(scenario)
            for cohort in (each for each in cohorts.values() if len(each.streams)):
                self.follow_up.censor_by_joining(cohort, whole)
            cohorts = followed(whole)
        reaches = {
            arm: max(reach(each.survival, _ENOUGH), int(is_trial))
            for arm, each in cohorts.items()
            if len(each.streams) >= (1 if is_trial else _SMALLEST_ARM)
            and has_opening(each.survival, _FEWEST_IN_PART)[0]
        }
        length, arm = min(((each, arm) for arm, each in reaches.items() if each), default=(len(whole), 0))
        if length < len(whole):
            cohorts, self.cuts[scenario] = followed(whole[:length]), Cut(arm, whole)
        for arm, cohort in cohorts.items():
            self.cohorts[arm, scenario] = cohort
            who = f"the arm {shown(self._population.arm.names[arm])}" if self._population.log.has("arm") else "the log"
            if reason := self.why_unknown(cohort.survival, who):
                self.unknown[arm, scenario] = reason


def widely_reached(furthest: Ints) -> int:
    """From each reader's furthest chapter to the furthest that `REACHED_BY` of them reach."""
    return int(np.quantile(furthest, 1 - REACHED_BY, method="higher"))


def _start(arms: list[KaplanMeier], chapters: Ints) -> int:
    """Past a prologue that an arm hardly has, and past an opening that no arm has, to where all arms are seen."""
    seen = np.array([has_opening(each, _ENOUGH) for each in arms]).reshape(-1, len(chapters))
    start = int(chapters[0] == 0 and len(chapters) > 1 and not seen[:, 0].all())
    return start if seen[:, start].any() else int(seen.all(axis=0).argmax())


def _chapters(population: Population, follow_up: FollowUp, by_default: bool) -> list[Ints]:
    log, scenario = population.log, population.scenario.codes
    furthest = [follow_up.furthest[scenario == code] for code in range(len(population.scenario.names))]
    if log.trial:
        return [np.arange(last_chapter(follow_up.furthest.clip(1))) + 1] * len(furthest)
    if "chapter" in log.derived:
        return [np.arange(widely_reached(each) if by_default else each.max()) + 1 for each in furthest]
    rows = pl.DataFrame({"of": scenario.astype(np.uint8).repeat(population.lengths), "at": log.rows["chapter"]})
    logged = [each.to_numpy() for each in rows.group_by("of").agg(pl.col("at").unique().sort()).sort("of")["at"]]
    return [each[each <= last_chapter(ends)] for each, ends in zip(logged, furthest, strict=True)]
