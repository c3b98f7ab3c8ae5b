"""`readerloop write`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from readerloop.cli.model_options import with_model_options
from readerloop.cli.output import FormatOption, finish
from readerloop.cli.train import PriorOption
from readerloop.core.chat.options import ModelOptions
from readerloop.core.errors import InputError
from readerloop.core.text import printable
from readerloop.report.views import view_of

if TYPE_CHECKING:
    from readerloop.core.results import Result


@with_model_options
def write(
    story_file: Annotated[str, Option("--story", metavar="FILE", help="The story file.")],
    reader: Annotated[str, Option(metavar="ID", help="Whose chapter it is.")],
    chapter: Annotated[int, Option(metavar="N", min=1, help="The chapter to write.")],
    store: Annotated[str | None, Option(metavar="URL", help="The feedback. Default: readers.db, if it exists.")] = None,
    prior: PriorOption = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Print the prompt and call no model.")] = False,
    context: Annotated[str | None, Option(metavar="NAME", help="The kind of chapter. Default: the outline's.")] = None,
    chapters: Annotated[str | None, Option(metavar="DIR", help="This reader's chapters; saves the new one.")] = None,
    force: Annotated[bool, Option("--force", help="Replace the chapter if it is already in --chapters.")] = False,
    words: Annotated[int, Option(metavar="N", min=1, help="The length, before a reader's wish.")] = 700,
    window: Annotated[int | None, Option(metavar="N", min=1, help="The server's context, in tokens.")] = None,
    form: FormatOption = "text",
    *,
    model: ModelOptions,
) -> None:
    """Write a reader's next chapter with a chat model.

    Prints one chapter. One that breaks the story or the reader's limits is kept aside, and the exit is 1.
    The API key comes from READERLOOP_API_KEY.
    """
    from readerloop.core.chat import Chat
    from readerloop.engine.writing.writer import ChapterFolder, ChapterWriter
    from readerloop.story import load_story

    if not dry_run and not (model.base_url and model.model):
        raise InputError("no model is named", mend="Give --base-url and --model, or --dry-run to see the prompt")
    if dry_run and form != "text":
        raise InputError("--dry-run prints the prompt, and has no result to format", mend="Leave out --format")
    model.added_fields()  # a dry run refuses a bad --body too
    writer = ChapterWriter(
        story=load_story(story_file),
        reader=reader,
        chapter=chapter,
        words=words,
        note=_say,
        context=context,
        store=store,
        prior=prior,
        folder=None if chapters is None else ChapterFolder(chapters, overwrite=force),
        window=window,
        max_tokens=model.max_tokens,
    )
    if dry_run:
        print(writer.prompt())
        return
    with Chat(**model.chat_keywords() or {}) as chat:
        result = writer.write(chat)
    _finish(result, form)


def _finish(result: "Result", form: str) -> None:
    """As text, standard output holds a sound chapter or nothing, since it is often sent to a file."""
    from readerloop.checks.limits import WRONG_LENGTH

    if form != "text":
        finish(result, form)
    for finding in result.findings:
        place = f"line {finding.line}: " if finding.line else ""
        _say(f"{place}{finding.severity} {finding.rule}: {finding.message}")
    if not result.passed:
        raise typer.Exit(view_of(result).outcome.exit_code)
    if limits := result.settings["limits"]:
        _say(f"Neither the words nor the model showed a break of this reader's limits ({limits}).")
    if all(finding.rule == WRONG_LENGTH for finding in result.findings):
        _say(f"The continuity rules found nothing against the {result.settings['facts']} facts that they know.")
    typer.echo(result.settings["text"])


def _say(message: str) -> None:
    print(printable(message), file=sys.stderr)
