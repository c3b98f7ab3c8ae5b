"""What every store promises. Once open for a story, it keeps one stream of entries for each reader of that story."""

import secrets
import time
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from hashlib import sha256
from typing import Literal, Protocol

from readerloop.core.errors import ConflictError, shown

ChapterStatus = Literal["ready", "held"]
HOLDOUT, ADAPTED = "holdout", "adapted"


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
    arm: str | None = None
    """For a reader who has yet to join, the one that they would get. `None` if they are in no trial."""


@dataclass(frozen=True, slots=True)
class StoredChapter:
    """Times are seconds since 1970."""

    number: int
    status: ChapterStatus | None = None
    """`None` until a first draft is stored."""
    attempts: int = 0
    expires: float = 0
    """When its writer's lease runs out, or 0 if the last one ended or gave up."""
    written: float | None = None
    opened: float | None = None
    body: str | None = None

    @property
    def is_being_written(self) -> bool:
        return self.expires > time.time()

    @property
    def is_unread(self) -> bool:
        """Ready, and yet to be opened."""
        return self.status == "ready" and self.opened is None


@dataclass(frozen=True, slots=True)
class Lease:
    """The sole right to write one chapter."""

    reader: str
    number: int
    token: str


class Chapters(Protocol):
    def listed(self, reader: str) -> list[StoredChapter]:
        """All of a reader's, in order, without their bodies."""

    def read(self, reader: str, first: int, last: int) -> list[StoredChapter]: ...

    def claim(self, reader: str, number: int, attempts: int, seconds: float) -> Lease | None:
        """`None` if another holds a lease that has not run out, or the chapter has not had just so many attempts."""

    def renew(self, leases: Collection[Lease], seconds: float) -> None: ...

    def finish(self, lease: Lease, status: ChapterStatus, body: str) -> bool:
        """Store a draft in place of any earlier one. False if the lease was taken over, or its chapter dropped."""

    def hold(self, reader: str, number: int, attempts: int, body: str) -> None:
        """Turn a ready chapter into a held one with this body, unless it has been opened or written anew."""

    def release(self, lease: Lease) -> None: ...

    def open(self, reader: str, number: int) -> None:
        """Note that the reader has seen their ready chapters up to this one."""


class Store(Protocol):
    """Safe to share between threads, and between processes if it is a database. Outages raise `ServerError`."""

    holdout: float | None
    """The share of those who join from now on that is held out."""

    @property
    def chapters(self) -> Chapters: ...

    def append(self, reader: str, entry: StreamEntry, *, about: int = 0, spared: int = 0) -> None:
        """Durable on return. A repeated entry is kept once, with its first `reading`.

        Feedback opens the ready chapters up to the one that it is `about`. The retraction of a live event drops the
        unopened chapters after `spared` that were stored after it came, or are being written.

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


def arm_of(digest: str, holdout: float | None) -> str | None:
    """A reader's digest holds the story's random token, so no choice of id can steer this."""
    if not holdout:
        return None
    return HOLDOUT if int(digest, 16) < holdout * 16 ** len(digest) else ADAPTED


def new_token() -> str:
    """A name that nothing else has had, and that says nothing of what it names."""
    return secrets.token_hex(12)


def id_digest(within: str, name: str) -> str:
    """A reader's id within a story's token, or an event's within a stream's. Stored keys hold it: it never changes."""
    return sha256(f"{within}\n{name}".encode()).hexdigest()[:32]
