"""A plan, cut down to the parts that are checked. Each part remembers where it stands in its file."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

Keys = tuple[str | int, ...]
"""The way from the top of a document to one of its values."""

_QUOTED_WHOLE = 200
_CONTEXT = 60


@lru_cache(maxsize=1024)
def place(keys: Keys) -> str:
    """The keys as a message shows them.

    >>> place(("arcs", 0, "theme"))
    'arcs[0].theme'
    """
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys).lstrip(".") or "the plan"


@dataclass
class Passage:
    """One text of a plan, as written and as compared."""

    keys: Keys
    written: str
    folded: str

    @cached_property
    def _on_one_line(self) -> str:
        return " ".join(self.written.split())

    def quote(self, start: int = 0, end: int = 0) -> str:
        """The text, or of a long text the part around `folded[start:end]`."""
        text = self._on_one_line
        if len(text) <= _QUOTED_WHOLE:
            return text
        if len(text) != len(self.folded):  # folding has moved the offsets, so they hold only in the folded text
            text = self.folded
        start, end = max(0, start - _CONTEXT), end + _CONTEXT
        return ("..." if start else "") + text[start:end] + ("..." if end < len(text) else "")


class Point(NamedTuple):
    """One point of the emotion trajectory."""

    position: float
    emotion: Passage


class Part(NamedTuple):
    """A value and its place."""

    keys: Keys
    value: object


@dataclass
class Plan:
    arcs: list[Keys] = field(default_factory=list)
    scenes: int = 0
    stated_scenes: int | None = None
    stated_scenes_keys: Keys = ()
    themes: list[Passage] = field(default_factory=list)
    progressions: list[Passage] = field(default_factory=list)
    objectives: list[Passage] = field(default_factory=list)
    descriptions: list[Passage] = field(default_factory=list)
    """Every progression, objective, conflict and action."""
    scene_texts: list[list[Passage]] = field(default_factory=list)
    """The descriptions of each scene."""
    trajectory: list[Point] = field(default_factory=list)
    events: dict[int, list[Part]] = field(default_factory=dict)
    """The events of each scene that has some, by the scene's number from 1."""
    slips: dict[tuple[str, str], list[Keys]] = field(default_factory=dict)
    """Where each misspelt key stands, by that key and the one that was meant."""
    unread_beats: list[Keys] = field(default_factory=list)
    """The longest text of each beat that has no action."""

    @property
    def arcs_keys(self) -> Keys:
        """Where to point when the arcs as a whole lack something."""
        return self.arcs[0] if self.arcs else ()
