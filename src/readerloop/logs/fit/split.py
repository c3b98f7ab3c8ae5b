"""Earlier rows to train on, and later ones to test on."""

from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np
import polars as pl

from readerloop.logs.fit.state import MOMENT
from readerloop.logs.log import FEATURE, Log
from readerloop.logs.reading import parse_time
from readerloop.records.errors import InputError, shown

MOST_ROWS = 1_000_000
FEWEST_READERS, FEWEST_ROWS, FEWEST_TEST_ROWS = 50, 500, 50
MOST_FEATURES = 100
_TRAINING_SHARE = 0.8
_SLOW_RETURN = 0.95


@dataclass(frozen=True)
class Split:
    rows: pl.DataFrame
    """With the columns `MOMENT`, `tested`, and `known`: `continued` as far as the training rows alone could tell."""
    test_from: str
    share: float
    """Of the log's readers, those who are here."""

    @property
    def training(self) -> pl.DataFrame:
        return self.as_known.filter(~pl.col("tested"))

    @property
    def as_known(self) -> pl.DataFrame:
        return self.rows.with_columns(continued="known")


def split(log: Log, test_from: str | None) -> Split:
    if len(log.named(FEATURE)) > MOST_FEATURES:
        raise InputError(f"it has over {MOST_FEATURES} feature_ columns", path=log.path, mend="Leave some out")
    share = min(1, MOST_ROWS / max(1, len(log.rows)))
    rows = log.rows.filter((pl.col("stream").cast(pl.Float64) * 0.6180339887498949) % 1 < share)
    clock = "time" if log.has("time") else "chapter"
    if clock == "time":  # a row without a time goes with its reader's row before, or else first
        rows = rows.with_columns(pl.col("time").forward_fill().over("stream").fill_null(pl.col("time").min()))
    order = [clock] if "chapter" in log.derived or clock == "chapter" else ["time", "chapter"]
    start = _usual_start(rows[clock]) if test_from is None else _asked_start(test_from, clock)
    rows = rows.with_columns(pl.struct(order).rank("dense").alias(MOMENT), tested=pl.col(clock) >= start)
    rows = rows.with_columns(known=_known_by_then(rows, clock, start) if "continued" in log.derived else "continued")
    result = Split(rows, _as_text(start, clock), share)
    _require_enough(result, log.path)
    return result


def _usual_start(clock: pl.Series) -> float:
    moments = np.sort(clock.to_numpy())
    later = moments[moments > moments[0]]
    return float(max(moments[int(_TRAINING_SHARE * len(moments))], later[0] if len(later) else np.inf))


def _asked_start(text: str, clock: str) -> float:
    if clock == "time":
        return parse_time(text)
    if not text.strip().isdecimal():
        cause = f"--test-from is {shown(text)}, but the log has no time column"
        raise InputError(cause, mend="Give a chapter number, or name the column with --column time=NAME")
    return int(text)


def _known_by_then(rows: pl.DataFrame, clock: str, start: float) -> pl.Expr:
    """A derived `continued` rests on a later row, so it is derived again from the training rows alone.

    A reader last seen shortly before the test period may only be taking their time.
    """
    early = ~pl.col("tested")
    gaps = rows.filter(early).select(pl.col(clock).diff().over("stream")).to_series().drop_nulls()
    grace = float(np.quantile(gaps.to_numpy(), _SLOW_RETURN)) if len(gaps) else 0
    read_on = pl.col("chapter") < pl.col("chapter").filter(early).max().over("stream")
    newest = pl.col("chapter").filter(early).max()
    is_open = pl.col("chapter") >= (newest.over("scenario") if "scenario" in rows.columns else newest)
    return pl.when(early & (pl.col(clock) < start - grace) & ~is_open).then(read_on)


def _as_text(start: float, clock: str) -> str:
    if not np.isfinite(start):
        return "its end"
    return (
        f"chapter {start:.0f}" if clock == "chapter" else datetime.fromtimestamp(start, UTC).isoformat(" ", "seconds")
    )


def _require_enough(split: Split, path: str) -> None:
    training = split.training
    rows, readers, tests = len(training), training["stream"].n_unique(), len(split.rows) - len(training)
    if rows < FEWEST_ROWS or readers < FEWEST_READERS or tests < FEWEST_TEST_ROWS:
        cause = (
            f"too small to fit: it has {rows:,} rows of {readers:,} readers before {split.test_from}, and"
            f" {tests:,} from then on. It needs at least {FEWEST_ROWS} rows of {FEWEST_READERS} readers to train on,"
            f" and {FEWEST_TEST_ROWS} later rows to test on"
        )
        raise InputError(cause, path=path, mend="Log more, or move --test-from")
