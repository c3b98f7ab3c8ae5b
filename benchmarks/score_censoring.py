"""How often `score` finds an uplift between identical arms that a log shows unequally, and covers a planted one.

The simulated story has 30 chapters and the log runs from day 0 to day 45. A reader quits after each chapter with a
chance of 5%. Ratings are sparse and fall along the story, so an arm that is seen mostly early looks better rated.
"""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl

from readerloop.core.results import Figure, Result
from readerloop.logs.reading import read_log
from readerloop.logs.score.run import score_log

CHAPTERS, DAYS, QUITTING, JOINING_DAYS = 30, 45, 0.05, 10
DAY, DAY_0 = 86_400, 1_767_225_600
SHAPES = {
    "plain": (0, 1.0, 0.5),
    "later": (25, 1.0, 0.5),
    "slower": (0, 2.5, 0.5),
    "earlier": (-7, 1.0, 0.5),
    "commenting": (0, 1.0, 0.5),
    "later+slower": (15, 2.0, 0.5),
    "earlier+slower": (-7, 2.5, 0.5),
    "later+smaller": (25, 1.0, 0.1),
}
"""How many days after those of arm a the readers of arm b join, their days for a chapter, and their share of all."""
GAPS = ("regular", "random", "personal", "heavy", "pareto", "binge", "weekly", "keen")
KEEN = 0.02
"""With the gaps `keen`, half the readers are four times as quick as the rest, and quit so much less than the mean."""
BACKLOG = 10
"""With weekly release, the chapters that are out before the log begins."""
COLUMNS = {
    "all": ("chapter", "time", "continued"),
    "no-continued": ("chapter", "time"),
    "dates": ("chapter", (pl.col("time") // DAY * DAY).alias("time")),
    "next-row": (
        "chapter",
        "time",
        (pl.col("reader") == pl.col("reader").shift(-1)).fill_null(False).alias("continued"),
    ),
    "no-time": ("chapter", "continued"),
    "no-chapter": ("time", "continued"),
    "time-only": ("time",),
    "chapter-only": ("chapter",),
}
CASES = tuple(f"{shape}/regular/no-continued" for shape in ("plain", "later", "slower", "earlier", "commenting"))
COMMENTING = {"a": 0.05, "b": 0.4}
"""In the shape `commenting`, the share of views that a row with the event `comment` follows."""
_GOOD = np.linspace(0.8, 0.4, CHAPTERS)
"""A chapter's stars are 1 plus four draws with this chance."""


def _gaps(rng: np.random.Generator, kind: str, readers: int) -> np.ndarray:
    """With a mean of 1. In all but the first two kinds, readers differ in pace."""
    size, own = (readers, CHAPTERS), rng.lognormal(-0.125, 0.5, (readers, 1))
    draws: dict[str, Callable[[], np.ndarray]] = {
        "regular": lambda: np.ones(size),
        "random": lambda: rng.exponential(1, size),
        "personal": lambda: own * rng.uniform(0.9, 1.1, size),
        "heavy": lambda: own * rng.lognormal(-0.72, 1.2, size),
        "pareto": lambda: own * (1 + rng.pareto(1.5, size)) / 3,
        "binge": lambda: np.where(rng.random(size) < 0.75, 0.01, own * rng.exponential(3.97, size)),
        "keen": lambda: np.where(np.arange(readers)[:, None] % 2, 0.4, 1.6) * rng.exponential(1, size),
        "weekly": lambda: own * rng.exponential(1, size),
    }
    return draws[kind]()


def _quitting(gaps: str, mean: float) -> np.ndarray:
    """For every other reader."""
    return np.array([mean + KEEN, mean - KEEN] if gaps == "keen" else [mean, mean])


def arm(
    rng: np.random.Generator, name: str, readers: int, gaps: str, delay: float, pace: float, quitting: float
) -> pl.DataFrame:
    steps = pace * _gaps(rng, gaps, readers)
    day = delay + rng.uniform(0, JOINING_DAYS, (readers, 1)) + steps.cumsum(axis=1) - steps
    if gaps == "weekly":
        for at in range(BACKLOG, CHAPTERS):
            day[:, at] = np.maximum(day[:, at - 1], 7 * (at - BACKLOG + 1)) + steps[:, at - 1]
    stays = rng.random((readers, CHAPTERS)) >= np.resize(_quitting(gaps, quitting), readers)[:, None]
    is_read = (~stays).cumsum(axis=1) - ~stays == 0
    reader, chapter = np.nonzero(is_read & (day >= 0) & (day <= DAYS))
    stars = np.where(rng.random(len(reader)) < 0.3, 1 + rng.binomial(4, _GOOD[chapter]), np.nan)
    rows = {
        "reader": 2 * reader + (name == "b"),
        "arm": name,
        "chapter": chapter + 1,
        "time": (DAY_0 + DAY * day[reader, chapter]).astype(np.int64),
        "continued": stays[reader, chapter],
        "rating": pl.Series(stars, nan_to_null=True),
    }
    return pl.DataFrame(rows)


def trial(
    seed: int, shape: str, gaps: str = "regular", columns: str = "all", readers: int = 6000, quitting: float = QUITTING
) -> pl.DataFrame:
    """`quitting` is that of arm b."""
    rng = np.random.default_rng(seed)
    delay, pace, share = SHAPES[shape]
    control = arm(rng, "a", round(readers * (1 - share)), gaps, 0, 1, QUITTING)
    other = arm(rng, "b", round(readers * share), gaps, delay, pace, quitting)
    views = pl.concat([control, other]).select("reader", "arm", "rating", *COLUMNS[columns])
    return _with_comments(rng, views) if shape == "commenting" else views


def _with_comments(rng: np.random.Generator, views: pl.DataFrame) -> pl.DataFrame:
    """A comment comes ten minutes after its view."""
    chosen = views.filter(rng.random(len(views)) < views["arm"].replace_strict(COMMENTING).to_numpy())
    comments = chosen.select("reader", "arm", "^chapter$", pl.col("^time$") + 600, event=pl.lit("comment"))
    return pl.concat([views.with_columns(event=pl.lit("view")), comments], how="diagonal")


def true_return(quitting: float, chapters: int, gaps: str = "regular") -> float:
    staying = 1 - _quitting(gaps, quitting)[:, None]
    return float(np.mean(staying ** np.arange(chapters) * (_GOOD[:chapters] + 0.6 * staying)))


def _scored(rows: pl.DataFrame, folder: Path) -> Result:
    rows.write_parquet(folder / "log.parquet")
    return score_log(read_log(str(folder / "log.parquet"), ()), control="a")


def measure(case: str, options: argparse.Namespace, folder: Path) -> str:
    found = []
    for seed in range(options.seed, options.seed + options.logs):
        shape, gaps, columns = case.split("/")
        result = _scored(trial(seed, shape, gaps, columns, options.readers, options.quitting), folder)
        uplift, kept = result.figure("uplift", "b"), result.figure("retention", "b")
        chapters = result.settings["horizon"]["all"]
        truth = true_return(options.quitting, chapters, gaps) - true_return(QUITTING, chapters, gaps)
        if uplift.value is not None and uplift.low is not None and uplift.high is not None:
            misses = (
                _misses(uplift, truth),
                _misses(kept, np.mean((1 - _quitting(gaps, options.quitting)) ** (chapters - 1))),
            )
            found.append((*misses, uplift.value - truth, (uplift.high - uplift.low) / 2, chapters))
    if not found:
        return f"null in all {options.logs}"
    missed, missed_retention, error, margin, chapters = np.mean(found, axis=0)
    return (
        f"uplift missed in {missed:5.1%}, retention in {missed_retention:5.1%}, null in {options.logs - len(found)}; "
        f"bias {error:+.4f}, margin {margin:.4f}, horizon {chapters:.0f}"
    )


def _misses(figure: Figure, truth: float | np.floating) -> bool:
    return figure.low is not None and figure.high is not None and not figure.low <= truth <= figure.high


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    choices = "; ".join(", ".join(each) for each in (SHAPES, GAPS, COLUMNS))
    parser.add_argument("cases", nargs="*", default=CASES, help=f"each as SHAPE/GAPS/COLUMNS, from: {choices}")
    parser.add_argument("--logs", type=int, default=400)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--readers", type=int, default=6000)
    parser.add_argument("--quitting", type=float, default=QUITTING, help="in arm b; another value plants an uplift")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for each in options.cases:
            print(f"{each:38}", measure(each, options, Path(scratch)), flush=True)
