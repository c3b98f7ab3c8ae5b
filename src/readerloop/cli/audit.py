"""`readerloop audit`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from readerloop.cli.output import ForceOption, FormatOption, complain, finish, progress_bar


def audit(
    method: Annotated[
        str,
        typer.Argument(
            metavar="METHOD", help="A built-in name, an entry point, file.py:Class, package.module:Class or a URL."
        ),
    ],
    story: Annotated[str | None, typer.Option(metavar="FILE", help="Default: the example story.")] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same histories.")] = 0,
    max_calls: Annotated[int, typer.Option(metavar="N", help="Never call the method more often than this.")] = 3000,
    timeout: Annotated[float | None, typer.Option(metavar="S", help="Seconds that one call may take.")] = None,
    concurrency: Annotated[int, typer.Option(metavar="N", help="Replays at once. A URL takes one at a time.")] = 1,
    settle: Annotated[float, typer.Option(metavar="S", help="The longest that a write may take to land.")] = 3.0,
    wishes: Annotated[str | None, typer.Option(metavar="FILE", help="Your own comments to try, one a line.")] = None,
    fail_fast: Annotated[bool, typer.Option("--fail-fast", help="Stop at the first proof.")] = False,
    tap: Annotated[bool, typer.Option("--tap", help="Stand in for its model, and judge what it sends there.")] = False,
    tap_port: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=65535, help="The tap's port, for an app in another process.")
    ] = None,
    base_url: Annotated[
        str | None, typer.Option(metavar="URL", help="A real server for the tap to forward to.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="RUN", help="A folder for result.json and the replays.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Reuse the replays that are saved in RUN.")] = False,
    force: ForceOption = False,
    form: FormatOption = "text",
) -> None:
    """Find scars, leaks and lost feedback in a method, over random histories."""
    from readerloop.audit.run import METHOD_FAILED
    from readerloop.verbs import run_audit

    with progress_bar("Replaying") as progress:
        result = run_audit(
            method,
            story,
            seed=seed,
            max_calls=max_calls,
            timeout=timeout,
            concurrency=concurrency,
            settle=settle,
            wishes=wishes,
            fail_fast=fail_fast,
            tap=tap,
            tap_port=tap_port,
            base_url=base_url,
            out=out,
            resume=resume,
            force=force,
            announce=lambda message: print(message, file=sys.stderr),
            progress=progress,
        )
    failures = [finding for finding in result.findings if finding.rule == METHOD_FAILED]
    for failure in failures:
        complain(f"{failure.path}:{failure.line}: {failure.message}" if failure.line else failure.message)
    if form == "text":
        told = {"message": "The audit stopped early. The cause is on standard error."}
        findings = [each.model_copy(update=told) if each in failures else each for each in result.findings]
        result = result.model_copy(update={"findings": findings})
    finish(result, form)
