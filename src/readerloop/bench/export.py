"""`--export-log`: each arm as the log that an app would have kept of it.

Shards' rows wait in a hidden folder beside the file, and pass through memory part by part.
"""

import json
import os
import random
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from gzip import GzipFile
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any, cast

import numpy as np
from numpy.typing import NDArray

from readerloop.bench.arms import Arm, Arms, Watch
from readerloop.bench.experiment import ORACLE
from readerloop.bench.measures.encoder import BehaviourWatch
from readerloop.blocks import BehaviorBlock, FeedbackBlock, PlanBlock
from readerloop.core.errors import InputError, needs_extra
from readerloop.methods.cohort import Cohort
from readerloop.sim.questions import Round
from readerloop.sim.readers import Reaction, Readers

with needs_extra("logs", "--export-log"):
    import polars as pl

_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_SUFFIXES = (".csv", ".tsv", ".jsonl", ".csv.gz", ".tsv.gz", ".jsonl.gz", ".parquet")
_FORMULA = r"^(\s*[=+\-@＝＋－＠]|[\t\r\n])"  # some spreadsheets take the wide signs too
_ROWS_AT_ONCE = 65_536
_GZIP_LEVEL = 4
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

_Visit = tuple[int, int]
"""A reader's place in the shard, and a chapter."""


class LogWatch(Watch):
    """One row for each chapter that a reader read, up to their drawn quit. Questions before the story are chapter 0.

    Predictions come from the method, or from an earlier watch that asks for them anyway.
    """

    def __init__(self, arms: Arms, arm: str, learner: Cohort | None, others: list[Watch]) -> None:
        super().__init__()
        experiment, shard = arms.experiment, arms.shard
        self._shard, self._arm = shard, arm
        self._predictor = learner if learner is not None and "predict" in learner.members else None
        self._asking = next((watch for watch in others if isinstance(watch, BehaviourWatch)), None)
        self._prefix = f"{shard.scenario.name}-{(ORACLE, *experiment.methods).index(arm)}-"
        self._there = np.arange(len(shard.readers))
        self._last_read = np.zeros(len(shard.readers), np.intp)
        self._chapters: list[dict[str, NDArray[Any]]] = []
        self._comments: dict[_Visit, list[str]] = defaultdict(list)
        self._wants: dict[_Visit, dict[str, int]] = defaultdict(dict)
        self._questioned: dict[str, NDArray[Any]] = {}

    def asked(self, arm: Arm, round_: Round) -> None:
        stays = ~round_.left[self._there]
        if self._chapters:
            latest = self._chapters[-1]
            latest["continued"] = latest["continued"] & ~round_.left[latest["place"]]
        else:
            place = np.flatnonzero(round_.asked)
            self._questioned = {"place": place, "chapter": np.zeros(len(place), np.int32), "continued": stays[place]}
        self._there = self._there[stays]
        answered = np.zeros_like(round_.asked)
        answered[self._there] = round_.answers.present[self._there]
        self._hear(replace(round_.answers, present=answered), arm.readers.serial.layout.axes)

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
        rows = pl.DataFrame(columns, nan_to_null=True)
        if self._questioned:
            rows = pl.concat([rows, pl.DataFrame(self._questioned)], how="diagonal")
        rows = rows.join(self._remarks(), on=["place", "chapter"], how="left")
        data = BytesIO()
        self._named(rows.sort("place", "chapter"), readers).write_ipc(data, compression="zstd")
        return data.getvalue()

    def _prediction(self, readers: Readers, plan: PlanBlock) -> BehaviorBlock | None:
        if self._asking:
            return self._asking.latest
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
            pl.Series("context", [None, *map(serial.layout.context_name, serial.context[1:])]).gather(chapter),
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


@contextmanager
def exporting(path: Path) -> Iterator["Export"]:
    """Refuses at once a name or place that will not do. Nothing is at `path` before `Export.finish`."""
    suffix = next((each for each in _SUFFIXES if path.name.lower().endswith(each)), None)
    if suffix is None:
        mend = f"End the name with one of {', '.join(_SUFFIXES)}"
        raise InputError("its suffix names no format that a log is written in", path=str(path), mend=mend)
    with ExitStack() as stack:
        with _writing(path):
            target = Path(os.path.realpath(path))
            if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
                raise OSError("it is read-only" if target.is_file() else "it is a folder or a device")
            if not target.parent.exists():
                target.parent.mkdir(parents=True)
            folder = stack.enter_context(TemporaryDirectory(prefix=".readerloop-", dir=target.parent))
            draft = Path(folder, target.name)
            draft.touch()
        yield Export(path, suffix, draft, target)


class Export:
    def __init__(self, path: Path, suffix: str, draft: Path, target: Path) -> None:
        self._path, self._suffix, self._draft, self._target = path, suffix, draft, target
        self._parts: list[tuple[str, Path]] = []

    def add(self, arms: Mapping[str, bytes]) -> None:
        """One shard's rows, by arm."""
        with _writing(self._path):
            for arm, rows in arms.items():
                part = self._draft.with_name(f"{len(self._parts)}.arrow")
                part.write_bytes(rows)
                self._parts.append((arm, part))

    def finish(self, failed: Collection[str]) -> None:
        """A method that failed has no rows, as it has no figures."""
        parts = [part for arm, part in self._parts if arm not in failed]
        with _writing(self._path):
            with self._draft.open("wb") as file:
                write_parts(parts, file, self._suffix)
                file.flush()
                os.fsync(file.fileno())
            self._draft.replace(self._target)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, pl.exceptions.ComputeError) as error:
        cause = f"the log cannot be written: {getattr(error, 'strerror', None) or error}"
        raise InputError(cause, path=str(path), mend="Give --export-log another place") from None


def write_parts(parts: list[Path], file: IO[bytes], suffix: str) -> None:
    if suffix == ".parquet":
        pl.scan_ipc(parts, glob=False).sink_parquet(file, row_group_size=_ROWS_AT_ONCE)
    elif suffix.endswith(".gz"):
        with GzipFile("", "wb", _GZIP_LEVEL, file, mtime=0) as packed:  # no name or date, so the same bytes each time
            write_parts(parts, cast("IO[bytes]", packed), suffix.removesuffix(".gz"))
    else:
        slices = (rows for part in parts for rows in pl.read_ipc(part.read_bytes()).iter_slices(_ROWS_AT_ONCE))
        for index, rows in enumerate(slices):
            text = _json_lines(rows) if suffix == ".jsonl" else _table(rows, _SEPARATORS[suffix], header=index == 0)
            file.write(text.encode())


def _table(rows: pl.DataFrame, separator: str, *, header: bool) -> str:
    """An apostrophe goes before text that a spreadsheet would take for a formula."""
    inert = rows.with_columns(pl.col(pl.String).str.replace(_FORMULA, "'${1}"))
    return inert.write_csv(separator=separator, include_header=header)


def _json_lines(rows: pl.DataFrame) -> str:
    """`wants` is JSON already, so it is set in as an object and not quoted as text."""
    others = pl.struct(pl.exclude("wants")).struct.json_encode().str.strip_suffix("}")
    lines = pl.concat_str(others, pl.lit(',"wants":'), pl.col("wants").fill_null("null"), pl.lit("}\n"))
    return "".join(rows.select(lines).to_series())
