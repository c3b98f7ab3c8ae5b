"""Reading a plan as models and people write it: what has one meaning is read, and the rest is refused."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from numbers import Real

from readerloop.checks.plan.plan import Part, Passage, Plan, Point, place
from readerloop.checks.plan.spelling import other_spelling, slips, spelling
from readerloop.core.errors import InputError, shown
from readerloop.core.files import Document
from readerloop.core.records import StoryEvent
from readerloop.core.text import fold

_NUMBER = re.compile(r"\s*([-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?)\s*(%?)\s*")
_MAPPING = (dict, Mapping)  # `dict` first, since asking an abstract class is slow
_TOP = ("arcs", "scene_count", "emotion_trajectory")
_ARC = ("theme", "progression", "scenes")
_SCENE = ("objective", "conflict", "beats", "events")
_BEAT = ("action",)
_POINT = ("position", "emotion")


class _UnreadableError(Exception):
    def __init__(self, part: Part, mend: str) -> None:
        self.part = part
        self.mend = mend


def read_plan(document: Document) -> Plan:
    """The plan in `document`. Keys that the check does not use are ignored."""
    try:
        return _plan(Part((), document.data))
    except _UnreadableError as error:
        keys, value = error.part
        cause = f"{place(keys)} is {'missing' if value is None and keys else shown(value)}"
        line = document.line_of(*(keys[:-1] if value is None else keys))
        raise InputError(cause, path=document.path, line=line, mend=error.mend) from None


def _plan(top: Part) -> Plan:
    if not isinstance(top.value, Mapping):
        raise _UnreadableError(top, "A plan is a mapping with `arcs`")
    outline = _field(top, "outline")
    if isinstance(outline.value, Mapping) and _field(top, "arcs").value is None:  # a story file, checked as a plan
        return _plan(outline)
    plan = Plan()
    _note_slips(plan, top, _TOP)
    for arc in _items(_field(top, "arcs"), _ARC):
        _note_slips(plan, arc, _ARC)
        plan.arcs.append(arc.keys)
        plan.themes += _text(arc, "theme")
        progressions = _text(arc, "progression")
        plan.progressions += progressions
        plan.descriptions += progressions
        _add_scenes(plan, _field(arc, "scenes"))
    loose = _field(top, "scenes")
    if not plan.scenes and isinstance(loose.value, list) and any(isinstance(s, Mapping) for s in loose.value):
        _add_scenes(plan, loose)
    count = _field(top, "scene_count")
    if not _is_blank(count.value):
        plan.stated_scenes, plan.stated_scenes_keys = _count(count), count.keys
    for point in _items(_field(top, "emotion_trajectory"), _POINT):
        _note_slips(plan, point, _POINT)
        plan.trajectory += [Point(_position(point), emotion) for emotion in _text(point, "emotion")]
    return plan


def _add_scenes(plan: Plan, scenes: Part) -> None:
    for scene in _items(scenes, _SCENE):
        _note_slips(plan, scene, _SCENE)
        plan.scenes += 1
        before = len(plan.descriptions)
        objectives = _text(scene, "objective")
        plan.objectives += objectives
        plan.descriptions += objectives + _text(scene, "conflict")
        _add_beats(plan, _field(scene, "beats"))
        plan.scene_texts.append(plan.descriptions[before:])
        if events := _typed_events(_field(scene, "events")):
            plan.events[plan.scenes] = events


def _add_beats(plan: Plan, beats: Part) -> None:
    if (actions := _plain_actions(beats)) is not None:
        plan.descriptions += actions
        return
    for beat in _items(beats, _BEAT, or_text=True):
        actions = _passages(beat) if isinstance(beat.value, str) else _text(beat, "action")
        plan.descriptions += actions
        if not actions and isinstance(beat.value, Mapping) and not _note_slips(plan, beat, _BEAT):
            texts = {key: text for key, text in beat.value.items() if text and isinstance(text, str | list | dict)}
            if texts:
                plan.unread_beats.append((*beat.keys, max(texts, key=lambda key: len(texts[key]))))


def _plain_actions(beats: Part) -> list[Passage] | None:
    """A short cut for most of a plan's text: `None` unless every beat is a mapping with a plain `action`."""
    keys, value = beats
    if not isinstance(value, list):
        return None
    actions = []
    for index, beat in enumerate(value):
        if not (isinstance(beat, dict) and isinstance(text := beat.get("action"), str) and (folded := fold(text))):
            return None
        actions.append(Passage((*keys, index, "action"), text, folded))
    return actions


