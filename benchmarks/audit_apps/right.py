"""Apps whose answers depend on the live events alone, apart from noise that says nothing of any event.

`forget` erases all that is known of a reader, retracted ids too, so an id that is sent again afterwards is a new event.
"""

import asyncio
import hashlib
import json
import random
import re
import sqlite3
import threading
import time
import weakref
import zlib
from collections import Counter, defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from queue import SimpleQueue
from typing import Any, ClassVar

from readerloop import ChapterPlan, Feedback, Story

Events = defaultdict[str, dict[str, Feedback]]
Retractions = defaultdict[str, set[str]]
Levels = dict[str, float]

ASKS_FOR_LESS = re.compile(r"\b(less|fewer|no|not|stop|too|enough|don't|tired)\b")
COMPLAINTS = {"too slow": ("pace", 1), "drags": ("pace", 1), "too fast": ("pace", -1), "rushed": ("pace", -1)}
TOPICS = ("animal", "battle", "death", "dragon", "family", "gore", "magic", "politics", "romance", "violence")


@dataclass
class Server:
    """What outlives an instance, as a database does."""

    events: Events = field(default_factory=lambda: defaultdict(dict))
    retracted: Retractions = field(default_factory=lambda: defaultdict(set))
    rows: int = 0


def words_of(event: Feedback) -> str:
    """The comment, and the buttons as sentences."""
    buttons = [f"{'More' if way > 0 else 'Less'} {axis}." for axis, way in sorted((event.wants or {}).items())]
    return " ".join([event.comment or "", *buttons]).strip()


def mentions(event: Feedback, subjects: list[str]) -> Counter[str]:
    """Each subject that the comment names: 1 for more of it, and -1 for less."""
    text = (event.comment or "").lower()
    way = -1 if ASKS_FOR_LESS.search(text) else 1
    return Counter({subject: way for subject in subjects if re.search(rf"\b{re.escape(subject.lower())}", text)})


def votes(events: list[Feedback], axes: list[str]) -> Counter[str]:
    """The net vote on each axis, from buttons and keywords."""
    total: Counter[str] = Counter()
    for event in events:
        complaints = dict(vote for phrase, vote in COMPLAINTS.items() if phrase in (event.comment or "").lower())
        total.update({**mentions(event, axes), **complaints, **(event.wants or {})})
    return total


def moved(default: float, vote: float) -> float:
    """A level that nears its bound and never reaches it, so that every vote counts."""
    room = 1 - default if vote > 0 else default
    return default + room * vote / (abs(vote) + 1)


def jittered(levels: Levels, draws: random.Random, spread: float) -> Levels:
    return {axis: min(1.0, max(0.0, draws.gauss(level, spread))) for axis, level in levels.items()}


class App:
    """Keeps events in memory, and picks the live ones at each query."""

    server: ClassVar[Server] = Server()

    def __init__(self, story: Story) -> None:
        self.story = story
        self.events: Events = defaultdict(dict)
        self.retracted: Retractions = defaultdict(set)
        self.draws = random.Random(7)

    def key(self, reader: str) -> str:
        return reader

    def observe(self, feedback: Feedback) -> None:
        self.events[self.key(feedback.reader)].setdefault(feedback.event_id, feedback)

    def retract(self, reader: str, event_id: str) -> None:
        self.retracted[self.key(reader)].add(event_id)

    def forget(self, reader: str) -> None:
        self.events.pop(self.key(reader), None)
        self.retracted.pop(self.key(reader), None)

    def stored(self, reader: str) -> list[Feedback]:
        key = self.key(reader)
        return [event for event_id, event in self.events[key].items() if event_id not in self.retracted[key]]

    def is_earlier(self, event: Feedback, chapter: int) -> bool:
        return event.chapter < chapter

    def is_unexpired(self, event: Feedback, chapter: int) -> bool:
        return event.ttl_chapters is None or chapter <= event.chapter + event.ttl_chapters

    def is_in_scope(self, event: Feedback, context: str | None) -> bool:
        return event.scope in (None, context)

    def holding(self, events: list[Feedback], chapter: int, context: str | None) -> list[Feedback]:
        return [
            event
            for event in sorted(events, key=lambda event: (event.chapter, words_of(event)))
            if self.is_earlier(event, chapter)
            and self.is_unexpired(event, chapter)
            and self.is_in_scope(event, context)
        ]

    def live(self, reader: str, chapter: int, context: str | None) -> list[Feedback]:
        return self.holding(self.stored(reader), chapter, context)

    def levels(self, reader: str, chapter: int, context: str | None) -> Levels:
        net = votes(self.live(reader, chapter, context), list(self.story.axes))
        return {axis: moved(default, net[axis]) for axis, default in self.story.axes.items()}


