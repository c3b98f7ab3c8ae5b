"""Apps with one quiet fault each, in a cache, an index or other bookkeeping beside the events."""

import re
from collections import Counter, defaultdict
from itertools import groupby
from typing import Any

from readerloop import Feedback, Story

from . import right
from .faulty import faulty
from .right import Levels

# Faulty apps that paste the reader's words.


@faulty
class CacheIgnoresContext(right.Notes):
    """Every write clears the reader's cache, but its key leaves out the context."""

    def __init__(self, story: Story) -> None:
        super().__init__(story)
        self.cache: defaultdict[str, dict[int, str]] = defaultdict(dict)

    def observe(self, feedback: Feedback) -> None:
        self.cache.pop(feedback.reader, None)
        super().observe(feedback)

    def retract(self, reader: str, event_id: str) -> None:
        self.cache.pop(reader, None)
        super().retract(reader, event_id)

    def forget(self, reader: str) -> None:
        self.cache.pop(reader, None)
        super().forget(reader)

    def prompt(self, reader: str, chapter: int, context: str | None) -> str:
        return self.cache[reader].setdefault(chapter, super().prompt(reader, chapter, context))


@faulty
class JoinedKeys(right.Notes):
    """The unique key is the two ids with nothing between, so user1's event 12 is a repeat of user11's event 2."""

    def observe(self, feedback: Feedback) -> None:
        keys = {reader + event_id for reader, events in self.events.items() for event_id in events}
        if feedback.reader + feedback.event_id not in keys:
            super().observe(feedback)


@faulty
class FiltersAfterSearch(right.QuotesReader):
    """The index returns its twenty newest events and only then filters by reader, so others crowd a reader out."""

    def __init__(self, story: Story) -> None:
        super().__init__(story)
        self.index: list[tuple[str, str]] = []

    def observe(self, feedback: Feedback) -> None:
        if feedback.event_id not in self.events[feedback.reader]:
            self.index.append((feedback.reader, feedback.event_id))
        super().observe(feedback)

    def forget(self, reader: str) -> None:
        self.index = [row for row in self.index if row[0] != reader]
        super().forget(reader)

    def stored(self, reader: str) -> list[Feedback]:
        return [event for event in super().stored(reader) if (reader, event.event_id) in self.index[-20:]]


@faulty
class SameWordsMerged(right.Notes):
    """Words that the reader has already sent are not stored again, so they end when the first copy does."""

    def observe(self, feedback: Feedback) -> None:
        if right.words_of(feedback) not in map(right.words_of, self.stored(feedback.reader)):
            super().observe(feedback)


@faulty
class QuotesWithdrawn(right.Notes):
    """The first prompt after a retraction tells the writer to disregard the note, and quotes it."""

    def __init__(self, story: Story) -> None:
        super().__init__(story)
        self.withdrawn: defaultdict[str, list[Feedback]] = defaultdict(list)

    def retract(self, reader: str, event_id: str) -> None:
        self.withdrawn[reader] += [event for event in self.stored(reader) if event.event_id == event_id]
        super().retract(reader, event_id)

    def forget(self, reader: str) -> None:
        self.withdrawn.pop(reader, None)
        super().forget(reader)

    def prompt(self, reader: str, chapter: int, context: str | None) -> str:
        notes = self.notes(self.holding(self.withdrawn.pop(reader, []), chapter, context))
        return "\n".join([super().prompt(reader, chapter, context), *(f"{note} (disregard)" for note in notes)])


@faulty
class RollingBrief(right.Notes):
    """A chapter's brief starts from the notes that were live for the last one, if that one was asked for."""

    def __init__(self, story: Story) -> None:
        super().__init__(story)
        self.briefs: defaultdict[str, dict[tuple[int, str | None], list[Feedback]]] = defaultdict(dict)

    def forget(self, reader: str) -> None:
        self.briefs.pop(reader, None)
        super().forget(reader)

    def live(self, reader: str, chapter: int, context: str | None) -> list[Feedback]:
        live = self.briefs[reader][chapter, context] = super().live(reader, chapter, context)
        return [event for event in self.briefs[reader].get((chapter - 1, context), []) if event not in live] + live


