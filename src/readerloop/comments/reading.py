"""What a comment asks for. A chat model's reading is stored with its event, so these fields are a stored format."""

from dataclasses import dataclass
from typing import Literal

from readerloop.core.records import WishKind

MILD, PLAIN, STRONG = 0.25, 0.5, 1.0


@dataclass(frozen=True, slots=True)
class AxisWish:
    """A wish that moves an axis."""

    axis: str
    direction: Literal[-1, 1]
    strength: float = PLAIN
    """From `MILD` ("a bit") to `STRONG` ("far too", "no more")."""
    scope: str | None = None
    """The context that it is limited to."""
    chapters: int | None = None
    """How many chapters it is to hold for."""


@dataclass(frozen=True, slots=True)
class Request:
    """Any other wish, before the engine has decided what to do about it. The fields are those of `Wish`."""

    kind: WishKind
    subject: str | None
    direction: Literal[-1, 1]
    detail: str | None = None
    scope: str | None = None
    chapters: int | None = None
    sure: bool = True
    """If not, it is only suggested to the reader. A request of the kind `axis` is never sure."""


@dataclass(frozen=True, slots=True)
class Demand:
    """A request that a character of the story live again or die."""

    entity: str
    status: Literal["alive", "dead"]


@dataclass(frozen=True, slots=True)
class Reading:
    wishes: tuple[AxisWish, ...] = ()
    threads: tuple[str, ...] = ()
    """Ids of the threads asked after."""
    demands: tuple[Demand, ...] = ()
    tone: float = 0.0
    """What the words say of the chapter, taken at face value: from -1, hated it, to 1, loved it."""
    irony: float = 0.0
    """From 0 to 1, how much the wording itself suggests that the opposite is meant. Wishes stay at face value."""
    requests: tuple[Request, ...] = ()
    """In the order in which they were made. Each of `demands` is a plot wish too, and is not repeated here."""
    unread: bool = False
    """Whether it seems to ask for something that none of these holds."""
