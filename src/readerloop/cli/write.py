"""`readerloop write`."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

from readerloop.records.errors import InputError, shown
from readerloop.text.printable import printable

if TYPE_CHECKING:
    from readerloop.files.chapters import ChapterFile
    from readerloop.story import Story

DEFAULT_STORE = "readers.db"


def write(
    story_file: Annotated[str, Option("--story", metavar="FILE", help="The story file.")],
    reader: Annotated[str, Option(metavar="ID", help="Whose chapter it is.")],
    chapter: Annotated[int, Option(metavar="N", min=1, help="The chapter to write.")],
    store: Annotated[str | None, Option(metavar="URL", help="The feedback. Default: readers.db, if it exists.")] = None,
    base_url: Annotated[str | None, Option(metavar="URL", help="An OpenAI-compatible server.")] = None,
    model: Annotated[str | None, Option(metavar="NAME", help="The model on that server.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Print the prompt and call no model.")] = False,
    context: Annotated[str | None, Option(metavar="NAME", help="The kind of chapter. Default: the outline's.")] = None,
    chapters: Annotated[str | None, Option(metavar="DIR", help="This reader's chapters; saves the new one.")] = None,
    force: Annotated[bool, Option("--force", help="Replace the chapter if it is already in --chapters.")] = False,
    words: Annotated[int, Option(metavar="N", min=1, help="The length to ask for.")] = 700,
    max_tokens: Annotated[int | None, Option(metavar="N", min=1, help="Default: twice --words, plus 200.")] = None,
    window: Annotated[int, Option(metavar="N", min=1, help="The server's context, in tokens.")] = 4096,
    token_field: Annotated[str | None, Option(metavar="NAME", help="max_tokens or max_completion_tokens.")] = None,
    body: Annotated[list[str] | None, Option(metavar="KEY=JSON", help="Add a field to the request.")] = None,
    timeout: Annotated[float, Option(metavar="SECONDS", help="How long to wait for the reply.")] = 600,
) -> None:
    """Write a reader's next chapter with a chat model.

    Prints one chapter from one call. The API key comes from READERLOOP_API_KEY.
    """
    from readerloop.engine import Engine, writer
    from readerloop.engine.shelf import Shelf
    from readerloop.files.chapters import gaps
    from readerloop.llm import Chat
    from readerloop.story import load_story

    if not dry_run and not (base_url and model):
        raise InputError("no model is named", mend="Give --base-url and --model, or --dry-run to see the prompt")
    story, fields = load_story(story_file), dict(map(_body_field, body or []))
    shelf = None if chapters is None else Shelf(chapters, overwrite=force)
    earlier = [file for file in shelf.chapters() if file.number < chapter] if shelf else []
    if shelf:
        if not dry_run:
            shelf.place_for(chapter)
        for gap in gaps([*(file.number for file in earlier), chapter]):
            _say(f"warning: {gap} from {chapters}.")
    with Engine(story, store=_existing_store(store)) as engine:
        brief = engine.prompt(reader, chapter, _outline_context(story, chapter) if context is None else context)
        if not engine.export(reader)["events"]:
            _say(f"There is no feedback from the reader {reader!r}.")
    if chapter > story.scene_count > 0:
        _say(f"The outline ends at chapter {story.scene_count}, so this chapter has no scene.")
    cap = max_tokens or writer.token_cap(words)
    prompt = writer.chapter_prompt(story, brief, chapter, earlier, words, window - cap)
    if writer.tokens_in(prompt) + cap > window:
        _say(f"warning: the brief and the reply may need over {window} tokens, so the story so far is left out.")
        _say("Set --window to the server's context, or lower --words or --max-tokens.")
    if dry_run or not (base_url and model):
        print(prompt)
        return
    with Chat(base_url, model, timeout=timeout, token_field=token_field, extra_body=fields) as chat:
        text = writer.plain_lines(chat.text([{"role": "user", "content": prompt}], max_tokens=cap))
    if len(text) < words:  # a fifth of the length, in characters so as to suit every script
        _say(f"warning: the chapter has only {len(text)} characters, and {words} words were asked for.")
    try:
        if shelf:
            _say(f"Saved {shelf.save(chapter, text)}.")
    finally:  # a chapter that cannot be saved is still not lost
        typer.echo(text)
    _report_on(story, earlier, chapter, text)


def _report_on(story: "Story", earlier: "list[ChapterFile]", number: int, text: str) -> None:
    """Say where the new chapter breaks the story. It stays as it was written."""
    from readerloop.continuity import check_prose
    from readerloop.continuity.gate import finding_for
    from readerloop.continuity.records import Chapter

    chapters = [*(Chapter(file.number, file.read(), file.path) for file in earlier), Chapter(number, text)]
    check = check_prose(story, chapters)
    problems = [each for each in check.problems if each.quote.chapter == number]
    for finding in (finding_for(problem, story) for problem in problems):
        _say(f"line {finding.line}: {finding.severity} {finding.rule}: {finding.message}")
    if number in check.foreign:
        _say("The continuity rules know only English, so they did not check this chapter.")
    elif not problems:
        _say(
            f"The continuity rules found nothing against the {check.facts} facts that they know."
            if check.facts
            else "The continuity rules had no fact to check this chapter against."
        )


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


def _body_field(option: str) -> tuple[str, Any]:
    key, _, value = option.partition("=")
    try:
        if key.strip():
            return key.strip(), json.loads(value)
    except (ValueError, RecursionError):
        pass
    mend = """Write KEY=JSON, such as temperature=0.8 or 'reasoning_effort="low"'"""
    raise InputError(f"--body {shown(key)} is not a key with a JSON value", mend=mend)
