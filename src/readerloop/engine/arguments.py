"""The arguments of the engine's members, in Python and over HTTP, and their check against the story."""

from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import Field

from readerloop.blocks import NONE, Layout
from readerloop.core.errors import InputError, unknown_name
from readerloop.core.records import ChapterNumber, ChapterOrZero, Feedback, Id, Record, Unit


class Reader(Record):
    """One reader."""

    reader: Id


class Retraction(Reader):
    """One of a reader's events."""

    event_id: Id


class Erasure(Reader):
    """A reader to forget."""

    everywhere: bool = Field(default=False, description="In every story of the store, and not only in this one.")


class ReportQuery(Record):
    """Which reports to list."""

    chapter: ChapterOrZero | None = Field(default=None, description="Absent means those on every chapter.")


class Query(Reader):
    """The chapter that a reader is about to get."""

    chapter: ChapterNumber = Field(description="Counted from 1. Feedback about earlier chapters applies.")
    context: Id | None = Field(default=None, description="That chapter's context.")


class ChapterQuery(Reader):
    """One of a reader's chapters."""

    chapter: ChapterNumber


class WriteQuery(Query):
    """The chapter to write. Its context is the outline's unless one is given."""

    again: bool = Field(default=False, description="Write a held chapter anew, with its findings in the brief.")


class PredictionQuery(Query):
    """A chapter that a reader might get."""

    axes: dict[str, Unit] | None = Field(default=None, description="What the chapter would be like.")


def checked_event(feedback: Feedback | Mapping[str, Any], layout: Layout) -> Feedback:
    event = Feedback.parse(vars(feedback) if isinstance(feedback, Feedback) else feedback)
    _check_axes([*(event.axes or ()), *(event.wants or ())], layout)
    _context_row(event.context, layout)
    _context_row(event.scope, layout)
    for wish in event.wishes or ():
        _check_axes([wish.subject or ""] * (wish.kind == "axis"), layout)
        _context_row(wish.scope, layout)
        other_scope = wish.scope and event.scope not in (None, wish.scope)
        if other_scope or (wish.expiry and event.ttl_chapters not in (None, wish.expiry - event.chapter)):
            cause = "a wish has another scope or expiry than its event"
            raise InputError(cause, mend="Give them on the wish or on the event, or send two events")
    return event


def checked_query(query: Query, layout: Layout) -> int:
    """The row of the query's context."""
    if isinstance(query, PredictionQuery):
        _check_axes(query.axes or (), layout)
    return _context_row(query.context, layout)


def _check_axes(axes: Iterable[str], layout: Layout) -> None:
    for axis in axes:
        if axis not in layout.axis_row:
            raise unknown_name("axis", axis, layout.axes)


def _context_row(context: str | None, layout: Layout) -> int:
    if context is not None and context not in layout.context_row:
        raise unknown_name("context", context, layout.contexts)
    return NONE if context is None else layout.context_row[context]
