"""The store that lasts as long as its process."""

import threading
import time
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace

from readerloop.engine.stores.contract import (
    ChapterStatus,
    Lease,
    Position,
    StoredChapter,
    StreamEntry,
    Tail,
    arm_of,
    conflict,
    id_digest,
    new_token,
)


@dataclass(slots=True)
class _Chapter:
    stored: StoredChapter
    heard: int = 0
    lease: Lease | None = None


@dataclass(slots=True)
class _Stream:
    arm: str | None
    token: str = field(default_factory=new_token)
    entries: list[StreamEntry | None] = field(default_factory=list)
    """`None` stands in the place of a retracted event."""
    live: dict[str, tuple[int, str]] = field(default_factory=dict)
    """Each event's place and feedback."""
    retracted: set[str] = field(default_factory=set)
    chapters: dict[int, _Chapter] = field(default_factory=dict)

    def observe(self, entry: StreamEntry, feedback: str, about: int) -> None:
        if entry.event_id in self.retracted:
            return
        if entry.event_id not in self.live:
            self.live[entry.event_id] = len(self.entries), feedback
            self.entries.append(entry)
            self.open(about)
        elif self.live[entry.event_id][1] != feedback:
            raise conflict(entry)

    def retract(self, entry: StreamEntry, spared: int) -> None:
        if entry.event_id not in self.retracted:
            self.retracted.add(entry.event_id)
            self.entries.append(entry)
        if entry.event_id in self.live:
            place, _ = self.live.pop(entry.event_id)
            self.entries[place] = None
            for number, each in list(self.chapters.items()):
                if number > spared and each.stored.opened is None and (each.lease or each.heard > place):
                    del self.chapters[number]

    def open(self, last: int) -> None:
        for number, each in self.chapters.items():
            if number <= last and each.stored.is_unread:
                each.stored = replace(each.stored, opened=time.time())


class MemoryStore:
    """It belongs to one engine, and so to one story."""

    def __init__(self) -> None:
        self._streams: dict[str, _Stream] = {}
        self._lock, self._token = threading.Lock(), new_token()
        self.holdout: float | None = None
        self.chapters = _Chapters(self._streams, self._lock, self._joined)

    def append(self, reader: str, entry: StreamEntry, *, about: int = 0, spared: int = 0) -> None:
        with self._lock:
            if entry.feedback is None:
                self._joined(reader).retract(entry, spared)
            else:
                self._joined(reader).observe(entry, entry.feedback, about)

    def read(self, reader: str, after: Position | None = None) -> Tail:
        with self._lock:
            stream = self._streams.get(reader)
            if stream is None or not stream.entries:
                return Tail([], None, follows=False, arm=stream.arm if stream else self._arm(reader))
            end = Position(stream.token, len(stream.entries))
            start = after.length if after and after.mark == end.mark and after.length <= end.length else 0
            return Tail([entry for entry in stream.entries[start:] if entry], end, start > 0, stream.arm)

    def streams(self) -> Iterator[list[StreamEntry]]:
        with self._lock:
            readers = list(self._streams)
        return (self.read(reader).entries for reader in readers)

    def erase(self, reader: str, *, everywhere: bool = False) -> None:
        with self._lock:
            self._streams.pop(reader, None)

    def ping(self) -> None:
        """Memory is never down."""

    def close(self) -> None:
        """There is nothing to release."""

    def _joined(self, reader: str) -> _Stream:
        return self._streams.get(reader) or self._streams.setdefault(reader, _Stream(self._arm(reader)))

    def _arm(self, reader: str) -> str | None:
        return arm_of(id_digest(self._token, reader), self.holdout) if self.holdout else None


class _Chapters:
    def __init__(self, streams: dict[str, _Stream], lock: threading.Lock, joined: Callable[[str], _Stream]) -> None:
        self._streams, self._lock, self._joined = streams, lock, joined

    def listed(self, reader: str) -> list[StoredChapter]:
        with self._lock:
            return [replace(each.stored, body=None) for _, each in sorted(self._of(reader).items())]

    def read(self, reader: str, first: int, last: int) -> list[StoredChapter]:
        with self._lock:
            return [each.stored for number, each in sorted(self._of(reader).items()) if first <= number <= last]

    def claim(self, reader: str, number: int, attempts: int, seconds: float) -> Lease | None:
        with self._lock:
            chapter = self._of(reader).get(number) or _Chapter(StoredChapter(number))
            if chapter.stored.attempts != attempts or chapter.stored.is_being_written:
                return None
            chapter.stored = replace(chapter.stored, expires=time.time() + seconds)
            chapter.lease = Lease(reader, number, new_token())
            self._joined(reader).chapters[number] = chapter
            return chapter.lease

    def renew(self, leases: Collection[Lease], seconds: float) -> None:
        for lease in leases:
            self._expire(lease, time.time() + seconds)

    def finish(self, lease: Lease, status: ChapterStatus, body: str) -> bool:
        with self._lock:
            if chapter := self._leased(lease):
                attempts = chapter.stored.attempts + 1
                chapter.stored = StoredChapter(lease.number, status, attempts, written=time.time(), body=body)
                chapter.heard, chapter.lease = len(self._streams[lease.reader].entries), None
            return chapter is not None

    def hold(self, reader: str, number: int, attempts: int, body: str) -> None:
        with self._lock:
            chapter = self._of(reader).get(number)
            if chapter and chapter.stored.is_unread and chapter.stored.attempts == attempts:
                chapter.stored = replace(chapter.stored, status="held", body=body)
                chapter.heard = len(self._streams[reader].entries)

    def release(self, lease: Lease) -> None:
        self._expire(lease, 0)

    def open(self, reader: str, number: int) -> None:
        with self._lock:
            if reader in self._streams:
                self._streams[reader].open(number)

    def _expire(self, lease: Lease, when: float) -> None:
        with self._lock:
            if (chapter := self._leased(lease)) and chapter.stored.expires:
                chapter.stored = replace(chapter.stored, expires=when)

    def _of(self, reader: str) -> dict[int, _Chapter]:
        return self._streams[reader].chapters if reader in self._streams else {}

    def _leased(self, lease: Lease) -> _Chapter | None:
        chapter = self._of(lease.reader).get(lease.number)
        return chapter if chapter and chapter.lease == lease else None
