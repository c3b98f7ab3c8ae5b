"""`readerloop fit`."""

from pathlib import Path
from typing import Annotated

import typer

from readerloop.cli.output import ForceOption, FormatOption, finish
from readerloop.cli.score import ViewEventOption
from readerloop.core.errors import needs_extra


def fit(
    log: Annotated[str, typer.Argument(metavar="LOG", help="CSV, TSV, JSON Lines, Parquet, SQLite, or a store.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The world file to write, for bench --world.")],
    column: Annotated[
        list[str] | None, typer.Option(metavar="OURS=THEIRS", help="The log's name for a column. Repeatable.")
    ] = None,
    table: Annotated[str | None, typer.Option(metavar="NAME", help="The table, in a SQLite file.")] = None,
    view_event: ViewEventOption = None,
    test_from: Annotated[
        str | None, typer.Option(metavar="TIME", help="Or a chapter, in a log without time. Default: the last fifth.")
    ] = None,
    control: Annotated[str | None, typer.Option(metavar="ARM", help="The arm that did not adapt.")] = None,
    story: Annotated[
        str | None, typer.Option(metavar="FILE", help="The story that bench will run. Default: the example story.")
    ] = None,
    force: ForceOption = False,
    form: FormatOption = "text",
) -> None:
    """Fit a simulated world to a log of real readers, and test it on later rows."""
    with needs_extra("logs", "fit"):
        from readerloop.logs.fit.run import run_fit
        from readerloop.logs.sources import read_source
    from readerloop.core.files.outputs import claim_world
    from readerloop.sim.world import save_world
    from readerloop.starter import example_story
    from readerloop.story import load_story

    claim_world(out, force=force, inputs=[log, story])
    told = example_story() if story is None else load_story(story)
    views = read_source(
        "fit", log, column or (), table=table, view_events=view_event or (), story=told if story else None
    )
    done = run_fit(views, told, test_from=test_from, control=control)
    save_world(done.world, out)
    finish(done.result.model_copy(update={"settings": done.result.settings | {"out": str(out)}}), form)
