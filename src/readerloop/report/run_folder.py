"""A run on disk: a folder that holds `result.json`, and after `bench` its resamples."""

import json
import math
from pathlib import Path
from typing import TYPE_CHECKING, Any

from readerloop.core.errors import InputError, shown
from readerloop.core.files import read_text, write_atomic
from readerloop.core.files.document import MAX_DEPTH
from readerloop.core.files.outputs import PROGRESS_FOLDER, RESULT_FILE
from readerloop.core.results import Result
from readerloop.report.formats.json import as_json
from readerloop.report.outcome import stoppages

if TYPE_CHECKING:
    from readerloop.bench.resamples import Resamples

_VERSION = Result.model_fields["format_version"].default
_MAKE_ONE = "Name a folder that --out made, or a file that holds the output of --format json"


def save_run(result: Result, folder: Path, resamples: "Resamples | None" = None) -> None:
    """An earlier run in the folder stays whole until this one is."""
    if resamples is None:
        write_atomic(folder / RESULT_FILE, as_json(result))
        return
    from readerloop.bench.resamples import discard_others, save_resamples

    save_resamples(resamples, result, folder)
    write_atomic(folder / RESULT_FILE, as_json(result))
    discard_others(result, folder)


def result_file(run: Path) -> Path:
    """`run` is a run's folder, or the file itself."""
    if not run.is_dir():
        return run
    if (run / RESULT_FILE).exists():
        return run / RESULT_FILE
    mend = "Finish the run with --resume" if (run / PROGRESS_FOLDER).is_dir() else _MAKE_ONE
    raise InputError(f"it holds no {RESULT_FILE}", path=str(run), mend=mend)


def load_run(run: Path) -> Result:
    """A folder stands for its latest run, so the result that an interrupted run has yet to replace is refused."""
    result = _read(str(result_file(run)))
    if any((run / PROGRESS_FOLDER).glob("*.npz")) and not stoppages(result):
        mend = f"Finish that with bench --resume, or name {result_file(run)} to open the older one"
        raise InputError(f"its {RESULT_FILE} is older than the unfinished run beside it", path=str(run), mend=mend)
    return result


def _read(path: str) -> Result:
    text = read_text(path)
    try:
        return _record(json.loads(text, parse_float=_finite, parse_constant=_finite))
    except InputError as error:
        raise InputError(error.cause, path=path, mend=error.mend) from None
    except json.JSONDecodeError as error:
        cause = f"it is cut off, or is not JSON: {error.msg}"
        raise InputError(cause, path=path, line=error.lineno, mend=_MAKE_ONE) from None
    except (RecursionError, ValueError):
        raise InputError("it is nested too deeply, or holds a huge number", path=path, mend=_MAKE_ONE) from None


def _record(data: object) -> Result:
    if not isinstance(data, dict) or not {"format_version", "command"} & data.keys():
        raise InputError("it is not a result of readerloop", mend=_MAKE_ONE)
    version = data.get("format_version")
    if type(version) is not int:
        raise InputError(f"format_version is {'missing' if version is None else shown(version)}", mend=_MAKE_ONE)
    if version > _VERSION:
        cause = f"it has format_version {shown(version)}, and this readerloop reads version {_VERSION}"
        raise InputError(cause, mend="Upgrade readerloop")
    result = Result.parse(data)
    if _too_deep([result.settings, *(finding.evidence for finding in result.findings)]):
        raise InputError(f"it is nested too deeply: over {MAX_DEPTH} levels", mend=_MAKE_ONE)
    return result


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise InputError(f"it holds the number {shown(text)}", mend="Write null for what was not measured")
    return number


def _too_deep(level: list[Any]) -> bool:
    for _ in range(MAX_DEPTH):
        holders = (each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list))
        level = [item for holder in holders for item in holder]
    return bool(level)
