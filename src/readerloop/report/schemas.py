"""JSON Schemas of the story, plan and result files.

The result's comes from its records. Stories and plans are read by hand-written code that forgives more than a schema
should recommend, so theirs describe the plain spellings. Like that code, they allow nulls and keys of the user's own.
"""

import json
from typing import Any

from readerloop.core.errors import unknown_name
from readerloop.core.records import StoryEvent
from readerloop.core.results import Result
from readerloop.story.fields import MAX_ITEMS
from readerloop.story.file import story_schema

Schema = dict[str, Any]

_TEXT: Schema = {"type": ["string", "number", "null"]}
_UNIT: Schema = {"type": ["number", "null"], "minimum": 0, "maximum": 1}
_POSITION: Schema = _UNIT | {"type": "number", "description": "From 0, the start of the story, to 1, its end."}


def schema_text(name: str) -> str:
    builders = {"story": story_schema, "plan": _plan, "result": _result}
    if name not in builders:
        raise unknown_name("schema", name, builders)
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": f"readerloop {name}"}
    return json.dumps(head | builders[name]() | head, indent=2) + "\n"


def _result() -> Schema:
    schema = Result.model_json_schema()
    return schema | {"required": ["format_version", *schema["required"]]}


def _plan() -> Schema:
    passages = {"anyOf": [_TEXT, {"type": "array", "items": {"type": ["string", "null"]}}]}
    typed = {"type": "object", "anyOf": [{"required": ["kind"]}, {"required": ["entity"]}]}
    scene = _mapping(
        objective=passages,
        conflict=passages,
        beats=_many({"anyOf": [{"type": "string"}, _mapping(action=passages)]}),
        events=_many({"if": typed, "then": StoryEvent.model_json_schema()}),
        context=_about(_TEXT, "In a story's outline, one of its contexts."),
    )
    return _mapping(
        scene_count=_about({"type": ["integer", "null"], "minimum": 0}, "Without it, the scenes are counted."),
        arcs=_many(_mapping(theme=passages, progression=passages, scenes=_many(scene))),
        emotion_trajectory=_many(_mapping("position", position=_POSITION, emotion=passages)),
    )


def _mapping(*required: str, **members: Schema) -> Schema:
    return {"type": "object", "properties": members} | ({"required": list(required)} if required else {})


def _many(item: Schema, limit: int = MAX_ITEMS) -> Schema:
    """A list, or a lone item. One that is not plain text has to be in a list, which keeps the schema small."""
    listed = {"type": ["array", "null"], "maxItems": limit, "items": {"anyOf": [item, {"enum": [None, ""]}]}}
    return {"anyOf": [listed, item]} if "string" in item.get("type", ()) else listed


def _about(schema: Schema, description: str) -> Schema:
    return {"description": description} | schema
