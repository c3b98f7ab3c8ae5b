"""`readerloop dataset`."""

from pathlib import Path
from typing import Annotated

import typer

from readerloop.cli.output import progress_bar
from readerloop.core.errors import needs_extra
from readerloop.core.text import printable


def dataset(
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new or empty folder.")],
    story: Annotated[str | None, typer.Option(metavar="FILE", help="Default: the example story.")] = None,
    scenario: Annotated[str, typer.Option(metavar="NAME", help="One of bench's scenarios.")] = "explicit",
    world: Annotated[str, typer.Option(metavar="NAME|FILE", help="One world, as in bench.")] = "distance",
    readers: Annotated[int, typer.Option(metavar="N", help="In the train split.")] = 4000,
    test_readers: Annotated[int | None, typer.Option(metavar="N", help="Default: a quarter as many.")] = None,
    chapters: Annotated[int | None, typer.Option(metavar="N", help="Default: 40, and 80 in fatigue.")] = None,
    explore: Annotated[float, typer.Option(metavar="SHARE", help="How often a level is drawn uniformly.")] = 0.1,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same rows.")] = 0,
    csv: Annotated[bool, typer.Option("--csv", help="Write CSV in place of Parquet.")] = False,
) -> None:
    """Save simulated train and test readers, with their events, true states and propensities."""
    from readerloop.verbs import one_scenario

    with needs_extra("logs", "readerloop dataset"):
        import polars  # noqa: F401 (so that the error names this command)

    from readerloop.bench.dataset.run import write_dataset

    experiment = one_scenario(story, world, scenario, readers, chapters, seed)
    tested = max(1, readers // 4) if test_readers is None else test_readers
    with progress_bar("Simulating readers") as progress:
        manifest = write_dataset(experiment, out, test_readers=tested, explore=explore, csv=csv, progress=progress)
    for split, each in manifest["splits"].items():
        typer.echo(f"{split}: {each['readers']:,} simulated readers, {each['files']['events']['rows']:,} events")
    typer.echo(printable(f"{out / 'README.md'} describes every column."))