def _note_slips(plan: Plan, part: Part, fields: tuple[str, ...]) -> bool:
    """True if the mapping has a key that looks like a typo of one of `fields`."""
    keys, mapping = part
    assert isinstance(mapping, _MAPPING)
    found = slips(tuple(mapping), fields)
    for slip in found:
        plan.slips.setdefault(slip, []).append((*keys, slip[0]))
    return bool(found)


def _typed_events(part: Part) -> list[Part]:
    """Other pipelines keep free notes under `events`, which are ignored like any other key."""
    keys, value = part
    if value is None:
        return []
    items = [Part((*keys, n), item) for n, item in enumerate(value)] if isinstance(value, list | tuple) else [part]
    return [item for item in items if isinstance(item.value, StoryEvent) or _has_any(item.value, ("kind", "entity"))]


def _has_any(value: object, fields: tuple[str, ...]) -> bool:
    return isinstance(value, Mapping) and any(spelling(key) in fields for key in value)


def _field(parent: Part, name: str) -> Part:
    """The value under `name`, or under another spelling of it such as `Objective` or `sceneCount`."""
    keys, mapping = parent
    assert isinstance(mapping, _MAPPING)
    if name not in mapping:
        name = other_spelling(name, tuple(mapping))
    return Part((*keys, name), mapping.get(name))


def _is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _items(part: Part, fields: tuple[str, ...], *, or_text: bool = False) -> list[Part]:
    """The mappings in a list, less its blank items. One item without a list around it counts as a list of one."""
    keys, value = part
    if isinstance(value, list | tuple):
        items = [Part((*keys, index), item) for index, item in enumerate(value) if not _is_blank(item)]
    elif _is_blank(value) or value == {}:
        return []
    elif _has_any(value, fields) or (or_text and isinstance(value, str)):
        return [part]
    else:
        raise _UnreadableError(part, f"Write a list of mappings with {', '.join(fields)}")
    for item in items:
        if not isinstance(item.value, _MAPPING) and not (or_text and isinstance(item.value, str)):
            raise _UnreadableError(item, f"Write a mapping with {', '.join(fields)}")
    return items


def _text(parent: Part, name: str) -> list[Passage]:
    """The passages under `name`. Nearly always that is one plain string, which is worth a short cut."""
    keys, mapping = parent
    if isinstance(mapping, dict) and isinstance(value := mapping.get(name), str) and (folded := fold(value)):
        return [Passage((*keys, name), value, folded)]
    return _passages(_field(parent, name))


def _passages(part: Part) -> list[Passage]:
    """The text of a field. Each text in a list stands alone, so that no match spans two."""
    keys, value = part
    if isinstance(value, str):
        folded = fold(value)
        return [Passage(keys, value, folded)] if folded else []
    if value is None:
        return []
    if isinstance(value, Real) and not isinstance(value, bool):
        return _passages(Part(keys, str(value)))
    if isinstance(value, list | tuple) and all(item is None or isinstance(item, str) for item in value):
        return [passage for index, item in enumerate(value) for passage in _passages(Part((*keys, index), item))]
    raise _UnreadableError(part, "Write it as text, in quotes")


def _number(value: object) -> float:
    """NaN for whatever is no number."""
    if isinstance(value, str) and (match := _NUMBER.fullmatch(value)):
        return float(match[1].replace(",", ".")) / (100 if match[2] else 1)
    if isinstance(value, Real) and not isinstance(value, bool):
        with suppress(OverflowError):
            return float(value)
    return math.nan


def _count(part: Part) -> int:
    is_ambiguous = isinstance(part.value, str) and re.search(r"[.,]\d{3}|%", part.value)  # 1,000: one or a thousand
    count = _number(part.value)
    if is_ambiguous or not (count >= 0 and count.is_integer()):
        raise _UnreadableError(part, "Write a whole number, or leave it out to have the scenes counted")
    return int(count)


def _position(point: Part) -> float:
    part = _field(point, "position")
    position = _number(part.value)
    if not 0 <= round(position, 9) <= 1:
        raise _UnreadableError(part, "Write a number from 0, the start of the story, to 1, its end")
    return position
