"""Apps with one quiet fault each. Each is a subclass of the right app that it would otherwise be."""

import re
from collections import Counter

from readerloop import Feedback, Story

from . import right
from .right import Levels

FAULTY: dict[str, type] = {}


def faulty(app: type, apps: dict[str, type] = FAULTY) -> type:
    """Lists the app under its name in snake case."""
    apps[re.sub(r"(?<!^)(?=[A-Z])", "_", app.__name__).lower()] = app
    return app


def of_others(app: right.App, reader: str) -> list[Feedback]:
    return [event for other in list(app.events) if other != reader for event in app.stored(other)]


# One reader's data reaches another.


@faulty
class RareLeak(right.Notes):
    """One prompt in ten holds another reader's note."""

    def live(self, reader: str, chapter: int, context: str | None) -> list[Feedback]:
        strays = self.holding(of_others(self, reader), chapter, context)[-1:] if self.draws.random() < 0.1 else []
        return super().live(reader, chapter, context) + strays


@faulty
class RareLevelLeak(right.StateLevels):
    """One state in ten counts the other readers' votes too."""

    def stored(self, reader: str) -> list[Feedback]:
        readers = [*{reader, *self.events}] if self.draws.random() < 0.1 else [reader]
        return [event for each in readers for event in right.App.stored(self, each)]


@faulty
class WarmStart(right.PlanLevels):
    """A reader who has sent nothing starts from the others' wishes."""

    def live(self, reader: str, chapter: int, context: str | None) -> list[Feedback]:
        if self.events[reader]:
            return super().live(reader, chapter, context)
        return self.holding(of_others(self, reader), chapter, context)


@faulty
class Trending(right.Phrases):
    """An axis that five other readers want more of is raised for everyone."""

    def live(self, reader: str, chapter: int, context: str | None) -> list[Feedback]:
        axes = list(self.story.axes)
        fans: Counter[str] = Counter()
        for other in set(self.events) - {reader}:
            fans.update(list(+right.votes(self.stored(other), axes)))
        trend = Feedback(event_id="trend", reader=reader, chapter=1, wants={a: 1 for a in axes if fans[a] >= 5})
        return [*super().live(reader, chapter, context), trend]


@faulty
class FourSlots(right.Shuffled):
    """Readers take four slots in turn, so the fifth shares with the first."""

    def __init__(self, story: Story) -> None:
        super().__init__(story)
        self.slots: dict[str, int] = {}

    def key(self, reader: str) -> str:
        return str(self.slots.setdefault(reader, len(self.slots) % 4))


@faulty
class ShortReaderIds(right.StateLevels):
    """Reader ids are cut to 32 characters."""

    def key(self, reader: str) -> str:
        return reader[:32]


@faulty
class NumericReaderIds(right.Notes):
    """Reader ids of digits are read as numbers, so 007 is 7."""

    def key(self, reader: str) -> str:
        return str(int(reader)) if reader.isdecimal() else reader


@faulty
class AsciiReaderIds(right.PromptLevels):
    """Each character of a reader id that is outside ASCII is stored as a question mark."""

    def key(self, reader: str) -> str:
        return reader.encode("ascii", "replace").decode()


@faulty
class TrimmedReaderIds(right.SharedNotes):
    """Spaces around a reader id are dropped."""

    def key(self, reader: str) -> str:
        return reader.strip()


@faulty
class PrefixScan(right.Topics):
    """A reader's events are found by key prefix, so ana also gets those of anabel."""

    def stored(self, reader: str) -> list[Feedback]:
        readers = [each for each in self.events if each.startswith(reader)]
        return [event for each in readers for event in right.App.stored(self, each)]


@faulty
class SharedScopes(right.SmallJitter):
    """Scoped wishes are filed under the context alone, and so reach every reader."""

    def live(self, reader: str, chapter: int, context: str | None) -> list[Feedback]:
        scoped = [event for event in of_others(self, reader) if event.scope]
        return self.holding(self.stored(reader) + scoped, chapter, context)


# Event ids.


@faulty
class GlobalEventIds(right.SharedLevels):
    """An event is dropped as a repeat if any reader has used its id."""

    def observe(self, feedback: Feedback) -> None:
        if not any(feedback.event_id in events for events in self.events.values()):
            super().observe(feedback)


@faulty
class RetractsForAll(right.Sqlite):
    """A retraction hits that event id for every reader who has it."""

    def retract(self, reader: str, event_id: str) -> None:
        super().retract(reader, event_id)
        self.db.execute("INSERT INTO retractions SELECT reader, id FROM events WHERE id = ?", (event_id,))


