"""A whole training, from a log to a prior and its result record."""

from collections import Counter
from collections.abc import Iterator
from functools import cache

import numpy as np
import polars as pl

from readerloop.blocks import Floats, Ints, Layout
from readerloop.comments import reader_for
from readerloop.core.errors import InputError
from readerloop.core.records import MAX_COMMENT_LENGTH
from readerloop.core.results import ALL, Figure, Finding, Result, Severity
from readerloop.engine.model.settings import EngineSettings
from readerloop.engine.training.crowd import SIGNALS, Crowd, lasting_wishes
from readerloop.engine.training.fitting import Training, train
from readerloop.engine.training.prior_file import TrainedPrior
from readerloop.logs.log import AXIS, TEXT, WANT, ViewLog, counted
from readerloop.logs.reading.columns import listed, snake
from readerloop.story import Story

_COMMENTS_PER_READER, _MOST_COMMENTS = 40, 100_000
_ROUNDING = 0.005
_NOT_HEARD = "too few readers told of it"
_ASSUMED = "it is assumed, since too few wishes were about chapters at differing levels"
_NAME_THEM = "If one holds wishes, name it with --column wants=NAME or --column comment=NAME"
_NO_VARIETY = "the log does not show how readers take sameness"


def run_train(log: ViewLog, story: Story) -> tuple[TrainedPrior, Result]:
    layout = Layout(story)
    strange = _strange_columns(log, layout)
    crowd = _crowd(log, layout)
    try:
        training = train(crowd, layout, EngineSettings())
    except InputError as error:
        error.path = log.path
        if strange:
            error.mend += f". The story has no axis for {listed(strange)}: give --story the one that the log is of"
        elif (ignored := log.provenance.get("ignored")) and not crowd.wants.any():
            error.mend += f". These columns were ignored: {listed(ignored)}. {_NAME_THEM}"
        raise
    settings = {
        "story": story.title,
        "log": log.provenance,
        "readers": crowd.readers,
        "informative_readers": training.prior.readers,
        "defaults": story.axes,
        "correlations": training.prior.correlations,
        "unused": dict(training.unused),
    }
    findings = [
        Finding(subject=ALL, rule=rule, severity=severity, message=message, path=log.path)
        for rule, severity, message in (*_remarks(log, crowd, training, strange), *_cautions(training, layout))
    ]
    rows = list(_figures(training))
    result = Result(command="train", passed=True, settings=settings, results=rows, findings=[*log.findings, *findings])
    return training.prior, result


def _strange_columns(log: ViewLog, layout: Layout) -> list[str]:
    ours = {prefix + snake(axis) for prefix in (AXIS, WANT) for axis in layout.axes}
    return [name for name in (*log.named(AXIS), *log.named(WANT)) if name not in ours]


def _crowd(log: ViewLog, layout: Layout) -> Crowd:
    """A reader who is in several arms or books is one reader."""
    rows = log.rows.with_columns(pl.col("reader").rank("dense") - 1).sort("reader", maintain_order=True)

    def numbers(names: list[str]) -> Floats:
        unknown = np.full(len(rows), np.nan, np.float32)
        return np.array([rows[name].cast(pl.Float32).to_numpy() if name in rows else unknown for name in names])

    wants = np.nan_to_num(numbers([WANT + snake(axis) for axis in layout.axes])).astype(np.int8)
    unused = _add_comments(rows, layout, wants) if TEXT in rows else Counter()
    return Crowd(
        reader=rows["reader"].to_numpy().astype(np.intp),
        chapter=rows["chapter"].to_numpy(),
        axes=numbers([AXIS + snake(axis) for axis in layout.axes]),
        signals=numbers(list(SIGNALS)),
        wants=wants,
        unused=unused,
    )


