"""Made-up logs with known answers, for the benchmarks and tests of `score`. They share nothing with the simulator."""

from typing import Any

import numpy as np
import polars as pl

Columns = dict[str, Any]


def views(rng: np.random.Generator, mood: Any, chapters: int, lift: float = 0, impatience: float = 0) -> Columns:
    """Reader by chapter. `lift` pleases everybody, and `impatience` drives the unhappy away."""
    shape = (len(mood), chapters)
    liking = mood[:, None] + lift + rng.normal(0, 0.7, shape)
    p_continue = _chance(2.6 + 0.8 * liking - impatience * (mood[:, None] < 0))
    p_comment, p_fast_swipe = _chance(liking - 2), _chance(-2 - liking)
    continued = rng.random(shape) < p_continue
    return {
        "read": np.cumsum(~continued, axis=1) - ~continued == 0,
        "continued": continued,
        "rating": np.rint(3 + liking).clip(1, 5),
        "commented": rng.random(shape) < p_comment,
        "reread": rng.random(shape) < _chance(liking - 3),
        "fast_swipe": rng.random(shape) < p_fast_swipe,
        "dwell_seconds": np.exp(5 + 0.3 * liking + rng.normal(0, 0.4, shape)).round(1),
        "p_continue": p_continue.round(6),
        "p_comment": p_comment.round(6),
        "p_fast_swipe": p_fast_swipe.round(6),
        "predicted_dwell_seconds": np.exp(5 + 0.3 * liking).round(1),
        "axis_pace": _chance(liking).round(3),
        "axis_humor": rng.random(shape).round(3),
    }


def true_return(seen: Columns) -> float:
    """From every rating, reported or not."""
    reward = (seen["rating"] - 1) / 4 + 0.6 * seen["continued"] + 0.3 * seen["reread"] - 0.4 * seen["fast_swipe"]
    return float((reward * seen["read"]).mean())


def logged(rng: np.random.Generator, seen: Columns, arm: str, first: int = 0, rated: float = 0.3) -> pl.DataFrame:
    """One row for each view. Readers are numbered from `first`, and a share `rated` of the views has a rating."""
    reader, chapter = np.nonzero(seen["read"])
    rows = pl.DataFrame({name: values[seen["read"]] for name, values in seen.items() if name != "read"})
    return rows.with_columns(
        reader="r" + pl.Series(reader + first).cast(pl.String),
        chapter=chapter + 1,
        arm=pl.lit(arm),
        rating=pl.when(pl.Series(rng.random(len(reader)) < rated)).then("rating"),
    )


def trial(seed: int, readers: int, chapters: int = 12, twins: bool = False, **change: float) -> pl.DataFrame:
    """Arm `a` as it is and arm `b` with the change. A coin assigns each reader, or with `twins` all are in both."""
    rng = np.random.default_rng(seed)
    mood, cut = rng.normal(size=readers), int(rng.binomial(readers, 0.5))
    one, other = (mood, mood) if twins else (mood[:cut], mood[cut:])
    control = logged(rng, views(rng, one, chapters), "a")
    return pl.concat([control, logged(rng, views(rng, other, chapters, **change), "b", 0 if twins else cut)])


def true_uplift(readers: int, chapters: int = 12, **change: float) -> float:
    mood = np.random.default_rng(0).normal(size=readers)
    after, before = (true_return(views(np.random.default_rng(1), mood, chapters, **each)) for each in (change, {}))
    return after - before


def _chance(logit: Any) -> Any:
    return 1 / (1 + np.exp(-logit))
