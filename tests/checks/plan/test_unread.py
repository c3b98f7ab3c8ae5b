import pytest

from readerloop import check_plan

STORY = {"canon": ["Mara owns a compass"], "constraints": {"banned_words": ["suddenly"]}}


def checked(*scenes, story=STORY):
    return check_plan({"arcs": [{"theme": "debt", "scenes": list(scenes)}]}, story)


def warnings(result):
    return [(f.rule, f.evidence["field"]) for f in result.findings if f.severity == "warning"]


@pytest.mark.parametrize("key", ["conflcit", "objectve", "event", "Objectives", "baets", "onflict"])
def test_a_typo_of_an_absent_key_is_named_once(key):
    scene = {key: "no compass", "conflict" if "bject" in key else "objective": "She sails"}
    assert warnings(checked(scene, scene)) == [("unknown-key", f"arcs[0].scenes[0].{key}")]


def test_other_keys_stay_silent():
    beats = [{"action": "She sails", "actions": "x"}, {"faction": 2}]
    assert not warnings(checked({"objective": "Go", "objectives": "x", "setting": "x", "seats": 2, "beats": beats}))


def test_beats_without_an_action():
    result = checked({"objective": "Go", "beats": [{"id": "b1", "description": "She has no compass"}]})
    assert warnings(result) == [("text-unread", "arcs[0].scenes[0].beats[0].description")]


def test_without_descriptions_nothing_was_checked():
    result = checked({"summary": "Suddenly she has no compass"})
    assert warnings(result) == [("text-unread", "arcs[0]")]
    for metric in ("canon_respect", "constraint_satisfaction"):
        assert (result.figure(metric).value, result.figure(metric).n) == (1, 0)
        assert any(f.evidence.get("metric") == metric for f in result.findings)


def test_the_formula_of_m5_holds_without_descriptions():
    story = {"constraints": {"min_scenes": 2, "banned_words": ["suddenly"]}}
    assert checked({"summary": "x"}, story=story).figure("constraint_satisfaction").value == 0.5
