"""Writing a file so that it is whole, or as it was before."""

import os
import stat
from contextlib import suppress
from pathlib import Path

from readerloop.core.errors import InputError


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
