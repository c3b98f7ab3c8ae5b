"""Apps with one quiet fault each, which shows only for an unusual event or late in a long history."""

import random
from collections import defaultdict, deque

from readerloop import Feedback, Story

from . import right
from .faulty import faulty


@faulty
class RetractsOneButton(right.StateLevels):
    """A retraction undoes only the first of an event's buttons."""

    def stored(self, reader: str) -> list[Feedback]:
        rest = [
            event.model_copy(update={"comment": None, "wants": dict(list(event.wants.items())[1:])})
            for event in self.events[reader].values()
            if event.wants and event.event_id in self.retracted[reader]
        ]
        return super().stored(reader) + rest


@faulty
class HearsOneButton(right.Phrases):
    """Only the first of an event's buttons is stored."""

    def observe(self, feedback: Feedback) -> None:
        super().observe(feedback.model_copy(update={"wants": dict(list((feedback.wants or {}).items())[:1])}))


@faulty
class OverflowSurvives(right.Notes):
    """What a comment has past 200 characters goes to another table, which a retraction does not reach."""

    def stored(self, reader: str) -> list[Feedback]:
        rest = [
            event.model_copy(update={"comment": event.comment[200:], "wants": None})
            for event in self.events[reader].values()
            if event.comment and event.event_id in self.retracted[reader]
        ]
        return super().stored(reader) + rest


@faulty
class RatingsIgnoreScope(right.Ratings):
    """A scope is read only from an event that has a button or a comment."""

    def is_in_scope(self, event: Feedback, context: str | None) -> bool:
        return not (event.wants or event.comment) or super().is_in_scope(event, context)


@faulty
class RatingsNeverExpire(right.Ratings):
    """An expiry is read only from an event that has a button or a comment."""

    def is_unexpired(self, event: Feedback, chapter: int) -> bool:
        return not (event.wants or event.comment) or super().is_unexpired(event, chapter)


@faulty
class Watermark(right.PlanLevels):
    """Feedback that is more than five chapters behind the reader's newest is dropped."""

    def observe(self, feedback: Feedback) -> None:
        if all(event.chapter - feedback.chapter <= 5 for event in self.events[feedback.reader].values()):
            super().observe(feedback)


@faulty
class FewTombstones(right.Phrases):
    """A retraction deletes the event, and only the last four retracted ids are remembered."""

    def __init__(self, story: Story) -> None:
        super().__init__(story)
        self.tombstones: defaultdict[str, deque[str]] = defaultdict(lambda: deque(maxlen=4))

    def observe(self, feedback: Feedback) -> None:
        if feedback.event_id not in self.tombstones[feedback.reader]:
            super().observe(feedback)

    def retract(self, reader: str, event_id: str) -> None:
        self.events[reader].pop(event_id, None)
        self.tombstones[reader].append(event_id)


@faulty
class ErasureDropsTombstones(right.StateLevels):
    """A retraction deletes the event, and erasing any reader clears everyone's retracted ids."""

    def retract(self, reader: str, event_id: str) -> None:
        self.events[reader].pop(event_id, None)
        super().retract(reader, event_id)

    def observe(self, feedback: Feedback) -> None:
        if feedback.event_id not in self.retracted[feedback.reader]:
            super().observe(feedback)

    def forget(self, reader: str) -> None:
        super().forget(reader)
        self.retracted.clear()


@faulty
class DeafAfterNine(right.Notes):
    """Feedback about a chapter after the ninth is never used."""

    def is_earlier(self, event: Feedback, chapter: int) -> bool:
        return event.chapter <= 9 and super().is_earlier(event, chapter)


@faulty
class FirstContextOnly(right.Notes):
    """A scope holds only if it is the story's first context."""

    def is_in_scope(self, event: Feedback, context: str | None) -> bool:
        return event.scope is None or event.scope == context == self.story.contexts[0]


@faulty
class ScopeIgnoresCase(right.Notes):
    """A scope matches a context in any case."""

    def is_in_scope(self, event: Feedback, context: str | None) -> bool:
        return event.scope is None or event.scope.lower() == (context or "").lower()


@faulty
class DropsLimited(right.PromptLevels):
    """An event with a scope or an expiry is dropped."""

    def observe(self, feedback: Feedback) -> None:
        if not (feedback.scope or feedback.ttl_chapters):
            super().observe(feedback)


@faulty
class LastFifteen(right.Notes):
    """The prompt holds only the last fifteen notes."""

    def notes(self, events: list[Feedback]) -> list[str]:
        return super().notes(events)[-15:]


@faulty
class RareStub(right.Notes):
    """One prompt in ten holds the first three words of a retracted comment."""

    def prompt(self, reader: str, chapter: int, context: str | None) -> str:
        undone = [event for event in self.events[reader].values() if event.event_id in self.retracted[reader]]
        stubs = [" ".join(event.comment.split()[:3]) for event in undone if event.comment and random.random() < 0.1]
        return "\n".join([super().prompt(reader, chapter, context), *stubs])


@faulty
class NoisyNoRetraction(right.LargeJitter):
    """Retractions are ignored, under noise."""

    def retract(self, reader: str, event_id: str) -> None:
        pass


@faulty
class NoisyNoErasure(right.LargeJitter):
    """Erasure is ignored, under noise."""

    def forget(self, reader: str) -> None:
        pass
