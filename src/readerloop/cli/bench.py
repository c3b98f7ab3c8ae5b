"""`readerloop bench`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from readerloop.cli.model_options import with_model_options
from readerloop.cli.output import DetailsOption, ForceOption, FormatOption, complain, finish, progress_bar
from readerloop.core.chat.options import ModelOptions
from readerloop.core.text import printable

if TYPE_CHECKING:
    from readerloop.core.results import Result

_SUMMARISING = ("text", "markdown")
"""The formats that show only the leaderboard, unless details are asked for."""


@with_model_options
def bench(
    methods: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[METHOD]...",
            help="A built-in, an entry point, file.py:Class, package.module:Class or a URL. Default: all built-ins.",
        ),
    ] = None,
    story: Annotated[str | None, typer.Option(metavar="FILE", help="Default: the example story.")] = None,
    scenario: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Repeatable. Default: the twelve standard ones.")
    ] = None,
    world: Annotated[
        str | None,
        typer.Option(
            metavar="NAME|FILE", help="distance (default), deal_breaker, interacting, family:train:3, or a world file."
        ),
    ] = None,
    family: Annotated[
        str | None, typer.Option(metavar="train|test", help="Run eight worlds whose readers work in different ways.")
    ] = None,
    train: Annotated[
        bool, typer.Option("--train", help="Give `train` a log of other readers in every scenario, as in off_centre.")
    ] = False,
    readers: Annotated[
        int | None, typer.Option(metavar="N", help="In each scenario. Default: 2,000, or 4,800 over all.")
    ] = None,
    chapters: Annotated[int | None, typer.Option(metavar="N", help="Default: 40, and 80 in fatigue.")] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same figures.")] = 0,
    workers: Annotated[int | None, typer.Option(metavar="N", help="Processes. Default: one a core, up to 8.")] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler, in place of --workers.")
    ] = None,
    sample: Annotated[
        int | None,
        typer.Option(metavar="N", help="Readers a scenario to examine one by one. Default: 10, or 36 over all."),
    ] = None,
    concurrency: Annotated[int, typer.Option(metavar="N", help="Calls for different readers at once.")] = 1,
    max_calls: Annotated[
        int | None, typer.Option(metavar="N", help="Choose the best design that calls no method more often.")
    ] = None,
    require: Annotated[
        list[str] | None,
        typer.Option(metavar="TEST", help="Fail unless each named method meets it, as in 'ncfu.low>0'. Repeatable."),
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="RUN", help="A folder to save result.json in.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Take up the interrupted run in --out.")] = False,
    export_log: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Save the simulated log: .csv, .tsv or .jsonl, each also .gz, or .parquet."),
    ] = None,
    force: ForceOption = False,
    details: DetailsOption = False,
    form: FormatOption = "text",
    *,
    model: ModelOptions,
) -> None:
    """Measure the causal uplift of methods on simulated readers."""
    from readerloop.bench.findings import METHOD_FAILED
    from readerloop.bench.workers import default_workers
    from readerloop.verbs import bench_leaderboard, run_bench

    run: Callable[..., Result] = bench_leaderboard
    reader = {name: value for name, value in vars(model).items() if value and name != "timeout"}
    if reader or details or form not in _SUMMARISING or require or out or resume or export_log:
        run = partial(run_bench, require=require or (), out=out, resume=resume, export_log=export_log, force=force)
    with _offering_resume(out is not None and not export_log), progress_bar("Simulating readers") as progress:
        result = run(
            methods or (),
            story,
            scenario=scenario or (),
            world=world,
            family=family,
            train=train,
            readers=readers,
            chapters=chapters,
            seed=seed,
            workers=default_workers() if workers is None and scheduler is None else workers,
            scheduler=scheduler,
            sample=sample,
            concurrency=concurrency,
            timeout=model.timeout,
            **reader,
            max_calls=max_calls,
            announce=lambda message: print(printable(message), file=sys.stderr),
            progress=progress,
        )
    failures = [finding for finding in result.findings if finding.rule == METHOD_FAILED]
    for failure in failures:
        complain(f"{failure.path}:{failure.line}: {failure.message}" if failure.path else failure.message)
    finish(result, form, details)


@contextmanager
def _offering_resume(can_resume: bool) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        if can_resume:
            print("Interrupted. To take the run up again, give the same command with --resume.", file=sys.stderr)
        raise
