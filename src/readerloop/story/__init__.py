"""The story file, and its typed canon over time."""

from readerloop.story.model import Story, load_story
from readerloop.story.parts import Axis, CanonEntry, Character, Constraints, Emotion, Thread, Waiver, Waypoint

__all__ = [
    "Axis",
    "CanonEntry",
    "Character",
    "Constraints",
    "Emotion",
    "Story",
    "Thread",
    "Waiver",
    "Waypoint",
    "load_story",
]
