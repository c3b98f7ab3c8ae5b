import json

import pytest

from readerloop import InputError, Story, check_plan, load_story
from readerloop.checks.plan.brief import compiled

PLAN = """\
scene_count: 2
arcs:
  - theme: grief
    scenes:
      - objective: Mara takes up gambling
        beats:
          - action: Suddenly it rains
          - action: She has No Compass
emotion_trajectory:
  - {position: 0.9, emotion: fear}
  - {position: 1, emotion: calm}
"""
BRIEF = {
    "themes": ["grief", "debt"],
    "canon": ["Mara owns a compass"],
    "emotion": {"resolution_emotion": "joy", "waypoints": [{"position": 0.5, "emotion": "fear"}]},
    "constraints": {"min_scenes": 3, "banned_words": ["suddenly"], "banned_topics": ["gambling"]},
}


def test_each_finding_has_its_file_line_and_quote(tmp_path):
    path = tmp_path / "plan.yaml"
    path.write_text(PLAN)
    result = check_plan(path, BRIEF)
    assert {(f.subject, f.path) for f in result.findings} == {(str(path), str(path))}
    assert [(f.rule, f.severity, f.line, f.evidence["quote"]) for f in result.findings] == [
        ("canon-negated", "error", 8, "She has No Compass"),
        ("scene-count-mismatch", "warning", 1, "scene_count: 2"),
        ("scene-count", "warning", 1, "scene_count: 2"),
        ("banned-word", "warning", 7, "Suddenly it rains"),
        ("banned-topic", "warning", 5, "Mara takes up gambling"),
        ("theme-missing", "warning", 3, "debt"),
        ("emotion-waypoint", "warning", 10, "fear"),
        ("emotion-resolution", "warning", 11, "calm"),
        ("theme-keywords", "note", 3, "debt"),
    ]


def test_every_figure_and_its_count():
    assert {row.metric: (round(row.value, 9), row.n) for row in check_plan(PLAN, BRIEF).results} == {
        "intent_theme_coverage": (0.5, 2),
        "theme_fidelity": (0.5, 2),
        "canon_respect": (0, 1),
        "emotion_trajectory_alignment": (0, 2),
        "constraint_satisfaction": (0, 3),
        "semantic_score": (0.175, 5),
        "global_contribution": (0.06125, 5),
        "canon_violation_count": (1, 1),
        "theme_recall": (0.5, 2),
    }


def test_a_line_in_a_reply_counts_from_the_top_of_the_reply(plan_with):
    reply = "Here it is:\n```json\n" + json.dumps(plan_with("no compass"), indent=1) + "\n```"
    assert "no compass" in reply.splitlines()[check_plan(reply, BRIEF).findings[0].line - 1]


def test_an_empty_brief_checks_nothing_and_says_so(plan_with):
    result = check_plan(plan_with("She sails", emotion_trajectory=[{"position": 1, "emotion": "joy"}]), Story())
    assert all(row.n == 0 and row.reason for row in result.results)
    assert [row.value for row in result.results[:5]] == [1, 0, 1, 1, 1]
    assert [f.severity for f in result.findings if f.rule == "nothing-to-check"] == ["note"] * 5


@pytest.mark.parametrize(
    ("emotion", "value"),
    [({"resolution_emotion": "joy"}, 0.6), ({"waypoints": [{"position": 0, "emotion": "joy"}]}, 0.4)],
)
def test_an_emotion_that_is_not_asked_for_is_granted(plan_with, emotion, value):
    result = check_plan(plan_with(emotion_trajectory=[{"position": 1, "emotion": "fear"}]), {"emotion": emotion})
    assert result.figure("emotion_trajectory_alignment").value == pytest.approx(value)


@pytest.mark.parametrize("plan", [{}, {"arcs": [None]}, {"scene_count": 3}, {"plan": {"arcs": [{"theme": "grief"}]}}])
def test_an_empty_plan_fails(plan):
    result = check_plan(plan, {})
    assert not result.passed
    assert [f.rule for f in result.findings if f.severity == "error"] == ["plan-empty"]


@pytest.mark.parametrize("min_score", [-0.1, 80, float("nan"), "high"])
def test_a_minimum_outside_the_scale_is_refused(plan_with, min_score):
    with pytest.raises(InputError, match="from 0 to 1"):
        check_plan(plan_with(), {}, min_score=min_score)


def test_failing_on_warnings_makes_errors_of_them(plan_with):
    result = check_plan(plan_with("war"), {"constraints": {"banned_words": ["war"]}}, fail_on_warning=True)
    assert [f.rule for f in result.findings if f.severity != "note"] == ["banned-word"]
    assert (result.passed, result.findings[0].severity) == (False, "error")


def test_a_brief_is_compiled_once_and_equal_stories_keep_their_own_files(tmp_path, plan_with):
    for path in (tmp_path / "a.yaml", tmp_path / "b.yaml"):
        path.write_text("thems: [debt]\n")
        story = load_story(path)
        assert compiled(story, literal=False) is compiled(story, literal=False)
        assert check_plan(plan_with(), story).findings[0].path == str(path)
        assert check_plan(plan_with(), str(path)) == check_plan(plan_with(), story)
