"""What is known of a row before it is read, as the terms of a regression."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from readerloop.blocks import Floats
from readerloop.logs.log import AXIS, FEATURE

_MOST_LEVELS, _FEWEST_ROWS, _KNOTS, _AXIS_KNOTS = 40, 30, 9, 3
_FEW_VALUES = 64
"""A feature with no more different values than this is taken for categories."""
_MOST_TERMS = 400

Terms = dict[str, Floats]


def condition_columns(rows: pl.DataFrame) -> list[str]:
    named = ("arm", "scenario", "context", "words")
    return [name for name in rows.columns if name in named or name.startswith((FEATURE, AXIS))]


def described(rows: pl.DataFrame) -> tuple[dict[str, list[str]], dict[str, list[float]]]:
    """From training rows: the levels of each column of categories, and the knots of each column of numbers."""
    levels, knots, columns = {}, {}, condition_columns(rows)
    room = max(2, _MOST_TERMS // max(1, len(columns)))
    for name in columns:
        values = rows[name].drop_nulls()
        if values.n_unique() < 2:
            continue
        if values.dtype == pl.String or (name.startswith(FEATURE) and values.n_unique() <= _FEW_VALUES):
            counts = values.cast(pl.String).alias("level").value_counts().sort("count", "level", descending=True)
            levels[name] = counts.filter(pl.col("count") >= _FEWEST_ROWS)["level"][: min(room, _MOST_LEVELS)].to_list()
        if values.dtype != pl.String and values.n_unique() > 2 * name.startswith(FEATURE):
            shares = np.linspace(0.01, 0.99, min(room, _KNOTS if name.startswith(FEATURE) else _AXIS_KNOTS))
            knots[name] = np.unique(np.quantile(values.to_numpy().astype(np.float64), shares)).tolist()
    return levels, knots


def condition_terms(rows: pl.DataFrame, levels: dict[str, list[str]], knots: dict[str, list[float]]) -> Terms:
    return {"constant": np.full(len(rows), 10, np.float32), **dict(_terms(rows, levels, knots))}  # barely penalised


def _terms(
    rows: pl.DataFrame, levels: dict[str, list[str]], knots: dict[str, list[float]]
) -> Iterator[tuple[str, Floats]]:
    for name in levels.keys() & set(rows.columns):
        text = rows[name].cast(pl.String)
        for level in levels[name]:
            yield f"{name} = {level}", text.eq_missing(level).to_numpy().astype(np.float32)
    for name in knots.keys() & set(rows.columns):
        values = rows[name].cast(pl.Float64).to_numpy()
        yield from bends(name, values, knots[name]).items()


def bends(name: str, values: Floats, knots: Sequence[float]) -> Terms:
    """The terms of a line that may bend at each knot, and is flat beyond them. A blank adds nothing."""
    return {
        f"{name} near knot {place}": np.nan_to_num(np.interp(values, knots, hat)).astype(np.float32)
        for place, hat in enumerate(np.eye(len(knots)))
    }
