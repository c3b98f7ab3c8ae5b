"""The parts of a story. Their fields are the keys of the story file."""

from dataclasses import dataclass, field

Scalar = str | int | float | bool

DEFAULT_AXES = ("pace", "action", "romance", "humor", "mystery", "darkness", "dialogue", "description")


@dataclass(frozen=True)
class Waypoint:
    """An emotion that the story should reach, at a position from 0 to 1."""

    position: float
    emotion: str


@dataclass(frozen=True)
class Emotion:
    resolution_emotion: str | None = None
    waypoints: list[Waypoint] = field(default_factory=list)


@dataclass(frozen=True)
class Constraints:
    min_scenes: int | None = None
    max_scenes: int | None = None
    banned_words: list[str] = field(default_factory=list)
    banned_topics: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class CanonEntry:
    """A plain sentence that is true from chapter `since`, or from the start."""

    id: str
    statement: str
    since: int | None = None


@dataclass(frozen=True)
class Character:
    """A person or an object. `since` is the chapter in which `status` comes about, and dates nothing else."""

    name: str
    aliases: list[str] = field(default_factory=list)
    attributes: dict[str, Scalar | list[Scalar]] = field(default_factory=dict)
    relations: dict[str, str | list[str]] = field(default_factory=dict)
    status: str | None = None
    since: int | None = None


@dataclass(frozen=True)
class Axis:
    """Something that may adapt: the author's default, its bounds, and the words that readers use for it."""

    default: float = 0.5
    min: float = 0.0
    max: float = 1.0
    more: list[str] = field(default_factory=list)
    less: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Thread:
    """A question that the story opens in chapter `opens`, and that a reader may wait for."""

    id: str
    summary: str = ""
    opens: int = 1


@dataclass(frozen=True)
class Waiver:
    """Excuses the findings of `rule` that quote `match`."""

    rule: str
    match: str
    reason: str
