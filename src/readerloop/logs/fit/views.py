"""Rows of reading as arrays, so that logged and simulated readers are measured by the same code."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from readerloop.blocks import Flags, Floats, Ints
from readerloop.logs.log import AXIS, WANT

USUAL_WORDS = 2500
OTHER = "other"
"""The segment of readers whose own is too small or unknown."""
FLAGS = ("continued", "commented", "remarked", "fast_swipe", "reread", "rated")


@dataclass(frozen=True)
class Views:
    stream: Ints
    chapter: Ints
    segment: Ints
    """The place among the world's segments."""
    signals: dict[str, Floats]
    """The `FLAGS`, `rating`, and `dwell`: ln(1 + seconds) for a chapter of the usual length. NaN where unknown."""
    axes: dict[str, Floats]

    @classmethod
    def of(cls, rows: pl.DataFrame, segments: Sequence[str]) -> Self:
        def numbers(column: str | pl.Expr) -> Floats:
            return rows.select(column).to_series().cast(pl.Float64).to_numpy()

        signals = {name: numbers(name) for name in (*FLAGS, "rating") if name in rows.columns}
        if "rating" in signals:
            signals["rated"] = 1.0 - np.isnan(signals["rating"])
        if spoken := [name for name in rows.columns if name == "commented" or name.startswith(WANT)]:
            signals["remarked"] = numbers(pl.any_horizontal(pl.col(spoken).cast(pl.Boolean).fill_null(False)))
        if "dwell_seconds" in rows.columns:
            signals["dwell"] = np.log1p(numbers("dwell_seconds")) - log_length(rows)
        signals = {name: each for name, each in signals.items() if name == "continued" or not np.isnan(each).all()}
        axes = {name.removeprefix(AXIS): numbers(name) for name in rows.columns if name.startswith(AXIS)}
        places = {name: place for place, name in enumerate(segments)}
        segment = np.zeros(len(rows), np.intp)
        if "segment" in rows.columns:
            segment = rows["segment"].replace_strict(places, default=places.get(OTHER, 0)).to_numpy().astype(np.intp)
        stream = np.unique(rows["stream"].to_numpy(), return_inverse=True)[1]
        return cls(stream, rows["chapter"].to_numpy().astype(np.intp), segment, signals, axes)

    def __len__(self) -> int:
        return len(self.stream)

    def where(self, keep: Flags) -> Self:
        signals, axes = ({name: each[keep] for name, each in part.items()} for part in (self.signals, self.axes))
        return type(self)(self.stream[keep], self.chapter[keep], self.segment[keep], signals, axes)


def log_length(rows: pl.DataFrame) -> Floats:
    """ln of each chapter's length over the usual one, and 0 where it is unknown."""
    if "words" not in rows.columns:
        return np.zeros(len(rows))
    words = rows["words"].cast(pl.Float64).to_numpy()
    return np.log(np.where(words > 0, words, USUAL_WORDS) / USUAL_WORDS)


def logit(chance: Floats | float) -> Floats:
    held = np.clip(chance, 1e-6, 1 - 1e-6)
    odds: Floats = np.log(held / (1 - held))
    return odds
