"""How verbs print and exit."""

import sys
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


def finish(result: "Result", form: Format, *, complete: bool = True) -> NoReturn:
    """Print the result and exit by its verdict. `complete` is false when some of the input could not be judged."""
    from readerloop.report import render

    sys.stdout.write(render(result, form.value))
    sys.stdout.flush()
    if not complete:
        raise typer.Exit(COULD_NOT_RUN)
    raise typer.Exit(0 if result.passed else GATE_FAILED)
