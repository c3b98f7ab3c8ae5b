"""The file of `--export-log`. Shards' rows wait in a hidden folder beside it, and pass through memory part by part."""

import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from gzip import GzipFile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, cast

from readerloop.core.errors import InputError, needs_extra

with needs_extra("logs", "--export-log"):
    import polars as pl

_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_SUFFIXES = (".csv", ".tsv", ".jsonl", ".csv.gz", ".tsv.gz", ".jsonl.gz", ".parquet")
_FORMULA = r"^(\s*[=+\-@＝＋－＠]|[\t\r\n])"  # some spreadsheets take the wide signs too
_ROWS_AT_ONCE = 65_536
_GZIP_LEVEL = 4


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
                _write(parts, file, self._suffix)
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


def _write(parts: list[Path], file: IO[bytes], suffix: str) -> None:
    if suffix == ".parquet":
        pl.scan_ipc(parts, glob=False).sink_parquet(file, row_group_size=_ROWS_AT_ONCE)
    elif suffix.endswith(".gz"):
        with GzipFile("", "wb", _GZIP_LEVEL, file, mtime=0) as packed:  # no name or date, so the same bytes each time
            _write(parts, cast("IO[bytes]", packed), suffix.removesuffix(".gz"))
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
