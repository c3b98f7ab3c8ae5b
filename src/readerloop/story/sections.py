"""How each section of a story file is read."""

import math
from collections.abc import Callable, Iterable
from dataclasses import fields
from functools import cache
from typing import Any

from readerloop.core.errors import shown
from readerloop.core.records import UNTOUCHED_MOOD
from readerloop.story.cursor import Cursor
from readerloop.story.parts import (
    DEFAULT_AXES,
    Axis,
    CanonEntry,
    Character,
    Constraints,
    Scalar,
    Thread,
    Waiver,
    Waypoint,
)

MAX_AXES = 64
MAX_CONTEXTS = 256
MAX_THREADS = 4096
MAX_ITEMS = 200_000

_STATE_FIELDS = (*UNTOUCHED_MOOD, "expectations")


@cache
def keys_of(part: type) -> tuple[str, ...]:
    return tuple(field.name for field in fields(part))


def read_waypoint(cursor: Cursor) -> Waypoint:
    member = cursor.members(keys_of(Waypoint))
    position = member["position"].unit()
    if position is None:
        raise member["position"].wrong("Add a number from 0 to 1")
    return Waypoint(position, member["emotion"].required_text())


def read_constraints(member: dict[str, Cursor], texts: Callable[[str], list[str]]) -> Constraints:
    fewest, most = member["min_scenes"].whole(), member["max_scenes"].whole()
    if fewest is not None and most is not None and fewest > most:
        raise member["min_scenes"].error(f"is {fewest}, above max_scenes of {most}", "Swap them, or change one")
    return Constraints(fewest, most, texts("banned_words"), texts("banned_topics"))


def canon_items(cursor: Cursor) -> list[Cursor]:
    """The entries that state something, from a list or from under `entries`."""
    if cursor.is_mapping and cursor.value and "statement" not in cursor.value:
        entries = cursor.members(["entries"])["entries"]
        if entries.keys[-1] not in cursor.value:
            cursor.warn("unknown-key", "has no entries, and is ignored. Make it a list of statements.")
        cursor = entries
    return [item for item in cursor.items(MAX_ITEMS) if not _states_nothing(item)]


def _states_nothing(item: Cursor) -> bool:
    if not item.is_mapping:
        return False
    return item.child("statement", item.value.get("statement", item.value or None)).is_blank


def read_canon_entry(cursor: Cursor, number: int) -> CanonEntry:
    if not cursor.is_mapping:
        return CanonEntry(f"canon-{number}", cursor.required_text())
    member = cursor.members(keys_of(CanonEntry))
    if member["statement"].is_blank:
        raise cursor.error("has no statement", "Add one, or quote a sentence that holds a colon")
    statement = member["statement"].required_text()
    return CanonEntry(member["id"].text() or f"canon-{number}", statement, member["since"].whole())


def read_character(cursor: Cursor) -> Character:
    if not cursor.is_mapping:
        return Character(cursor.name())
    member = cursor.members(keys_of(Character))
    if member["name"].is_blank:
        raise member["name"].wrong("Write the characters as a list, each as in {name: Mara, status: dead}")
    return Character(
        name=member["name"].name(),
        aliases=[alias.name() for alias in member["aliases"].terms(MAX_ITEMS)],
        attributes=_facts(member["attributes"], _scalar),
        relations=_facts(member["relations"], Cursor.name),
        status=member["status"].text(),
        since=member["since"].whole(),
    )


def _facts(cursor: Cursor, read: Callable[[Cursor], Any]) -> dict[str, Any]:
    return {
        key: [read(item) for item in value.items(MAX_ITEMS)] if value.is_list else read(value)
        for key, value in cursor.pairs(MAX_ITEMS)
        if not value.is_blank
    }


def _scalar(cursor: Cursor) -> Scalar:
    value = cursor.value
    if isinstance(value, float) and not math.isfinite(value):
        raise cursor.wrong("Use a finite number, or text")
    return value if isinstance(value, int | float) else cursor.required_text()


def read_axes(cursor: Cursor) -> dict[str, Axis]:
    if cursor.is_mapping:
        named = cursor.pairs(MAX_AXES)
    else:  # bare names
        named = [
            (item.name(), Cursor(None, item.keys, item.document, item.warnings)) for item in cursor.terms(MAX_AXES)
        ]
    _refuse_twins(named)
    for name, axis in named:
        if name.casefold() in _STATE_FIELDS:
            raise axis.error(f"has the name of the reader's state field {name.casefold()}", "Rename the axis")
    return {name: _axis(axis) for name, axis in named} or {name: Axis() for name in DEFAULT_AXES}


def _axis(cursor: Cursor) -> Axis:
    if not cursor.is_mapping:
        default = cursor.unit()
        return Axis() if default is None else Axis(default)
    member = cursor.members(keys_of(Axis))
    low, high, default = member["min"].unit() or 0.0, member["max"].unit(), member["default"].unit()
    high = 1.0 if high is None else high
    if low > high:
        raise member["min"].error(f"is {low}, above the max of {high}", "Swap them, or change one")
    if default is None:
        default = min(max(0.5, low), high)
    elif not low <= default <= high:
        raise member["default"].wrong(f"Keep it between the axis's min and max, {low} and {high}")
    return Axis(default, low, high, member["more"].texts(MAX_ITEMS), member["less"].texts(MAX_ITEMS))


def read_contexts(items: list[Cursor]) -> list[str]:
    named = [(item.name(), item) for item in items]
    _refuse_twins(named)
    return [name for name, _ in named]


def read_threads(items: list[Cursor]) -> list[Thread]:
    threads = [_thread(item) for item in items]
    _refuse_twins((thread.id, item) for thread, item in zip(threads, items, strict=True))
    return threads


def _thread(cursor: Cursor) -> Thread:
    if not cursor.is_mapping:
        return Thread(cursor.name())
    member = cursor.members(keys_of(Thread))
    if member["id"].is_blank:
        raise member["id"].wrong("Write the threads as a list, each as in {id: letter, summary: Who forged it}")
    return Thread(member["id"].name(), member["summary"].text() or "", member["opens"].whole(lowest=1) or 1)


def read_waiver(cursor: Cursor) -> Waiver:
    member = cursor.members(keys_of(Waiver))
    for key, value in member.items():
        if value.is_blank:
            raise cursor.error(f"has no {key}", "A waiver needs a rule, the text to match and a reason")
    return Waiver(**{key: value.required_text() for key, value in member.items()})


def _refuse_twins(named: Iterable[tuple[str, Cursor]]) -> None:
    seen = set()
    for name, cursor in named:
        if name.casefold() in seen:
            raise cursor.error(f"repeats the name {shown(name)}", "Rename one, or remove it")
        seen.add(name.casefold())
