"""The outline: a plan whose nth scene is chapter n. It is kept as written, with whatever other keys it has."""

import math
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    PlainValidator,
    ValidatorFunctionWrapHandler,
    WithJsonSchema,
    WrapValidator,
    model_validator,
)

from readerloop.core.errors import InputError
from readerloop.core.files.document import MAX_DEPTH
from readerloop.core.files.validation import FieldError, KeyPath, is_blank, wrong
from readerloop.core.records import StoryEvent
from readerloop.core.text import fold
from readerloop.story.fields import Text, as_list, listed, read_as, unpacked


def scenes_of(outline: dict[str, Any]) -> dict[KeyPath, dict[str, Any]]:
    """The scenes in order, each under its key path."""
    return {
        ("arcs", arc_index, "scenes", index): scene
        for arc_index, arc in enumerate(as_list(outline.get("arcs")))
        if not is_blank(arc)
        for index, scene in enumerate(as_list(arc.get("scenes")))
        if not is_blank(scene)
    }


def scene_events(scene: dict[str, Any]) -> list[StoryEvent]:
    """The typed events of a scene. Other pipelines put notes under `events`, which are left out."""
    return [StoryEvent.parse(event) for event in as_list(scene.get("events")) if _is_typed(event)]


def _is_typed(event: object) -> bool:
    return isinstance(event, dict) and ("kind" in event or "entity" in event)


def _event(event: Any) -> Any:
    """Also brings the kind to its one spelling, so that `Acts` is read as `acts`."""
    if _is_typed(event):
        if isinstance(kind := event.get("kind"), str):
            event["kind"] = fold(kind).rstrip(".")
        try:
            StoryEvent.parse(event)
        except InputError as error:
            raise FieldError(f"is not an event: {error.cause}", error.mend) from None
    return event


_TYPED = {"type": "object", "anyOf": [{"required": ["kind"]}, {"required": ["entity"]}]}
_Note = Annotated[object, WithJsonSchema({"not": {"anyOf": [_TYPED, {"type": "array"}]}})]
_Event = Annotated[object, PlainValidator(_event, json_schema_input_type=StoryEvent | _Note)]


class _OutlinePart(BaseModel):
    model_config = ConfigDict(defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _present(cls, value: object) -> dict[str, Any]:
        if not isinstance(value, dict):
            raise ValueError(f"It should be a mapping, with keys such as {' and '.join([*cls.model_fields][:2])}")
        return {key: member for key, member in value.items() if not is_blank(member)}


class OutlineScene(_OutlinePart):
    objective: Text | None = None
    conflict: Text | None = None
    events: Annotated[list[object], listed(_Event)] = []
    context: Any = Field(default=None, description="One of the story's contexts.")


class OutlineArc(_OutlinePart):
    theme: Text | None = None
    progression: Text | None = None
    scenes: Annotated[list[OutlineScene], listed(OutlineScene)] = []


class OutlineEmotion(_OutlinePart):
    position: Text | None = None
    emotion: Text | None = None


class OutlinePlan(_OutlinePart):
    emotion_trajectory: Annotated[list[OutlineEmotion], listed(OutlineEmotion)] = []
    arcs: Annotated[list[OutlineArc], listed(OutlineArc)] = []


def _as_written(value: object, check: ValidatorFunctionWrapHandler) -> Any:
    outline = _plain(value, ())
    if not isinstance(outline, dict):
        raise ValueError("It should be a plan: a mapping with arcs, each with scenes")
    check(outline)
    return outline


def _plain(value: Any, keys: KeyPath) -> Any:
    """A private copy that holds only what JSON can."""
    if len(keys) >= MAX_DEPTH:
        raise FieldError(f"is nested too deeply: over {MAX_DEPTH} levels", "Flatten it")
    if value is None or isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if isinstance(value, StoryEvent):
        return value.model_dump(exclude_none=True)
    if isinstance(value, list | tuple):
        return [_plain(item, (*keys, index)) for index, item in enumerate(value)]
    if isinstance(mapping := unpacked(value), Mapping):
        return {str(key): _plain(item, (*keys, str(key))) for key, item in mapping.items()}
    raise wrong(value, "Use text, a finite number, a list or a mapping", *keys)


Outline = Annotated[dict[str, Any], read_as(Annotated[OutlinePlan, WrapValidator(_as_written)])]
