"""`readerloop compare`."""

from pathlib import Path
from typing import Annotated

import typer

from readerloop.cli.output import DetailsOption, FormatOption, finish


def compare(
    before: Annotated[Path, typer.Argument(metavar="BEFORE", help="The earlier run: its folder, or its result.json.")],
    after: Annotated[Path, typer.Argument(metavar="AFTER", help="The later run.")],
    metric: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A metric to gate. Repeatable. For bench: ncfu, trust and story metrics."),
    ] = None,
    tolerance: Annotated[float, typer.Option(metavar="X", help="How much worse a figure may get, in its units.")] = 0.0,
    details: DetailsOption = False,
    form: FormatOption = "text",
) -> None:
    """Show what changed between two runs, and fail on a regression."""
    from readerloop.report.compare.run import SavedRun, compare_runs

    result = compare_runs(SavedRun.open(before), SavedRun.open(after), metrics=metric or (), tolerance=tolerance)
    finish(result, form, details)