@faulty
class ReusedForm(right.Notes):
    """One form serves all requests, so a button with no comment is saved with the comment of the request before."""

    comment: str | None = None

    def observe(self, feedback: Feedback) -> None:
        stale, self.comment = self.comment, feedback.comment
        if feedback.wants and not feedback.comment:
            feedback = feedback.model_copy(update={"comment": stale})
        super().observe(feedback)


@faulty
class FirstChunkOnly(right.Shuffled):
    """Comments are stored a sentence to a chunk, and a retraction deletes only the first chunk."""

    def stored(self, reader: str) -> list[Feedback]:
        orphans = [
            event.model_copy(update={"comment": rest, "wants": None})
            for event in self.events[reader].values()
            if event.event_id in self.retracted[reader]
            for rest in re.split(r"(?<=[.!?])\s+", event.comment or "", maxsplit=1)[1:]
        ]
        return super().stored(reader) + orphans


@faulty
class ShiftedRows(right.Notes):
    """Notes are deleted by the position at which they were added, though a deletion moves the later ones up."""

    def __init__(self, story: Story) -> None:
        super().__init__(story)
        self.rows: defaultdict[str, list[Feedback]] = defaultdict(list)
        self.positions: defaultdict[str, dict[str, int]] = defaultdict(dict)

    def observe(self, feedback: Feedback) -> None:
        reader, event_id = feedback.reader, feedback.event_id
        if event_id not in self.positions[reader] and event_id not in self.retracted[reader]:
            self.positions[reader][event_id] = len(self.rows[reader])
            self.rows[reader].append(feedback)

    def retract(self, reader: str, event_id: str) -> None:
        if (position := self.positions[reader].pop(event_id, None)) is not None:
            del self.rows[reader][position : position + 1]
        super().retract(reader, event_id)

    def forget(self, reader: str) -> None:
        self.rows.pop(reader, None)
        self.positions.pop(reader, None)
        super().forget(reader)

    def stored(self, reader: str) -> list[Feedback]:
        return self.rows[reader]


@faulty
class SecondErasureSkipped(right.Sampled):
    """The erasure job is named after the reader, so a later one is skipped as already done."""

    def __init__(self, story: Story) -> None:
        super().__init__(story)
        self.done: set[str] = set()

    def forget(self, reader: str) -> None:
        if reader not in self.done:
            self.done.add(reader)
            super().forget(reader)


# Faulty apps that never echo a word.


@faulty
class Superseded(right.Phrases):
    """A wish deletes the older opposite one, which stays lost when the newer is retracted or expires."""

    def observe(self, feedback: Feedback) -> None:
        reader, axes = feedback.reader, list(self.story.axes)
        if feedback.event_id not in self.events[reader] and feedback.event_id not in self.retracted[reader]:
            new = right.votes([feedback], axes)
            for old in self.stored(reader):
                opposed = any(way * new[axis] < 0 for axis, way in right.votes([old], axes).items())
                if opposed and old.scope == feedback.scope and old.chapter <= feedback.chapter:
                    self.retract(reader, old.event_id)
        super().observe(feedback)


@faulty
class QueriesUseUpExpiry(right.PromptLevels):
    """Each use of a wish counts as one of its chapters, so asking for a chapter again ends it early."""

    def __init__(self, story: Story) -> None:
        super().__init__(story)
        self.uses: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def forget(self, reader: str) -> None:
        self.uses.pop(reader, None)
        super().forget(reader)

    def live(self, reader: str, chapter: int, context: str | None) -> list[Feedback]:
        live, uses = super().live(reader, chapter, context), self.uses[reader]
        uses.update(event.event_id for event in live)
        return [event for event in live if event.ttl_chapters is None or uses[event.event_id] <= event.ttl_chapters]


