"""`readerloop wishes`."""

import json
import os
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from readerloop.cli.model_options import with_model_options
from readerloop.cli.output import ListingOption, is_json
from readerloop.core.chat.options import ModelOptions
from readerloop.core.errors import InputError

_FILE_SUFFIXES = (".txt", ".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".yaml", ".yml", ".md")


@with_model_options
def wishes(
    comments: Annotated[list[str] | None, Argument(metavar="[COMMENT]...", help="Each in quotes.")] = None,
    file: Annotated[
        list[str] | None, Option(metavar="FILE", help="Comments, one a line, or as `comment` in CSV or JSON.")
    ] = None,
    story: Annotated[str | None, Option(metavar="FILE", help="The story file, for its cast, axes and canon.")] = None,
    chapter: Annotated[int, Option(metavar="N", min=0, help="The chapter that they are about.")] = 1,
    listing: ListingOption = "text",
    *,
    model: ModelOptions,
) -> None:
    """Show how comments are read, and what the engine would do about them.

    Nothing is stored. With --base-url and --model, a chat model reads them.
    """
    from readerloop.comments.files import FiledComment, read_comments
    from readerloop.core.chat import Chat
    from readerloop.engine.preview import receipts_for
    from readerloop.report.receipts import receipts_text
    from readerloop.report.terminal import Terminal
    from readerloop.story import Story, load_story

    as_json = is_json(listing)
    paths = [*filter(_names_file, comments or ()), *(file or ())]
    filed: list[tuple[str | None, FiledComment]] = [
        (None, FiledComment(None, text)) for text in comments or () if not _names_file(text)
    ]
    filed += [(path, comment) for path in paths for comment in read_comments(path)]
    if not filed:
        raise InputError("there is no comment to read", mend="Give one in quotes, or --file with many")
    keywords = model.chat_keywords()
    with Chat(**keywords) if keywords else nullcontext() as chat:
        texts = [comment.text for _, comment in filed]
        receipts = receipts_for(load_story(story) if story else Story(), texts, chapter, chat)
    read = list(zip(filed, receipts, strict=True))
    if as_json:
        rows = [
            {"path": path, "line": line, "comment": text} | receipt.model_dump()
            for (path, (line, text)), receipt in read
        ]
        print(json.dumps({"format_version": 1, "comments": rows}, indent=1))
        return
    shown = [
        (f"{path}:{line}: " * bool(path) + " ".join(text.split()), receipt) for (path, (line, text)), receipt in read
    ]
    sys.stdout.write(receipts_text(shown, Terminal.detect()))


def _names_file(argument: str) -> bool:
    is_named_so = Path(argument).suffix.lower() in _FILE_SUFFIXES
    return is_named_so and (" " not in argument or os.path.lexists(argument))
