"""Writing the starter files, or a drafted story, into a user's folder: all of them or none."""

import os
import secrets
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from readerloop.core.errors import InputError
from readerloop.starter import FOLDER

if TYPE_CHECKING:
    from readerloop.core.files.manuscript import Manuscript

FILES = ("story.yaml", "plan.yaml", "method.py")


def write_starter(folder: Path) -> list[Path]:
    """Write the files, making `folder` if need be, and return their paths. Nothing is ever overwritten."""
    return _write(folder, FILES, _content)


def write_draft(folder: Path, manuscript: "Manuscript") -> Path:
    """Write only a story file, drafted from the manuscript, and return its path."""
    from readerloop.starter.draft import draft_story  # the rules are slow to import

    return _write(folder, ["story.yaml"], lambda _: draft_story(manuscript, _id_line()).encode())[0]


def _write(folder: Path, names: Sequence[str], content: Callable[[str], bytes]) -> list[Path]:
    targets = [folder / name for name in names]
    taken = [target.name for target in targets if os.path.lexists(target)]
    if taken:
        raise InputError(
            f"this folder already holds {', '.join(taken)}, so nothing was written",
            path=str(folder),
            mend="Name another folder, or move what is in the way",
        )
    try:
        contents = [content(name) for name in names]
        with ExitStack() as undo:
            _make_folder(folder, undo)
            for target, written in zip(targets, contents, strict=True):
                with target.open("xb") as file:
                    undo.callback(target.unlink)
                    file.write(written)
            undo.pop_all()
    except OSError as error:
        raise InputError(
            f"cannot write here ({error.strerror}), so nothing was written",
            path=str(folder),
            mend="Name a folder that you can write to",
        ) from None
    return targets


def _content(name: str) -> bytes:
    content = (FOLDER / name).read_bytes()
    if name != "story.yaml":
        return content
    return content.replace(b"\ntitle:", f"\n{_id_line()}\ntitle:".encode(), 1)


def _id_line() -> str:
    """Each story gets an id of its own, so that no two share their readers by accident."""
    note = "A store keeps readers under this. Keep it for good, and give a copy another."
    return f"id: story-{secrets.token_hex(6)}  # {note}"


def _make_folder(folder: Path, undo: ExitStack) -> None:
    for step in (*reversed(folder.parents), folder):
        if not step.exists():
            step.mkdir()
            undo.callback(step.rmdir)
