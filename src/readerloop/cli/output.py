"""How verbs print and exit."""

import errno
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer

from readerloop.core.errors import InputError, ServerError, unknown_name
from readerloop.core.text import printable
from readerloop.report.formats import FORMATS, writer
from readerloop.report.views import view_of

if TYPE_CHECKING:
    from readerloop.core.results import Result

GATE_FAILED = 1
COULD_NOT_RUN = 2

FormatOption = Annotated[
    str, typer.Option("--format", metavar="|".join(FORMATS), parser=str.lower, help="How to print the result.")
]
ListingOption = Annotated[
    str, typer.Option("--format", metavar="text|json", parser=str.lower, help="How to print them.")
]
DetailsOption = Annotated[bool, typer.Option("--details", help="Print all that a summary leaves out.")]
OutOption = Annotated[Path | None, typer.Option("--out", metavar="RUN", help="A folder to save result.json in.")]
ForceOption = Annotated[bool, typer.Option("--force", help="Replace an output file that this command did not make.")]


def is_json(listing: str) -> bool:
    """For a command that lists and judges nothing, and so has no report to draw."""
    if listing not in ("text", "json"):
        raise unknown_name("format", listing, ("text", "json"))
    return listing == "json"


def complain(message: str) -> None:
    print(f"error: {printable(message)}", file=sys.stderr)


def cause_of(error: Exception) -> str:
    if isinstance(error, InputError | ServerError):
        return str(error)
    if isinstance(error, OSError) and error.errno == errno.ENOSPC:
        return "the disk is full. Free some space, or send the output elsewhere."
    return f"{type(error).__name__}: {error}. Set READERLOOP_DEBUG=1 for the traceback."


def with_format(verb: Callable[..., None]) -> Callable[..., None]:
    """The verb, with its format loaded before it starts, and with that format's error should it give no result."""

    @wraps(verb)
    def run(**options: Any) -> None:
        form = writer(options["form"]) if "form" in options else None
        try:
            verb(**options)
        except typer.Exit:
            raise
        except Exception as error:
            if write_error := getattr(form, "write_error", None):
                sys.stdout.write(write_error(verb.__name__, cause_of(error)))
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


def finish(result: "Result", form: str, details: bool = False) -> NoReturn:
    """Print the result and exit by its verdict."""
    view = view_of(result)
    sys.stdout.write(writer(form).write(view, details))
    sys.stdout.flush()
    raise typer.Exit(view.outcome.exit_code)
