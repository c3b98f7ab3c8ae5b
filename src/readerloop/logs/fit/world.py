"""From training rows to a world."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from readerloop.blocks import Floats, Ints
from readerloop.core.errors import InputError, shown, unknown_name
from readerloop.core.results import ALL
from readerloop.logs.fit.calibration import calibrated
from readerloop.logs.fit.encoder import trained
from readerloop.logs.fit.moments import Moments
from readerloop.logs.fit.simulation import SimulationSetup
from readerloop.logs.fit.split import FEWEST_READERS, FEWEST_ROWS, STAYING
from readerloop.logs.fit.tastes import with_tastes
from readerloop.logs.fit.views import OTHER, Views
from readerloop.logs.log import AXIS
from readerloop.logs.survival.pace import followed_rows
from readerloop.sim.world import Segment, World, load_world
from readerloop.story import Story

LONGEST = 100
_MOST_SEGMENTS, _SMALLEST_SEGMENT = 24, 20
_STRETCH_GROWTH, _STRETCH_ROWS, _STRETCH_QUITS = 1.3, 100, 15
_FEWEST_VALUES = 20
_PRIOR_READERS = 20
"""As many readers in the mix of all, so that a segment with no beginner keeps a share."""
_RETURNING = 0.2
"""Readers count as returning if more than this share of the rows on which they did not continue have a later row."""


@dataclass(frozen=True)
class FittedWorld:
    world: World
    setting: SimulationSetup
    views: Views
    """The rows that the world's readers were matched to."""
    arm: str | None
    """Their arm, if they are only one of several."""
    taste_spread: bool
    paced: bool
    """Whether readers were censored by when they joined."""


def fit_world(training: pl.DataFrame, story: Story, path: str, control: str | None = None) -> FittedWorld:
    arm = _unadapted_arm(training, path, control)
    rows = training if arm is None else training.filter(pl.col("arm") == arm)
    segments = _segments(rows)
    world = load_world().model_copy(update={"name": f"fitted to {Path(path).name}", "segments": segments})
    returning, steps = _are_returning(rows), rows.with_columns(continued=STAYING) if STAYING in rows else rows
    followed = steps if returning else _followed(steps, path)
    views = Views.of(followed, list(segments))
    known = {name: each for name, each in views.signals.items() if name == "continued" or _tells(name, each)}
    views = replace(views, signals=known)
    stretch = _stretches(views, path)
    setting = SimulationSetup(story, len(stretch), returning, tuple(views.signals))
    real = Moments.of(views, len(segments), stretch)
    tasted = with_tastes(calibrated(world, real, setting, stretch, rounds=5), setting, views)
    world = calibrated(tasted.world, real, setting, stretch, rounds=6)
    logged = tuple(Views.of(training, list(segments)).signals)
    return FittedWorld(
        world.model_copy(update={"encoder": trained(world, replace(setting, signals=logged), training)}),
        setting,
        views,
        arm,
        tasted.spread,
        len(followed) < len(rows),
    )


def _followed(rows: pl.DataFrame, path: str) -> pl.DataFrame:
    """The rows that describe all readers, where the log's end would leave only the quick ones."""
    kept = followed_rows(rows)
    if "time" in rows and (readers := kept["stream"].n_unique()) < FEWEST_READERS:
        cause = (
            "slow readers quit or rate unlike quick ones, so only those seen from the first chapter can be fitted to."
            f" The training rows have {readers} of them, and need {FEWEST_READERS}"
        )
        raise InputError(cause, path=path, mend="Give a log that begins earlier, or move --test-from")
    return kept


def _tells(name: str, values: Floats) -> bool:
    return bool(np.isfinite(values).sum() >= _FEWEST_VALUES and (name != "dwell" or np.nanstd(values) > 1e-6))


def _unadapted_arm(rows: pl.DataFrame, path: str, control: str | None) -> str | None:
    """A world describes readers before any adapting, so take the arm whose readers got the most alike chapters."""
    arms = sorted(rows["arm"].unique()) if "arm" in rows.columns else []
    if control is not None and control not in arms:
        raise unknown_name("arm", control, arms)
    sizes = {
        arm: (len(part), part["stream"].n_unique()) for arm in arms for part in [rows.filter(pl.col("arm") == arm)]
    }
    large = [arm for arm, (count, readers) in sizes.items() if count >= FEWEST_ROWS and readers >= FEWEST_READERS]
    if control is not None and control not in large:
        cause = f"the arm {shown(control)} needs {FEWEST_ROWS} training rows of {FEWEST_READERS} readers, and has fewer"
        raise InputError(cause, path=path, mend="Log more, or leave out --control")
    axes = [name for name in rows.columns if name.startswith(AXIS)]
    if control is not None or len(arms) < 2 or not axes or not large:
        return control
    alike = [name for name in ("arm", "scenario", "chapter") if name in rows.columns]
    spread = pl.mean_horizontal((pl.col(name) - pl.col(name).mean().over(alike)).abs() for name in axes)
    spreads = rows.with_columns(spread=spread).group_by("arm").agg(pl.col("spread").mean().round(4))
    ranked = spreads.filter(pl.col("arm").is_in(large)).sort("spread", "arm", nulls_last=True)
    return str(ranked["arm"][0]) if spreads["spread"].n_unique() > 1 else None


def _segments(rows: pl.DataFrame) -> dict[str, Segment]:
    """Shares are those among readers seen from the first chapter, since later ones are only those who lasted."""
    if "segment" not in rows.columns:
        return {"readers": Segment(share=1)}
    firsts = rows.group_by("stream").agg(pl.col("segment", "chapter").first())
    counts = firsts["segment"].value_counts().sort("count", "segment", descending=True).rows()
    kept = {name: count for name, count in counts[:_MOST_SEGMENTS] if count >= _SMALLEST_SEGMENT and name != ALL}
    if rest := len(firsts) - sum(kept.values()):
        kept[OTHER] = kept.get(OTHER, 0) + rest
    beginners = Counter(name if name in kept else OTHER for name in firsts.filter(chapter=1)["segment"])
    prior = _PRIOR_READERS * (beginners.total() < len(firsts))
    return {
        name: Segment(share=(beginners[name] + prior * count / len(firsts)) / (beginners.total() + prior))
        for name, count in sorted(kept.items())
    }


def _stretches(views: Views, path: str) -> Ints:
    """For each chapter from 1, its stretch of the retention curve. Stretches lengthen, and each has enough to go by."""
    continued, chapter = views.signals["continued"], np.minimum(views.chapter, LONGEST)
    if np.isnan(continued).all():
        cause = "the training rows do not tell whether any reader continued"
        raise InputError(cause, path=path, mend="Add a `continued` column, log more chapters, or move --test-from")
    rows, quits = (np.bincount(chapter[keep], minlength=LONGEST + 1) for keep in (~np.isnan(continued), continued == 0))
    ends, first, last = [], 1, max(2, int(np.flatnonzero(rows)[-1]))
    for end in range(1, last + 1):
        is_long = end + 1 >= first * _STRETCH_GROWTH
        if is_long and rows[first : end + 1].sum() >= _STRETCH_ROWS and quits[first : end + 1].sum() >= _STRETCH_QUITS:
            ends.append(end)
            first = end + 1
    return np.searchsorted(ends[:-1], np.arange(1, last + 1))


def _are_returning(rows: pl.DataFrame) -> bool:
    later = rows.with_columns(later=pl.col("chapter") < pl.col("chapter").max().over("stream"))
    after_leaving = later.filter(~pl.col("continued"))["later"].to_numpy()
    return bool(len(after_leaving) and after_leaving.mean() > _RETURNING)
