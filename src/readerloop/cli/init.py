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
) -> None:
    """Write a story, a plan and a method to start from."""
    from readerloop.starter.scaffold import write_starter

    story, plan, method = (_argument(path) for path in write_starter(folder))
    for path in (story, plan, method):
        print(f"Wrote {printable(path)}")
    print("\nMake them your own, then check the plan and measure the method:\n")
    print(f"  {_command('check', plan, '--story', story)}")
    print(f"  {_command('bench', f'{method}:MyMethod', 'moving_average', '--story', story)}")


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
