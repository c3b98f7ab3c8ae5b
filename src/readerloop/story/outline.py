"""The outline: a plan whose nth scene is chapter n. It is kept as written, with whatever other keys it has."""

import math
from typing import Any

from readerloop.core.errors import InputError, shown, unknown_name
from readerloop.core.files.document import MAX_DEPTH
from readerloop.core.records import StoryEvent
from readerloop.core.text import fold
from readerloop.story.cursor import Cursor
from readerloop.story.sections import MAX_ITEMS


def read_outline(cursor: Cursor, contexts: list[str]) -> tuple[dict[str, Any] | None, list[dict[str, Any]]]:
    """A private copy of the outline, and its scenes in order."""
    if cursor.is_blank:
        return None, []
    if not cursor.is_mapping:
        raise cursor.wrong("It should be a plan: a mapping with arcs, each with scenes")
    outline = Cursor(_plain(cursor), cursor.keys, cursor.document, cursor.warnings)
    _mappings(outline, "emotion_trajectory", ("position", "emotion"))
    arcs = _mappings(outline, "arcs", ("theme", "progression"))
    scenes = [scene for arc in arcs for scene in _mappings(arc, "scenes", ("objective", "conflict"))]
    for scene in scenes:
        for event in scene.child("events", scene.value.get("events")).items(MAX_ITEMS):
            _check_event(event)
    _check_contexts(scenes, contexts)
    if not scenes:
        outline.members(["arcs"])  # for its warning, should a typo be the reason
    return outline.value, [scene.value for scene in scenes]


def scene_events(scene: dict[str, Any]) -> list[StoryEvent]:
    """The typed events of a scene. Other pipelines put notes under `events`, which are left out."""
    events = scene.get("events")
    return [StoryEvent.parse(event) for event in (events if isinstance(events, list) else [events]) if _is_typed(event)]


def _check_contexts(scenes: list[Cursor], contexts: list[str]) -> None:
    """Warns once of each name that is not declared."""
    seen = set(contexts)
    for scene in scenes:
        context = scene.child("context", scene.value.get("context"))
        if not context.is_blank and (name := str(context.value)) not in seen:
            seen.add(name)
            mend = unknown_name("context", name, contexts).mend if contexts else "Add it there"
            context.warn("unknown-context", f"is {shown(context.value)}, which is not in contexts. {mend}.", quote=name)


def _is_typed(event: object) -> bool:
    return isinstance(event, dict) and ("kind" in event or "entity" in event)


def _check_event(cursor: Cursor) -> None:
    """Also brings the kind to its one spelling, so that `Dies` is read as `dies`."""
    if _is_typed(cursor.value):
        if isinstance(kind := cursor.value.get("kind"), str):
            cursor.value["kind"] = fold(kind).rstrip(".")
        try:
            StoryEvent.parse(cursor.value)
        except InputError as error:
            raise cursor.error(f"is not an event: {error.cause}", error.mend) from None


def _mappings(parent: Cursor, key: str, text_keys: tuple[str, ...]) -> list[Cursor]:
    items = parent.child(key, parent.value.get(key)).items(MAX_ITEMS)
    for item in items:
        if not item.is_mapping:
            raise item.wrong(f"It should be a mapping, with keys such as {' and '.join(text_keys)}")
        for text_key in text_keys:
            item.child(text_key, item.value.get(text_key)).text()
    return items


def _plain(cursor: Cursor) -> Any:
    """A copy that holds only what JSON can."""
    value = cursor.value
    if len(cursor.keys) > MAX_DEPTH:
        raise InputError(f"the outline is nested too deeply: over {MAX_DEPTH} levels", mend="Flatten it")
    if isinstance(value, StoryEvent):
        return value.model_dump(exclude_none=True)
    if cursor.is_mapping:
        return {str(key): _plain(cursor.child(str(key), item)) for key, item in value.items()}
    if cursor.is_list:
        return [_plain(cursor.child(index, item)) for index, item in enumerate(value)]
    if value is None or isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    raise cursor.wrong("Use text, a finite number, a list or a mapping")
