"""`readerloop check`."""

from typing import Annotated

import typer

from readerloop.cli.output import Format, FormatOption, complain, finish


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
    form: FormatOption = Format.TEXT,
) -> None:
    """Check plans against a story's brief.

    Scores themes, canon, emotions and constraints. A plan that negates the canon fails, whatever its score.
    """
    from readerloop.plancheck.gate import Gate
    from readerloop.plancheck.inputs import plans_in
    from readerloop.story import load_story

    gate = Gate(load_story(story), literal, min_score, fail_on_warning)
    result, failures = gate.check_all(plans_in(plans, gate.story))
    for failure in failures:
        complain(str(failure))
    finish(result, form, complete=not failures)