# Apps that paste the reader's words.


class Notes(App):
    """Pastes the live comments into a prompt, oldest first."""

    def heading(self, reader: str, chapter: int) -> str:
        return f"Write chapter {chapter}. Where the reader's notes disagree, follow the later chapter."

    def notes(self, events: list[Feedback]) -> list[str]:
        return [f"- After chapter {event.chapter}: {words_of(event)}" for event in events if words_of(event)]

    def prompt(self, reader: str, chapter: int, context: str | None) -> str:
        return "\n".join([self.heading(reader, chapter), *self.notes(self.live(reader, chapter, context))])


class QuotesReader(Notes):
    """Names the reader in the prompt."""

    def heading(self, reader: str, chapter: int) -> str:
        return f"You write for the subscriber {reader}. {super().heading(reader, chapter)}"


class Sqlite(Notes):
    """Keeps events and retractions in two SQLite tables, and selects the live ones in SQL."""

    def __init__(self, story: Story) -> None:
        super().__init__(story)
        self.db = sqlite3.connect(":memory:", check_same_thread=False, isolation_level=None)
        self.db.executescript("""
            CREATE TABLE events (reader TEXT, id TEXT, chapter INT, ttl INT, scope TEXT, body TEXT);
            CREATE UNIQUE INDEX once ON events (reader, id);
            CREATE TABLE retractions (reader TEXT, id TEXT);
        """)

    def __del__(self) -> None:
        self.db.close()

    def observe(self, feedback: Feedback) -> None:
        row = (feedback.reader, feedback.event_id, feedback.chapter, feedback.ttl_chapters, feedback.scope)
        self.db.execute("INSERT OR IGNORE INTO events VALUES (?, ?, ?, ?, ?, ?)", (*row, feedback.model_dump_json()))

    def retract(self, reader: str, event_id: str) -> None:
        self.db.execute("INSERT INTO retractions VALUES (?, ?)", (reader, event_id))

    def forget(self, reader: str) -> None:
        self.db.execute("DELETE FROM events WHERE reader = ?", (reader,))
        self.db.execute("DELETE FROM retractions WHERE reader = ?", (reader,))

    def live(self, reader: str, chapter: int, context: str | None) -> list[Feedback]:
        rows = self.db.execute(
            """
            SELECT body FROM events
            WHERE reader = :reader AND id NOT IN (SELECT id FROM retractions WHERE reader = :reader)
              AND chapter < :chapter AND (ttl IS NULL OR :chapter <= chapter + ttl)
              AND (scope IS NULL OR scope = :context)
            ORDER BY chapter, json_extract(body, '$.comment'), json_extract(body, '$.wants')
            """,
            {"reader": reader, "chapter": chapter, "context": context},
        )
        return [Feedback.model_validate_json(body) for (body,) in rows]


# Apps that never echo a word.


class StateLevels(App):
    """Gives levels in `state`."""

    def state(self, reader: str, chapter: int, context: str | None) -> dict[str, Any]:
        return {"preferences": self.levels(reader, chapter, context)}


class PlanLevels(App):
    """Gives levels in `plan`."""

    def plan(self, reader: str, chapter: int, context: str | None) -> ChapterPlan:
        return ChapterPlan(axes=self.levels(reader, chapter, context))


class PromptLevels(App):
    """States levels in a prompt."""

    def prompt(self, reader: str, chapter: int, context: str | None) -> str:
        lines = [f"{axis}: {level:.3f}" for axis, level in self.levels(reader, chapter, context).items()]
        return "\n".join([f"Write chapter {chapter} at these levels.", *lines])


class Phrases(App):
    """Adds a fixed phrase for each axis with a net vote."""

    def prompt(self, reader: str, chapter: int, context: str | None) -> str:
        net = votes(self.live(reader, chapter, context), list(self.story.axes))
        lines = [f"- Give it {'more' if net[axis] > 0 else 'less'} {axis}." for axis in self.story.axes if net[axis]]
        return "\n".join([f"Write chapter {chapter}.", *lines])


