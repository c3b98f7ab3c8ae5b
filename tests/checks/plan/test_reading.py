import json

import pytest

from readerloop import InputError, check_plan

BRIEF = {"canon": ["Mara owns a compass"], "constraints": {"max_scenes": 2}, "emotion": {"resolution_emotion": "joy"}}


@pytest.mark.parametrize(
    "plan",
    [
        {"arcs": [{"scenes": [{"beats": ["no compass"]}]}]},
        {"arcs": [{"scenes": [{"beats": "no compass"}]}]},
        {"arcs": {"scenes": {"beats": {"action": "no compass"}}}},
        {"arcs": [None, " ", {"theme": None, "scenes": [None, {"conflict": ["calm", "no compass"], "beats": None}]}]},
        {"Arcs": [{"Theme": 1984, "SCENES": [{"Objective": "no compass", "mood": {"a": [1]}, 7: None}]}]},
        {"scenes": {"objective": "no compass", "Objective": "no compass", "OBJECTIVE": None}},
        {"arcs": [{"scenes": [{"objective": "no compass"}]}], "scenes": []},
        {"scenes": [{"objective": "no compass"}], "scene_count": None, "emotion_trajectory": None},
    ],
)
def test_sloppy_plans_are_read(plan):
    result = check_plan(plan, BRIEF)
    assert result.figure("canon_violation_count").value == 1
    assert result.figure("constraint_satisfaction").value == 1


@pytest.mark.parametrize("top", [{"scene_count": "3"}, {"scene_count": 3.0}, {"sceneCount": 3}])
def test_a_count_in_any_spelling(plan_with, top):
    assert check_plan(plan_with(**top), BRIEF).figure("constraint_satisfaction").value == 0


@pytest.mark.parametrize("position", [0.5, "0.5", " .5", "0,5", "50%"])
def test_a_position_in_any_spelling(plan_with, position):
    plan = plan_with(emotion_trajectory=[{"position": position, "emotion": "fear"}])
    brief = {"emotion": {"waypoints": [{"position": 0.5, "emotion": "fear"}]}}
    assert check_plan(plan, brief).figure("emotion_trajectory_alignment").value == 1


@pytest.mark.parametrize(
    ("plan", "cause"),
    [
        ({"arcs": "grief"}, "arcs is 'grief'"),
        ({"arcs": ["grief"]}, "arcs[0] is 'grief'"),
        ({"arcs": {"first": {"theme": "grief"}}}, "arcs is {"),
        ({"arcs": [{"scenes": [{"objective": {"Mara": "leaves"}}]}]}, "arcs[0].scenes[0].objective is {"),
        ({"arcs": [{"scenes": [{"beats": [["a"]]}]}]}, "arcs[0].scenes[0].beats[0] is ['a']"),
        ({"scene_count": True}, "scene_count is True"),
        ({"scene_count": -1}, "scene_count is -1"),
        ({"scene_count": 2.5}, "scene_count is 2.5"),
        ({"scene_count": "1,000"}, "scene_count is '1,000'"),
        ({"emotion_trajectory": [{"emotion": "joy"}]}, "emotion_trajectory[0].position is missing"),
        ({"emotion_trajectory": [{"position": 50, "emotion": "joy"}]}, "position is 50"),
        ({"emotion_trajectory": [{"position": float("nan"), "emotion": "joy"}]}, "position is nan"),
        ({"arcs": [{"scenes": [{"objective": "Go"}]}], "Scenes": [{"objective": "no compass"}]}, "Scenes is given at"),
        ({"arcs": [{"theme": "debt"}], "scenes": ["no compass"]}, "scenes[0] is 'no compass'"),
        (
            {"scenes": [{"Objective": "no compass", "objective": "Go"}]},
            "[0].Objective is another spelling of 'objective'",
        ),
        ({"sceneCount": 1, "Scene count": 3}, "Scene count is another spelling of 'sceneCount'"),
        ([{"arcs": []}], "the plan is ["),
    ],
)
def test_what_has_no_one_meaning_is_refused(plan, cause):
    with pytest.raises(InputError) as refusal:
        check_plan(plan, BRIEF)
    assert cause in refusal.value.cause
    assert refusal.value.mend


def test_a_refusal_names_file_and_line(tmp_path):
    path = tmp_path / "plan.yaml"
    path.write_text("arcs: []\nscene_count: many\n")
    with pytest.raises(InputError) as refusal:
        check_plan(path, BRIEF)
    assert (refusal.value.path, refusal.value.line) == (str(path), 2)


@pytest.mark.parametrize(
    "wrapping",
    ["PLAN", "Here is the plan:\n```json\nPLAN\n```\nEnjoy!", '<think>{"arcs": []}</think>PLAN'],
)
def test_model_output(plan_with, wrapping):
    plan = plan_with("wait, ] no compass")
    assert check_plan(wrapping.replace("PLAN", json.dumps(plan)), BRIEF).results == check_plan(plan, BRIEF).results


def test_a_trailing_comma_goes_and_strings_stay():
    result = check_plan('{"arcs":[{"progression":"wait, ] no compass"},]}', BRIEF)
    assert [f.evidence["quote"] for f in result.findings if f.severity == "error"] == ["wait, ] no compass"]


@pytest.mark.parametrize(
    ("text", "cause"), [('{"arcs":[{"theme":"x"},{"theme":"y', "cut off"), ('<think>{"arcs":[{}]}', "think")]
)
def test_unfinished_model_output_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        check_plan(text, BRIEF)


STORY = {"canon": ["Mara owns a compass"], "constraints": {"banned_words": ["suddenly"]}}


def checked(*scenes, story=STORY):
    return check_plan({"arcs": [{"theme": "debt", "scenes": list(scenes)}]}, story)


def warnings(result):
    return [(f.rule, f.evidence["field"]) for f in result.findings if f.severity == "warning"]


@pytest.mark.parametrize("key", ["conflcit", "objectve", "event", "Objectives", "baets", "onflict"])
def test_a_typo_of_an_absent_key_is_named_once(key):
    scene = {key: "no compass", "conflict" if "bject" in key else "objective": "Mara sails"}
    assert warnings(checked(scene, scene)) == [("unknown-key", f"arcs[0].scenes[0].{key}")]


def test_other_keys_stay_silent():
    beats = [{"action": "She sails", "actions": "x"}, {"faction": 2}]
    assert not warnings(checked({"objective": "Go", "objectives": "x", "setting": "x", "seats": 2, "beats": beats}))


def test_an_event_with_a_key_in_two_spellings_is_named():
    result = checked({"objective": "Go", "events": [{"kind": "acts", "entity": "Mara", "Entity": "Tom"}]})
    assert warnings(result) == [("event-unreadable", "arcs[0].scenes[0].events[0]")]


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


@pytest.mark.parametrize(
    ("text", "field", "line"),
    [
        ("Arcs:\n  Scenes:\n    Beats: no compass\n", "Arcs.Scenes.Beats", 3),
        ("arcs:\n-\n- progression:\n  - calm\n  - no compass\n", "arcs[1].progression[1]", 5),
        ("Outline:\n  scenes:\n  - written: x\n    conflict: no compass\n", "Outline.scenes[0].conflict", 4),
    ],
)
def test_findings_and_refusals_point_at_the_keys_as_written(text, field, line):
    (finding,) = (each for each in check_plan(text, BRIEF).findings if each.severity == "error")
    assert (finding.evidence["field"], finding.line) == (field, line)
    with pytest.raises(InputError) as refusal:
        check_plan(text.replace("no compass", "true"), BRIEF)
    assert refusal.value.cause.startswith(field.removesuffix("[1]") + " is ")
