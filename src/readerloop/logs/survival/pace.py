"""Censoring that does not depend on a reader's pace.

The end of a log cuts slow readers off first. If they also quit more or rate lower, the rest flatter the story.
Readers are then followed only as far as nearly all who joined when they did have got, which their own pace cannot move.
"""

from collections.abc import Iterable

import numpy as np
import polars as pl

from readerloop.blocks import Flags, Floats, Ints
from readerloop.logs.log import rows_of, streams_by, times_and_steps

MOST_LOST = 0.05
_TELLING = 2.8
"""The z-score that chance passes once in 200."""
_JOINING_GROUPS = 50


def pace_score(time: Floats, chapter: Ints, starts: Ints, outcome: Floats) -> Floats:
    """For each reader, their part of the covariance within chapters of an outcome with their pace up to it.

    `starts` holds each reader's first row, and the others are by row. `outcome` is NaN where it is not known.
    """
    first = starts.repeat(np.diff(starts, append=len(time)))
    steps = np.arange(len(time)) - first
    gap = np.abs(time - time[first]) / np.maximum(steps, 1)
    used = (steps > 0) & ~np.isnan(outcome)
    products = np.zeros(len(time))
    if gap[used].any():
        at, log_gap = chapter[used], np.log(gap[used] + gap[used].mean() / 20).round(3)
        rows = np.bincount(at)[at]
        slowness, surprise = (each - np.bincount(at, each)[at] / rows for each in (log_gap, outcome[used]))
        products[used] = slowness.round(6) * surprise
    return np.add.reduceat(products, starts)


def is_telling(scores: Iterable[Floats]) -> bool:
    """The score test of no link between pace and outcome, with readers as clusters."""
    every = np.concatenate([np.zeros(0), *scores])
    return bool(abs(every.sum()) > _TELLING * np.sqrt(np.square(every).sum()))


def last_followed(joined: Floats, last: Ints, lost: Ints, chapters: int) -> Ints:
    """For each reader, the last chapter by which at most `MOST_LOST` of those who joined as early are cut off.

    Chapters count from 0. `last` is a reader's furthest. `lost` is the first that is cut off, or `chapters`.
    """
    edges = np.unique(np.quantile(joined, np.linspace(0, 1, _JOINING_GROUPS + 1)[1:], method="higher"))
    group, width = np.searchsorted(edges, joined), chapters + 1

    def by_then(chapter: Ints) -> Ints:
        counts = np.bincount(group * width + chapter, minlength=len(edges) * width).reshape(-1, width)
        totals: Ints = counts.cumsum(axis=0).cumsum(axis=1)
        return totals

    cut_off, gone = by_then(lost), by_then(np.minimum(last + 1, lost))
    is_followed = (cut_off <= MOST_LOST * (cut_off + gone[:, -1:] - gone))[:, :-1]
    with_later_groups = np.logical_or.accumulate(is_followed[::-1])[::-1]
    followed: Ints = np.logical_and.accumulate(with_later_groups, axis=1).sum(axis=1)[group]
    return np.maximum(followed - 1, 0)


def followed_rows(rows: pl.DataFrame) -> pl.DataFrame:
    """All rows, unless pace bears on quitting or rating. `continued` is null for a step that is not at risk."""
    if "time" not in rows:
        return rows
    ends = np.flatnonzero(~times_and_steps(rows)[1])
    lengths, keep = np.diff(ends, prepend=-1), np.ones(len(rows), np.bool_)
    for scenario in streams_by(rows, ends, ("scenario",)):
        own = rows_of((ends - lengths + 1)[scenario], lengths[scenario])
        keep[own] = _followed(rows[own])
    return rows.filter(keep)


def _followed(rows: pl.DataFrame) -> Flags:
    """For the rows of one scenario. Each arm has its own paces."""
    time, goes_on = times_and_steps(rows)
    ends = np.flatnonzero(~goes_on)
    lengths, chapter = np.diff(ends, prepend=-1), rows["chapter"].to_numpy().astype(np.intp)
    starts, chapter = ends - lengths + 1, chapter - chapter.min()
    chapters, arms = int(chapter.max()) + 1, list(streams_by(rows, ends, ("arm",)))
    outcomes = {name: rows[name].cast(pl.Float64).to_numpy() for name in ("continued", "rating") if name in rows}
    by_arm = [(rows_of(starts[each], lengths[each]), lengths[each].cumsum() - lengths[each]) for each in arms]
    if not any(
        is_telling(pace_score(time[own], chapter[own], firsts, outcome[own]) for own, firsts in by_arm)
        for outcome in outcomes.values()
    ):
        return np.ones(len(rows), np.bool_)
    went_on = outcomes["continued"]
    cut_off = np.where(goes_on | (went_on == 0), chapters, chapter + 1)
    lost = np.minimum.reduceat(np.where(np.isnan(went_on) & (chapter < chapters - 1), chapter, cut_off), starts)
    last = np.full(len(ends), -1)
    for streams in arms:
        if len(began := streams[chapter[starts[streams]] == 0]):
            last[began] = last_followed(time[starts[began]], chapter[ends[began]], lost[began], chapters)
    is_followed: Flags = chapter <= last.repeat(lengths)
    return is_followed
