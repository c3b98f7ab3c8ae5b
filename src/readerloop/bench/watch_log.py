"""An arm as the log that an app would have kept of it."""

import json
import random
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from readerloop.bench.arm import Arm, Watch
from readerloop.bench.experiment import ORACLE, Experiment, Shard
from readerloop.bench.watch_predictions import BehaviourWatch
from readerloop.blocks import BehaviorBlock, FeedbackBlock, PlanBlock
from readerloop.methods.cohort import Cohort
from readerloop.sim.readers import Reaction, Readers

_FIRST_DAY = 1_735_689_600
"""1 January 2025, in seconds since 1970."""
_DAY = 86_400
_PREDICTED = {
    "p_continue": "p_continue",
    "p_comment": "p_comment",
    "p_fast_swipe": "p_fast_swipe",
    "predicted_dwell_seconds": "dwell_seconds",
}
_OBSERVED = ("continued", "rating", "dwell_seconds", "words", "reread", "fast_swipe")

Row = tuple[int, int]
"""A reader's place in the shard, and a chapter."""


class LogWatch(Watch):
    """One row for each chapter that a reader read, up to their drawn quit.

    Predictions come from the method, or from an earlier watch that asks for them anyway.
    """

    def __init__(
        self, experiment: Experiment, shard: Shard, arm: str, predictor: Cohort | BehaviourWatch | None = None
    ) -> None:
        super().__init__()
        self._shard, self._arm, self._predictor = shard, arm, predictor
        self._prefix = f"{shard.scenario.name}-{(ORACLE, *experiment.methods).index(arm)}-"
        self._there = np.arange(len(shard.readers))
        self._last_read = np.zeros(len(shard.readers), np.intp)
        self._chapters: list[dict[str, NDArray[Any]]] = []
        self._comments: dict[Row, list[str]] = defaultdict(list)
        self._wants: dict[Row, dict[str, int]] = defaultdict(dict)

    def before(self, arm: Arm, plan: PlanBlock) -> None:
        readers, there = arm.readers, self._there
        self._last_read[there] = readers.chapter
        columns: dict[str, NDArray[Any]] = {"place": there, "chapter": np.full(len(there), readers.chapter, np.int32)}
        for axis, levels in zip(readers.serial.layout.axes, plan.axes, strict=True):
            columns[f"axis_{axis}"] = levels[there].astype(np.float32)
        prediction = self._prediction(readers, plan)
        for column, name in _PREDICTED.items():
            columns[column] = np.full(len(there), getattr(prediction, name)[there] if prediction else np.nan, float)
        self._chapters.append(columns)

    def after(self, arm: Arm, reaction: Reaction) -> None:
        there, feedback = self._there, reaction.feedback
        self._chapters[-1] |= {
            "continued": reaction.continued[there],
            "rating": feedback.rating[there],
            "dwell_seconds": feedback.dwell_seconds[there].astype(np.float32),
            "words": feedback.words[there].astype(np.int32),
            "reread": feedback.reread[there] == 1,
            "fast_swipe": feedback.fast_swipe[there] == 1,
            "fatigue": arm.readers.mind.fatigue[there].astype(np.float32),
        }
        for block in (feedback, *reaction.deliveries):
            if isinstance(block, FeedbackBlock):
                self._hear(block, arm.readers.serial.layout.axes)
        self._there = there[reaction.continued[there]]

    def rows(self, readers: Readers) -> bytes:
        """The log of these readers, who have read to the end, in Arrow's file format."""
        columns = {name: np.concatenate([each[name] for each in self._chapters]) for name in self._chapters[0]}
        rows = pl.DataFrame(columns, nan_to_null=True).join(self._remarks(), on=["place", "chapter"], how="left")
        data = BytesIO()
        self._named(rows.sort("place", "chapter"), readers).write_ipc(data, compression="zstd")
        return data.getvalue()

    def _prediction(self, readers: Readers, plan: PlanBlock) -> BehaviorBlock | None:
        if isinstance(self._predictor, BehaviourWatch):
            return self._predictor.latest
        if self._predictor is None or not len(self._there):
            return None
        with _shared_generators_kept():
            return self._predictor.predict(readers.chapter, readers.context, plan.axes)

    def _hear(self, block: FeedbackBlock, axes: list[str]) -> None:
        """A remark belongs to the chapter that it is about. One that is delivered late is heard twice and kept once."""
        read = block.present & (block.chapter <= self._last_read)
        for index in np.flatnonzero(read[block.commenters]).tolist():
            reader, text = int(block.commenters[index]), block.comments[index]
            if text not in (said := self._comments[reader, int(block.chapter[reader])]):
                said.append(text)
        for axis, reader in np.argwhere((block.wants != 0) & read).tolist():
            self._wants[reader, int(block.chapter[reader])][axes[axis]] = int(block.wants[axis, reader])

    def _remarks(self) -> pl.DataFrame:
        comments = {row: " ".join(said) for row, said in self._comments.items()}
        wants = {row: json.dumps(pressed, ensure_ascii=False) for row, pressed in self._wants.items()}
        return pl.DataFrame(
            [(*row, comments.get(row), wants.get(row)) for row in comments | wants],
            {"place": pl.Int64, "chapter": pl.Int32, "comment": pl.String, "wants": pl.String},
            orient="row",
        )

    def _named(self, rows: pl.DataFrame, readers: Readers) -> pl.DataFrame:
        serial, place, chapter = readers.serial, rows["place"], rows["chapter"]
        day, hour = readers.draws.uniform("first visit", count=2).astype(np.float64)
        began = _FIRST_DAY + (_DAY * (np.floor(day * 2 * serial.chapters) + hour)).astype(np.int64)
        seconds = pl.Series(began).gather(place) + _DAY * (chapter.cast(pl.Int64) - 1)
        return rows.select(
            (pl.lit(self._prefix) + (pl.col("place") + self._shard.readers.start + 1).cast(pl.String)).alias("reader"),
            "chapter",
            (seconds * 1000).cast(pl.Datetime("ms")).dt.strftime("%Y-%m-%dT%H:%M:%SZ").alias("time"),
            pl.lit(self._arm).alias("arm"),
            pl.lit(self._shard.scenario.name).alias("scenario"),
            pl.Series("segment", list(readers.world.segments)).gather(readers.who.segment).gather(place),
            pl.Series("context", serial.layout.contexts).gather(serial.context).gather(chapter),
            *(pl.col(name).cast(pl.Int8) if name == "rating" else name for name in _OBSERVED),
            pl.col("comment").is_not_null().alias("commented"),
            "comment",
            "wants",
            "fatigue",
            pl.selectors.starts_with("axis_"),
            *_PREDICTED,
        )


@contextmanager
def _shared_generators_kept() -> Iterator[None]:
    """So that a call made only for the log does not change what the method draws afterwards."""
    python, numpy = random.getstate(), np.random.get_state()  # noqa: NPY002 (the one that methods share)
    yield
    random.setstate(python)
    np.random.set_state(numpy)  # noqa: NPY002
