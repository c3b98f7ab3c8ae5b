"""Which steps from one chapter to the next a log has had time to show.

A reader with no next row has quit or is behind. The times tell how likely it is that a reader who does go on would
still be unseen when the log ends. A step is at risk if that chance is small. The chance rests on the row's time and the
reader's earlier gaps alone, never on what came next, so those who went on are left out along with those who did not.
"""

from typing import NamedTuple

import numpy as np
import polars as pl

from readerloop.blocks import Flags, Floats, Ints
from readerloop.logs.log import GOES_ON, places, rows_of, streams_by, times_and_steps
from readerloop.logs.survival.gaps import FEWEST_GAPS, chances_of_longer

SURE = 0.01
"""Up to this chance of being unseen, a step is at risk, and the lack of a next row is a label."""
_MOST_UNSEEN = 0.2
"""Where gaps are so long that few steps are sure, the surer half are at risk, up to this chance."""
_STRAY_TIMES = 1000
"""One row in so many may have a wrong clock without moving the log's end."""
_CROWD, _STRAGGLERS, _FEW = 20, 0.05, 10
_MOST_STRAYS = 0.25
"""The share of streams that may have rows after logging stopped."""
_QUIET, _FALL = 0.1, 5
"""Once logging stops, for this share of the time that it ran, so many times fewer streams end than in its last gap."""
_PLAIN = 4
"""The z-score at which more readers stop than quitting explains."""


class Ends(NamedTuple):
    log: float
    of_stream: Floats
    """The log's, unless the logging of the stream's arm and scenario stopped at another time."""


def last_chapter(furthest: Ints) -> int:
    """From each reader's furthest chapter to the last that is out. A few testers far ahead of a crowd do not count.

    >>> last_chapter(np.array([3] * 40 + [9])), last_chapter(np.array([3, 3, 9]))
    (3, 9)
    """
    chapters, stopped = np.unique(furthest, return_counts=True)
    beyond = len(furthest) - stopped.cumsum()
    is_wall = (stopped >= _CROWD) & (beyond <= _STRAGGLERS * stopped) & (beyond < _FEW)
    return int(chapters[is_wall.argmax() if is_wall.any() else -1])


def has_sequel(rows: pl.DataFrame) -> Flags:
    """For each row, whether a later chapter of its scenario is out."""
    goes_on = rows.select(GOES_ON).to_series().to_numpy()
    ends = np.flatnonzero(~goes_on)
    chapter, newest = rows["chapter"].to_numpy(), np.zeros(len(ends), np.int32)
    for streams in streams_by(rows, ends, ("scenario",)):
        newest[streams] = last_chapter(chapter[ends[streams]])
    return chapter < newest.repeat(np.diff(ends, prepend=-1))


def unseen_chances(rows: pl.DataFrame, sequel: Flags, end: float | None = None) -> Floats | None:
    """For each row at risk, the chance that a reader who goes on has no next row yet; NaN for the others.

    Each arm and scenario has its own gaps. `end` is as in `log_ends`. None if the times show no gap.
    """
    time, goes_on = times_and_steps(rows)
    gap = np.abs(np.diff(time, append=time[-1])) * goes_on
    if not gap.any():
        return None
    ends = np.flatnonzero(~goes_on)
    lengths, unseen = np.diff(ends, prepend=-1), np.full(len(rows), np.nan, np.float32)
    chapter = rows["chapter"].to_numpy()
    until = log_ends(rows, sequel, end)
    longest = gap.max(where=time + gap <= until.log, initial=0) or gap.max()
    for streams in streams_by(rows, ends, ("arm", "scenario")):
        own, place = rows_of((ends - lengths + 1)[streams], lengths[streams]), places(lengths[streams])
        times, gaps, latest = time[own], gap[own], until.of_stream[streams[0]]
        if gaps.any():
            held = _held_back(times, chapter[own], goes_on[own])
            waited = latest - times
            floor = gaps.clip(max=longest).sum() / goes_on[own].sum() / 20  # lets a gap of 0 have a logarithm
            gaps = _unrounded(gaps, waited, place)
            gaps, waited = (np.log2((each - held).clip(0) + floor, dtype=np.float32) for each in (gaps, waited))
            unseen[own] = _at_risk(chances_of_longer(gaps, waited, goes_on[own], place), sequel[own], place == 0)
        else:
            unseen[own] = np.where(sequel[own] & (latest - times > longest), 0, np.nan)
    return unseen


def log_ends(rows: pl.DataFrame, sequel: Flags, end: float | None = None) -> Ends:
    """When logging ended: where it plainly stopped, whatever stray rows follow, or else at `end` or the last rows.

    An arm that only runs out of readers is followed to the end of the whole log, so they count as having quit.
    """
    (time, goes_on), chapter = times_and_steps(rows), rows["chapter"].to_numpy()
    whole = _stop(time, chapter, goes_on, sequel)
    if whole is None:
        at = len(time) - 1 - len(time) // _STRAY_TIMES
        whole = float(np.partition(time, at)[at]) if end is None else end
    ends = np.flatnonzero(~goes_on)
    lengths, of_stream = np.diff(ends, prepend=-1), np.full(len(ends), whole)
    for streams in streams_by(rows, ends, ("arm", "scenario")):
        if len(streams) < len(ends):
            own = rows_of((ends - lengths + 1)[streams], lengths[streams])
            if (stop := _stop(time[own], chapter[own], goes_on[own], sequel[own])) is not None:
                of_stream[streams] = stop
    return Ends(whole, of_stream)


