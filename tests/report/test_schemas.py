import json
from dataclasses import fields
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from readerloop import InputError, Story, check_plan, starter
from readerloop.core.files import read_document
from readerloop.report import render
from readerloop.report.schemas import schema_text
from readerloop.story import parts
from readerloop.story.file import KEYS

TESTS = Path(__file__).parents[1]
STARTER = Path(starter.__file__).parent
CASES = json.loads((TESTS / "checks" / "plan" / "plans.json").read_text(encoding="utf-8"))
STORY, PLAN, RESULT = (Draft202012Validator(json.loads(schema_text(name))) for name in ("story", "plan", "result"))


@pytest.mark.parametrize("name", ["story", "plan", "result"])
def test_the_copy_is_current(name):
    Draft202012Validator.check_schema(json.loads(schema_text(name)))
    copy = TESTS.parent / "schemas" / f"{name}.schema.json"
    assert copy.read_text(encoding="utf-8") == schema_text(name), f"Run: readerloop schema {name} > {copy}"


def test_every_key_of_a_story_is_described():
    assert STORY.schema["properties"].keys() == {*KEYS, "intent", "format_version"}
    described = []
    json.loads(schema_text("story"), object_hook=lambda each: described.append(set(each.get("properties", ()))) or each)
    for part in ("Waypoint", "Emotion", "Constraints", "CanonEntry", "Character", "Axis", "Thread", "Waiver"):
        assert {field.name for field in fields(getattr(parts, part))} in described


def test_the_starter_files_are_valid():
    STORY.validate(read_document(STARTER / "story.yaml").data)
    STORY.validate(starter.example_story().to_dict())
    PLAN.validate(read_document(STARTER / "plan.yaml").data)


def test_the_worked_cases_and_their_results_are_valid():
    for case in CASES:
        STORY.validate(case["brief"])
        PLAN.validate(case["plan"])
        RESULT.validate(json.loads(render(check_plan(case["plan"], case["brief"]), "json")))


def test_a_saved_benchmark_is_valid():
    RESULT.validate(json.loads((TESTS / "report" / "saved_run" / "result.json").read_text()))


@pytest.mark.parametrize(
    "story",
    [
        [],
        {"format_version": 2},
        {"axes": {"pace": 7}},
        {"axes": {"pace": {"max": -1}}},
        {"themes": [{"a": "b"}]},
        {"intent": {"constraints": {"min_scenes": "many"}}},
        {"emotion": {"waypoints": [{"emotion": "fear"}]}},
        {"characters": [{"status": "dead"}]},
        {"canon": {"entries": [{"statement": "x", "since": 1.5}]}},
        {"threads": [{"id": "a", "opens": 0}]},
        {"waivers": [{"rule": "canon-negated", "match": "x"}]},
        {"outline": {"arcs": [{"scenes": [{"events": [{"kind": "sings", "entity": "Oda"}]}]}]}},
    ],
)
def test_a_bad_story_is_refused_by_schema_and_reader_alike(story):
    assert not STORY.is_valid(story)
    with pytest.raises(InputError):
        Story.from_dict(story)


@pytest.mark.parametrize(
    "plan",
    [
        {"arcs": 3},
        {"arcs": ["grief"]},
        {"arcs": [{"scenes": [{"objective": {"a": "b"}}]}]},
        {"scene_count": -1},
        {"emotion_trajectory": [{"position": 2, "emotion": "fear"}]},
        {"emotion_trajectory": [{"emotion": "fear"}]},
    ],
)
def test_a_bad_plan_is_refused_by_schema_and_reader_alike(plan):
    assert not PLAN.is_valid(plan)
    with pytest.raises(InputError):
        check_plan(plan, {})


@pytest.mark.parametrize(
    "change",
    [
        {"format_version": 2},
        {"passed": None},
        {"extra": 1},
        {"results": [{"subject": "a", "metric": "ncfu", "value": "high", "n": 1}]},
        {"findings": [{"subject": "a", "rule": "r", "severity": "fatal", "message": ""}]},
    ],
)
def test_a_bad_result_is_refused(change):
    good = {"format_version": 1, "command": "check", "passed": True}
    assert RESULT.is_valid(good)
    assert not RESULT.is_valid(good | change)
