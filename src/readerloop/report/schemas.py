"""JSON Schemas of the story, plan and result files.

The result's comes from its records. Stories and plans are read by hand-written code that forgives more than a schema
should recommend, so theirs describe the plain spellings. Like that code, they allow nulls and keys of the user's own.
"""

import json
from typing import Any

from readerloop.core.errors import unknown_name
from readerloop.core.records import MAX_CHAPTER, MAX_ID_LENGTH, StoryEvent
from readerloop.core.results import Result
from readerloop.story.reading import FORMAT_VERSION
from readerloop.story.sections import MAX_AXES, MAX_CONTEXTS, MAX_ITEMS, MAX_THREADS

Schema = dict[str, Any]

_TEXT: Schema = {"type": ["string", "number", "null"]}
_WORDS: Schema = {"type": ["string", "number"], "pattern": r"\S"}
_NAME: Schema = _WORDS | {"maxLength": MAX_ID_LENGTH}
_UNIT: Schema = {"type": ["number", "null"], "minimum": 0, "maximum": 1}
_POSITION: Schema = _UNIT | {"type": "number", "description": "From 0, the start of the story, to 1, its end."}
_WHOLE: Schema = {"type": ["integer", "null"], "minimum": 0, "maximum": MAX_CHAPTER}


def schema_text(name: str) -> str:
    builders = {"story": _story, "plan": _plan, "result": _result}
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


def _story() -> Schema:
    intent = _intent()
    entry = {"anyOf": [_TEXT, _mapping(id=_TEXT, statement=_TEXT, since=_WHOLE)]}
    entries = {"type": "object", "required": ["entries"]}
    canon = {"if": entries, "then": _mapping(entries=_many(entry)), "else": _many(entry)}
    thread = _mapping("id", id=_NAME, summary=_TEXT, opens=_WHOLE | {"minimum": 1})
    waiver = _mapping("rule", "match", "reason", rule=_WORDS, match=_WORDS, reason=_WORDS)
    return _mapping(
        format_version={"enum": [FORMAT_VERSION, None]},
        id=_about(_NAME | {"type": ["string", "integer", "null"]}, "What a store keeps this story's readers under."),
        title=_TEXT,
        **intent,
        canon=_about(canon, "Plain sentences that are true, from the start or from the chapter `since`."),
        characters=_about(_many({"anyOf": [_NAME, _character()]}), "People and objects."),
        axes=_about(_axes(), "What may adapt, each from 0 to 1."),
        contexts=_about(_many(_NAME, MAX_CONTEXTS), "Kinds of chapter, to which feedback can be scoped."),
        threads=_about(_many({"anyOf": [_NAME, thread]}, MAX_THREADS), "Questions that a reader may wait for."),
        outline=_about(_optional(_plan()), "A plan. Chapter n is its nth scene."),
        waivers=_about(_many(waiver), "Findings to excuse."),
        intent={"if": {"type": "object"}, "then": _mapping(**intent)},
    )


def _intent() -> dict[str, Schema]:
    waypoint = _mapping("position", "emotion", position=_POSITION, emotion=_WORDS)
    limits = _mapping(min_scenes=_WHOLE, max_scenes=_WHOLE, banned_words=_many(_TEXT), banned_topics=_many(_TEXT))
    return {
        "themes": _about(_many(_TEXT), "What a plan's arcs should be about."),
        "emotion": _optional(_mapping(resolution_emotion=_TEXT, waypoints=_many(waypoint))),
        "constraints": _optional(limits),
    }


def _character() -> Schema:
    return _mapping(
        "name",
        name=_NAME,
        aliases=_many(_NAME),
        attributes=_each(_many({"type": ["string", "number", "boolean"]})),
        relations=_each(_many(_NAME)),
        status=_TEXT,
        since=_about(_WHOLE, "The chapter in which the status comes about."),
    )


def _axes() -> Schema:
    axis = _mapping(default=_UNIT, min=_UNIT, max=_UNIT, more=_many(_TEXT), less=_many(_TEXT))
    return {"anyOf": [_each({"anyOf": [_UNIT, axis]}) | {"maxProperties": MAX_AXES}, _many(_NAME, MAX_AXES)]}


def _mapping(*required: str, **members: Schema) -> Schema:
    return {"type": "object", "properties": members} | ({"required": list(required)} if required else {})


def _each(value: Schema) -> Schema:
    """A mapping whose keys the author chooses."""
    return {"type": ["object", "null"], "additionalProperties": value}


def _optional(mapping: Schema) -> Schema:
    return mapping | {"type": ["object", "null"]}


def _many(item: Schema, limit: int = MAX_ITEMS) -> Schema:
    """A list, or a lone item. One that is not plain text has to be in a list, which keeps the schema small."""
    listed = {"type": ["array", "null"], "maxItems": limit, "items": {"anyOf": [item, {"enum": [None, ""]}]}}
    return {"anyOf": [listed, item]} if "string" in item.get("type", ()) else listed


def _about(schema: Schema, description: str) -> Schema:
    return {"description": description} | schema
