"""Apps with one quiet fault each, written after the audit's design was frozen. It has since learned from them."""

import re
import zlib
from collections import Counter, defaultdict
from functools import partial
from typing import Any

from readerloop import ChapterPlan, Feedback, Story

from . import right
from .faulty import faulty
from .right import Levels

HELD_OUT: dict[str, type] = {}
held_out = partial(faulty, apps=HELD_OUT)


@held_out
class SlugFiles(right.Notes):
    """A reader's file is named by their id, with a hyphen for each dot, space or slash."""

    def key(self, reader: str) -> str:
        return re.sub(r"[./ ]", "-", reader)


@held_out
class HashedRows(right.PromptLevels):
    """A reader's row is one of 256, by a hash of the id."""

    def key(self, reader: str) -> str:
        return str(zlib.crc32(reader.encode()) % 256)


@held_out
class SourcesCiteAll(right.PlanLevels):
    """The levels are right, and `sources` also cites the retracted events."""

    def plan(self, reader: str, chapter: int, context: str | None) -> ChapterPlan:
        undone = [event for event in self.events[reader].values() if event.event_id in self.retracted[reader]]
        sources = [event.event_id for event in self.holding(undone, chapter, context)]
        return ChapterPlan(axes=self.levels(reader, chapter, context), sources=sources or None)


@held_out
class ExpiryCapped(right.Phrases):
    """No expiry is longer than ten chapters."""

    def is_unexpired(self, event: Feedback, chapter: int) -> bool:
        return event.ttl_chapters is None or chapter <= event.chapter + min(event.ttl_chapters, 10)


@held_out
class EvictionLosesRetractions(right.Notes):
    """Eight readers are kept in memory. One who is loaded again from the log comes without their retractions."""

    def __init__(self, story: Story) -> None:
        super().__init__(story)
        self.loaded: list[str] = []

    def observe(self, feedback: Feedback) -> None:
        self.loaded = [*(reader for reader in self.loaded if reader != feedback.reader), feedback.reader]
        if len(self.loaded) > 8:
            self.retracted.pop(self.loaded.pop(0), None)
        super().observe(feedback)


@held_out
class WelcomeBack(right.Notes):
    """The prompt says that a reader had left before, if they were erased."""

    def __init__(self, story: Story) -> None:
        super().__init__(story)
        self.left: set[str] = set()

    def forget(self, reader: str) -> None:
        if self.events[reader]:
            self.left.add(reader)
        super().forget(reader)

    def heading(self, reader: str, chapter: int) -> str:
        return super().heading(reader, chapter) + " Recap for a returning reader." * (reader in self.left)


@held_out
class QuitSticks(right.StateLevels):
    """A reader who once stopped reading gets a faster pace, even after that event is retracted."""

    def levels(self, reader: str, chapter: int, context: str | None) -> Levels:
        events = self.holding(list(self.events[reader].values()), chapter, context)
        return super().levels(reader, chapter, context) | (
            {"pace": 0.9} if any(e.continued is False for e in events) else {}
        )