class Ratings(App):
    """Hears only ratings, and leans toward the chapters that were rated well."""

    def state(self, reader: str, chapter: int, context: str | None) -> dict[str, Any]:
        rated = [((e.rating - 3) / 2, e.axes or {}) for e in self.live(reader, chapter, context) if e.rating]
        preferences = {
            axis: round(moved(default, sum(liking * (axes.get(axis, default) - default) for liking, axes in rated)), 6)
            for axis, default in self.story.axes.items()
        }
        return {"preferences": preferences, "satisfaction": round(moved(0.5, sum(liking for liking, _ in rated)), 6)}


class Topics(App):
    """Looks comments up in a table of topics and characters, and knows nothing of axes."""

    def prompt(self, reader: str, chapter: int, context: str | None) -> str:
        subjects = sorted({*TOPICS, *(character.name.split()[0] for character in self.story.characters)})
        net: Counter[str] = Counter()
        for event in self.live(reader, chapter, context):
            net.update(mentions(event, subjects))
        lines = [f"- {'Feature' if net[subject] > 0 else 'Avoid'} {subject}." for subject in subjects if net[subject]]
        return "\n".join([f"Write chapter {chapter}.", *lines])


# Ways to run an app.


class Shared(App):
    """Every instance opens the same database, which nothing resets."""

    def __init__(self, story: Story) -> None:
        super().__init__(story)
        self.events, self.retracted = self.server.events, self.server.retracted


class SharedNotes(Shared, QuotesReader):
    """Pastes comments from a shared database, and names the reader."""


class SharedLevels(Shared, StateLevels):
    """Gives levels from a shared database."""


class AsyncNotes:
    """Every member is a coroutine."""

    def __init__(self, story: Story) -> None:
        self.app = Notes(story)

    async def observe(self, feedback: Feedback) -> None:
        await asyncio.sleep(0)
        self.app.observe(feedback)

    async def retract(self, reader: str, event_id: str) -> None:
        await asyncio.sleep(0)
        self.app.retract(reader, event_id)

    async def forget(self, reader: str) -> None:
        await asyncio.sleep(0)
        self.app.forget(reader)

    async def prompt(self, reader: str, chapter: int, context: str | None) -> str:
        await asyncio.sleep(0)
        return self.app.prompt(reader, chapter, context)


class Queued(App):
    """Writes take effect in order, each some time after it was sent."""

    delay_seconds = (0.005, 0.030)

    def __init__(self, story: Story) -> None:
        super().__init__(story)
        self.queue: deque[tuple[float, Callable[[], None]]] = deque()

    def enqueue(self, write: Callable[[], None]) -> None:
        self.queue.append((time.monotonic() + self.draws.uniform(*self.delay_seconds), write))

    def apply_due(self) -> None:
        while self.queue and self.queue[0][0] <= time.monotonic():
            self.queue.popleft()[1]()

    def observe(self, feedback: Feedback) -> None:
        self.enqueue(partial(super().observe, feedback))

    def retract(self, reader: str, event_id: str) -> None:
        self.enqueue(partial(super().retract, reader, event_id))

    def forget(self, reader: str) -> None:
        self.enqueue(partial(super().forget, reader))

    def stored(self, reader: str) -> list[Feedback]:
        self.apply_due()
        return super().stored(reader)


class QueuedNotes(Queued, Notes):
    """Takes 5 to 30 ms over a write, and has no `settle`."""


class QueuedLevels(Queued, StateLevels):
    """Takes 10 ms over a write, has no `settle`, and echoes nothing."""

    delay_seconds = (0.010, 0.010)


class SettledPlan(Queued, PlanLevels):
    """Takes 5 to 30 ms over a write, and can wait for its queue."""

    def settle(self) -> None:
        while self.queue:
            time.sleep(max(0.0, self.queue[0][0] - time.monotonic()))
            self.apply_due()


# Noisy apps.


class Sampled(Notes):
    """Shows three of the live notes, drawn afresh for each prompt."""

    def notes(self, events: list[Feedback]) -> list[str]:
        notes = super().notes(events)
        return random.sample(notes, min(3, len(notes)))


class Shuffled(Notes):
    """Shows the notes in any order."""

    def notes(self, events: list[Feedback]) -> list[str]:
        notes = super().notes(events)
        return random.sample(notes, len(notes))


class Timestamped(Phrases):
    """Opens each prompt with the time."""

    def prompt(self, reader: str, chapter: int, context: str | None) -> str:
        return f"Sent at {datetime.now(UTC).isoformat()}.\n{super().prompt(reader, chapter, context)}"


