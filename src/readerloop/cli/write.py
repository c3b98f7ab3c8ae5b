"""`readerloop write`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from readerloop.cli.model_options import with_model_options
from readerloop.cli.output import GATE_FAILED, Format, FormatOption, finish
from readerloop.core.chat.options import ModelOptions
from readerloop.core.errors import InputError
from readerloop.core.text import printable

if TYPE_CHECKING:
    from readerloop.core.results import Result
    from readerloop.engine.writing.folder import ChapterFolder
    from readerloop.story import Story

DEFAULT_STORE = "readers.db"


@with_model_options
def write(
    story_file: Annotated[str, Option("--story", metavar="FILE", help="The story file.")],
    reader: Annotated[str, Option(metavar="ID", help="Whose chapter it is.")],
    chapter: Annotated[int, Option(metavar="N", min=1, help="The chapter to write.")],
    store: Annotated[str | None, Option(metavar="URL", help="The feedback. Default: readers.db, if it exists.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Print the prompt and call no model.")] = False,
    context: Annotated[str | None, Option(metavar="NAME", help="The kind of chapter. Default: the outline's.")] = None,
    chapters: Annotated[str | None, Option(metavar="DIR", help="This reader's chapters; saves the new one.")] = None,
    force: Annotated[bool, Option("--force", help="Replace the chapter if it is already in --chapters.")] = False,
    words: Annotated[int, Option(metavar="N", min=1, help="The length to ask for.")] = 700,
    window: Annotated[int | None, Option(metavar="N", min=1, help="The server's context, in tokens.")] = None,
    form: FormatOption = Format.TEXT,
    *,
    model: ModelOptions,
) -> None:
    """Write a reader's next chapter with a chat model.

    Prints one chapter from one call. One with a continuity error is kept aside, and the exit is 1.
    The API key comes from READERLOOP_API_KEY.
    """
    from readerloop.checks.prose.gate import check_new_chapter
    from readerloop.checks.prose.records import Chapter
    from readerloop.core.chat import Chat
    from readerloop.core.files.chapters import gaps
    from readerloop.engine.writing import prompt as writer
    from readerloop.engine.writing.folder import ChapterFolder
    from readerloop.story import load_story

    if not dry_run and not (model.base_url and model.model):
        raise InputError("no model is named", mend="Give --base-url and --model, or --dry-run to see the prompt")
    if dry_run and form is not Format.TEXT:
        raise InputError("--dry-run prints the prompt, and has no result to format", mend="Leave out --format")
    model.added_fields()  # a dry run refuses a bad --body too
    story = load_story(story_file)
    folder = None if chapters is None else ChapterFolder(chapters, overwrite=force)
    files = [file for file in folder.chapters() if file.number < chapter] if folder else []
    if folder:
        if not dry_run:
            folder.place_for(chapter)
        for gap in gaps([*(file.number for file in files), chapter]):
            _say(f"warning: {gap} from {chapters}.")
    brief = _brief(story, store, reader, chapter, context)
    cap = model.max_tokens or writer.token_cap(words)
    window = window or writer.default_window(brief, cap)
    prompt = writer.chapter_prompt(story, brief, chapter, files, words, window - cap)
    if writer.tokens_in(prompt) + cap > window:
        _say(f"warning: the brief and the reply may need over {window} tokens, so the story so far is left out.")
        _say("Set --window to the server's context, or lower --words or --max-tokens.")
    if dry_run:
        print(prompt)
        return
    earlier = [Chapter(file.number, file.read(), file.path) for file in files]  # a bad file must cost no call
    with Chat(**model.chat_keywords() or {}) as chat:
        text = writer.plain_lines(chat.text([{"role": "user", "content": prompt}], max_tokens=cap))
    if len(text) < words:  # a fifth of the length, in characters so as to suit every script
        _say(f"warning: the chapter has only {len(text)} characters, and {words} words were asked for.")
    try:
        result = check_new_chapter(story, earlier, Chapter(chapter, text))
        path = _keep(folder, chapter, text, held=not result.passed)
    except Exception:  # a chapter that cannot be saved is still not lost
        typer.echo(text, err=True)
        raise
    written = {"reader": reader, "status": "ready" if result.passed else "held", "path": path, "text": text}
    findings = [each.model_copy(update={"path": path}) for each in result.findings]
    _finish(result.model_copy(update={"settings": result.settings | written, "findings": findings}), form)


def _brief(story: "Story", store: str | None, reader: str, chapter: int, context: str | None) -> str:
    from readerloop.engine import Engine

    with Engine(story, store=_existing_store(store)) as engine:
        brief = engine.prompt(reader, chapter, _outline_context(story, chapter) if context is None else context)
        if not engine.export(reader)["events"]:
            _say(f"There is no feedback from the reader {reader!r}.")
    if chapter > story.scene_count > 0:
        _say(f"The outline ends at chapter {story.scene_count}, so this chapter has no scene.")
    return brief


def _keep(folder: "ChapterFolder | None", chapter: int, text: str, *, held: bool) -> str | None:
    """Where the text now is, if it is in a file."""
    from readerloop.engine.writing.folder import ChapterFolder

    if held:
        path = (folder or ChapterFolder(".")).hold(chapter, text)
        _say(f"Chapter {chapter} breaks the story, so it is kept aside in {path}. Correct and move it, or write again.")
        return path
    if folder:
        path = folder.save(chapter, text)
        _say(f"Saved {path}.")
        return path
    return None


def _finish(result: "Result", form: Format) -> None:
    """As text, standard output holds a sound chapter or nothing, since it is often sent to a file."""
    if form is not Format.TEXT:
        finish(result, form)
    for finding in result.findings:
        place = f"line {finding.line}: " if finding.line else ""
        _say(f"{place}{finding.severity} {finding.rule}: {finding.message}")
    if not result.passed:
        raise typer.Exit(GATE_FAILED)
    if not result.findings:
        _say(f"The continuity rules found nothing against the {result.settings['facts']} facts that they know.")
    typer.echo(result.settings["text"])


def _say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def _existing_store(store: str | None) -> str | None:
    """Opening a SQLite file creates it, and a mistyped one would pass for a reader who has said nothing."""
    from readerloop.engine.stores import open_store

    if store is None:
        found = Path(DEFAULT_STORE).exists()
        _say(f"Using the feedback in {DEFAULT_STORE}." if found else f"Using no feedback: there is no {DEFAULT_STORE}.")
        return DEFAULT_STORE if found else None
    open_store(store, create=False).close()
    return store


def _outline_context(story: "Story", chapter: int) -> str | None:
    context = (story.scene(chapter) or {}).get("context")
    return context if context in story.contexts else None
