"""The story file, and its typed canon over time."""

from importlib import import_module
from typing import TYPE_CHECKING

from readerloop.story.model import Story, load_story
from readerloop.story.parts import Axis, CanonEntry, Character, Constraints, Emotion, Thread, Waiver, Waypoint

if TYPE_CHECKING:
    from readerloop.story.canon import Canon, Fact
    from readerloop.story.events import RATES, EventCheck, Violation, check_events

__all__ = [
    "RATES",
    "Axis",
    "Canon",
    "CanonEntry",
    "Character",
    "Constraints",
    "Emotion",
    "EventCheck",
    "Fact",
    "Story",
    "Thread",
    "Violation",
    "Waiver",
    "Waypoint",
    "check_events",
    "load_story",
]

_HOMES = {"Canon": "canon", "Fact": "canon"} | dict.fromkeys(
    ("RATES", "EventCheck", "Violation", "check_events"), "events"
)


def __getattr__(name: str) -> object:
    """The typed canon loads on first use, since most runs of `check` never need it."""
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
