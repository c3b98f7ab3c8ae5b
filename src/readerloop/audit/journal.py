"""Finished replays on disk, one to a line, so that an audit can be resumed."""

import json
import os
from pathlib import Path
from threading import Lock
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from readerloop.audit.answers import Answer
from readerloop.core.errors import InputError, shown
from readerloop.core.files import write_atomic
from readerloop.core.files.outputs import REPLAYS_FILE

SOURCE = "source_digest"
_AFRESH = "Leave out --resume to start afresh"


class Replay(BaseModel):
    answers: dict[str, Answer]
    """By the label of the query."""
    complies: list[bool | None]
    """For each plan, whether its trace rules out reranking; `None` without a trace."""


class _Head(BaseModel):
    format_version: Literal[1]
    settings: dict[str, Any]
    nonce: str


class Journal:
    """Without a folder it keeps nothing."""

    def __init__(
        self, folder: Path | None = None, settings: dict[str, Any] | None = None, resume: bool = False
    ) -> None:
        self._path = folder / REPLAYS_FILE if folder else None
        self._head = _Head(format_version=1, settings=settings or {}, nonce=os.urandom(4).hex())
        self._lock = Lock()
        self.saved: dict[str, Replay] = {}
        if self._path is None:
            return
        lines = self._read(self._path) if resume and self._path.exists() else []
        write_atomic(self._path, "".join(f"{line}\n" for line in [self._head.model_dump_json(), *lines]))

    @property
    def nonce(self) -> str:
        """Differs between audits, and stays when one is resumed."""
        return self._head.nonce

    def add(self, key: str, replay: Replay) -> None:
        if self._path:
            with self._lock, self._path.open("a", encoding="ascii") as file:
                file.write(json.dumps({"key": key, **replay.model_dump()}) + "\n")

    def _read(self, path: Path) -> list[str]:
        *lines, _cut_off = path.read_text("utf-8-sig", "replace").split("\n")
        try:
            head = _Head.model_validate_json(lines[0] if lines else "")
        except ValidationError:
            raise InputError("it is not a list of replays in format 1", path=str(path), line=1, mend=_AFRESH) from None
        for key, value in self._head.settings.items():
            if head.settings.get(key) != value:
                if key == SOURCE:
                    raise InputError("the method's source has changed since it was saved", path=str(path), mend=_AFRESH)
                cause = f"it was saved with {key} {shown(head.settings.get(key))}, not {shown(value)}"
                raise InputError(cause, path=str(path), mend="Use the same settings, or leave out --resume")
        self._head = head
        for number, line in enumerate(lines[1:], 2):
            try:
                entry = json.loads(line)
                self.saved[entry["key"]] = Replay.model_validate(entry)
            except (ValueError, KeyError, TypeError, RecursionError):
                raise InputError("this replay is damaged", path=str(path), line=number, mend=_AFRESH) from None
        return lines[1:]
