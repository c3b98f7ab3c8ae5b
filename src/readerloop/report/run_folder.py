"""A run on disk: a folder that holds `result.json`."""

import os
from pathlib import Path

from readerloop.files import write_atomic
from readerloop.records.errors import InputError
from readerloop.records.results import Result
from readerloop.report.json_record import as_json

RESULT_FILE = "result.json"


def check_writable(folder: Path) -> None:
    """Refuse before a long run, and not after it, a folder where it could not be saved."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise InputError("it is a file", path=str(nearest), mend="Give --out a folder")
    if not os.access(nearest, os.W_OK):
        raise InputError("it cannot be written to", path=str(nearest), mend="Give --out another folder")


def save_run(result: Result, folder: Path) -> None:
    write_atomic(folder / RESULT_FILE, as_json(result))
