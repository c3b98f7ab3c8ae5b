"""`readerloop score`."""

from typing import Annotated

import typer

from readerloop.cli.output import DetailsOption, ForceOption, FormatOption, OutOption, finish

ViewEventOption = Annotated[
    list[str] | None, typer.Option(metavar="NAME", help="An event that is a view of a chapter. Repeatable.")
]


def score(
    log: Annotated[str, typer.Argument(metavar="LOG", help="CSV, TSV, JSON Lines, Parquet, SQLite, or a store.")],
    column: Annotated[
        list[str] | None, typer.Option(metavar="OURS=THEIRS", help="Your name for a column. Repeatable.")
    ] = None,
    table: Annotated[str | None, typer.Option(metavar="NAME", help="The table of a SQLite file.")] = None,
    view_event: ViewEventOption = None,
    control: Annotated[str | None, typer.Option(metavar="ARM", help="The arm to measure uplift against.")] = None,
    gold: Annotated[str | None, typer.Option(metavar="ARM", help="The best-case arm, for NCFU and regret.")] = None,
    chapters: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Count only the first N chapters of each scenario.")
    ] = None,
    story: Annotated[
        str | None, typer.Option(metavar="NAME", help="In a store with several stories: one's file, id or title.")
    ] = None,
    effect: Annotated[
        float | None,
        typer.Option(metavar="UPLIFT", help="For a store: what a verdict should find. Default: 5% of the return."),
    ] = None,
    require: Annotated[
        list[str] | None,
        typer.Option(metavar="TEST", help="Fail unless each arm on trial meets it, as in 'uplift.low>0'. Repeatable."),
    ] = None,
    out: OutOption = None,
    force: ForceOption = False,
    details: DetailsOption = False,
    form: FormatOption = "text",
) -> None:
    """Measure return, retention, fidelity and uplift in a log or a store of real readers."""
    from readerloop.verbs import score_log

    result = score_log(
        log,
        column=column or (),
        table=table,
        view_event=view_event or (),
        control=control,
        gold=gold,
        chapters=chapters,
        story=story,
        effect=effect,
        require=require or (),
        out=out,
        force=force,
    )
    finish(result, form, details)
