"""`readerloop schema`."""

import sys
from typing import Annotated

import typer


def schema(name: Annotated[str, typer.Argument(metavar="story|plan|result", help="The kind of file.")]) -> None:
    """Print the JSON Schema of a file."""
    from readerloop.report.schemas import schema_text

    sys.stdout.write(schema_text(name))
