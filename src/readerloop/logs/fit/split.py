"""Earlier rows to train on, and later ones to test on."""

from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np
import polars as pl

from readerloop.core.errors import InputError, shown
from readerloop.core.records import MAX_CHAPTER
from readerloop.logs.fit.features import MOMENT, SETTLED
from readerloop.logs.log import FEATURE, GOES_ON, ViewLog
from readerloop.logs.reading import parse_time
from readerloop.logs.survival.censoring import SURE, has_sequel, unseen_chances

MOST_ROWS = 1_000_000
FEWEST_READERS, FEWEST_ROWS, FEWEST_TEST_ROWS = 50, 500, 50
MOST_FEATURES = 100
STAYING = "staying"
"""Where `continued` is derived: for each training row at risk, whether the reader was seen to go on, over the chance
that it would have shown. Its mean is the share who go on, however slowly."""
_TRAINING_SHARE = 0.8
_FINALE_ROWS = 10


@dataclass(frozen=True)
class Split:
    rows: pl.DataFrame
    """With `MOMENT`, `SETTLED`, `trains`, `tested`, and `known`: `continued` as far as training rows could tell."""
    test_from: str
    first_chapter: int
    """The logged chapter that is 1 in `rows`."""
    share: float
    """Of the log's readers, those who are here."""

    @property
    def training(self) -> pl.DataFrame:
        return self.as_known.filter("trains")

    @property
    def as_known(self) -> pl.DataFrame:
        return self.rows.with_columns(continued="known")


def split(log: ViewLog, test_from: str | None) -> Split:
    if len(log.named(FEATURE)) > MOST_FEATURES:
        raise InputError(f"it has over {MOST_FEATURES} feature_ columns", path=log.path, mend="Leave some out")
    share = min(1, MOST_ROWS / max(1, len(log.rows)))
    rows = log.rows.filter((pl.col("stream").cast(pl.Float64) * 0.6180339887498949) % 1 < share)
    clock = "time" if log.has("time") else "chapter"
    if clock == "time":  # a row without a time goes with its reader's row before, or else first
        rows = rows.with_columns(pl.col("time").forward_fill().over("stream").fill_null(pl.col("time").min()))
    if log.has("segment"):  # a later one, such as "churned", may give the outcome away
        rows = rows.with_columns(pl.col("segment").first().over("stream"))
    start = _usual_start(rows[clock]) if test_from is None else _asked_start(test_from, rows[clock])
    settled = pl.max_horizontal(clock, "last_time") if log.has("last_time") else pl.col(clock)
    rows = rows.with_columns(settled_at=settled, tested=pl.col(clock) >= start, known="continued")
    rows = _with_moments(rows, clock, by_chapter="chapter" not in log.derived)
    if "continued" in log.derived:
        rows = _with_quits(rows, clock, start)
    finale = pl.col("chapter") == pl.col("chapter").filter(~pl.col("tested")).max()
    reached = pl.col("known").filter(finale & ~pl.col("tested"))
    is_end = finale & (reached.count() >= _FINALE_ROWS) & ~reached.any()  # nobody can read on from there
    rows = rows.with_columns(
        pl.when(~is_end).then(name).alias(name) for name in ("known", "continued", STAYING) if name in rows
    )
    first = rows.select(pl.col("chapter").filter(~pl.col("tested")).min().fill_null(1)).item()
    rows = rows.with_columns((pl.col("chapter") - first + 1).clip(1), trains=pl.col("settled_at") < start)
    result = Split(rows, _as_text(start, clock), first, share)
    _require_enough(result, log.path)
    return result


def _with_moments(rows: pl.DataFrame, clock: str, *, by_chapter: bool) -> pl.DataFrame:
    """Ranks in time, with chapters breaking ties, of when each row began and when all its outcomes were in."""
    both = pl.concat([rows.select(pl.col(each).alias("at"), "chapter") for each in (clock, "settled_at")])
    ranks = both.select(pl.struct("at", "chapter" if by_chapter else pl.lit(0)).rank("dense")).to_series()
    return rows.with_columns(ranks[: len(rows)].alias(MOMENT), ranks[len(rows) :].alias(SETTLED))


def _usual_start(clock: pl.Series) -> float:
    moments = np.sort(clock.to_numpy())
    later = moments[moments > moments[0]]
    return float(max(moments[int(_TRAINING_SHARE * len(moments))], later[0] if len(later) else np.inf))


def _asked_start(text: str, clock: pl.Series) -> float:
    if clock.name == "time":
        return _asked_time(text, clock)
    if not text.strip().isdecimal():
        cause = f"--test-from is {shown(text)}, but the log has no time column"
        raise InputError(cause, mend="Give a chapter number, or name the column with --column time=NAME")
    return int(text)


def _asked_time(text: str, times: pl.Series) -> float:
    try:
        start = parse_time(text)
    except InputError as error:
        raise InputError(f"--test-from {error.cause}", mend=error.mend) from None
    if text.strip().isdecimal() and start <= MAX_CHAPTER and (times > MAX_CHAPTER).all():
        cause = f"--test-from is {shown(text)}, which looks like a chapter, but the log has a time column"
        raise InputError(cause, mend="Give a time, as in 2022-05-04")
    return start


def _with_quits(rows: pl.DataFrame, clock: str, start: float) -> pl.DataFrame:
    """A derived `continued` rests on later rows, so training derives it again, as if the log ended at `start`."""
    early = rows.with_row_index("at").filter(~pl.col("tested"))
    unseen, went_on = np.full(len(rows), np.nan), np.zeros(len(rows), np.bool_)
    if len(early):
        sequel = has_sequel(early)
        chances = unseen_chances(early, sequel, start) if clock == "time" else None
        unseen[early["at"]] = np.where(sequel, 0, np.nan) if chances is None else chances
        went_on[early["at"]] = early.select(GOES_ON).to_series()
    known = pl.when(pl.Series(unseen <= SURE)).then(pl.Series(went_on))
    return rows.with_columns(pl.Series(STAYING, went_on / (1 - unseen), nan_to_null=True), known=known)


def _as_text(start: float, clock: str) -> str:
    if not np.isfinite(start):
        return "its end"
    return (
        f"chapter {start:.0f}" if clock == "chapter" else datetime.fromtimestamp(start, UTC).isoformat(" ", "seconds")
    )


def _require_enough(split: Split, path: str) -> None:
    training = split.training
    rows, readers, tests = len(training), training["reader"].n_unique(), split.rows["tested"].to_numpy().sum()
    if rows < FEWEST_ROWS or readers < FEWEST_READERS or tests < FEWEST_TEST_ROWS:
        cause = (
            f"too small to fit: it has {rows:,} rows of {readers:,} readers before {split.test_from}, and"
            f" {tests:,} from then on. It needs at least {FEWEST_ROWS} rows of {FEWEST_READERS} readers to train on,"
            f" and {FEWEST_TEST_ROWS} later rows to test on"
        )
        raise InputError(cause, path=path, mend="Log more, or move --test-from")
