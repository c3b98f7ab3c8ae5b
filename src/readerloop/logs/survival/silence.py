"""Who has left a story in a store, where some say so and others only fall silent.

If leaving is told by silence, a step counts only once it is older than the longest usual pause, whatever the reader did
next. To count those who went on at once, and wait for the rest, would understate quitting.
"""

import polars as pl

from readerloop.logs.log import GOES_ON, Provenance, counted
from readerloop.logs.survival.censoring import SURE, has_sequel, last_chapter, log_ends

DAY = 86_400.0
LEAST_PATIENCE, _MOST_PATIENCE = 2 * DAY, 60 * DAY
"""Anyone may sleep on a chapter, or wait for the next day's allowance."""
_FEW_UNSAID = 0.1
"""So many silent stops for each stated one still leave an app that states them."""
_ENOUGH_SETTLED = 60


def with_departures(
    rows: pl.DataFrame, now: float, provenance: Provenance, *, set_aside: bool
) -> tuple[pl.DataFrame, float]:
    """`continued` becomes whether the reader went on, null where the step does not count. Also gives the patience.

    `rows` start at chapter 0 for each reader. `seen` is when the reader last did anything, `paged` whether the chapter
    was opened before any feedback on it, and `blocked` whether the next is held. With `set_aside`, readers who are too
    new to show whether they will start keep only their first row.
    """
    earliest = rows["time"].min()
    rows = rows.with_columns(pl.col("time", "seen").fill_null(now if earliest is None else earliest))
    rows = rows if "continued" in rows else rows.with_columns(continued=pl.lit(None, pl.Boolean))
    patience = _patience(rows, now)
    settled = _end(rows, now, patience, provenance) - patience
    newest = max(1, last_chapter(rows.filter(~GOES_ON)["chapter"].clip(1).to_numpy()))
    said, has_next = pl.col("continued"), pl.col("chapter") < newest
    is_stop, is_silent = ~GOES_ON & has_next & said.ne_missing(False), pl.col("seen") <= settled
    quits = rows.select(said.eq(False).sum()).item()
    is_unsaid = is_silent | pl.col("paged") | ((quits == 0) & said.is_null() & (pl.col("chapter") > 0))
    unsaid, silent, blocked = (rows.filter(is_stop & each).height for each in (is_unsaid, is_silent, pl.col("blocked")))
    days = f"{patience / DAY:.3g} days"
    if blocked:
        message = f"{counted(blocked, 'reader')} cannot go on, because their next chapter is held."
        provenance.warn("behind-held-chapter", f"{message} Until it is written again, that counts as leaving.")
    if silent:
        provenance.note("left-silently", f"{counted(silent, 'reader')} count as having left after {days} of silence.")
    if unsaid <= _FEW_UNSAID * quits:
        has_left = is_stop & (is_silent | pl.col("blocked"))
        return rows.with_columns(continued=pl.when(has_left).then(False).otherwise(said).fill_null(_WENT_ON)), patience
    provenance.note(
        "too-recent",
        f"Readers leave without saying so. A step from one chapter to the next therefore counts once it is {days} "
        "old, whatever the reader did next.",
    )
    is_new = pl.col("time").first().over("stream") > settled
    if set_aside and rows.filter(~is_new & (pl.col("chapter") == 0)).height >= _ENOUGH_SETTLED:
        rows = rows.filter(~is_new | (pl.col("chapter") == 0))
    counts = has_next & (pl.col("time") <= settled)
    is_back = said.ne_missing(False) & ~is_silent
    return rows.with_columns(continued=pl.when(counts & (GOES_ON | ~is_back)).then(GOES_ON)), patience


_WENT_ON = pl.when(GOES_ON).then(True)


def _patience(rows: pl.DataFrame, now: float) -> float:
    """From the pauses that began in the first half of the time, since a recent one is seen only if it is short."""
    time = pl.col("time")
    pauses = (time.shift(-1) - time).filter(GOES_ON & (time <= (time.min() + now) / 2))
    longest: float = rows.select(pauses.quantile(1 - SURE, "lower")).item() or 0
    return min(max(longest, LEAST_PATIENCE), _MOST_PATIENCE)


def _end(rows: pl.DataFrame, now: float, patience: float, provenance: Provenance) -> float:
    """Now, unless the store plainly stopped while people were reading, as a copy does."""
    views = rows.filter(pl.col("chapter") > 0).select("stream", "chapter", "time")
    if views.is_empty() or views["time"].to_numpy().max() > now - patience:
        return now
    end = log_ends(views, has_sequel(views), now).log
    if end < now:
        provenance.note("store-stopped", "The store stopped while people were reading, so silence counts until then.")
    return end
