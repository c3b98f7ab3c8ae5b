"""The calls that a run has made, kept beside its progress so that one budget covers it however often it resumes."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from pydantic import BaseModel, ValidationError

from readerloop.core.errors import InputError
from readerloop.core.files import write_atomic
from readerloop.core.files.outputs import PROGRESS_FOLDER
from readerloop.methods.meter import BudgetSpent, Meter
from readerloop.methods.model_reading import ChatReader
from readerloop.methods.prompt_reading import Levels

_CALLS, _READINGS = "calls.json", "readings.jsonl"


class _Calls(BaseModel):
    format_version: int = 1
    designed_for: int | None = None
    spent: dict[str, int] = {}


class Spending:
    def __init__(self, run: Path | None, *, resume: bool) -> None:
        self._folder = run / PROGRESS_FOLDER if run else None
        self._resume, self._calls, self._meters = resume, _Calls(), list[Meter]()
        if resume and self._folder and (path := self._folder / _CALLS).exists():
            try:
                self._calls = _Calls.model_validate_json(path.read_bytes())
            except (OSError, ValidationError):
                raise InputError("the saved progress is damaged", path=str(path), mend="Delete it and resume") from None

    def design_budget(self, max_calls: int) -> int:
        """A resumed run keeps its design, even if it is given more calls to finish with."""
        self._calls.designed_for = self._calls.designed_for or max_calls
        return self._calls.designed_for

    def meter(self, method: str, limit: int) -> Meter:
        self._meters.append(Meter(limit, self._calls.spent.get(method, 0), partial(self._save, method)))
        return self._meters[-1]

    @contextmanager
    def counting(self) -> Iterator[None]:
        try:
            yield
        except BudgetSpent:
            cause = f"all {self._meters[0].limit:,} calls of --max-calls are spent, and the run is not finished"
            mend = "Raise --max-calls" + " and add --resume: the design stays as it is" * bool(self._folder)
            raise InputError(cause, mend=mend) from None
        finally:
            for meter in self._meters:
                meter.close()

    def keep_readings(self, reader: ChatReader) -> None:
        if self._folder is None:
            return
        path = self._folder / _READINGS
        if not self._resume:
            path.unlink(missing_ok=True)
        for line in path.read_bytes().splitlines() if path.exists() else ():
            with suppress(ValueError, TypeError):  # a line that was cut short is read again
                _, model, key, levels = json.loads(line)
                if model == reader.model:
                    reader.readings[key] = levels

        def keep(key: str, levels: Levels) -> None:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("a", encoding="utf-8") as file:
                file.write(f"\n{json.dumps([self._calls.format_version, reader.model, key, levels])}")

        reader.keep = keep

    def discard(self) -> None:
        for name in (_CALLS, _READINGS) if self._folder else ():
            with suppress(OSError):
                Path(self._folder or "", name).unlink()

    def _save(self, method: str, spent: int) -> None:
        self._calls.spent[method] = spent
        if self._folder:
            write_atomic(self._folder / _CALLS, self._calls.model_dump_json().encode())
