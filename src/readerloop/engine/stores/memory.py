"""The store that lasts as long as its process."""

import secrets
import threading
from dataclasses import dataclass, field

from readerloop.engine.stores.contract import Entry, Position, Tail
from readerloop.records.errors import ConflictError, shown


def conflict(entry: Entry) -> ConflictError:
    return ConflictError(
        f"event id {shown(entry.event_id)} was already used for other feedback", mend="Give each event its own id"
    )


def new_stream() -> str:
    """A name that no other stream has had, and that says nothing of its reader."""
    return secrets.token_hex(12)


@dataclass(slots=True)
class _Stream:
    name: str = field(default_factory=new_stream)
    entries: list[Entry] = field(default_factory=list)
    events: dict[tuple[str, bool], str | None] = field(default_factory=dict)


class MemoryStore:
    def __init__(self) -> None:
        self._streams: dict[str, _Stream] = {}
        self._lock = threading.Lock()

    def append(self, reader: str, entry: Entry) -> None:
        key = (entry.event_id, entry.feedback is None)
        with self._lock:
            stream = self._streams.get(reader) or self._streams.setdefault(reader, _Stream())
            if key not in stream.events:
                stream.events[key] = entry.feedback
                stream.entries.append(entry)
            elif stream.events[key] != entry.feedback:
                raise conflict(entry)

    def read(self, reader: str, after: Position | None = None) -> Tail:
        with self._lock:
            stream = self._streams.get(reader)
            if stream is None:
                return Tail([], None, follows=False)
            end = Position(stream.name, len(stream.entries))
            if after is not None and after.stream == end.stream and after.length <= end.length:
                return Tail(stream.entries[after.length :], end, follows=True)
            return Tail(stream.entries.copy(), end, follows=False)

    def erase(self, reader: str) -> None:
        with self._lock:
            self._streams.pop(reader, None)

    def ping(self) -> None:
        """Memory is never down."""

    def close(self) -> None:
        """There is nothing to release."""
