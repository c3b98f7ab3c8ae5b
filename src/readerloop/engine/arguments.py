"""Checking what callers pass against the story, before anything is stored."""

from collections.abc import Iterable, Mapping
from typing import Any

from readerloop.blocks import NONE, Layout
from readerloop.core.errors import unknown_name
from readerloop.core.records import Chapter, Feedback, Id, Record, Unit


class Query(Record):
    reader: Id
    chapter: Chapter = 1
    context: Id | None = None
    axes: dict[str, Unit] | None = None


class Retraction(Record):
    reader: Id
    event_id: Id


class Erasure(Record):
    reader: Id
    everywhere: bool


def checked_event(feedback: Feedback | Mapping[str, Any], layout: Layout) -> Feedback:
    event = Feedback.parse(vars(feedback) if isinstance(feedback, Feedback) else feedback)
    _check_axes([*(event.axes or ()), *(event.wants or ())], layout)
    _context_row(event.context, layout)
    _context_row(event.scope, layout)
    return event


def checked_query(layout: Layout, **arguments: Any) -> tuple[Query, int]:
    """The query, and its context's row."""
    query = Query(**arguments)
    _check_axes(query.axes or (), layout)
    return query, _context_row(query.context, layout)


def _check_axes(axes: Iterable[str], layout: Layout) -> None:
    for axis in axes:
        if axis not in layout.axis_row:
            raise unknown_name("axis", axis, layout.axes)


def _context_row(context: str | None, layout: Layout) -> int:
    if context is not None and context not in layout.context_row:
        raise unknown_name("context", context, layout.contexts)
    return NONE if context is None else layout.context_row[context]
