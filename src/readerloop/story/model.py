"""A story: what may adapt, what must hold, and what is planned."""

import json
import os
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import asdict, dataclass, field
from hashlib import sha256
from typing import Any, Self

from readerloop.core.errors import InputError, shown, unknown_name
from readerloop.core.files import Document
from readerloop.core.files.validation import spelled
from readerloop.core.records import WishKind
from readerloop.core.results import Finding
from readerloop.story.bible import Unread
from readerloop.story.file import FORMAT_VERSION, KEYS, StoryReader
from readerloop.story.formats import story_document
from readerloop.story.outline import scenes_of
from readerloop.story.parts import ADAPTS, Axis, CanonEntry, Character, Constraints, Emotion, Thread, Waiver


@dataclass(frozen=True, init=False, repr=False)
class Story:
    """A story, or a brief for `check`. It takes the keys of the story file, all optional, and cannot be changed.

    >>> story = Story(themes="debt", axes={"pace": 0.7})
    >>> story.themes, story.axes, len(Story().axes)
    (['debt'], {'pace': 0.7}, 8)
    """

    id: str | None
    title: str | None
    themes: list[str]
    emotion: Emotion
    constraints: Constraints
    canon: list[CanonEntry]
    characters: list[Character]
    axis_specs: dict[str, Axis]
    adapts: list[WishKind]
    contexts: list[str]
    threads: list[Thread]
    outline: dict[str, Any] | None
    waivers: list[Waiver]
    warnings: list[Finding] = field(compare=False)
    _scenes: list[dict[str, Any]] = field(compare=False)
    _reader: StoryReader = field(compare=False)

    def __init__(self, /, **keys: Any) -> None:
        self._read(Document(keys))

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """The story in a mapping of any shape that a story file may have."""
        return cls._from_document(Document(data))

    @classmethod
    def _from_document(cls, document: Document) -> Self:
        story = cls.__new__(cls)
        story._read(document)
        return story

    def _read(self, document: Document) -> None:
        reader = StoryReader(document)
        vars(self).update(
            {key: getattr(reader.file, key) for key in KEYS if key != "axes"},
            axis_specs=reader.file.axes,
            warnings=reader.warnings,
            _scenes=list(scenes_of(reader.file.outline or {}).values()),
            _reader=reader,
        )

    @property
    def axes(self) -> dict[str, float]:
        """Each axis's name and default."""
        return {name: axis.default for name, axis in self.axis_specs.items()}

    @property
    def path(self) -> str | None:
        """The file that the story was read from, as typed."""
        return self._reader.document.path

    @property
    def unread(self) -> list[Unread]:
        """The keys and passages of the file that are no part of the story, beside those in `warnings`."""
        return self._reader.unread()

    @property
    def is_interpreted(self) -> bool:
        """Whether its facts had to be sorted out of another format, or out of keys of the author's own."""
        return self._reader.is_interpreted

    @property
    def scene_count(self) -> int:
        """How many chapters the outline covers."""
        return len(self._scenes)

    def scene(self, chapter: int) -> dict[str, Any] | None:
        """A copy of the outline's scene for this chapter, counted from 1."""
        return deepcopy(self._scenes[chapter - 1]) if 1 <= chapter <= len(self._scenes) else None

    def line_of(self, *keys: str | int) -> int | None:
        """The line of a part, such as `("canon", 2)` for `story.canon[2]`, whatever the shape of the file."""
        document = self._reader.document
        return document.line_of(*spelled(document.data, self._reader.origin(keys)))

    def to_dict(self) -> dict[str, Any]:
        """The story as plain JSON data, which `from_dict` reads back."""
        axes = {
            name: axis.default if axis == Axis(axis.default) else asdict(axis) for name, axis in self.axis_specs.items()
        }
        return {
            "format_version": FORMAT_VERSION,
            **({"id": self.id} if self.id else {}),
            "title": self.title,
            "themes": list(self.themes),
            "emotion": asdict(self.emotion),
            "constraints": asdict(self.constraints),
            "canon": [dict(vars(entry)) for entry in self.canon],
            "characters": [
                {key: value for key, value in asdict(character).items() if value or key != "description"}
                for character in self.characters
            ],
            "axes": axes,
            **({} if self.adapts == ADAPTS else {"adapts": list(self.adapts)}),
            "contexts": list(self.contexts),
            "threads": [asdict(thread) for thread in self.threads],
            "outline": deepcopy(self.outline),
            "waivers": [asdict(waiver) for waiver in self.waivers],
        }

    def replace(self, **keys: Any) -> Self:
        """A new story with these keys of the story file replaced. It belongs to no file."""
        for key in keys:
            if key not in KEYS:
                raise unknown_name("story key", key, KEYS)
        return self.from_dict(self.to_dict() | keys)

    def __hash__(self) -> int:
        return hash((self.title, len(self.canon), len(self._scenes), frozenset(self.axis_specs)))

    def __repr__(self) -> str:
        return f"<Story {self.title!r}: {len(self.axis_specs)} axes, {len(self._scenes)} scenes>"


def load_story(path: str | os.PathLike[str]) -> Story:
    """The story in a story file, a Markdown bible, a character card or a lorebook.

    Bad input raises `InputError` with the file, line, cause and mend.
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"the path is {shown(path)}", mend="Name a file, or pass data to Story.from_dict")
    return Story._from_document(story_document(path))


def story_digest(story: Story) -> str:
    """What tells two stories apart, wherever their files were.

    The `id` only says where a store keeps the readers, so runs from before and after it was added still compare.
    """
    content = {key: value for key, value in story.to_dict().items() if key != "id"}
    return sha256(json.dumps(content, default=str).encode()).hexdigest()[:16]
