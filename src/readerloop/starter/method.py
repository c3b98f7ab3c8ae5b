"""A method to start from: it follows the "more of this" and "less of that" buttons, and nothing else.

    readerloop bench method.py:MyMethod moving_average --story story.yaml

To beat it, use what it ignores: `feedback.comment`, `feedback.rating` and `feedback.dwell_seconds`.
"""

from readerloop import Feedback, ReaderState, Story

STEP = 0.2  # how far one wish moves an axis, which runs from 0 to 1


class MyMethod:
    """Keeps events and derives the state from them, so that what is retracted or forgotten leaves no trace."""

    def __init__(self, story: Story) -> None:
        self.defaults = dict(story.axes)
        self.events: dict[str, dict[str, Feedback]] = {}  # by reader, then by event id
        self.retracted: dict[str, set[str]] = {}  # by reader; an event may arrive after its retraction, or again

    def observe(self, feedback: Feedback) -> None:
        """Take in one event. The same event sent twice counts once."""
        if feedback.event_id in self.retracted.get(feedback.reader, ()):
            return
        if feedback.wants:  # keep only what `state` reads: it runs for every reader and chapter
            self.events.setdefault(feedback.reader, {}).setdefault(feedback.event_id, feedback)

    def retract(self, reader: str, event_id: str) -> None:
        """Undo one event."""
        self.events.get(reader, {}).pop(event_id, None)
        self.retracted.setdefault(reader, set()).add(event_id)

    def forget(self, reader: str) -> None:
        """Erase a reader."""
        self.events.pop(reader, None)
        self.retracted.pop(reader, None)

    def state(self, reader: str, chapter: int, context: str | None) -> ReaderState:
        """What this reader would like in this chapter. Asking changes nothing."""
        preferences = dict(self.defaults)
        live = [event for event in self.events.get(reader, {}).values() if holds(event, chapter, context)]
        for event in sorted(live, key=lambda event: (event.chapter, event.event_id)):  # events may arrive late
            for axis, direction in (event.wants or {}).items():
                if axis in preferences:
                    preferences[axis] = min(1.0, max(0.0, preferences[axis] + STEP * direction))
        return ReaderState(preferences=preferences)


def holds(event: Feedback, chapter: int, context: str | None) -> bool:
    """Whether a wish bears on this chapter: it came earlier, has not expired, and is meant for this context."""
    age = chapter - event.chapter
    expired = event.ttl_chapters is not None and age > event.ttl_chapters
    return age > 0 and not expired and event.scope in (None, context)