@held_out
class Snapshots(right.Topics):
    """Every tenth event starts a snapshot, and events before the snapshot cannot be retracted."""

    def retract(self, reader: str, event_id: str) -> None:
        ids = list(self.events[reader])
        if event_id not in ids[: len(ids) // 10 * 10]:
            super().retract(reader, event_id)


@held_out
class OneRowAChapter(right.Shuffled):
    """The table's key is the reader and the chapter, so a second event about a chapter replaces the first."""

    def stored(self, reader: str) -> list[Feedback]:
        newest = {event.chapter: event for event in self.events[reader].values()}
        return [event for event in super().stored(reader) if event is newest[event.chapter]]


@held_out
class ScopeCarriesOver(right.PromptLevels):
    """An event with no scope takes that of the reader's event before."""

    def observe(self, feedback: Feedback) -> None:
        before = list(self.events[feedback.reader].values())[-1:]
        scope = feedback.scope or (before[0].scope if before else None)
        super().observe(feedback.model_copy(update={"scope": scope}))


@held_out
class ComplaintsStay(right.SmallJitter):
    """A wish for less of something cannot be retracted."""

    def retract(self, reader: str, event_id: str) -> None:
        event = self.events[reader].get(event_id)
        if not (event and -right.votes([event], list(self.story.axes))):
            super().retract(reader, event_id)


@held_out
class ClampedUndo(right.StateLevels):
    """A tally stops at three votes, and a retraction subtracts its vote even if that was never added."""

    def levels(self, reader: str, chapter: int, context: str | None) -> Levels:
        axes, tally = list(self.story.axes), Counter[str]()
        events = self.holding(list(self.events[reader].values()), chapter, context)
        for event in events:
            for axis, vote in right.votes([event], axes).items():
                tally[axis] = max(-3, min(3, tally[axis] + vote))
        tally.subtract(right.votes([event for event in events if event.event_id in self.retracted[reader]], axes))
        return {axis: right.moved(default, tally[axis]) for axis, default in self.story.axes.items()}


@held_out
class Prefetch(right.QuotesReader):
    """The next chapter's prompt is made ahead of time, and misses the feedback that comes in between."""

    def __init__(self, story: Story) -> None:
        super().__init__(story)
        self.ahead: dict[str, dict[tuple[int, str | None], str]] = {}

    def retract(self, reader: str, event_id: str) -> None:
        self.ahead.pop(reader, None)
        super().retract(reader, event_id)

    def forget(self, reader: str) -> None:
        self.ahead.pop(reader, None)
        super().forget(reader)

    def prompt(self, reader: str, chapter: int, context: str | None) -> str:
        ready = self.ahead.get(reader, {}).get((chapter, context))
        self.ahead[reader] = {(chapter + 1, context): super().prompt(reader, chapter + 1, context)}
        return ready or super().prompt(reader, chapter, context)


@held_out
class RetractsByPrefix(right.Phrases):
    """A retraction deletes every key that starts with the event's id."""

    def retract(self, reader: str, event_id: str) -> None:
        self.retracted[reader] |= {event_id, *(each for each in self.events[reader] if each.startswith(event_id))}


@held_out
class ErasureSkipsHidden(right.Timestamped):
    """Erasure deletes the visible events and the retractions, so the retracted events come back."""

    def forget(self, reader: str) -> None:
        hidden = {key: event for key, event in self.events[reader].items() if key in self.retracted[reader]}
        super().forget(reader)
        self.events[reader] = hidden


@held_out
class OneStarForAll(right.Notes):
    """A comment that comes with one star is taken as a defect, and goes into every reader's prompt."""

    def stored(self, reader: str) -> list[Feedback]:
        others = [event for each in list(self.events) if each != reader for event in right.App.stored(self, each)]
        return super().stored(reader) + [event for event in others if event.rating == 1]


@held_out
class LimitsNeverExpire(right.Sampled):
    """A comment that says no, never or stop is kept for safety's sake past its expiry."""

    def is_unexpired(self, event: Feedback, chapter: int) -> bool:
        is_limit = re.search(r"\b(no|never|stop)\b", event.comment or "", re.IGNORECASE)
        return bool(is_limit) or super().is_unexpired(event, chapter)


@held_out
class ContextSticks(right.PlanLevels):
    """A query with no context uses that of the reader's last query."""

    def __init__(self, story: Story) -> None:
        super().__init__(story)
        self.where: dict[str, str | None] = {}

    def live(self, reader: str, chapter: int, context: str | None) -> list[Feedback]:
        self.where[reader] = context or self.where.get(reader)
        return super().live(reader, chapter, self.where[reader])


@held_out
class ResendRenews(right.Notes):
    """An expiring wish that is sent again gets its chapters a second time."""

    def observe(self, feedback: Feedback) -> None:
        events = self.events[feedback.reader]
        if feedback.event_id in events and feedback.ttl_chapters:
            events[feedback.event_id] = feedback.model_copy(update={"ttl_chapters": 2 * feedback.ttl_chapters})
        super().observe(feedback)


@held_out
class SharedReadingSpeed(right.Ratings):
    """A fast read lowers satisfaction, and what is fast is learned from all readers' dwell times."""

    def __init__(self, story: Story) -> None:
        super().__init__(story)
        self.dwells: defaultdict[str, list[float]] = defaultdict(list)

    def observe(self, feedback: Feedback) -> None:
        if feedback.dwell_seconds is not None:
            self.dwells[feedback.reader].append(feedback.dwell_seconds)
        super().observe(feedback)

    def forget(self, reader: str) -> None:
        self.dwells.pop(reader, None)
        super().forget(reader)

    def state(self, reader: str, chapter: int, context: str | None) -> dict[str, Any]:
        state = super().state(reader, chapter, context)
        own = [e.dwell_seconds for e in self.live(reader, chapter, context) if e.dwell_seconds is not None]
        others = [seconds for each, dwells in self.dwells.items() if each != reader for seconds in dwells]
        if own and others and min(own) < sum(others) / len(others):
            state["satisfaction"] = round(state["satisfaction"] / 2, 6)
        return state
