"""The plan file, as models and people write it: what has one meaning is read, and the rest is refused.

The JSON Schema comes from these models. It recommends only the plain spellings. Blank items of a list stay as `None`,
so that the others keep their indexes.
"""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from numbers import Real
from typing import Annotated, Any, ClassVar, Literal

from pydantic import (
    BaseModel,
    BeforeValidator,
    Field,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic.json_schema import SkipJsonSchema

from readerloop.core.errors import shown
from readerloop.core.files import Document
from readerloop.core.files.validation import FieldError, KeyPath, is_blank, placed_error, spelled
from readerloop.core.records import StoryEvent
from readerloop.core.text import fold

_NUMBER = re.compile(r"\s*([-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?)\s*(%?)\s*")
_MAPPING = (dict, Mapping)  # `dict` first, since asking an abstract class is slow
_EVENT_KEYS = ("kind", "entity")


def _listed(value: object) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _text(value: object) -> list[str | None]:
    if isinstance(value, str):
        return [value]
    if isinstance(value, Real) and not isinstance(value, bool):
        return [str(value)]
    if all(item is None or isinstance(item, str) for item in _listed(value)):
        return _listed(value)
    raise ValueError("Write it as text, in quotes")


def _number(value: object) -> float:
    """NaN for whatever is no number."""
    if isinstance(value, str) and (match := _NUMBER.fullmatch(value)):
        return float(match[1].replace(",", ".")) / (100 if match[2] else 1)
    if isinstance(value, Real) and not isinstance(value, bool):
        with suppress(OverflowError):
            return float(value)
    return math.nan


def _count(value: object) -> int | None:
    if is_blank(value):
        return None
    is_ambiguous = isinstance(value, str) and re.search(r"[.,]\d{3}|%", value)  # 1,000: one or a thousand
    count = _number(value)
    if is_ambiguous or not (count >= 0 and count.is_integer()):
        raise ValueError("Write a whole number, or leave it out to have the scenes counted")
    return int(count)


def _position(value: object) -> float:
    position = _number(value)
    if not 0 <= round(position, 9) <= 1:
        raise ValueError("Write a number from 0, the start of the story, to 1, its end")
    return min(max(position, 0), 1)


def _describe_event(schema: dict[str, Any]) -> None:
    is_typed = {"type": "object", "anyOf": [{"required": [key]} for key in _EVENT_KEYS]}
    schema.update({"if": is_typed, "then": StoryEvent.model_json_schema()})


_Text = Annotated[
    list[str | None],
    BeforeValidator(_text, json_schema_input_type=str | float | list[str | None] | None),
    Field(default_factory=list),
]
_Event = Annotated[Any, Field(json_schema_extra=_describe_event)]


class PlanNode(BaseModel, defer_build=True):
    """A mapping in a plan. Its keys may have other spellings, such as `Objective` or `sceneCount`."""

    keys: ClassVar[tuple[str, ...]]
    """Those that messages name, and whose typos are pointed out."""
    written: SkipJsonSchema[Any] = None
    """The mapping as it was given, with the keys that are not read."""

    @model_validator(mode="before")
    @classmethod
    def _respell(cls, data: object) -> dict[str, Any]:
        written = cls._mapping(data)
        fields = {"written": written}
        for name, key in _own_keys(cls, tuple(written)):
            if name not in fields:
                fields[name] = written[key]
            elif not is_blank(written[key]) and written[key] != fields[name]:
                first = shown(_own_key(name, tuple(written)))
                raise FieldError(f"is another spelling of {first}, with another value", "Keep one", key)
        return cls._completed(fields)

    @classmethod
    def _mapping(cls, data: object) -> Mapping[Any, Any]:
        if not isinstance(data, _MAPPING):
            raise ValueError(f"Write a mapping with {', '.join(cls.keys)}")
        return data

    @classmethod
    def _completed(cls, fields: dict[str, Any]) -> dict[str, Any]:
        return fields

    @classmethod
    def items(cls, value: object) -> list[Any]:
        """One item without a list around it counts as a list of one."""
        if isinstance(value, list | tuple):
            return [None if is_blank(item) else item for item in value]
        if is_blank(value) or value == {}:
            return []
        if _has_any(value, cls.keys):
            return [value]
        raise ValueError(f"Write a list of mappings with {', '.join(cls.keys)}")

    def slips(self) -> tuple[tuple[str, str], ...]:
        """Each key that is one slip from a key which is absent, with the one that was meant."""
        return _slips(tuple(self.written), self.keys)


def _list_of(node: Any) -> BeforeValidator:
    return BeforeValidator(node.items, json_schema_input_type=list[node | Literal[""] | None] | None)


class PlanBeat(PlanNode):
    """One step of a scene. A plain text stands for its action."""

    keys = ("action",)
    action: _Text

    @classmethod
    def _mapping(cls, data: object) -> Mapping[Any, Any]:
        return {"action": data} if isinstance(data, str) else super()._mapping(data)

    @classmethod
    def items(cls, value: object) -> list[Any]:
        return super().items([value] if isinstance(value, str) else value)


class PlanScene(PlanNode):
    """Scene n is checked as chapter n."""

    keys = ("objective", "conflict", "beats", "events")
    objective: _Text
    conflict: _Text
    beats: Annotated[
        list[PlanBeat | None],
        BeforeValidator(PlanBeat.items, json_schema_input_type=list[PlanBeat | str | None] | str | None),
    ] = Field(default_factory=list)
    events: Annotated[list[Any], BeforeValidator(_listed, json_schema_input_type=list[_Event] | None)] = Field(
        default_factory=list
    )


class PlanArc(PlanNode):
    """Scenes that share a theme."""

    keys = ("theme", "progression", "scenes")
    theme: _Text
    progression: _Text
    scenes: Annotated[list[PlanScene | None], _list_of(PlanScene)] = Field(default_factory=list)


class PlanPoint(PlanNode):
    """An emotion, at a position from 0, the start of the story, to 1, its end."""

    keys = ("position", "emotion")
    emotion: _Text
    position: Annotated[float, Field(ge=0, le=1), BeforeValidator(_position)]

    @classmethod
    def _completed(cls, fields: dict[str, Any]) -> dict[str, Any]:
        """A point with no emotion is not used, so it needs no position."""
        is_unused = all(map(is_blank, _listed(fields.get("emotion"))))
        return fields | {"position": 0 if is_unused else fields.get("position")}


class PlanFile(PlanNode):
    """What `check` holds against a brief. Without `scene_count`, the scenes are counted."""

    keys = ("arcs", "scene_count", "emotion_trajectory")
    arcs: Annotated[list[PlanArc | None], _list_of(PlanArc)] = Field(default_factory=list)
    scenes: SkipJsonSchema[list[PlanScene | None]] = Field(default_factory=list)
    scene_count: Annotated[Annotated[int, Field(ge=0)] | None, BeforeValidator(_count)] = None
    emotion_trajectory: Annotated[list[PlanPoint | None], _list_of(PlanPoint)] = Field(default_factory=list)

    @classmethod
    def _mapping(cls, data: object) -> Mapping[Any, Any]:
        if not isinstance(data, _MAPPING):
            raise ValueError("A plan is a mapping with `arcs`")
        return data

    @field_validator("scenes", mode="before")
    @classmethod
    def _loose_scenes(cls, value: object, info: ValidationInfo) -> list[Any]:
        """Scenes outside any arc. Beside scenes in arcs they would have no order, and so no chapter."""
        scenes = PlanScene.items(value) if isinstance(value, (list, tuple, *_MAPPING)) else []
        if any(scenes) and any(scene for arc in info.data.get("arcs", ()) if arc for scene in arc.scenes):
            mend = "Move these scenes into an arc, or rename the key if they are only a copy"
            raise FieldError("is given at the top, and the arcs have scenes too", mend)
        return scenes


def parse_plan(document: Document) -> PlanFile:
    """Raises `InputError` with the file, line, cause and mend."""
    try:
        return PlanFile.model_validate(_top(document.data)[1])
    except ValidationError as error:
        raise placed_error(error, document, "the plan", lambda keys: as_written(document.data, keys)) from None


def is_typed_event(value: object) -> bool:
    """Other pipelines keep free notes under `events`, which are ignored like any other key."""
    return isinstance(value, StoryEvent) or _has_any(value, _EVENT_KEYS)


def as_written(data: object, keys: KeyPath) -> KeyPath:
    """The schema's keys as the document has them: in its spelling, and with no step into a value that stands alone.

    >>> as_written({"Arcs": {"Theme": "debt"}}, ("arcs", 0, "theme", 0))
    ('Arcs', 'Theme')
    """
    if not keys:
        return ()
    top, plan = _top(data)
    return top + spelled(plan, keys, _spelling)


def _top(data: Any) -> tuple[KeyPath, Any]:
    """Where the plan is, and the plan. That of a story file is its outline."""
    if isinstance(data, _MAPPING) and data.get(_own_key("arcs", tuple(data))) is None:
        key = _own_key("outline", tuple(data))
        if isinstance(data.get(key), _MAPPING):
            keys, plan = _top(data[key])
            return (key, *keys), plan
    return (), data


def _has_any(value: object, names: tuple[str, ...]) -> bool:
    return isinstance(value, _MAPPING) and any(_spelling(key) in names for key in value)


@lru_cache(maxsize=1024)
def _spelling(key: object) -> str:
    return "".join(filter(str.isalnum, fold(str(key))))


def _own_key(name: str, keys: tuple[str, ...]) -> str:
    return name if name in keys else next((key for key in keys if _spelling(key) == _spelling(name)), name)


@lru_cache(maxsize=1024)
def _own_keys(node: type[PlanNode], keys: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
    """Each field of the model with each of its spellings among `keys`, the plain one first."""
    names = {_spelling(name): name for name in node.model_fields if name != "written"}
    found = [(names[_spelling(key)], key) for key in keys if _spelling(key) in names]
    return tuple(sorted(found, key=lambda pair: pair[0] != pair[1]))


@lru_cache(maxsize=1024)
def _slips(keys: tuple[str, ...], names: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
    """
    >>> _slips(("conflcit", "objective", "objectives", "mood"), ("objective", "conflict"))
    (('conflcit', 'conflict'),)
    """
    present = set(map(_spelling, keys))
    absent = [name for name in names if _spelling(name) not in present]
    return tuple((key, name) for name in absent for key in keys if _is_slip(_spelling(key), _spelling(name)))


def _is_slip(typed: str, meant: str) -> bool:
    """Two letters swapped, or one left out, added or changed. A new first letter makes another word: `faction`."""
    at = next((at for at, (a, b) in enumerate(zip(typed, meant, strict=False)) if a != b), min(len(typed), len(meant)))
    typed, meant = typed[at:], meant[at:]
    if typed in (meant[1:], meant[1:2] + meant[:1] + meant[2:]):
        return True
    return at > 0 and typed[1:] in (meant, meant[1:])
