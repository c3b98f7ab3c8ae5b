"""Copying the starter files into a user's folder: all of them or none."""

import os
import secrets
from contextlib import ExitStack
from pathlib import Path

from readerloop.core.errors import InputError
from readerloop.starter import FOLDER

FILES = ("story.yaml", "plan.yaml", "method.py")


def write_starter(folder: Path) -> list[Path]:
    """Write the files, making `folder` if need be, and return their paths. Nothing is ever overwritten."""
    targets = [folder / name for name in FILES]
    taken = [target.name for target in targets if os.path.lexists(target)]
    if taken:
        raise InputError(
            f"this folder already holds {', '.join(taken)}, so nothing was written",
            path=str(folder),
            mend="Name another folder, or move what is in the way",
        )
    try:
        with ExitStack() as undo:
            _make_folder(folder, undo)
            for target in targets:
                with target.open("xb") as file:
                    undo.callback(target.unlink)
                    file.write(_content(target.name))
            undo.pop_all()
    except OSError as error:
        raise InputError(
            f"cannot write here ({error.strerror}), so nothing was written",
            path=str(folder),
            mend="Name a folder that you can write to",
        ) from None
    return targets


def _content(name: str) -> bytes:
    """Each copy of the story gets an id of its own, so that no two share their readers by accident."""
    content = (FOLDER / name).read_bytes()
    if name != "story.yaml":
        return content
    note = "A store keeps readers under this. Keep it for good, and give a copy another."
    return content.replace(b"\ntitle:", f"\nid: story-{secrets.token_hex(6)}  # {note}\ntitle:".encode(), 1)


def _make_folder(folder: Path, undo: ExitStack) -> None:
    for step in (*reversed(folder.parents), folder):
        if not step.exists():
            step.mkdir()
            undo.callback(step.rmdir)
