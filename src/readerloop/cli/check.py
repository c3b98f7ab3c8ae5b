"""`readerloop check`."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from readerloop.cli.output import DetailsOption, ForceOption, FormatOption, OutOption, complain, finish
from readerloop.core.errors import InputError

_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def check(
    plans: Annotated[
        list[str],
        typer.Argument(metavar="PLAN", help="YAML, JSON, JSON Lines or a model's reply; a folder; - for stdin."),
    ],
    story: Annotated[str, typer.Option(metavar="FILE", help="The story file that holds the brief.")],
    literal: Annotated[bool, typer.Option("--literal", help="Match plain substrings, and ignore waivers.")] = False,
    min_score: Annotated[
        float | None, typer.Option(metavar="X", help="Fail a plan whose semantic_score is under X, from 0 to 1.")
    ] = None,
    fail_on_warning: Annotated[
        bool, typer.Option("--fail-on-warning", help="Fail on warnings too, such as a banned word.")
    ] = False,
    out: OutOption = None,
    force: ForceOption = False,
    details: DetailsOption = False,
    form: FormatOption = "text",
) -> None:
    """Check plans against a story's brief.

    Scores themes, canon, emotions and constraints. A plan that negates the canon fails, whatever its score.
    """
    with _rare_collections():
        from readerloop.checks.plan.gate import PlanGate, plans_in
        from readerloop.story import load_story

        if out:
            from readerloop.core.files.outputs import claim_run
            from readerloop.report.run_folder import save_run

            claim_run(out, "check", force=force, inputs=[story, *plans])
        gate = PlanGate(load_story(story), literal, min_score, fail_on_warning)
        result, failures = gate.check_all(plans_in(plans, gate.story))
        if out:
            save_run(result, out)
        _complain_of(failures, form)
        finish(result, form, details)


def _complain_of(failures: list[InputError], form: str) -> None:
    """The text report gives each cause itself. The others go to a program, so their user is told here."""
    if form != "text":
        for failure in failures:
            complain(str(failure))
    elif failures:
        first = ":".join(str(part) for part in (failures[0].path, failures[0].line) if part is not None)
        more = f" and {len(failures) - 1:,} more" if len(failures) > 1 else ""
        complain(f"could not check {first}{more}. The report says why.")


@contextmanager
def _rare_collections() -> Iterator[None]:
    """Nearly all that a run keeps is needed until it exits, so searching it for garbage, then too, is wasted time."""
    thresholds = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.freeze()
        gc.set_threshold(*thresholds)