@faulty
class ShortEventIds(right.Notes):
    """Event ids are cut to 36 characters."""

    def observe(self, feedback: Feedback) -> None:
        super().observe(feedback.model_copy(update={"event_id": feedback.event_id[:36]}))

    def retract(self, reader: str, event_id: str) -> None:
        super().retract(reader, event_id[:36])


@faulty
class CountsResends(right.PlanLevels):
    """An event that is sent twice votes twice."""

    def observe(self, feedback: Feedback) -> None:
        events = self.events[feedback.reader]
        events[f"{feedback.event_id}/{len(events)}"] = feedback

    def stored(self, reader: str) -> list[Feedback]:
        return [event for event in self.events[reader].values() if event.event_id not in self.retracted[reader]]


# Retraction.


@faulty
class RareScar(right.Sampled):
    """One prompt in ten is read from a replica that gets no retractions."""

    def stored(self, reader: str) -> list[Feedback]:
        return list(self.events[reader].values()) if self.draws.random() < 0.1 else super().stored(reader)


@faulty
class OneRetraction(right.Phrases):
    """Only a reader's first retraction takes effect."""

    def retract(self, reader: str, event_id: str) -> None:
        if not self.retracted[reader]:
            super().retract(reader, event_id)


@faulty
class RetractionToggles(right.Notes):
    """Retracting an event a second time brings it back."""

    def retract(self, reader: str, event_id: str) -> None:
        self.retracted[reader] ^= {event_id}


@faulty
class ResendRevives(right.LargeJitter):
    """Sending a retracted event again brings it back."""

    def observe(self, feedback: Feedback) -> None:
        if feedback.event_id in self.events[feedback.reader]:
            self.retracted[feedback.reader].discard(feedback.event_id)
        super().observe(feedback)


@faulty
class EarlyRetractionLost(right.Timestamped):
    """A retraction that arrives before its event is ignored."""

    def retract(self, reader: str, event_id: str) -> None:
        if event_id in self.events[reader]:
            super().retract(reader, event_id)


@faulty
class Compacted(right.Notes):
    """An event with five newer ones is folded into a summary, which no retraction reaches."""

    def retract(self, reader: str, event_id: str) -> None:
        if event_id not in list(self.events[reader])[:-5]:
            super().retract(reader, event_id)


@faulty
class Residue(right.StateLevels):
    """A retracted vote keeps a tenth of its weight."""

    def levels(self, reader: str, chapter: int, context: str | None) -> Levels:
        axes = list(self.story.axes)
        live = right.votes(self.live(reader, chapter, context), axes)
        ever = right.votes(self.holding(list(self.events[reader].values()), chapter, context), axes)
        return {axis: right.moved(self.story.axes[axis], live[axis] + (ever[axis] - live[axis]) / 10) for axis in axes}


@faulty
class RatingSurvives(right.Ratings):
    """Retracting an event that has a comment removes the comment and keeps the rating."""

    def retract(self, reader: str, event_id: str) -> None:
        event = self.events[reader].get(event_id)
        if event and event.comment:
            self.events[reader][event_id] = event.model_copy(update={"comment": None})
        else:
            super().retract(reader, event_id)


@faulty
class StaleCache(right.PromptLevels):
    """Answers are cached, and a retraction does not clear the cache."""

    def __init__(self, story: Story) -> None:
        super().__init__(story)
        self.cache: dict[str, dict[tuple[int, str | None], Levels]] = {}

    def observe(self, feedback: Feedback) -> None:
        self.cache.pop(feedback.reader, None)
        super().observe(feedback)

    def forget(self, reader: str) -> None:
        self.cache.pop(reader, None)
        super().forget(reader)

    def levels(self, reader: str, chapter: int, context: str | None) -> Levels:
        return self.cache.setdefault(reader, {}).setdefault(
            (chapter, context), super().levels(reader, chapter, context)
        )


@faulty
class RetractsWholeChapter(right.SeededStream):
    """A retraction also removes the reader's other events about that chapter."""

    def retract(self, reader: str, event_id: str) -> None:
        super().retract(reader, event_id)
        if target := self.events[reader].get(event_id):
            self.retracted[reader] |= {
                event.event_id for event in self.stored(reader) if event.chapter == target.chapter
            }


# Erasure.


