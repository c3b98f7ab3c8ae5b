import gc
import weakref

import pytest

from readerloop import Story, check_plan

STORY = {"characters": [{"name": "Tobias", "status": "dead", "since": 2}, {"name": "Mara"}]}
ACTS = {"kind": "acts", "entity": "Tobias"}


def plan(*events_by_scene):
    return {"arcs": [{"scenes": [{"objective": "Mara sails", "events": events}]} for events in events_by_scene]}


def found(result):
    return [(f.rule, f.severity, f.evidence["field"]) for f in result.findings if f.severity != "note"]


@pytest.mark.parametrize("event", [ACTS, {"Kind": "Acts.", "Entity": "Tobias", "note": "at dawn"}])
def test_scene_n_is_chapter_n_and_the_canon_metrics_stay_apart(event):
    result = check_plan(plan([], [event], ["A storm", event]), STORY)
    assert found(result) == [("acts-against-status", "error", "arcs[2].scenes[0].events[1]")]
    assert (result.passed, result.figure("canon_violation_count").value) == (False, 0)


def test_a_scene_binds_the_later_ones_but_no_other_plan():
    story = Story.from_dict(STORY)
    grey, green = ([{"kind": "attribute", "entity": "Mara", "key": "eyes", "value": v}] for v in ("grey", "green"))
    assert found(check_plan(plan(grey, green), story)) == [
        ("undeclared-retcon", "error", "arcs[1].scenes[0].events[0]")
    ]
    assert found(check_plan(plan([], green), story)) == []


def test_free_notes_are_ignored_and_a_broken_event_is_warned_of():
    result = check_plan(plan("A storm", [{"title": "A storm"}, {"kind": "act", "entity": "Mara"}]), STORY)
    assert found(result) == [("event-unreadable", "warning", "arcs[1].scenes[0].events[1]")]


def test_checking_does_not_keep_the_story_alive():
    story = Story.from_dict(STORY)
    check_plan(plan([ACTS]), story)
    reference = weakref.ref(story)
    del story
    gc.collect()
    assert reference() is None
