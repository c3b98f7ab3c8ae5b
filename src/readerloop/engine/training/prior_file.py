"""A trained prior as it is stored, by the names of the axes, and how it is laid over a story."""

import logging
import os
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, ValidationError

from readerloop.blocks import Layout
from readerloop.core.errors import InputError, shown
from readerloop.core.files import read_document, write_atomic
from readerloop.core.records import Record, Unit, input_error
from readerloop.engine.model.prior import Prior
from readerloop.engine.model.settings import EngineSettings
from readerloop.story import Story

FORMAT_VERSION: Literal[1] = 1
_TRAIN_AGAIN = "Run `readerloop train` again, with this story as --story"
_LOG = logging.getLogger("readerloop")


class AxisPrior(Record):
    centre: Unit
    spread: Annotated[float, Field(ge=0.01, le=1)]


class TrainedPrior(Record):
    """What was not learned is `None`, and keeps the untrained belief."""

    format_version: Literal[1]
    holds: Literal["prior"]
    story: str | None
    """The story's id, or else its title."""
    readers: Annotated[int, Field(ge=0)]
    axes: dict[str, AxisPrior | None]
    correlations: list[tuple[str, str, Annotated[float, Field(gt=-1, lt=1)]]]
    variety: Annotated[float, Field(ge=0, le=2)] | None

    def arrays(self, layout: Layout, settings: EngineSettings) -> Prior:
        """The centre is held within the author's range."""
        untrained = Prior.untrained(layout, settings)
        centre, spread = untrained.centre.copy(), untrained.spread.copy()
        for axis, learned in self.axes.items():
            if learned:
                centre[layout.axis_row[axis]], spread[layout.axis_row[axis]] = learned.centre, learned.spread
        correlation = self.correlation(layout.axes).astype(np.float32) if self.correlations else None
        return Prior(layout.allowed(centre), spread, correlation, 1 if self.variety is None else self.variety)

    def correlation(self, axes: list[str]) -> np.ndarray:
        matrix = np.eye(len(axes))
        for first, second, value in self.correlations:
            matrix[axes.index(first), axes.index(second)] = matrix[axes.index(second), axes.index(first)] = value
        return matrix


PriorSource = TrainedPrior | os.PathLike[str] | str


def story_name(story: Story) -> str | None:
    return story.id or story.title


def save_prior(prior: TrainedPrior, path: os.PathLike[str] | str) -> None:
    write_atomic(path, prior.model_dump_json(indent=1) + "\n")


def load_prior(source: PriorSource, story: Story) -> TrainedPrior:
    """The prior in a file, if it suits the story. What is amiss but harmless is logged as a warning."""
    if isinstance(source, TrainedPrior):
        _check_axes(source, story, None)
        return source
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"the prior is {shown(source)}", mend="Pass the path of a file that `readerloop train` wrote")
    path = os.fsdecode(source)
    prior = read_prior(path)
    _check_axes(prior, story, path)
    if gained := [axis for axis in story.axes if axis not in prior.axes]:
        _LOG.warning("The prior was trained without %s, where readers start from the default.", ", ".join(gained))
    if prior.story not in (None, story.id, story.title):
        _LOG.warning("The prior was trained for the story %s, whose readers may differ.", shown(prior.story))
    return prior


def read_prior(path: str) -> TrainedPrior:
    document = read_document(path)
    data = document.data if isinstance(document.data, dict) else {}
    if data.get("holds") != "prior":
        raise InputError("it is not a prior", path=path, mend="Name a file that `readerloop train` wrote")
    if isinstance(version := data.get("format_version"), int) and version > FORMAT_VERSION:
        line = document.line_of("format_version")
        raise InputError(f"format_version is {shown(version)}", path=path, line=line, mend="Upgrade readerloop")
    try:
        prior = TrainedPrior.model_validate(data)
    except ValidationError as error:
        raise input_error(error, "prior", TrainedPrior.model_fields, document) from None
    named = all(first != second and {first, second} <= prior.axes.keys() for first, second, _ in prior.correlations)
    if not named or (prior.correlations and np.linalg.eigvalsh(prior.correlation(list(prior.axes)))[0] <= 0):
        cause = "its correlations cannot all hold" if named else "a correlation is not between two of its axes"
        raise InputError(cause, path=path, line=document.line_of("correlations"), mend=_TRAIN_AGAIN)
    return prior


def _check_axes(prior: TrainedPrior, story: Story, path: str | None) -> None:
    if strange := [axis for axis in prior.axes if axis not in story.axes]:
        cause = f"the prior is for other axes: the story has no {', '.join(map(shown, strange[:8]))}"
        raise InputError(cause, path=path, mend=_TRAIN_AGAIN)
