"""What every store promises. Once open for a story, it keeps one stream of entries for each reader of that story."""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256
from typing import Protocol

from readerloop.core.errors import ConflictError, shown


@dataclass(frozen=True, slots=True)
class StreamEntry:
    event_id: str
    feedback: str | None
    """The event as canonical JSON, or `None` for a retraction of that id."""
    reading: str | None = None
    """A chat model's reading of the comment, as one line of JSON."""


@dataclass(frozen=True, slots=True)
class Position:
    """How far a stream has been read. A stream that was begun again, or restored, has another `mark` there."""

    mark: str
    length: int


@dataclass(frozen=True, slots=True)
class Tail:
    entries: list[StreamEntry]
    position: Position | None
    """`None` for a reader with no stream."""
    follows: bool
    """Whether `entries` follow the position asked for. If not, they are the whole stream."""


class Store(Protocol):
    """Safe to share between threads, and between processes if it is a database. Outages raise `ServerError`."""

    def append(self, reader: str, entry: StreamEntry) -> None:
        """Durable on return. A repeated entry is kept once, with its first `reading`.

        An id that the reader has used for other `feedback` raises `ConflictError`. An event and its retraction are
        two entries, and may come in either order. From its retraction on, nothing under that id is kept or read.
        Not even a checksum is, since a rating or a stock comment could be found again by trying each one.
        """

    def read(self, reader: str, after: Position | None = None) -> Tail:
        """The reader's entries in the order of their arrival."""

    def streams(self) -> Iterator[list[StreamEntry]]:
        """The entries of each reader of this story, one reader at a time."""

    def erase(self, reader: str, *, everywhere: bool = False) -> None:
        """Remove the reader's stream in this story or in all, and every copy of it that the store controls."""

    def ping(self) -> None: ...

    def close(self) -> None: ...


def conflict(entry: StreamEntry) -> ConflictError:
    return ConflictError(
        f"event id {shown(entry.event_id)} was already used for other feedback", mend="Give each event its own id"
    )


def new_token() -> str:
    """A name that nothing else has had, and that says nothing of what it names."""
    return secrets.token_hex(12)


def id_digest(within: str, name: str) -> str:
    """A reader's id within a story's token, or an event's within a stream's. Stored keys hold it: it never changes."""
    return sha256(f"{within}\n{name}".encode()).hexdigest()[:32]
