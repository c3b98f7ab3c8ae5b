"""How verbs print and exit."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from readerloop.text.printable import printable

if TYPE_CHECKING:
    from readerloop.records.results import Result

GATE_FAILED = 1
COULD_NOT_RUN = 2


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


FormatOption = Annotated[Format, typer.Option("--format", case_sensitive=False, help="How to print the result.")]


def complain(message: str) -> None:
    print(f"error: {printable(message)}", file=sys.stderr)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function of the work done and the total. The bar shows only on a terminal, and on standard error."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def finish(result: "Result", form: Format, *, complete: bool = True) -> NoReturn:
    """Print the result and exit by its verdict. `complete` is false when some of the input could not be judged."""
    from readerloop.report import render

    sys.stdout.write(render(result, form.value))
    sys.stdout.flush()
    if not complete:
        raise typer.Exit(COULD_NOT_RUN)
    raise typer.Exit(0 if result.passed else GATE_FAILED)
