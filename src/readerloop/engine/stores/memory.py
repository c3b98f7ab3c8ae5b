"""The store that lasts as long as its process."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass, field

from readerloop.engine.stores.contract import Position, StreamEntry, Tail, conflict, new_token


@dataclass(slots=True)
class _Stream:
    token: str = field(default_factory=new_token)
    entries: list[StreamEntry | None] = field(default_factory=list)
    """`None` stands in the place of a retracted event."""
    live: dict[str, tuple[int, str]] = field(default_factory=dict)
    """Each event's place and feedback."""
    retracted: set[str] = field(default_factory=set)

    def observe(self, entry: StreamEntry, feedback: str) -> None:
        if entry.event_id in self.retracted:
            return
        if entry.event_id not in self.live:
            self.live[entry.event_id] = len(self.entries), feedback
            self.entries.append(entry)
        elif self.live[entry.event_id][1] != feedback:
            raise conflict(entry)

    def retract(self, entry: StreamEntry) -> None:
        if entry.event_id not in self.retracted:
            self.retracted.add(entry.event_id)
            self.entries.append(entry)
        if entry.event_id in self.live:
            place, _ = self.live.pop(entry.event_id)
            self.entries[place] = None


class MemoryStore:
    """It belongs to one engine, and so to one story."""

    def __init__(self) -> None:
        self._streams: dict[str, _Stream] = {}
        self._lock = threading.Lock()

    def append(self, reader: str, entry: StreamEntry) -> None:
        with self._lock:
            stream = self._streams.get(reader) or self._streams.setdefault(reader, _Stream())
            if entry.feedback is None:
                stream.retract(entry)
            else:
                stream.observe(entry, entry.feedback)

    def read(self, reader: str, after: Position | None = None) -> Tail:
        with self._lock:
            stream = self._streams.get(reader)
            if stream is None:
                return Tail([], None, follows=False)
            end = Position(stream.token, len(stream.entries))
            start = after.length if after and after.mark == end.mark and after.length <= end.length else 0
            return Tail([entry for entry in stream.entries[start:] if entry], end, follows=start > 0)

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
