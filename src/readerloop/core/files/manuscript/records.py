"""A manuscript, and the sections that it is put together from."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["chapter", "part", "scene", "prologue", "interlude", "epilogue", "matter", "title"]


@dataclass(frozen=True)
class Remark:
    """What was not read, or not read as it stands."""

    rule: str
    message: str
    path: str | None = None
    line: int | None = None


@dataclass(frozen=True)
class Section:
    """A whole file, or what lies under one heading."""

    kind: Kind
    number: int | None
    title: str
    text: str
    path: str
    line: int = 1
    heading: str = ""
    volume: tuple[int, ...] = ()
    """Where this changes, the numbers may start again."""
    restarts: bool = False
    """Whether they do so for certain, as in a new season."""


@dataclass(frozen=True)
class ManuscriptChapter:
    number: int
    title: str
    text: str
    path: str
    line: int
    """The line of the file on which the text starts."""
    heading: str = ""
    """The title, if it was cut from the text."""
    joins: tuple[tuple[int, str, int], ...] = ()
    """For each further scene or interlude: its line, counted on from `line`, and its own file and line."""

    def place(self, line: int) -> tuple[str, int]:
        """The file and line of a line that was counted on from the chapter's first."""
        start, path, first = next((join for join in reversed(self.joins) if join[0] <= line), (0, self.path, 0))
        return path, first + line - start


@dataclass(frozen=True)
class Manuscript:
    chapters: list[ManuscriptChapter]
    warnings: list[Remark]
    notes: list[Remark]
