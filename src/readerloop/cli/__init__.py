"""The command line. Each verb parses, calls and prints, and imports its part only when it runs."""

import os
import sys
from typing import Annotated

import typer

from readerloop.cli.audit import audit
from readerloop.cli.bench import bench
from readerloop.cli.check import check
from readerloop.cli.compare import compare
from readerloop.cli.continuity import continuity
from readerloop.cli.dataset import dataset
from readerloop.cli.explain import explain
from readerloop.cli.fit import fit
from readerloop.cli.inbox import inbox
from readerloop.cli.init import init
from readerloop.cli.invite import invite
from readerloop.cli.leaderboard import leaderboard
from readerloop.cli.output import COULD_NOT_RUN, cause_of, complain, with_format
from readerloop.cli.report import report
from readerloop.cli.schema import schema
from readerloop.cli.score import score
from readerloop.cli.serve import serve
from readerloop.cli.train import train
from readerloop.cli.wishes import wishes
from readerloop.cli.write import write

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
_JUDGING = (bench, audit, check, continuity, score, fit, train, compare, leaderboard)
for verb in (init, *_JUDGING, dataset, report, explain, schema, serve, invite, write, wishes, inbox):
    app.command()(with_format(verb))


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"readerloop {version('readerloop')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Measure serial fiction that adapts to its reader.

    Exit 0: ran and passed. Exit 1: a gate failed. Exit 2: could not run.
    """


def main() -> None:
    """Run the command line. Whatever stops a verb exits with 2, so that a crash is never taken for a verdict."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="readerloop")
    except Exception as error:
        if os.environ.get("READERLOOP_DEBUG"):
            raise
        complain(cause_of(error))
        sys.exit(COULD_NOT_RUN)
