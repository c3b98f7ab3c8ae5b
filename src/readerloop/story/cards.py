"""SillyTavern's character cards, and the lorebooks of SillyTavern and NovelAI."""

import re
from collections.abc import Mapping
from typing import Any
from unicodedata import normalize

from readerloop.core.files import Document
from readerloop.core.files.validation import KeyPath, wrong
from readerloop.story.bible import Bible, Unread
from readerloop.story.fields import as_list
from readerloop.story.labels import is_name, tells_of_a_person

_STORY_KEYS = {"canon", "characters", "cast", "themes", "intent", "axes", "outline", "constraints", "emotion", "title"}
_CARD_KEYS = {"description", "personality", "first_mes", "mes_example", "char_persona"}
_ABOUT = ("description", "personality", "char_persona")


def card_or_lorebook(document: Document) -> Bible | None:
    """`None` if the document is neither."""
    data, keys = document.data, KeyPath()
    if not isinstance(data, Mapping) or _STORY_KEYS & {str(key).strip().lower() for key in data}:
        return None
    is_card = str(data.get("spec")).startswith("chara_card")
    if "spec" in data and isinstance(data.get("data"), Mapping):
        data, keys = data["data"], ("data",)
    if _entries(data) and not is_card:
        reader = _Reader(document, "")
        reader.lorebook(data, keys)
    elif is_card or (data.keys() & {"name", "char_name"} and data.keys() & _CARD_KEYS):
        name = data.get("name") or data.get("char_name")
        if not isinstance(name, str) or not name.strip():
            raise wrong(name, "Give the card its character's name").placed(document, (*keys, "name"), "the card")
        reader = _Reader(document, " ".join(normalize("NFC", name).split()))
        reader.card(data, keys)
    else:
        return None
    return reader.bible


def _entries(book: object) -> dict[str | int, Mapping[str, Any]]:
    entries = book.get("entries") if isinstance(book, Mapping) else None
    found = entries.items() if isinstance(entries, Mapping) else enumerate(as_list(entries))
    return {key: each for key, each in found if isinstance(each, Mapping) and each.keys() & {"content", "text"}}


class _Reader:
    def __init__(self, document: Document, name: str) -> None:
        self.bible = Bible(document.path)
        self._document = document
        self._name = name

    def card(self, card: Mapping[str, Any], keys: KeyPath) -> None:
        self.bible.tell(self._name, None, self._line(*keys, "name"))
        for key, value in card.items():
            line = self._line(*keys, key)
            if key in _ABOUT and isinstance(value, str):
                self.bible.tell(self._name, {"description": self._filled(value)}, line)
            elif key == "nickname":
                self.bible.tell(self._name, {key: value}, line)
            elif key in ("scenario", "world_scenario") and isinstance(value, str):
                self.bible.add("canon", self._filled(value), line)
            elif key == "character_book" and _entries(value):
                self.lorebook(value, (*keys, key))
            elif value and key not in ("name", "char_name"):
                self.bible.unread.append(Unread(str(key), line))

    def lorebook(self, book: Mapping[str, Any], keys: KeyPath) -> None:
        for index, entry in _entries(book).items():
            key = "content" if "content" in entry else "text"
            text, line = self._filled(str(entry[key] or "")), self._line(*keys, "entries", index, key)
            triggers = [self._filled(str(each)).strip() for each in as_list(entry.get("keys") or entry.get("key"))]
            titles = [self._filled(str(entry.get(each) or "")).strip() for each in ("displayName", "name", "comment")]
            if entry.get("disable") is True or entry.get("enabled") is False:
                title = next(filter(None, [*titles, *triggers]), index)
                self.bible.unread.append(Unread(f"{title} (switched off)", line))
            elif name := _subject(titles, triggers, text):
                short = [each for each in triggers if is_name(each) and each != name and each[:3] == name[:3]]
                self.bible.tell(name, {"aliases": short, "description": text}, line)
            else:
                self.bible.add("canon", text, line)

    def _filled(self, text: str) -> str:
        text = re.sub(r"(?i)\{\{char\}\}|<bot>|<char>", lambda found: self._name or found[0], normalize("NFC", text))
        return re.sub(r"(?i)\{\{user\}\}|<user>", "the user", text).replace("\r\n", "\n")

    def _line(self, *keys: str | int) -> int:
        return self._document.line_of(*keys) or 1


def _subject(titles: list[str], triggers: list[str], text: str) -> str | None:
    """Whom an entry is about, if it is about one person. A title such as "Backstory" is no key, nor in the text."""
    known = set(re.findall(r"\w+", " ".join([*(each.title() for each in triggers), text])))
    names = [each for each in titles if is_name(each) and set(each.split()) & known]
    name = next(iter(names or filter(is_name, triggers)), None)
    is_person = name and not re.match(r"The |.*['’]s\b", name) and tells_of_a_person(text)
    return name if is_person else None