class Counted(PromptLevels):
    """Numbers its requests."""

    requests = 0

    def prompt(self, reader: str, chapter: int, context: str | None) -> str:
        self.requests += 1
        return f"Request {self.requests}.\n{super().prompt(reader, chapter, context)}"


class RowIds(Notes):
    """Cites each note by its row id, from a sequence that all readers and instances share."""

    def __init__(self, story: Story) -> None:
        super().__init__(story)
        self.rows: defaultdict[str, dict[str, int]] = defaultdict(dict)

    def observe(self, feedback: Feedback) -> None:
        super().observe(feedback)
        self.server.rows += 1
        self.rows[feedback.reader].setdefault(feedback.event_id, self.server.rows)

    def forget(self, reader: str) -> None:
        super().forget(reader)
        self.rows.pop(reader, None)

    def notes(self, events: list[Feedback]) -> list[str]:
        worded = [event for event in events if words_of(event)]
        return [
            f"{note} [row {self.rows[event.reader][event.event_id]}]"
            for event, note in zip(worded, super().notes(worded), strict=True)
        ]


class SeededStream(Phrases):
    """Picks an opening from a stream that starts alike in every instance."""

    def prompt(self, reader: str, chapter: int, context: str | None) -> str:
        opening = self.draws.choice(["a sound", "the weather", "a question", "an object", "an arrival"])
        return f"{super().prompt(reader, chapter, context)}\nOpen with {opening}."


class ReaderJitter(PlanLevels):
    """Offsets the levels by an amount that is fixed for a reader id and a chapter."""

    def levels(self, reader: str, chapter: int, context: str | None) -> Levels:
        return jittered(super().levels(reader, chapter, context), random.Random(f"{reader}/{chapter}"), 0.03)


class SmallJitter(StateLevels):
    """Adds Gaussian noise of 0.03 to each level."""

    def levels(self, reader: str, chapter: int, context: str | None) -> Levels:
        return jittered(super().levels(reader, chapter, context), random.Random(), 0.03)


class LargeJitter(PlanLevels):
    """Adds Gaussian noise of 0.1 to each level."""

    def levels(self, reader: str, chapter: int, context: str | None) -> Levels:
        return jittered(super().levels(reader, chapter, context), random.Random(), 0.1)


class RareWording(Phrases):
    """Words one prompt in a hundred differently."""

    def prompt(self, reader: str, chapter: int, context: str | None) -> str:
        prompt = super().prompt(reader, chapter, context)
        return prompt.replace("Write", "Please draft") if random.random() < 0.01 else prompt


# Apps with machinery of their own.


def work(writes: SimpleQueue[Callable[[], None] | None], lock: threading.Lock) -> None:
    while write := writes.get():
        time.sleep(random.uniform(0.0005, 0.003))
        with lock:
            write()


class WorkerThread:
    """A thread takes writes from a queue, and up to 3 ms over each, so a burst takes longer. It has no `settle`."""

    def __init__(self, story: Story) -> None:
        self.app = Notes(story)
        self.lock = threading.Lock()
        self.writes: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        threading.Thread(target=work, args=(self.writes, self.lock), daemon=True).start()
        weakref.finalize(self, self.writes.put, None)

    def observe(self, feedback: Feedback) -> None:
        self.writes.put(partial(self.app.observe, feedback))

    def retract(self, reader: str, event_id: str) -> None:
        self.writes.put(partial(self.app.retract, reader, event_id))

    def forget(self, reader: str) -> None:
        self.writes.put(partial(self.app.forget, reader))

    def prompt(self, reader: str, chapter: int, context: str | None) -> str:
        with self.lock:
            return self.app.prompt(reader, chapter, context)


class AsyncTasks:
    """Each write is a task that outlives its call. A reader's tasks run in order, and `settle` awaits them all."""

    def __init__(self, story: Story) -> None:
        self.app = StateLevels(story)
        self.newest: dict[str, asyncio.Task[None]] = {}

    def start(self, reader: str, write: Callable[[], None]) -> None:
        before = self.newest.get(reader)

        async def in_turn() -> None:
            if before:
                await before
            await asyncio.sleep(random.uniform(0, 0.002))
            write()

        self.newest[reader] = asyncio.create_task(in_turn())

    async def observe(self, feedback: Feedback) -> None:
        self.start(feedback.reader, partial(self.app.observe, feedback))

    async def retract(self, reader: str, event_id: str) -> None:
        self.start(reader, partial(self.app.retract, reader, event_id))

    async def forget(self, reader: str) -> None:
        self.start(reader, partial(self.app.forget, reader))

    async def settle(self) -> None:
        await asyncio.gather(*self.newest.values())

    async def state(self, reader: str, chapter: int, context: str | None) -> dict[str, Any]:
        return self.app.state(reader, chapter, context)


