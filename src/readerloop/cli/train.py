"""`readerloop train`."""

from pathlib import Path
from typing import Annotated

import typer

from readerloop.cli.output import ForceOption, FormatOption, finish
from readerloop.cli.score import ViewEventOption
from readerloop.core.errors import needs_extra

PriorOption = Annotated[str | None, typer.Option(metavar="FILE", help="Start readers from this file of `train`.")]


def train(
    log: Annotated[str, typer.Argument(metavar="LOG", help="CSV, TSV, JSON Lines, Parquet, SQLite, or a store.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The prior to write, for --prior.")],
    story: Annotated[
        str | None, typer.Option(metavar="FILE", help="The story that the log is of. Default: the example story.")
    ] = None,
    column: Annotated[
        list[str] | None, typer.Option(metavar="OURS=THEIRS", help="The log's name for a column. Repeatable.")
    ] = None,
    table: Annotated[str | None, typer.Option(metavar="NAME", help="The table, in a SQLite file.")] = None,
    view_event: ViewEventOption = None,
    force: ForceOption = False,
    form: FormatOption = "text",
) -> None:
    """Learn from a log where readers lean, as a frozen prior for the engine."""
    with needs_extra("logs", "train"):
        from readerloop.logs.sources import read_source
        from readerloop.logs.train import run_train
    from readerloop.core.files.outputs import claim_prior
    from readerloop.engine.training.prior_file import save_prior
    from readerloop.starter import example_story
    from readerloop.story import load_story

    claim_prior(out, force=force, inputs=[log, story])
    told = example_story() if story is None else load_story(story)
    views = read_source(
        "train", log, column or (), table=table, view_events=view_event or (), story=told if story else None
    )
    prior, result = run_train(views, told)
    save_prior(prior if story else prior.model_copy(update={"story": None}), out)
    finish(result.model_copy(update={"settings": result.settings | {"out": str(out)}}), form)
