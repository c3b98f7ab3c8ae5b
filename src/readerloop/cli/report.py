"""`readerloop report`."""

from pathlib import Path
from typing import Annotated

import typer

from readerloop.cli.output import DetailsOption, FormatOption, finish


def report(
    run: Annotated[Path, typer.Argument(metavar="RUN", help="A folder that holds result.json, or that file.")],
    details: DetailsOption = False,
    form: FormatOption = "text",
) -> None:
    """Print a saved run again, in any format.

    Exits as that run did.
    """
    from readerloop.report.run_folder import load_run

    finish(load_run(run), form, details)
