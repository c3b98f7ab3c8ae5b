"""`readerloop continuity`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from readerloop.cli.model_options import with_model_options
from readerloop.cli.output import DetailsOption, ForceOption, FormatOption, OutOption, finish
from readerloop.core.chat.options import ModelOptions


@with_model_options
def continuity(
    chapters: Annotated[
        list[str], Argument(metavar="CHAPTER...", help="Text, Markdown, docx, EPUB or HTML, or folders.")
    ],
    story: Annotated[
        str | None, Option(metavar="FILE", help="A story file, Markdown bible, character card or lorebook.")
    ] = None,
    nli: Annotated[bool, Option("--nli", help="Add warnings from a local inference model.")] = False,
    nli_model: Annotated[str | None, Option(metavar="NAME|DIR", help="Another model for --nli.")] = None,
    cache: Annotated[Path | None, Option(metavar="DIR", help="Models' answers. Default: your cache folder.")] = None,
    no_cache: Annotated[bool, Option("--no-cache", help="Keep no answers.")] = False,
    fail_on_warning: Annotated[bool, Option("--fail-on-warning", help="Treat warnings as errors.")] = False,
    out: OutOption = None,
    force: ForceOption = False,
    details: DetailsOption = False,
    form: FormatOption = "text",
    *,
    model: ModelOptions,
) -> None:
    """Find where chapters are damaged, or break the story or each other, and quote both sides.

    With --base-url and --model, a chat model adds warnings.
    """
    from readerloop.verbs import check_chapters

    result = check_chapters(
        chapters,
        story,
        nli=nli,
        nli_model=nli_model,
        cache=cache,
        no_cache=no_cache,
        fail_on_warning=fail_on_warning,
        out=out,
        force=force,
        **vars(model),
    )
    finish(result, form, details)
