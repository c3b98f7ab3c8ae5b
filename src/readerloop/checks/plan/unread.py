"""Warnings about text that the check did not read, so that a pass is not taken for more than it is."""

from collections.abc import Iterator

from readerloop.checks.plan.outcome import Outcome, Remark
from readerloop.checks.plan.plan import Plan

NO_TEXT = "the plan has no descriptions"


def unread_text(plan: Plan) -> Outcome:
    return Outcome({}, list(_remarks(plan)))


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
