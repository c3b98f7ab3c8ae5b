"""`readerloop leaderboard`."""

from pathlib import Path
from typing import Annotated

import typer

from readerloop.cli.output import DetailsOption, FormatOption, finish


def leaderboard(
    runs: Annotated[list[Path], typer.Argument(metavar="RUN...", help="Runs of bench: folders, or result.json files.")],
    details: DetailsOption = False,
    form: FormatOption = "text",
) -> None:
    """Rank the methods of saved runs together, and refuse runs that do not compare."""
    from readerloop.report.compare.leaderboard import merge_runs
    from readerloop.report.compare.run import SavedRun

    finish(merge_runs([SavedRun.open(run) for run in dict.fromkeys(runs)]), form, details)