def is_cut_short(rows: pl.DataFrame, sequel: Flags, unseen: Floats, *, quits_are_logged: bool) -> bool:
    """Whether readers were under way when the log ended: more stop in its last stretch than quitting explains."""
    time, goes_on = times_and_steps(rows)
    stops, sure = sequel & ~goes_on, unseen <= SURE / 10
    recent = sequel & ~sure
    if not (stopped := (stops & recent).sum()):
        return False
    if not quits_are_logged:
        usual = np.median(np.abs(np.diff(time))[goes_on[:-1]])
        if not sure.any() or (time[stops] >= time.max() - usual / 2).any():
            return True
    expected = recent.sum() * (stops[sure].mean() if sure.any() else _rate_before(time, stops, sequel))
    return bool(stopped > expected + 3 * np.sqrt(expected + 1))


def _rate_before(time: Floats, stops: Flags, sequel: Flags) -> float:
    """The share of stops in the earlier half of the steps."""
    return float(stops[sequel & (time <= np.median(time[sequel]))].mean())


def _stop(time: Floats, chapter: Ints, goes_on: Flags, sequel: Flags) -> float | None:
    """The instant at which logging stopped in full flow, if it did.

    Many streams end within a usual gap before it and few soon after, hardly anybody reads on across it, and far more
    readers stop there than stopped at the same chapters before. A chapter that loses everybody is therefore no stop.
    """
    gaps = np.abs(np.diff(time))[goes_on[:-1]]
    if not gaps.any():
        return None
    window = gaps.clip(max=np.quantile(gaps, 1 - SURE)).mean() or gaps.mean()  # a few wrong clocks do not move it
    last_seen = np.sort(time[~goes_on])
    instants = last_seen[int((1 - _MOST_STRAYS) * len(last_seen)) :]
    quiet = np.maximum(window, _QUIET * (instants - last_seen[int(SURE * len(last_seen))]))
    before, by_then, after = (np.searchsorted(last_seen, instants + each, side="right") for each in (-window, 0, quiet))
    fall = by_then - before - _FALL * (after - by_then)
    best = fall.argmax()
    stop, is_earlier = instants[best], time <= instants[best] - window
    is_recent = sequel & ~is_earlier & (time <= stop)
    next_time = time[np.flatnonzero(is_recent & goes_on) + 1]
    across, stopped = ((next_time > stop) & (next_time <= stop + quiet[best])).sum(), (is_recent & ~goes_on).sum()
    if fall[best] <= 0 or across > _STRAGGLERS * stopped:
        return None
    place = chapter - chapter.min()
    recent, earlier, quits = (
        np.bincount(place[each], minlength=place.max() + 1) for each in (is_recent, is_earlier, is_earlier & ~goes_on)
    )
    rate = (quits + 1) / (earlier + 1)
    variance = (recent * rate * (1 - rate)) @ (1 + recent / (earlier + 1))
    return float(stop) if stopped > recent @ rate + _PLAIN * np.sqrt(variance + 1) else None


def _unrounded(gaps: Floats, waited: Floats, place: Ints) -> Floats:
    """Gaps spread evenly over the clock's tick. Those between dates would heap up, and hide their tail's shape.

    The spread is a low-discrepancy sequence in the row's own values, so the order of readers does not matter.
    """
    tick = np.gcd.reduce((waited - waited[0]).astype(np.int64))
    if tick <= 1:
        return gaps
    spread: Floats = gaps + tick * (gaps > 0) * ((waited / tick * 0.7548777 + place * 0.5698403) % 1 - 0.5)
    return spread


def _held_back(time: Floats, chapter: Ints, goes_on: Flags) -> Floats:
    """For each row, how long the next chapter took to come out, which is when it was first read.

    Where too few have read it to tell, as long as readers have had to wait for others.
    """
    steps = np.flatnonzero(goes_on)
    place = chapter - chapter.min()
    released = np.full(place.max() + 1, np.inf)
    np.minimum.at(released, place[steps], time[steps + 1])
    is_told = (np.bincount(place[steps], minlength=len(released)) >= FEWEST_GAPS)[place]
    held = (released[place] - time).clip(0)
    return np.where(is_told, held, np.quantile(held[is_told], 1 - SURE) if is_told.any() else 0)


def _at_risk(chances: Floats, sequel: Flags, first: Flags) -> Floats:
    at_first, later = (
        np.clip(np.median(chances[each]), SURE, _MOST_UNSEEN) if each.any() else 0
        for each in (sequel & first, sequel & ~first)
    )
    return np.where(sequel & (chances <= np.where(first, at_first, later)), chances, np.nan)
