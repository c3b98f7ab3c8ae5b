"""From a plan as it was written to the parts that are checked, with warnings about what was left unread."""

from collections.abc import Iterator

from readerloop.checks.plan.plan import EmotionPoint, Plan, PlanText
from readerloop.checks.plan.rule import Remark, RuleResult
from readerloop.checks.plan.schema import PlanBeat, PlanNode, PlanScene, is_typed_event, parse_plan
from readerloop.core.files import Document
from readerloop.core.files.validation import KeyPath
from readerloop.core.text import fold


def read_plan(document: Document) -> Plan:
    """The plan in `document`. Keys that the check does not use are ignored."""
    file = parse_plan(document)
    plan = Plan(stated_scenes=file.scene_count)
    _note_slips(plan, (), file)
    for index, arc in enumerate(file.arcs):
        if arc is not None:
            keys = ("arcs", index)
            _note_slips(plan, keys, arc)
            plan.arcs.append(keys)
            plan.themes += _texts(keys, "theme", arc.theme)
            progressions = _texts(keys, "progression", arc.progression)
            plan.progressions += progressions
            plan.descriptions += progressions
            _add_scenes(plan, keys, arc.scenes)
    _add_scenes(plan, (), file.scenes)
    for index, point in enumerate(file.emotion_trajectory):
        if point is not None:
            keys = ("emotion_trajectory", index)
            _note_slips(plan, keys, point)
            plan.trajectory += [EmotionPoint(point.position, text) for text in _texts(keys, "emotion", point.emotion)]
    return plan


def _add_scenes(plan: Plan, parent: KeyPath, scenes: list[PlanScene | None]) -> None:
    for index, scene in enumerate(scenes):
        if scene is None:
            continue
        keys = (*parent, "scenes", index)
        _note_slips(plan, keys, scene)
        plan.scenes += 1
        objectives = _texts(keys, "objective", scene.objective)
        texts = objectives + _texts(keys, "conflict", scene.conflict)
        for number, beat in enumerate(scene.beats):
            if beat is not None:
                texts += _actions(plan, (*keys, "beats", number), beat)
        plan.objectives += objectives
        plan.descriptions += texts
        plan.scene_texts.append(texts)
        plan.scene_keys.append(keys)
        if events := {(*keys, "events", n): event for n, event in enumerate(scene.events) if is_typed_event(event)}:
            plan.events[plan.scenes] = events


def _actions(plan: Plan, keys: KeyPath, beat: PlanBeat) -> list[PlanText]:
    actions = _texts(keys, "action", beat.action)
    if not actions and not _note_slips(plan, keys, beat):
        texts = {key: text for key, text in beat.written.items() if text and isinstance(text, str | list | dict)}
        if texts:
            plan.unread_beats.append((*keys, str(max(texts, key=lambda key: len(texts[key])))))
    return actions


def _texts(parent: KeyPath, name: str, texts: list[str | None]) -> list[PlanText]:
    """Each text in a list stands alone, so that no match spans two."""
    found = []
    for index, text in enumerate(texts):
        if text and (folded := fold(text)):
            found.append(PlanText((*parent, name, index), text, folded))
    return found


def _note_slips(plan: Plan, keys: KeyPath, node: PlanNode) -> bool:
    """True if there is a key that looks like a typo."""
    found = node.slips()
    for slip in found:
        plan.slips.setdefault(slip, []).append((*keys, slip[0]))
    return bool(found)


def unread_text(plan: Plan) -> RuleResult:
    """Warnings about text that the check did not read, so that a pass is not taken for more than it is."""
    return RuleResult({}, list(_remarks(plan)))


def _remarks(plan: Plan) -> Iterator[Remark]:
    for (key, meant), places in plan.slips.items():
        cause = f'The key "{key}" is not read{_elsewhere(len(places))}'
        yield Remark(
            "unknown-key", "warning", places[0], cause, f'Did you mean "{meant}"?', {"quote": key, "nearest": meant}
        )
    if plan.unread_beats:
        key = str(plan.unread_beats[0][-1])
        cause = f'A beat with no "action" is not read{_elsewhere(len(plan.unread_beats))}'
        mend = f'Put its text under "action", not "{key}"'
        yield Remark("text-unread", "warning", plan.unread_beats[0], cause, mend, {"quote": key})
    elif (plan.arcs or plan.scenes) and not plan.descriptions:
        cause = "The plan has no text to search for negations or banned words"
        mend = "Put it under progression, objective, conflict or a beat's action; other keys are ignored"
        yield Remark("text-unread", "warning", plan.arcs_keys, cause, mend, {"quote": "arcs"})


def _elsewhere(places: int) -> str:
    return "" if places == 1 else f", in {places:,} places from here on"
