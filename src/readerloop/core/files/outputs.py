"""Writing outputs without losing anything: a file is written whole or not at all, and only where it may be.

A command may replace an earlier output of its own kind and, unless it is forced, nothing else. Every command asks here
before it starts work. A file is known by its content, never by its name.
"""

import json
import os
import stat
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from readerloop.core.errors import InputError, needs_extra
from readerloop.core.files.decoding import MAX_BYTES

RESULT_FILE = "result.json"
REPLAYS_FILE = "replays.jsonl"
PROGRESS_FOLDER = "unfinished"

Inputs = Iterable[str | os.PathLike[str] | None]


def write_atomic(path: str | os.PathLike[str], text: str | bytes) -> None:
    """Write `text` as UTF-8, making the folders that are missing. A link is followed, and permissions are kept."""
    data = text if isinstance(text, bytes) else text.encode("utf-8", "backslashreplace")
    try:
        if Path(path).exists() and not Path(path).is_file():  # a device or a pipe must not be renamed over
            Path(path).write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except (OSError, ValueError) as error:
        cause = f"cannot write the file: {getattr(error, 'strerror', None) or error}"
        raise InputError(cause, path=os.fspath(path), mend="Choose a place that can be written to") from None


def _replace(target: Path, data: bytes) -> None:
    if not target.parent.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
    temporary = target.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with temporary.open("xb") as file:
            with suppress(FileNotFoundError):
                temporary.chmod(stat.S_IMODE(target.stat().st_mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(target)
    finally:
        with suppress(OSError):
            temporary.unlink()


def claim_run(folder: Path, command: str, *, force: bool, inputs: Inputs = ()) -> None:
    """Refuse a folder that cannot be written to, or that holds another command's run, finished or not."""
    _check_folder(folder, "--out")
    result = folder / RESULT_FILE
    _check_file(result, "--out", inputs)
    if force:
        return
    if _holds_data(result) and (owner := _json_in(result).get("command")) != command:
        known = isinstance(owner, str) and owner.isalpha()
        raise _in_the_way(result, f"is a run of {owner}" if known else f"is not a run of {command}", "--out")
    replays = folder / REPLAYS_FILE
    if _holds_data(replays):
        if _is_journal(replays) and command != "audit":
            raise _in_the_way(folder, "holds a run of audit", "--out")
        if not _is_journal(replays) and command == "audit":
            raise _in_the_way(replays, "is not from an audit", "--out")
    if command != "bench" and any((folder / PROGRESS_FOLDER).glob("*.npz")):
        raise _in_the_way(folder, "holds an unfinished run of bench", "--out")


def claim_world(path: Path, *, force: bool, inputs: Inputs = ()) -> None:
    """Only `fit` gives a world an encoder, so one that a user wrote is safe too."""
    _claim_file(path, "--out", "a world that fit made", lambda: bool(_json_in(path).get("encoder")), force, inputs)


def claim_prior(path: Path, *, force: bool, inputs: Inputs = ()) -> None:
    _claim_file(path, "--out", "a prior", lambda: _json_in(path).get("holds") == "prior", force, inputs)


def claim_log(path: Path, *, force: bool, inputs: Inputs = ()) -> None:
    _claim_file(path, "--export-log", "a log that bench exported", lambda: _is_simulated(path), force, inputs)


def _claim_file(path: Path, option: str, kind: str, is_own: Callable[[], bool], force: bool, inputs: Inputs) -> None:
    if not path.exists():
        _check_folder(path.parent, option)
    _check_file(path, option, inputs)
    if not force and _holds_data(path) and not is_own():
        raise _in_the_way(path, f"is not {kind}", option)


def _check_folder(folder: Path, option: str) -> None:
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise InputError("it is a file", path=str(nearest), mend=f"Give {option} a folder")
    if not os.access(nearest, os.W_OK):
        raise InputError("it cannot be written to", path=str(nearest), mend=f"Give {option} another folder")


def _check_file(path: Path, option: str, inputs: Inputs) -> None:
    """What even --force does not allow."""
    if path.is_dir():
        raise InputError("it is a folder", path=str(path), mend=f"Give {option} another name")
    if path.exists() and any(each and os.path.exists(each) and path.samefile(each) for each in inputs):  # noqa: PTH110 (a URL may be no path)
        raise InputError("it is an input of this command", path=str(path), mend=f"Give {option} another name")


def _holds_data(path: Path) -> bool:
    """An empty file, as `mktemp` makes, has nothing to lose. Nor has a device or a pipe."""
    return path.is_file() and path.stat().st_size > 0


def _in_the_way(path: Path, what: str, option: str) -> InputError:
    mend = f"Give {option} another name, or add --force to replace it"
    return InputError(f"it {what}, so nothing was done", path=str(path), mend=mend)


def _json_in(path: Path, *, first_line: bool = False) -> dict[str, Any]:
    """The versioned record in the file, or an empty one."""
    try:
        with path.open("rb") as file:
            record = json.loads(file.readline(MAX_BYTES) if first_line else file.read(MAX_BYTES))
    except (OSError, ValueError, RecursionError):
        return {}
    return record if isinstance(record, dict) and "format_version" in record else {}


def _is_journal(path: Path) -> bool:
    head = _json_in(path, first_line=True)
    return "nonce" in head or head.get("holds") == "replays"


def _is_simulated(path: Path) -> bool:
    """Whether every reader has the id that bench gives: the scenario, the arm's number and the reader's own."""
    with needs_extra("logs", "--export-log"):
        import polars as pl

    name = path.name.lower().removesuffix(".gz")
    number = pl.col("reader").str.strip_prefix(pl.col("scenario")).str.contains(r"^-\d+-\d+$").fill_null(False)
    try:
        with path.open("rb") as file:
            if name.endswith(".parquet"):
                rows = pl.scan_parquet(file)
            elif name.endswith(".jsonl"):
                rows = pl.scan_ndjson(file, schema=dict.fromkeys(("reader", "scenario", "arm"), pl.String))
            else:
                rows = pl.scan_csv(file, separator="\t" if name.endswith(".tsv") else ",", infer_schema=False)
            return bool(rows.select(number.all() & pl.col("arm").eq("oracle").any()).collect().item())
    except (OSError, pl.exceptions.PolarsError):
        return False
