"""A plan, cut down to the parts that are checked.

Each part remembers where it stands, by the keys of the schema. `schema.as_written` gives those of the file.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from readerloop.core.files.validation import KeyPath

_QUOTED_WHOLE = 200
_CONTEXT = 60


@dataclass
class PlanText:
    """One text of a plan, as written and as compared."""

    keys: KeyPath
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


class EmotionPoint(NamedTuple):
    """One point of the emotion trajectory."""

    position: float
    emotion: PlanText


@dataclass
class Plan:
    arcs: list[KeyPath] = field(default_factory=list)
    scenes: int = 0
    stated_scenes: int | None = None
    themes: list[PlanText] = field(default_factory=list)
    progressions: list[PlanText] = field(default_factory=list)
    objectives: list[PlanText] = field(default_factory=list)
    descriptions: list[PlanText] = field(default_factory=list)
    """Every progression, objective, conflict and action."""
    scene_texts: list[list[PlanText]] = field(default_factory=list)
    """The descriptions of each scene."""
    scene_keys: list[KeyPath] = field(default_factory=list)
    trajectory: list[EmotionPoint] = field(default_factory=list)
    events: dict[int, dict[KeyPath, object]] = field(default_factory=dict)
    """The events of each scene that has some, by the scene's number from 1."""
    slips: dict[tuple[str, str], list[KeyPath]] = field(default_factory=dict)
    """Where each misspelt key stands, by that key and the one that was meant."""
    unread_beats: list[KeyPath] = field(default_factory=list)
    """The longest text of each beat that has no action."""

    @property
    def stated_scenes_keys(self) -> KeyPath:
        return () if self.stated_scenes is None else ("scene_count",)

    @property
    def arcs_keys(self) -> KeyPath:
        """Where to point when the arcs as a whole lack something."""
        return self.arcs[0] if self.arcs else ()
