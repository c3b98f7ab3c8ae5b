"""`readerloop init`."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from readerloop.core.text import printable


def init(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="Where to write. Made if need be.")] = Path(),
    source: Annotated[
        str | None,
        typer.Option("--from", metavar="MANUSCRIPT", help="Write only a story file, drafted from this file or folder."),
    ] = None,
) -> None:
    """Write a story, a plan and a method to start from."""
    from readerloop.starter.scaffold import write_starter

    if source is not None:
        _draft(folder, source)
        return
    story, plan, method = (_argument(path) for path in write_starter(folder))
    for path in (story, plan, method):
        print(f"Wrote {printable(path)}")
    print("\nMake them your own, then check the plan and measure the method:\n")
    print(f"  {_command('check', plan, '--story', story)}")
    print(f"  {_command('bench', f'{method}:MyMethod', 'moving_average', '--story', story)}")


def _draft(folder: Path, source: str) -> None:
    from readerloop.core.files.manuscript import read_manuscript
    from readerloop.starter.scaffold import write_draft

    manuscript = read_manuscript([source])
    for remark in (*manuscript.warnings, *manuscript.notes):
        print(printable(": ".join(filter(None, [remark.path, remark.message]))), file=sys.stderr)
    story, count = _argument(write_draft(folder, manuscript)), len(manuscript.chapters)
    print(f"Wrote {printable(story)} from {count} chapter{'s' * (count != 1)}")
    print("\nIt is a draft. Correct it, then check the chapters against it:\n")
    print(f"  {_command('continuity', _argument(Path(source)), '--story', story)}")


def _argument(path: Path) -> str:
    """The path, spelled so that it is not taken for an option."""
    return f".{os.sep}{path}" if str(path).startswith("-") else str(path)


def _command(*arguments: str) -> str:
    """A line to paste into the user's shell, which works even if this environment is not activated."""
    on_path = shutil.which("readerloop")
    activated = on_path is not None and Path(on_path).resolve().parent == Path(sys.executable).parent.resolve()
    program = ["readerloop"] if activated else [sys.executable, "-m", "readerloop"]
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return printable(join([*program, *arguments]))
