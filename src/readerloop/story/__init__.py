"""The story file, and its typed canon over time."""

from readerloop.story.canon import Canon, Fact
from readerloop.story.events import RATES, EventCheck, Violation, check_events
from readerloop.story.model import Story, load_story
from readerloop.story.parts import Axis, CanonEntry, Character, Constraints, Emotion, Thread, Waiver, Waypoint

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