def _add_comments(rows: pl.DataFrame, layout: Layout, wants: Ints) -> Counter[str]:
    """Write their wishes into `wants`, where a button has not. Returns what was left out."""
    comments = rows.select("reader", TEXT).with_row_index().filter(pl.col(TEXT).str.len_bytes() > 0)
    readable = comments.filter(pl.col(TEXT).str.len_chars() <= MAX_COMMENT_LENGTH)
    early = readable.filter(pl.int_range(pl.len()).over("reader") < _COMMENTS_PER_READER).head(_MOST_COMMENTS)
    late = f"comments after a reader's first {_COMMENTS_PER_READER}, or the log's first {_MOST_COMMENTS:,}"
    long = f"comments of over {MAX_COMMENT_LENGTH:,} characters"
    unused = Counter({late: len(readable) - len(early), long: len(comments) - len(readable)})
    read = cache(reader_for(layout.story).read)
    for view, _, text in early.iter_rows():
        for axis, direction in lasting_wishes(read(text), unused).items():
            wants[layout.axis_row[axis], view] = wants[layout.axis_row[axis], view] or direction
    return unused


def _figures(training: Training) -> Iterator[Figure]:
    prior = training.prior
    for axis, learned in prior.axes.items():
        n = training.readers[axis]
        if learned is None:
            for metric in ("centre", "spread"):
                yield Figure(subject=axis, metric=metric, value=None, n=n, reason=_NOT_HEARD)
        else:
            low, high = training.interval[axis]
            yield Figure(subject=axis, metric="centre", value=learned.centre, low=low, high=high, n=n)
            spread, reason = (learned.spread, None) if axis in training.measured_spreads else (None, _ASSUMED)
            yield Figure(subject=axis, metric="spread", value=spread, n=n, reason=reason)
    reason = _NO_VARIETY if prior.variety is None else None
    yield Figure(subject=ALL, metric="variety", value=prior.variety, n=prior.readers, reason=reason)


def _remarks(log: ViewLog, crowd: Crowd, training: Training, strange: list[str]) -> Iterator[tuple[str, Severity, str]]:
    if strange:
        message = f"Ignored {listed(strange)}, since the story has no such axis. Give --story the log's own story."
        yield "unknown-key", "warning", message
    if (ignored := log.provenance.get("ignored")) and not crowd.wants.any():
        yield "no-wishes", "note", f"No wish was found, and {listed(ignored)} went unread. {_NAME_THEM}."
    if np.isnan(crowd.axes).all():
        message = (
            "Nothing says what the chapters were like, so each is taken to have had the story's defaults, and ratings "
            "and dwell tell nothing. Log the plan's axes, as in axis_pace."
        )
        yield "no-axes", "note", message
    if log.has("scenario") and (books := log.rows["scenario"].n_unique()) > 1:
        message = f"The log's {books:,} books or scenarios make one prior. For one story's own, keep only its rows."
        yield "pooled", "warning", message
    if silent := crowd.readers - training.prior.readers:
        yield "unused", "note", f"{counted(silent, 'reader')} told nothing of their tastes."
    if training.unused:
        kinds = "; ".join(f"{kind} ({count:,})" for kind, count in training.unused.items())
        yield "unused", "note", f"Left out: {kinds}."


def _cautions(training: Training, layout: Layout) -> Iterator[tuple[str, Severity, str]]:
    learned = {axis: each for axis, each in training.prior.axes.items() if each}
    if assumed := [axis for axis in learned if axis not in training.measured_spreads]:
        message = (
            f"The spread of {listed(assumed)} is assumed to be about {EngineSettings().prior_sd:g}, not measured. "
            "A lean that is read from wishes grows with the spread, so it was shrunk and its interval widened. "
            "To measure it, vary the chapters' levels and log them."
        )
        yield "assumed-spread", "note", message
    held = training.prior.arrays(layout, EngineSettings()).centre[:, 0]
    for axis, each in learned.items():
        if abs((level := held[layout.axis_row[axis]]) - each.centre) > _ROUNDING:
            message = (
                f"The centre of {listed([axis])}, {each.centre:.2f}, lies outside the author's range, so readers "
                f"start at {level:.2f}. To follow them further, widen the axis's min or max."
            )
            yield "outside-range", "warning", message
