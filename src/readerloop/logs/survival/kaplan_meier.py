"""The Kaplan-Meier estimator over chapters, with delayed entry, and the means that it weighs.

A reader is followed from their first logged chapter to their last. Those who are there at a chapter stand for all who
would get that far. Where nobody is censored and nobody enters late, every figure is the plain mean over readers.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from readerloop.blocks import Flags, Floats, Ints


class Mean(NamedTuple):
    value: float
    influence: Floats
    """How far each reader moves it."""
    unseen: float
    """How much of it is owed to readers who are expected back, but were not seen again."""


@dataclass(frozen=True)
class KaplanMeier:
    """Chapters are counted from 0 at the horizon's first. Each reader has rows, which are together and in order."""

    chapters: int
    chapter: Ints
    """For each row."""
    at_risk: Flags
    """For each row, whether the step from it counts."""
    unseen: Floats | None
    """For each row at risk, the chance that going on would not show; else 0."""
    starts: Ints
    """For each reader, their first row."""
    last: Ints
    """For each reader, their furthest chapter within the horizon. One who skips its end is still there."""
    quit: Flags
    """For each reader, whether they quit there."""
    unread: Flags | None = None
    """For each row, whether it stands for a reader who left just before the horizon, and so adds nothing to a total."""

    @cached_property
    def first(self) -> Ints:
        return self.chapter[self.starts]

    @property
    def went_on(self) -> Floats:
        """For each row at risk, whether the reader was seen to go on, over the chance that it would show; else NaN."""
        seen = np.ones(len(self.chapter))
        seen[np.append(self.starts[1:], len(seen))[self.quit] - 1] = 0
        return np.where(self.at_risk, seen if self.unseen is None else seen / (1 - self.unseen), np.nan)

    @cached_property
    def present(self) -> Floats:
        """By chapter, the readers who are followed, with those who skip it."""
        entered, left = (np.bincount(each, minlength=self.chapters + 1) for each in (self.first, self.last + 1))
        return (entered - left).cumsum()[:-1].astype(np.float64)

    @cached_property
    def views(self) -> Floats:
        return self.by_chapter(None if self.unread is None else ~self.unread)

    @cached_property
    def risk_set(self) -> Floats:
        return self.present - np.bincount(self.chapter[~self.at_risk], minlength=self.chapters)

    @cached_property
    def quits(self) -> Ints:
        return np.bincount(self.last[self.quit], minlength=self.chapters)

    @cached_property
    def expected_unseen(self) -> Floats:
        return np.zeros(self.chapters) if self.unseen is None else self.by_chapter(self.unseen)

    @cached_property
    def staying(self) -> Floats:
        """By chapter, the share who go on: those seen to, over those who would be seen. 1 with nobody at risk."""
        seen = ratio(self.risk_set - self.quits, self.risk_set - self.expected_unseen)
        return np.where(self.risk_set > 0, seen, 1)

    @cached_property
    def surviving(self) -> Floats:
        """By chapter, the share who get that far."""
        return np.concatenate([[1], self.staying[:-1].cumprod()])

    @cached_property
    def weight(self) -> Floats:
        """By chapter, the share of all readers that one row stands for."""
        return ratio(self.surviving, self.present)

    def by_chapter(self, values: Floats | Flags | None) -> Floats:
        return np.bincount(self.chapter, values, minlength=self.chapters).astype(np.float64)

    def total(self, values: Floats | Flags) -> Mean:
        """From a value for each row to its sum over the horizon for the average reader."""
        if self.unread is not None:
            values = np.where(self.unread, 0.0, values)
        earned = self.weight * self.by_chapter(values)
        ahead = earned[::-1].cumsum()[::-1] - earned
        per_stay = ratio(ahead, self.risk_set - self.quits)
        per_step = per_stay * (1 - self.staying)
        of_row = self.weight.take(self.chapter) * values
        of_row[~self.at_risk] -= per_step[self.chapter[~self.at_risk]]
        if self.unseen is not None:
            of_row += (per_stay * self.staying).take(self.chapter) * self.unseen
        followed = np.concatenate([[0], (per_step - ratio(earned, self.present)).cumsum()])
        influence = np.add.reduceat(of_row, self.starts) + followed[self.last + 1] - followed[self.first]
        unseen = (per_stay * self.staying) @ self.expected_unseen
        return Mean(float(earned.sum()), influence - self.quit * per_stay[self.last], float(unseen))

    def filled(self, values: Floats, known: Flags) -> Floats | None:
        """Values whose `total` is that of filling blanks with the weighted mean, and which carry that mean's error.

        `values` is 0 where it is not known. None if no value is.
        """
        if known.all():
            return values
        if self.unread is not None:
            values, known = np.where(self.unread, 0.0, values), known & ~self.unread
        if not (given := self.weight @ self.by_chapter(known)):
            return None
        mean = self.weight @ self.by_chapter(values) / given
        spread: Floats = mean + (values - mean * known) * (self.weight @ self.views / given)
        return spread


def ratio(above: Floats | Ints, below: Floats) -> Floats:
    """0 where there is nothing to divide by."""
    quotient: Floats = np.divide(above, below, out=np.zeros(len(below)), where=below > 0)
    return quotient


def has_opening(survival: KaplanMeier, fewest: int) -> Flags:
    """By chapter, whether enough readers are there to stand for those who enter later."""
    later = len(survival.first) - np.bincount(survival.first, minlength=survival.chapters).cumsum()
    are_enough: Flags = survival.present >= later.clip(1, fewest)
    return are_enough


def reach(survival: KaplanMeier, fewest: int) -> int:
    """How many chapters come before censoring leaves too few at risk. An arm whose readers all quit lacks none."""
    lost = np.bincount(survival.last[~survival.quit], minlength=survival.chapters)
    lost_before, unsure = lost.cumsum() - lost, survival.present - survival.risk_set
    missing = lost_before + np.maximum(unsure, 0)
    is_thin = (survival.risk_set < np.minimum(fewest, missing)) | ((survival.present == 0) & (survival.surviving > 0))
    is_thin[-1] = survival.present[-1] < min(fewest, lost_before[-1])  # no step leads on from the last
    is_thin &= survival.surviving > 0
    return int(is_thin.argmax()) if is_thin.any() else survival.chapters
