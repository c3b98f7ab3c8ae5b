"""The training rows that describe all readers, where the log's end would leave only the quick ones."""

import numpy as np
import polars as pl

from readerloop.blocks import Flags
from readerloop.core.errors import InputError
from readerloop.logs.censoring import groups, places, times_and_steps
from readerloop.logs.fit.split import FEWEST_READERS
from readerloop.logs.pace import is_telling, last_followed, pace_score


def followed_rows(rows: pl.DataFrame, path: str) -> pl.DataFrame:
    """All rows, unless pace bears on quitting or rating. `continued` is null for a step that is not at risk."""
    if "time" not in rows:
        return rows
    ends = np.flatnonzero(~times_and_steps(rows)[1])
    lengths, keep = np.diff(ends, prepend=-1), np.ones(len(rows), np.bool_)
    for scenario in groups(rows, ends, ("scenario",)):
        own = (ends - lengths + 1)[scenario].repeat(lengths[scenario]) + places(lengths[scenario])
        keep[own] = _followed(rows[own])
    kept = rows.filter(keep)
    if (readers := kept["stream"].n_unique()) < FEWEST_READERS:
        cause = (
            "slow readers quit or rate unlike quick ones, so only those seen from the first chapter can be fitted to."
            f" The training rows have {readers} of them, and need {FEWEST_READERS}"
        )
        raise InputError(cause, path=path, mend="Give a log that begins earlier, or move --test-from")
    return kept


def _followed(rows: pl.DataFrame) -> Flags:
    """For the rows of one scenario. Each arm has its own paces."""
    time, goes_on = times_and_steps(rows)
    ends = np.flatnonzero(~goes_on)
    lengths, chapter = np.diff(ends, prepend=-1), rows["chapter"].to_numpy().astype(np.intp)
    starts, chapter = ends - lengths + 1, chapter - chapter.min()
    chapters, arms = int(chapter.max()) + 1, list(groups(rows, ends, ("arm",)))
    outcomes = {name: rows[name].cast(pl.Float64).to_numpy() for name in ("continued", "rating") if name in rows}
    by_arm = [
        (starts[each].repeat(lengths[each]) + places(lengths[each]), lengths[each].cumsum() - lengths[each])
        for each in arms
    ]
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
