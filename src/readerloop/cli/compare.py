"""`readerloop compare`."""

from pathlib import Path
from typing import Annotated

import typer

from readerloop.cli.output import Format, FormatOption, finish


def compare(
    before: Annotated[Path, typer.Argument(metavar="BEFORE", help="The earlier run: its folder, or its result.json.")],
    after: Annotated[Path, typer.Argument(metavar="AFTER", help="The later run.")],
    metric: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A metric to gate. Repeatable. For bench: ncfu, trust and story metrics."),
    ] = None,
    tolerance: Annotated[float, typer.Option(metavar="X", help="How much worse a figure may get, in its units.")] = 0.0,
    form: FormatOption = Format.TEXT,
) -> None:
    """Show what changed between two runs, and fail on a regression."""
    from readerloop.report.compare.run import Run, compare_runs
    from readerloop.report.outcome import Outcome, outcome
    from readerloop.report.run_folder import load_run, result_file

    def opened(path: Path) -> Run:
        result = load_run(path)
        return Run(
            str(path), result, result_file(path).parent, finished=outcome(result) is not Outcome.COULD_NOT_FINISH
        )

    finish(compare_runs(opened(before), opened(after), metrics=metric or (), tolerance=tolerance), form)