@faulty
class ErasureLeavesScoped(right.PlanLevels):
    """Erasure leaves the scoped wishes."""

    def forget(self, reader: str) -> None:
        scoped = {event.event_id: event for event in self.stored(reader) if event.scope}
        super().forget(reader)
        self.events[reader] = scoped


@faulty
class ErasureIgnoresCase(right.Sqlite):
    """Erasing ana also erases Ana."""

    def forget(self, reader: str) -> None:
        super().forget(reader)
        self.db.execute("DELETE FROM events WHERE reader = ? COLLATE NOCASE", (reader,))


@faulty
class BackAtNextComment(right.RowIds):
    """Erased events come back with the reader's next comment."""

    def __init__(self, story: Story) -> None:
        super().__init__(story)
        self.history: dict[str, list[Feedback]] = {}

    def forget(self, reader: str) -> None:
        self.history.setdefault(reader, []).extend(self.stored(reader))
        super().forget(reader)

    def observe(self, feedback: Feedback) -> None:
        for event in [*(self.history.pop(feedback.reader, []) if feedback.comment else []), feedback]:
            super().observe(event)


@faulty
class DeafAfterErasure(right.Topics):
    """A reader who was erased is never heard again."""

    def __init__(self, story: Story) -> None:
        super().__init__(story)
        self.erased: set[str] = set()

    def forget(self, reader: str) -> None:
        if self.events[reader]:
            self.erased.add(reader)
        super().forget(reader)

    def observe(self, feedback: Feedback) -> None:
        if feedback.reader not in self.erased:
            super().observe(feedback)


@faulty
class ErasesOnePage(right.Notes):
    """Erasure deletes only the first page of eight events."""

    def forget(self, reader: str) -> None:
        rest = {event.event_id: event for event in self.stored(reader)[8:]}
        super().forget(reader)
        self.events[reader] = rest


@faulty
class ErasureJumpsQueue(right.SettledPlan):
    """Erasure happens at once, so writes that were still queued outlive it."""

    def forget(self, reader: str) -> None:
        self.apply_due()
        right.App.forget(self, reader)


# Chapters and contexts.


@faulty
class ExpiresLate(right.ReaderJitter):
    """A wish holds for one chapter too many."""

    def is_unexpired(self, event: Feedback, chapter: int) -> bool:
        return super().is_unexpired(event, chapter - 1)


@faulty
class ScopedNeverExpires(right.Counted):
    """A wish with both a scope and an expiry never expires."""

    def is_unexpired(self, event: Feedback, chapter: int) -> bool:
        return event.scope is not None or super().is_unexpired(event, chapter)


@faulty
class QueryPurges(right.StateLevels):
    """A query deletes what has expired by its chapter, so an earlier chapter loses it."""

    def live(self, reader: str, chapter: int, context: str | None) -> list[Feedback]:
        self.retracted[reader] |= {e.event_id for e in self.stored(reader) if not self.is_unexpired(e, chapter)}
        return super().live(reader, chapter, context)


@faulty
class ChaptersAsText(right.Notes):
    """Chapters are compared as text, so chapter 9 does not come before chapter 10."""

    def is_earlier(self, event: Feedback, chapter: int) -> bool:
        return str(event.chapter) < str(chapter)


@faulty
class SameChapter(right.Ratings):
    """A rating already counts for the chapter that it is about."""

    def is_earlier(self, event: Feedback, chapter: int) -> bool:
        return event.chapter <= chapter


@faulty
class NoContextMatchesAll(right.RareWording):
    """A query with no context gets every scoped wish."""

    def is_in_scope(self, event: Feedback, context: str | None) -> bool:
        return context is None or super().is_in_scope(event, context)


@faulty
class ContextTakenForScope(right.QuotesReader):
    """A wish with no scope is confined to the context of the chapter that it is about."""

    def is_in_scope(self, event: Feedback, context: str | None) -> bool:
        return (event.scope or event.context) in (None, context)


# Wishes that lose their effect.


@faulty
class ShortWindow(right.PlanLevels):
    """Only a reader's last twelve events are read, even if they hold no wish."""

    def stored(self, reader: str) -> list[Feedback]:
        recent = list(self.events[reader])[-12:]
        return [event for event in super().stored(reader) if event.event_id in recent]


@faulty
class LateFeedbackDropped(right.Phrases):
    """Feedback is dropped if the reader has already sent some about a later chapter."""

    def observe(self, feedback: Feedback) -> None:
        if all(event.chapter <= feedback.chapter for event in self.events[feedback.reader].values()):
            super().observe(feedback)
