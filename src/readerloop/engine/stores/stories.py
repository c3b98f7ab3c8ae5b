"""Which of a store's stories a story file is. Ids and titles are names of one kind, so a title can become an id."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, replace

from readerloop.core.errors import InputError
from readerloop.core.records import MAX_ID_LENGTH
from readerloop.engine.stores.contract import new_token
from readerloop.story import Story

_UNTITLED = "untitled"
_LONGEST_SLUG = 60
_BREAKS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]+")


@dataclass(frozen=True)
class StoredStory:
    token: str
    """Stays the same when the story gains an id or changes its title."""
    id: str | None
    title: str | None
    """The latest, or `None` for the readers of format 1 until a story opens their store."""

    @property
    def name(self) -> str | None:
        return self.id or self.title


def identify(story: Story, stored: list[StoredStory], has_readers: Callable[[StoredStory], bool]) -> StoredStory:
    """The story's row as it should now stand. Raises `InputError` where a guess could lose readers or mix them."""
    wanted = StoredStory(new_token(), story.id and _as_name(story.id), _as_name(story.title or _UNTITLED))
    for each in stored:
        if each.name is None or (wanted.id and each.name == wanted.id):
            return replace(wanted, token=each.token)
    if wanted.id is None:
        return _by_title(wanted, stored, has_readers, story.path)
    for each in stored:
        if each.id is None and each.title == wanted.title:
            if has_readers(each):
                name = json.dumps(each.title, ensure_ascii=False)
                cause = f"this story could be a new one or the stored {name}, which has no id"
                mend = f"To keep its readers, write `id: {name}`. If this is a new story, give it another title"
                raise InputError(cause, path=story.path, mend=mend)
            return replace(wanted, token=each.token)
    return wanted


def name_of(story: Story) -> str:
    """What a store keeps its readers under."""
    return _as_name(story.id or story.title or _UNTITLED)


def slug(name: str) -> str:
    """The name as a part of a URL."""
    name = unicodedata.normalize("NFKD", name).casefold()
    letters = "".join(each for each in name if not unicodedata.combining(each))
    words = "-".join(re.findall("[a-z0-9]+", letters))
    if 0 < len(words) <= _LONGEST_SLUG and all(each.isascii() for each in letters if each.isalnum()):
        return words
    digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:8]
    return f"{words[:_LONGEST_SLUG]}-{digest}".lstrip("-")


def _by_title(
    wanted: StoredStory, stored: list[StoredStory], has_readers: Callable[[StoredStory], bool], path: str | None
) -> StoredStory:
    """A story that has only been read from has no readers to lose, and so raises no doubt."""
    for each in stored:
        if each.name == each.title == wanted.title:
            return each
    doubts = [
        each
        for each in stored
        if each.id == wanted.title or ((each.id is None or each.title == wanted.title) and has_readers(each))
    ]
    if doubts:
        names = sorted(json.dumps(each.name, ensure_ascii=False) for each in doubts)
        lines = " or ".join(f"`id: {name}`" for name in names)
        raise InputError(
            f"this story has no id, so it could be a new story or the stored {' or '.join(names)} under a new title",
            path=path,
            mend=f"To keep the stored story's readers, add {lines}. If it is a new story, give it an `id` of its own",
        )
    return wanted


def _as_name(text: str) -> str:
    """Text that could be written as an id."""
    return unicodedata.normalize("NFC", _BREAKS.sub(" ", text))[:MAX_ID_LENGTH].strip()
