"""Which format a story's file is in."""

import os
from collections.abc import Mapping

from readerloop.core.errors import InputError
from readerloop.core.files import Document, read_document, read_text
from readerloop.core.files.sources import MAX_NOT_JSON
from readerloop.story.cards import card_or_lorebook
from readerloop.story.file import TOP_KEYS
from readerloop.story.markdown import SUFFIXES, is_markdown


def story_document(path: str | os.PathLike[str]) -> Document:
    """A `.md` or `.txt` file may hold YAML or a model's reply, and is a Markdown bible if it does not."""
    name = os.fspath(path)
    text = read_text(name) if name.lower().endswith(SUFFIXES) else ""
    may_be_bible = len(text) <= MAX_NOT_JSON and is_markdown(text)
    try:
        document = read_document(name)
    except InputError:
        if not may_be_bible:
            raise
    else:
        if not may_be_bible or _is_story(document.data):
            return card_or_lorebook(document) or document
    from readerloop.story.markdown_bible import read_markdown_bible

    return read_markdown_bible(text, name)


def _is_story(data: object) -> bool:
    """To YAML, a heading is a comment and "Age: 14" a key."""
    keys = [str(key) for key in data] if isinstance(data, Mapping) else []
    return bool(set(keys) & set(TOP_KEYS) - {"title"}) or bool(keys and all(key.lower() in TOP_KEYS for key in keys))
