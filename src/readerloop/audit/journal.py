"""Finished replays on disk, so that an audit can be resumed. Saved replays never stand in for code that has changed."""

import inspect
import json
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from readerloop.audit.answers import Answer
from readerloop.core.errors import InputError, shown
from readerloop.core.files import write_atomic
from readerloop.core.files.outputs import REPLAYS_FILE
from readerloop.methods.user_modules import imported_from

SOURCE = "source_digest"
_AFRESH = "Leave out --resume to start afresh"


class Sighting(BaseModel):
    """A canary where its event is not live."""

    rule: str
    at: int
    """The question's place in its history."""
    canary: str
    field: str
    quote: str
    stranger: dict[str, Any] | None = None
    """The event, if it was sent in another replay."""


class Replay(BaseModel):
    answers: dict[int, Answer] = {}
    """By the question's place in its history."""
    sightings: list[Sighting] = []
    edits: Answer = {}
    """What the method changed in the story object."""


class Tapped(BaseModel):
    """What the tap has seen so far."""

    requests: dict[str, int] = {}
    """By their kind."""
    unread: str = ""
    """Why the last one that could not be read could not."""
    timed: bool = False
    not_always: dict[str, bool] = {}
    """The members that have answered a question without a chat request."""


class Batch(BaseModel):
    """Histories that were played in one go."""

    key: str
    replays: list[Replay]
    calls: int
    delay: float
    writes_land: bool
    tapped: Tapped


class _Head(BaseModel):
    format_version: Literal[2]
    holds: Literal["replays"] = "replays"
    settings: dict[str, Any]


class Journal:
    def __init__(self, folder: Path, settings: Mapping[str, Any], resume: bool) -> None:
        self._path = folder / REPLAYS_FILE
        self._head = _Head(format_version=2, settings=dict(settings))
        self.saved: dict[str, Batch] = {}
        self._lines = self._read() if resume and self._path.exists() else []

    def start(self) -> None:
        write_atomic(self._path, "".join(f"{line}\n" for line in [self._head.model_dump_json(), *self._lines]))

    def add(self, batch: Batch) -> None:
        with self._path.open("a", encoding="ascii") as file:
            file.write(json.dumps(batch.model_dump()) + "\n")

    def _read(self) -> list[str]:
        path = str(self._path)
        *lines, _cut_off = self._path.read_text("utf-8-sig", "replace").split("\n")
        try:
            head = _Head.model_validate_json(lines[0] if lines else "")
        except ValidationError:
            raise InputError("it holds no replays of this version's audit", path=path, line=1, mend=_AFRESH) from None
        for key, value in self._head.settings.items():
            if head.settings.get(key) != value:
                if key == SOURCE:
                    raise InputError("the method's source has changed since it was saved", path=path, mend=_AFRESH)
                cause = f"it was saved with {key} {shown(head.settings.get(key))}, not {shown(value)}"
                raise InputError(cause, path=path, mend="Use the same settings, or leave out --resume")
        for number, line in enumerate(lines[1:], 2):
            try:
                batch = Batch.model_validate(json.loads(line))
            except (ValueError, RecursionError):
                raise InputError("this replay is damaged", path=path, line=number, mend=_AFRESH) from None
            self.saved[batch.key] = batch
        return lines[1:]


def source_digest(build: object) -> str:
    """Of the files that define a function, or a class and its bases, and of the neighbours imported so far."""
    digest = sha256()
    for definition in _definitions(build):
        with suppress(TypeError, OSError, IndexError, AttributeError):  # built in, or typed at a prompt
            file = Path(inspect.getfile(definition)).resolve()  # type: ignore[arg-type]
            digest.update(file.read_bytes())
            folder = file.parents[definition.__module__.count(".") + (file.name == "__init__.py")]
            digest.update(repr(sorted(imported_from(folder).items())).encode())
    return digest.hexdigest()[:12]


def _definitions(build: object) -> list[object]:
    if isinstance(build, partial):
        parts = filter(callable, (build.func, *build.args, *build.keywords.values()))
        return [definition for part in parts for definition in _definitions(part)]
    if inspect.isroutine(build):
        return [inspect.unwrap(build)]
    return list((build if isinstance(build, type) else type(build)).__mro__)
