"""From a document in any of the accepted shapes to the fields of a story."""

from collections.abc import Collection
from typing import Any

from readerloop.core.files import Document
from readerloop.story import sections
from readerloop.story.cursor import Cursor, KeyPath
from readerloop.story.outline import read_outline
from readerloop.story.parts import Constraints, Emotion
from readerloop.story.sections import MAX_CONTEXTS, MAX_ITEMS, MAX_THREADS, keys_of

FORMAT_VERSION = 1
KEYS = (
    "id",
    "title",
    "themes",
    "emotion",
    "constraints",
    "canon",
    "characters",
    "axes",
    "contexts",
    "threads",
    "outline",
    "waivers",
)
_INTENT_KEYS = ("themes", "emotion", "constraints")
_SECTION_KEYS = (*keys_of(Emotion), *keys_of(Constraints))


class _Origins:
    """Where the file has each part, if that is not where the story has it."""

    def __init__(self) -> None:
        self.moved: dict[KeyPath, KeyPath] = {}

    def note(self, cursor: Cursor, *keys: str | int) -> None:
        if cursor.keys != keys:
            self.moved[keys] = cursor.keys

    def listed(self, items: list[Cursor], *keys: str) -> list[Cursor]:
        for index, item in enumerate(items):
            self.note(item, *keys, index)
        return items

    def items(self, cursor: Cursor, *keys: str, limit: int = MAX_ITEMS) -> list[Cursor]:
        return self.listed(cursor.items(limit), *keys)

    def terms(self, cursor: Cursor, *keys: str, limit: int = MAX_ITEMS) -> list[Cursor]:
        return self.listed(cursor.terms(limit), *keys)


def read_fields(document: Document) -> dict[str, Any]:
    """The attributes of the `Story` in `document`."""
    root = Cursor(document.data, (), document, [])
    top, origins = _top_level(root), _Origins()
    for key in KEYS:
        origins.note(top[key], key)
    emotion = _section(top, "emotion", keys_of(Emotion))
    waypoints = origins.items(emotion["waypoints"], "emotion", "waypoints")
    limits = _section(top, "constraints", keys_of(Constraints))
    canon = origins.listed(sections.canon_items(top["canon"]), "canon")
    contexts = sections.read_contexts(origins.terms(top["contexts"], "contexts", limit=MAX_CONTEXTS))
    outline, scenes = read_outline(top["outline"], contexts)
    return {
        "id": _story_id(top["id"]),
        "title": top["title"].text(),
        "themes": _texts(origins.items(top["themes"], "themes")),
        "emotion": Emotion(emotion["resolution_emotion"].text(), [sections.read_waypoint(item) for item in waypoints]),
        "constraints": sections.read_constraints(
            limits, lambda key: _texts(origins.terms(limits[key], "constraints", key))
        ),
        "canon": [sections.read_canon_entry(item, number) for number, item in enumerate(canon, 1)],
        "characters": [sections.read_character(item) for item in origins.terms(top["characters"], "characters")],
        "axis_specs": sections.read_axes(top["axes"]),
        "contexts": contexts,
        "threads": sections.read_threads(origins.terms(top["threads"], "threads", limit=MAX_THREADS)),
        "outline": outline,
        "waivers": [sections.read_waiver(item) for item in origins.items(top["waivers"], "waivers")],
        "warnings": sorted(root.warnings, key=lambda finding: finding.line or 0),
        "_scenes": scenes,
        "_document": document,
        "_moved": origins.moved,
    }


def _section(top: dict[str, Cursor], name: str, keys: Collection[str]) -> dict[str, Cursor]:
    """A section's members, which may also stand at the top."""
    members = top[name].members(keys)
    for key in keys:
        if _is_empty(top[key]):
            continue
        if _is_empty(members[key]):
            members[key] = top[key]
        elif top[key].value != members[key].value:
            top[key].warn("repeated-key", f"is ignored, since it is also given under {name}. Keep one.")
    return members


def _story_id(cursor: Cursor) -> str | None:
    if isinstance(cursor.value, bool | float):  # 1.1 and 1.10 would name one story
        raise cursor.wrong("It should be text; put it in quotes")
    return None if cursor.is_blank else cursor.name()


def _texts(items: list[Cursor]) -> list[str]:
    return [item.required_text() for item in items]


def _top_level(root: Cursor) -> dict[str, Cursor]:
    """The known keys, with those under `intent` brought up beside the others."""
    if not root.is_mapping:
        raise root.wrong("It should be a mapping, with keys such as title, themes and canon")
    top = root.members((*KEYS, *_SECTION_KEYS, "intent", "format_version"))
    for key in root.value:
        word = str(key).strip().lower()
        if word == "arcs":
            mend = "Name the story file instead, or move the plan under outline."
            root.child(key).warn("plan-as-story", f"is ignored: this looks like a plan, not a story. {mend}", key=key)
    version = top["format_version"].whole(lowest=1)
    if version is not None and version > FORMAT_VERSION:
        raise top["format_version"].wrong(f"This readerloop reads version {FORMAT_VERSION}; upgrade it")
    if top["intent"].is_mapping:
        for key, inner in top["intent"].members(_INTENT_KEYS).items():
            if _is_empty(top[key]):
                top[key] = top[key] if inner.is_blank else inner
            elif not _is_empty(inner) and inner.value != top[key].value:
                inner.warn("repeated-key", f"is ignored, since {key} is also given beside intent. Keep one.")
    return top


def _is_empty(cursor: Cursor) -> bool:
    return cursor.is_blank or cursor.value in ([], {})
