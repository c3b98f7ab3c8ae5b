"""The resamples behind a run's intervals, kept beside its result so that two runs can be compared reader by reader.

The file is named for the figures that it belongs to. A new run's file therefore never replaces an earlier run's before
the new `result.json` is in place.
"""

import json
from collections.abc import Iterable
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import numpy as np

from readerloop.core.errors import InputError
from readerloop.core.files import write_atomic
from readerloop.core.results import ALL, Figure, Result
from readerloop.metrics.intervals import RESAMPLES, Estimate

FORMAT_VERSION = 1
_PATTERN = f"resamples-{'[0-9a-f]' * 16}.npz"
_MAX_BYTES = 2**30

Resamples = dict[tuple[str, str, str], Estimate]
"""By subject, scenario and metric, over all segments."""


def can_pair(figure: Figure, estimate: Estimate) -> bool:
    """Shares of trials are left out, since no resample of clean trials holds a fault.

    So are jackknifed figures: every run shares their normal draws, so pairing them would claim a correlation of 1.
    """
    return figure.segment == ALL and figure.low is not None and not estimate.trials and not estimate.jackknifed


def save_resamples(resamples: Resamples, result: Result, folder: Path) -> None:
    """As distances from each figure's value, which lose nothing that matters in single precision."""
    digest = _digest(result)
    header = {
        "format_version": FORMAT_VERSION,
        "digest": digest,
        "keys": list(resamples),
        "readers": [each.readers for each in resamples.values()],
    }
    offsets = np.array([each.values[1:] - each.value for each in resamples.values()], np.float32)
    data = BytesIO()
    np.savez_compressed(data, header=np.array(json.dumps(header).encode()), offsets=offsets.reshape(-1, RESAMPLES))
    write_atomic(_path(folder, digest), data.getvalue())


def load_resamples(result: Result, folder: Path) -> Resamples:
    """Raises `InputError` unless the folder holds sound resamples of exactly these figures."""
    digest = _digest(result)
    path = _path(folder, digest)
    if not path.is_file():
        others = any(folder.glob(_PATTERN))
        raise InputError("the resamples beside it belong to another result" if others else "it has no resamples")
    try:
        with ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MAX_BYTES:
                raise InputError("its resamples take over 1 GB")
        with np.load(path, allow_pickle=False) as saved:
            header = json.loads(saved["header"].item())
            if header["format_version"] != FORMAT_VERSION:
                raise InputError("its resamples were saved by another version of readerloop")
            if header["digest"] != digest:
                raise InputError("the resamples beside it belong to another result")
            offsets = saved["offsets"].astype(np.float64).reshape(len(header["keys"]), RESAMPLES)
        return _restored(result, zip(map(tuple, header["keys"]), header["readers"], offsets, strict=True))
    except InputError:
        raise
    except Exception:  # zip, zlib, NumPy and JSON each have errors of their own
        raise InputError("its resamples are damaged") from None


def discard_others(result: Result, folder: Path) -> None:
    """Delete what earlier runs in this folder left."""
    own = _path(folder, _digest(result))
    for path in folder.glob(_PATTERN):
        if path != own:
            path.unlink(missing_ok=True)


def _restored(result: Result, saved: Iterable[tuple[tuple[str, ...], int | None, np.ndarray]]) -> Resamples:
    rows = {(row.subject, row.scenario, row.metric): row for row in result.results if row.segment == ALL}
    restored = {}
    for (subject, scenario, metric), readers, offsets in saved:
        row = rows[subject, scenario, metric]
        values = np.append(0, offsets) + row.value
        restored[subject, scenario, metric] = Estimate(values, row.n, readers=readers and int(readers))
    return restored


def _path(folder: Path, digest: str) -> Path:
    return folder / f"resamples-{digest[:16]}.npz"


def _digest(result: Result) -> str:
    rows = [
        (row.subject, row.scenario, row.metric, row.value, row.low, row.high, row.n)
        for row in result.results
        if row.segment == ALL
    ]
    return sha256(json.dumps([result.settings.get("seed"), result.settings.get("readers"), rows]).encode()).hexdigest()
