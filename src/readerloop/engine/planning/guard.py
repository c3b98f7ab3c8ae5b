"""The canon guard: what the outline may do in a chapter, and why a reader's request cannot be granted."""

from dataclasses import dataclass
from threading import Lock
from typing import Any

from readerloop.checks.prose import canon_of
from readerloop.comments import Demand, Reading
from readerloop.core.records import Feedback, StoryEvent
from readerloop.core.text import find_phrase, fold
from readerloop.engine.model.expiry import REFUSAL_CHAPTERS, last_chapter
from readerloop.story import Canon, Story, Violation, check_events
from readerloop.story.outline import scene_events


@dataclass(frozen=True, slots=True)
class Request:
    """A demand on a character, or a banned word or topic that a comment brought up."""

    event_id: str
    scope: str | None
    last: int
    wish: Demand | str


@dataclass(frozen=True, slots=True)
class Outlined:
    """One chapter of the outline, held against the canon that the chapters before it left."""

    canon: Canon
    events: list[StoryEvent]
    refused: list[Violation]


class Guard:
    def __init__(self, story: Story) -> None:
        self._story = story
        self._banned = [*story.constraints.banned_topics, *story.constraints.banned_words]
        self._chapters: list[Outlined] = []
        self._next = canon_of(story)
        self._lock = Lock()

    def outlined(self, chapter: int) -> Outlined:
        with self._lock:
            while len(self._chapters) < min(chapter, self._story.scene_count):
                number = len(self._chapters) + 1
                events = scene_events(self._story.scene(number) or {})
                check = check_events(self._next, events, number)
                refused = {each.index: each for each in check.violations if each.severity == "error"}
                kept = [event for index, event in enumerate(events) if index not in refused]
                self._chapters.append(Outlined(self._next, kept, list(refused.values())))
                self._next = check.canon
            return self._chapters[chapter - 1] if chapter <= len(self._chapters) else Outlined(self._next, [], [])

    def requests_in(self, event: Feedback, reading: Reading) -> list[Request]:
        text = fold(event.comment) if event.comment and self._banned else ""
        banned = [phrase for phrase in self._banned if text and any(find_phrase(text, fold(phrase)))]
        wishes: list[Demand | str] = [*reading.demands, *banned]
        last = last_chapter(event.chapter, min(event.ttl_chapters or REFUSAL_CHAPTERS, REFUSAL_CHAPTERS))
        return [Request(event.event_id, event.scope, last, wish) for wish in wishes]

    def refusals(self, requests: list[Request], chapter: int, context: str | None) -> list[dict[str, Any]]:
        outlined = self.outlined(chapter)
        refusals = [
            _refusal(f"the outline's event for {each.event.entity}", _reason(each)) for each in outlined.refused
        ]
        for request in requests:
            if chapter <= request.last and request.scope in (None, context):
                wish = request.wish
                if isinstance(wish, str):
                    refusals.append(_refusal(wish, "The story's constraints ban it.", request.event_id))
                elif reason := _objection(wish, outlined.canon, chapter):
                    refusals.append(_refusal(f"{wish.entity} {wish.status}", reason, request.event_id))
        return refusals


def _objection(demand: Demand, canon: Canon, chapter: int) -> str | None:
    event = StoryEvent(kind="status", entity=demand.entity, value=demand.status)
    for violation in check_events(canon, [event], chapter).violations:
        return _reason(violation)
    return None


def _reason(violation: Violation) -> str:
    """Without the fact's source, since a plan may be shown to people who should not see the server's paths."""
    fact = violation.fact
    if fact is None:
        return "Neither canon nor the outline has it."
    return f"Canon forbids it: {fact.claim}" + (f" as of chapter {fact.since}." if fact.since else ".")


def _refusal(request: str, reason: str, *sources: str) -> dict[str, Any]:
    return {"request": request, "reason": reason, "sources": list(sources)}
