"""Events are the truth: whatever is known of a reader is a fold over their live events, in order of arrival.

A fold is cached, and checked against the store at every query. A retraction throws it away and folds again, so nothing
made from a retracted event can outlast it.
"""

import json
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from threading import Lock
from typing import Generic, Protocol, TypeVar

from readerloop.comments import CommentReader, Reading
from readerloop.comments.merging import merged
from readerloop.comments.stored import lacks_requests, reading_from_json, reading_to_json
from readerloop.core.records import Feedback
from readerloop.engine.stores import Position, Store, StreamEntry

_CACHED_READERS = 20_000


class Learner(Protocol):
    def apply(self, event: Feedback, reading: Reading) -> None: ...


L = TypeVar("L", bound=Learner)


@dataclass
class _Fold(Generic[L]):
    learner: L
    before: int | None
    """Only events about earlier chapters are folded."""
    position: Position | None = None
    latest: int = 0
    arm: str | None = None


@dataclass
class _Cached(Generic[L]):
    lock: Lock = field(default_factory=Lock)
    whole: _Fold[L] | None = None
    earlier: _Fold[L] | None = None
    """For a query about a chapter that the reader has already passed."""


class Ledger(Generic[L]):
    def __init__(self, store: Store, comments: CommentReader, new_learner: Callable[[], L]) -> None:
        self.store, self._comments, self._new_learner = store, comments, new_learner
        self._cache: OrderedDict[str, _Cached[L]] = OrderedDict()
        self._cache_lock = Lock()

    def record(self, event: Feedback, reading: Reading | None = None) -> None:
        """`reading` is a chat model's, which could not be had again."""
        content = json.dumps(event.model_dump(exclude_none=True), sort_keys=True, ensure_ascii=False)
        entry = StreamEntry(event.event_id, content, reading_to_json(reading) if reading else None)
        self.store.append(event.reader, entry, about=event.chapter)

    def has(self, reader: str, event_id: str) -> bool:
        """Whether the event, or its retraction, is stored."""
        return any(entry.event_id == event_id for entry in self.store.read(reader).entries)

    def retract(self, reader: str, event_id: str, spared: int = 0) -> None:
        try:
            self.store.append(reader, StreamEntry(event_id, None), spared=spared)
        finally:
            self._drop(reader)

    def erase(self, reader: str, *, everywhere: bool = False) -> None:
        try:
            self.store.erase(reader, everywhere=everywhere)
        finally:
            self._drop(reader)

    def _drop(self, reader: str) -> None:
        """A fold holds the subjects of wishes, which are the reader's own words."""
        with self._cache_lock:
            self._cache.pop(reader, None)

    @contextmanager
    def learned(self, reader: str, chapter: int | None = None) -> Iterator[L]:
        """What this reader's live events teach, or those before a chapter. It is for reading, inside the block only."""
        with self.learned_in_arm(reader, chapter) as (learner, _):
            yield learner

    @contextmanager
    def learned_in_arm(self, reader: str, chapter: int | None) -> Iterator[tuple[L, str | None]]:
        with self._cache_lock:
            cached = self._cache.setdefault(reader, _Cached())
            self._cache.move_to_end(reader)
            if len(self._cache) > _CACHED_READERS:
                self._cache.popitem(last=False)
        with cached.lock:
            fold = cached.whole = self._caught_up(reader, cached.whole, None)
            if chapter is not None and fold.latest >= chapter:
                fold = cached.earlier = self._caught_up(reader, cached.earlier, chapter)
            yield fold.learner, fold.arm

    def learned_without(self, reader: str, event_id: str, chapter: int) -> L:
        """What the events before a chapter would teach if this one were retracted."""
        learner = self._new_learner()
        for entry in self.store.read(reader).entries:
            if entry.feedback is not None and entry.event_id != event_id:
                event, reading = self.parse(entry)
                if event.chapter < chapter:
                    learner.apply(event, reading)
        return learner

    def parse(self, entry: StreamEntry) -> tuple[Feedback, Reading]:
        event = Feedback.parse(json.loads(entry.feedback or ""))
        by_rules = self._comments.read(event.comment) if event.comment else Reading()
        if not entry.reading:
            return event, by_rules
        by_model = reading_from_json(entry.reading)
        if lacks_requests(entry.reading):
            typed = tuple(request for request in by_rules.requests if request.kind != "axis")
            return event, replace(by_model, requests=typed)
        return event, merged(by_model, by_rules)

    def _caught_up(self, reader: str, fold: _Fold[L] | None, before: int | None) -> _Fold[L]:
        position = fold.position if fold and fold.before == before else None
        tail = self.store.read(reader, position)
        if position and tail.follows and any(entry.feedback is None for entry in tail.entries):
            position, tail = None, self.store.read(reader)
        if not (fold and position and tail.follows):
            fold = _Fold(self._new_learner(), before)
        fold.position = None  # should this be interrupted, the next query starts afresh
        for entry in tail.entries:
            if entry.feedback is not None:
                event, reading = self.parse(entry)
                if before is None or event.chapter < before:
                    fold.learner.apply(event, reading)
                    fold.latest = max(fold.latest, event.chapter)
        fold.position, fold.arm = tail.position, tail.arm
        return fold
