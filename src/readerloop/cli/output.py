"""How verbs print and exit."""

import errno
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer

from readerloop.core.errors import InputError, ServerError
from readerloop.core.text import printable

if TYPE_CHECKING:
    from readerloop.core.results import Result

GATE_FAILED = 1
COULD_NOT_RUN = 2


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"
    JUNIT = "junit"
    HTML = "html"


FormatOption = Annotated[Format, typer.Option("--format", case_sensitive=False, help="How to print the result.")]
OutOption = Annotated[Path | None, typer.Option("--out", metavar="RUN", help="A folder to save result.json in.")]
ForceOption = Annotated[bool, typer.Option("--force", help="Replace an output file that this command did not make.")]


def complain(message: str) -> None:
    print(f"error: {printable(message)}", file=sys.stderr)


def cause_of(error: Exception) -> str:
    if isinstance(error, InputError | ServerError):
        return str(error)
    if isinstance(error, OSError) and error.errno == errno.ENOSPC:
        return "the disk is full. Free some space, or send the output elsewhere."
    return f"{type(error).__name__}: {error}. Set READERLOOP_DEBUG=1 for the traceback."


def with_format(verb: Callable[..., None]) -> Callable[..., None]:
    """The verb, with its format loaded before it starts, and with a JUnit error should it give no result."""

    @wraps(verb)
    def run(**options: Any) -> None:
        form = options.get("form")
        if form is Format.HTML:
            from readerloop.report import renderer

            renderer(form.value)
        try:
            verb(**options)
        except typer.Exit:
            raise
        except Exception as error:
            if form is Format.JUNIT:
                from readerloop.report.junit import junit_error

                sys.stdout.write(junit_error(verb.__name__, cause_of(error)))
            raise

    return run


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function of the work done and the total. The bar shows only on a terminal, and on standard error."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def finish(result: "Result", form: Format) -> NoReturn:
    """Print the result and exit by its verdict."""
    from readerloop.report import render
    from readerloop.report.outcome import outcome

    sys.stdout.write(render(result, form.value))
    sys.stdout.flush()
    raise typer.Exit(outcome(result).exit_code)
