from collections import Counter
from copy import deepcopy

import pytest
from ruamel.yaml import YAML

from readerloop import Story, check_plan
from readerloop.starter import FOLDER, example_story

STORY = example_story()
OUTLINE = YAML(typ="safe").load(FOLDER / "story.yaml")["outline"]
PLAN = YAML(typ="safe").load(FOLDER / "plan.yaml")


def test_the_story_has_the_default_axes_near_their_middle():
    assert list(STORY.axes) == list(Story().axes)
    assert all(0.4 <= default <= 0.6 for default in STORY.axes.values())


def test_the_outline_fills_forty_chapters_and_shares_them_among_the_contexts():
    chapters = Counter(scene["context"] for arc in OUTLINE["arcs"] for scene in arc["scenes"])
    assert set(chapters) == set(STORY.contexts)
    assert sorted(chapters.values()) == [13, 13, 14]


@pytest.mark.parametrize("plan", [OUTLINE, PLAN], ids=["outline", "plan"])
def test_shipped_plans_lose_points_only_for_their_detail(plan):
    result = check_plan(plan, STORY)
    assert result.passed
    assert [finding for finding in result.findings if finding.severity != "note"] == []
    for metric in ("intent_theme_coverage", "canon_respect", "emotion_trajectory_alignment", "constraint_satisfaction"):
        assert result.figure(metric).value == pytest.approx(1)


def test_the_edit_that_the_plan_suggests_fails_the_gate():
    text = (FOLDER / "plan.yaml").read_text().replace("She finds her mother's answer inside", "There is no glacier")
    assert not check_plan(YAML(typ="safe").load(text), STORY).passed


@pytest.mark.parametrize("name", ["Burgl", "Benno", "Butterfingers"])
def test_the_dead_cannot_act_in_the_last_chapter(name):
    outline = deepcopy(OUTLINE)
    outline["arcs"][-1]["scenes"][-1]["events"].append({"kind": "acts", "entity": name})
    errors = [finding for finding in check_plan(outline, STORY).findings if finding.severity == "error"]
    assert [error.evidence["chapter"] for error in errors] == [40]
