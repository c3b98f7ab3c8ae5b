import pytest

from readerloop.checks.plan import check_plan

BRIEF = {"themes": ["grief"], "canon": ["Mara owns a compass"], "emotion": {"resolution_emotion": "joy"}}
WRITTEN = [{"objective": text} for text in ("Mara sails north", "The mast breaks", "She rows home")]


def checked(scenes, progression="grief", **options):
    arc = {"theme": "grief", "progression": progression, "scenes": scenes}
    return check_plan({"arcs": [arc], "emotion_trajectory": [{"position": 1, "emotion": "joy"}]}, BRIEF, **options)


@pytest.mark.parametrize("progression", ["", "The orchard burns"])
@pytest.mark.parametrize(
    "text", [None, " ", "...", "TBD", "xxx", "Scene 2", "Something happens.", "Lorem ipsum", "grief", "Quick brown fox"]
)
def test_empty_scenes_have_no_score(text, progression):
    result = checked([{} if text is None else {"objective": text}] * 3, progression)
    for metric in ("semantic_score", "global_contribution"):
        assert result.figure(metric).value is None
        assert "empty" in result.figure(metric).reason
    assert [each.evidence["scenes"] for each in result.findings if each.rule == "scene-empty"] == [[1, 2, 3]]


@pytest.mark.parametrize("scenes", [[], [{}], [WRITTEN[0], {}, {}]])
def test_a_plan_that_says_nothing_fails_a_minimum(scenes):
    assert "min-score" in {each.rule for each in checked(scenes, min_score=0.1).findings}


@pytest.mark.parametrize("scenes", [WRITTEN, [*WRITTEN, {}], WRITTEN[:1] * 3])
def test_written_scenes_keep_their_score(scenes):
    assert checked(scenes).figure("semantic_score").value == pytest.approx(1)


@pytest.mark.parametrize("scene", [{"characters": ["Mara"]}, {"events": [{"kind": "acts", "entity": "Mara"}]}])
def test_scenes_of_only_cast_or_events_keep_the_figures_that_need_no_text(scene):
    bare, written = checked([scene] * 3), checked(WRITTEN)
    assert bare.passed
    for metric in ("intent_theme_coverage", "emotion_trajectory_alignment", "constraint_satisfaction"):
        assert bare.figure(metric).value == written.figure(metric).value is not None
