"""An author's outline, of `chapters` or of Markdown headings, as a plan with one scene for each chapter."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from readerloop.checks.plan.schema import is_typed_event
from readerloop.core.errors import InputError
from readerloop.core.files import Document, Unreadable, read_text
from readerloop.core.files.document import MAX_DEPTH, Key, Place
from readerloop.core.files.sources import MAX_NOT_JSON
from readerloop.core.files.validation import KeyPath
from readerloop.story.deaths import chapter_named
from readerloop.story.markdown import SUFFIXES, Section, is_markdown, sections_in

_PLAN_KEYS = ("arcs", "scenes", "chapters", "outline")
_DIVISIONS = ("acts", "parts")
_NO_STORY = ("id", "number", "chapter", "pov", "status", "characters", "cast", "tags")
_MAX_SKIPPED = 5000


@dataclass
class _Chapter:
    title: str
    line: int
    number: int | None = None
    parts: dict[str, list[tuple[Any, int]]] = field(default_factory=dict)
    """Its `theme`, `objective`, `beats` and `events`, each with its line."""

    def add(self, key: str, value: object, line: int) -> None:
        self.parts.setdefault(key, []).append((value, line))


def as_plan(document: Document) -> Document:
    """The document itself, unless it has `chapters` in the place of scenes."""
    found = list(_chapters_in(document.data, ()))
    if not found:
        return document
    chapters = []
    for keys, item in found:
        given = _lowered(item)
        title = str(keys[-1]) if isinstance(keys[-1], str) else item if isinstance(item, str) else given.get("title")
        number = str(given.get("chapter", given.get("number")))
        chapter = _Chapter(str(title or ""), document.line_of(*keys) or 1)
        chapter.number = _number_in(number) or _number_in(chapter.title)
        _gather(chapter, item, keys, document, "objective")
        chapters.append(chapter)
    return _plan(chapters, document, {key: value for key, value in document.data.items() if _is_kept(key)})


def with_outlines(documents: Iterable[Document | Unreadable]) -> Iterator[Document | Unreadable]:
    """Each Markdown file that holds no plan as data is read again, as an outline."""
    for path, group in groupby(documents, lambda each: each.path if isinstance(each, Document) else each.error.path):
        if path is None or not str(path).lower().endswith(SUFFIXES):
            yield from group
            continue
        read = list(group)
        is_data = any(isinstance(each, Document) and _lowered(each.data).keys() & _PLAN_KEYS for each in read)
        outline = None if is_data else outline_in_file(str(path))
        yield from [outline] if outline else read


def outline_in_file(path: str) -> Document | None:
    try:
        return outline_in(read_text(path), path) if path.lower().endswith(SUFFIXES) else None
    except InputError:  # reading it as data says why
        return None


def outline_in(text: str, path: str) -> Document | None:
    """`None` if the text is no outline in Markdown."""
    if len(text) > MAX_NOT_JSON or not is_markdown(text):
        return None
    sections = sections_in(text)
    level = _chapter_level(sections)
    chapters: list[_Chapter] = []
    is_numbered = any(_number_in(each.title) for each in sections if each.level == level)
    outside = _Chapter("", 1)
    current = outside
    for section in sections:
        is_extra = (
            is_numbered and not _number_in(section.title) and not re.match(r"(?i)(?:pro|epi)logue", section.title)
        )
        if section.level == level and not is_extra:
            current = _Chapter(section.title, section.number, _number_in(section.title))
            chapters.append(current)
        elif level is None or section.level <= level:
            current = outside
        current.add("beats", section.title, section.number)
        for line in section.lines:
            if level is None and (number := _number_in(line.text) or line.ordinal):
                current = _Chapter(line.text, line.number, number)
                chapters.append(current)
            theme = re.match(r"(?i)themes?: (.+)", line.text)
            current.add("theme" if theme else "objective", theme[1] if theme else line.text, line.number)
    return _plan(chapters, Document(None, path), {}, outside) if chapters else None


def _chapter_level(sections: list[Section]) -> int | None:
    """The level of the headings that are chapters, or `None` if lines are."""
    for is_chapter in (
        lambda title: chapter_named(title[:20].lower()) and not title.lower().startswith("scene"),
        _number_in,
    ):
        if levels := [each.level for each in sections if is_chapter(each.title)]:
            return min(levels)
    lines = [line for each in sections for line in each.lines]
    numbers = [number for line in lines if (number := _number_in(line.text) or line.ordinal)]
    if len(set(numbers)) == len(numbers) > 1:  # lists that each start again are beats
        return None
    levels = [each.level for each in sections[1:] if not re.match(r"(?i)(?:act|part|book) \w+\b", each.title)]
    return min((level for level in set(levels) if levels.count(level) > 1), default=None)


def _number_in(title: str) -> int | None:
    if found := re.match(r"(\d{1,4})(?:$|[.:)] | [-–—|] )", title):
        return int(found[1])
    return chapter_named(title[:30].lower()) if title.lower().startswith(("ch", "ep", "scene")) else None


def _lowered(value: object) -> dict[str, Any]:
    return {str(key).strip().lower(): each for key, each in value.items()} if isinstance(value, Mapping) else {}


def _is_kept(key: object) -> bool:
    return str(key).strip().lower() not in (*_PLAN_KEYS, *_DIVISIONS)


def _members(value: object) -> Iterable[tuple[Key, Any]]:
    if isinstance(value, Mapping):
        return ((str(key), each) for key, each in value.items())
    return enumerate(value) if isinstance(value, list | tuple) else ()


def _chapters_in(data: object, keys: KeyPath) -> Iterator[tuple[KeyPath, Any]]:
    given = _lowered(data)
    if not given or given.get("arcs") or given.get("scenes") or len(keys) > 4:
        return
    for key, value in _members(data):
        word = str(key).strip().lower()
        if word == "chapters" or (word == "outline" and isinstance(value, list)):
            yield from (((*keys, key, own), item) for own, item in _members(value) if item is not None)
        elif word == "outline":
            yield from _chapters_in(value, (*keys, key))
        elif word in _DIVISIONS:
            for own, division in _members(value):
                yield from _chapters_in(division, (*keys, key, own))


def _gather(chapter: _Chapter, value: object, keys: KeyPath, document: Document, kind: str) -> None:
    """All the text of a chapter counts, whatever its key."""
    if isinstance(value, str):
        chapter.add(kind, value, document.line_of(*keys) or 1)
    elif "events" in keys and is_typed_event(value):
        chapter.add("events", value, document.line_of(*keys) or 1)
    elif len(keys) < MAX_DEPTH // 10:
        for key, each in _members(value):
            word = str(key).lower()
            if word not in _NO_STORY or (word == "chapter" and " " in str(each)):
                inner = {"theme": "theme", "themes": "theme", "title": "beats", "beats": "beats"}.get(word, kind)
                _gather(chapter, each, (*keys, key), document, inner)


def _plan(
    chapters: list[_Chapter], source: Document, kept: dict[Any, Any], outside: _Chapter | None = None
) -> Document:
    """A prologue is part of chapter 1, and a chapter that is left out is an empty scene, so that numbers hold."""
    scenes: list[_Chapter] = []
    skipped = 0
    for index, chapter in enumerate(chapters):
        if index == 1 and (
            chapter.number == 1 != chapters[0].number or chapters[0].title.lower().startswith("prologue")
        ):
            for key, values in scenes.pop().parts.items():
                chapter.parts[key] = values + chapter.parts.get(key, [])
        gap = max(0, (chapter.number or 0) - len(scenes) - 1)
        if (skipped := skipped + gap) <= _MAX_SKIPPED:
            scenes += [_Chapter("", chapter.line) for _ in range(gap)]
        scenes.append(chapter)
    arc = _Chapter("", chapters[0].line)
    for key, values in outside.parts.items() if outside else ():
        arc.parts.setdefault("theme" if key == "theme" else "progression", []).extend(values)
    for scene in scenes:
        arc.parts.setdefault("theme", []).extend(scene.parts.pop("theme", []))
    data, places = _written(arc)
    written = [_written(scene) for scene in scenes]
    data["scenes"] = [scene for scene, _ in written]
    places["scenes"] = Place(arc.line, {at: Place(scenes[at].line, inside) for at, (_, inside) in enumerate(written)})
    top: dict[Key, Place] = {str(key): Place(source.line_of(str(key)) or 1) for key in kept}
    top["arcs"] = Place(arc.line, {0: Place(arc.line, places)})
    return Document({**kept, "arcs": [data]}, source.path, source.name, Place(1, top))


def _written(chapter: _Chapter) -> tuple[dict[str, Any], dict[Key, Place]]:
    data = {key: [value for value, _ in values] for key, values in chapter.parts.items()}
    return data, {
        key: Place(chapter.line, {at: Place(line) for at, (_, line) in enumerate(values)})
        for key, values in chapter.parts.items()
    }