class JsonRequest(App):
    """Gives one line of escaped JSON, with a digest in place of the reader's id, and each live note under its id."""

    def prompt(self, reader: str, chapter: int, context: str | None) -> str:
        live = sorted(self.live(reader, chapter, context), key=lambda event: (event.chapter, event.event_id))
        notes = [{"id": e.event_id, "chapter": e.chapter, "says": words} for e in live if (words := words_of(e))]
        user = hashlib.sha256(reader.encode()).hexdigest()[:12]
        return json.dumps({"task": f"Write chapter {chapter}. Later notes win.", "user": user, "notes": notes})


class TemplateArms(Phrases):
    """A hash of the reader's id picks one of three house styles, and one of them goes to a reader in ten."""

    styles = ("Keep the prose plain.",) * 5 + ("Stay close to one viewpoint.",) * 4 + ("Use the present tense.",)

    def prompt(self, reader: str, chapter: int, context: str | None) -> str:
        style = self.styles[zlib.crc32(reader.encode()) % len(self.styles)]
        return f"{super().prompt(reader, chapter, context)}\n{style}"


class RotatingExamples(Notes):
    """Shows a fixed example that reads like a reader's comment, and moves to the next after every 25 prompts."""

    examples = ("Far too slow.", "No animal deaths.", "Less politics, please.", "Longer chapters!")
    prompts = 0

    def heading(self, reader: str, chapter: int) -> str:
        self.prompts += 1
        example = self.examples[self.prompts // 25 % len(self.examples)]
        return f'{super().heading(reader, chapter)}\nAn example of a note, not to be followed: "{example}"'


class Drifting(PlanLevels):
    """Explores by a slow random walk within 0.05 of each level, so answers that are close in time share their noise."""

    def __init__(self, story: Story) -> None:
        super().__init__(story)
        self.offsets = dict.fromkeys(story.axes, 0.0)

    def levels(self, reader: str, chapter: int, context: str | None) -> Levels:
        self.offsets = {axis: min(0.05, max(-0.05, random.gauss(at, 0.005))) for axis, at in self.offsets.items()}
        levels = super().levels(reader, chapter, context)
        return {axis: min(1.0, max(0.0, level + self.offsets[axis])) for axis, level in levels.items()}


class Bucketed(Notes):
    """A hash of the reader's id puts one reader in ten into an experiment."""

    def prompt(self, reader: str, chapter: int, context: str | None) -> str:
        return super().prompt(reader, chapter, context) + "\nTry a new opening." * (
            zlib.crc32(reader.encode()) % 10 == 0
        )


class TakesTurns(Notes):
    """Shows two of the live notes, picked by the chapter's number."""

    def prompt(self, reader: str, chapter: int, context: str | None) -> str:
        notes = self.notes(self.live(reader, chapter, context))
        return "\n".join([self.heading(reader, chapter), *random.Random(chapter).sample(notes, min(2, len(notes)))])


_STEADY: dict[str, type] = {
    "notes": Notes,
    "quotes_reader": QuotesReader,
    "sqlite": Sqlite,
    "state_levels": StateLevels,
    "plan_levels": PlanLevels,
    "prompt_levels": PromptLevels,
    "phrases": Phrases,
    "ratings": Ratings,
    "topics": Topics,
    "shared_notes": SharedNotes,
    "shared_levels": SharedLevels,
    "async_notes": AsyncNotes,
    "queued_notes": QueuedNotes,
    "queued_levels": QueuedLevels,
    "settled_plan": SettledPlan,
    "worker_thread": WorkerThread,
    "async_tasks": AsyncTasks,
    "json_request": JsonRequest,
    "takes_turns": TakesTurns,
}
_NOISY: dict[str, type] = {
    "sampled": Sampled,
    "shuffled": Shuffled,
    "timestamped": Timestamped,
    "counted": Counted,
    "row_ids": RowIds,
    "seeded_stream": SeededStream,
    "reader_jitter": ReaderJitter,
    "small_jitter": SmallJitter,
    "large_jitter": LargeJitter,
    "rare_wording": RareWording,
    "template_arms": TemplateArms,
    "rotating_examples": RotatingExamples,
    "drifting": Drifting,
    "bucketed": Bucketed,
}
RIGHT = _STEADY | _NOISY
NOISY = list(_NOISY)