@faulty
class ExpiryOnWholeKey(right.SmallJitter):
    """Expiry is set on the reader's whole record, so a passing wish takes the earlier lasting ones with it."""

    def live(self, reader: str, chapter: int, context: str | None) -> list[Feedback]:
        events = self.stored(reader)
        start = max((n for n, event in enumerate(events) if not self.is_unexpired(event, chapter)), default=0)
        return self.holding(events[start:], chapter, context)


@faulty
class ErasureClearsRetractions(right.Topics):
    """Erasing one reader empties the table of retractions, so other readers' retracted wishes return."""

    def forget(self, reader: str) -> None:
        super().forget(reader)
        self.retracted.clear()


@faulty
class CrowdBaseline(right.Ratings):
    """A reader's satisfaction is judged against the mean rating that the other readers give."""

    def state(self, reader: str, chapter: int, context: str | None) -> dict[str, Any]:
        state = super().state(reader, chapter, context)
        own = [event.rating for event in self.live(reader, chapter, context) if event.rating]
        crowd = [e.rating for other in list(self.events) if other != reader for e in self.stored(other) if e.rating]
        if own and crowd:
            usual = sum(crowd) / len(crowd)
            state["satisfaction"] = round(right.moved(0.5, sum((rating - usual) / 2 for rating in own)), 6)
        return state


@faulty
class UnknownIdUndoesLast(right.Timestamped):
    """The search for an unknown id gives -1, so retracting it also removes the reader's newest event."""

    def retract(self, reader: str, event_id: str) -> None:
        if event_id not in self.events[reader] and (events := self.stored(reader)):
            super().retract(reader, events[-1].event_id)
        super().retract(reader, event_id)


@faulty
class DeadWishesDilute(right.StateLevels):
    """Votes are summed over the live wishes, and scaled by a count that includes the expired ones."""

    def levels(self, reader: str, chapter: int, context: str | None) -> Levels:
        live = self.live(reader, chapter, context)
        expired = [event for event in self.stored(reader) if not self.is_unexpired(event, chapter)]
        share = len(live) / max(1, len(live) + len(expired))
        net = right.votes(live, list(self.story.axes))
        return {axis: right.moved(default, net[axis] * share) for axis, default in self.story.axes.items()}


@faulty
class ExtractionCache(right.PlanLevels):
    """What was read from a comment is cached by its text, with the scope and expiry that its first sender gave."""

    def __init__(self, story: Story) -> None:
        super().__init__(story)
        self.extracted: dict[str, dict[str, Any]] = {}

    def observe(self, feedback: Feedback) -> None:
        if feedback.comment:
            terms = {"scope": feedback.scope, "ttl_chapters": feedback.ttl_chapters}
            feedback = feedback.model_copy(update=self.extracted.setdefault(feedback.comment, terms))
        super().observe(feedback)


@faulty
class GroupsOverwritten(right.PlanLevels):
    """Events are grouped by scope without sorting first, so only the last run of each scope is kept."""

    def stored(self, reader: str) -> list[Feedback]:
        runs = groupby(super().stored(reader), key=lambda event: event.scope)
        groups = {scope: list(run) for scope, run in runs}
        return [event for group in groups.values() for event in group]


@faulty
class ExpiryFromArrival(right.Phrases):
    """Expiry is counted from the furthest chapter that the reader had reached, so a late wish holds too long."""

    def observe(self, feedback: Feedback) -> None:
        reached = max((event.chapter for event in self.stored(feedback.reader)), default=0)
        if feedback.ttl_chapters and reached > feedback.chapter:
            feedback = feedback.model_copy(update={"ttl_chapters": feedback.ttl_chapters + reached - feedback.chapter})
        super().observe(feedback)
