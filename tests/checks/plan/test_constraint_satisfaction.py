import pytest

from readerloop import check_plan


def warnings(result):
    return [finding.rule for finding in result.findings if finding.severity == "warning"]


@pytest.mark.parametrize(("count", "value"), [(1, 0), (2, 1), (3, 1), (4, 0)])
def test_bounds_are_inclusive(count, value):
    plan = {"arcs": [{"scenes": [{"objective": "She sails north at dawn"}]}] * count}
    result = check_plan(plan, {"constraints": {"min_scenes": 2, "max_scenes": 3}})
    assert result.figure("constraint_satisfaction").value == value
    assert warnings(result) == ([] if value else ["scene-count"])
    assert result.passed


def test_the_stated_count_wins_with_a_warning(plan_with):
    result = check_plan(plan_with("She sails", scene_count=5), {"constraints": {"min_scenes": 4}})
    assert result.figure("constraint_satisfaction").value == 1
    assert warnings(result) == ["scene-count-mismatch"]


def test_words_and_topics_are_searched_in_their_own_fields():
    scene = {"objective": "war", "conflict": "war", "beats": ["war"]}
    plan = {"arcs": [{"theme": "war", "progression": "war", "scenes": [scene]}]}
    result = check_plan(plan, {"constraints": {"banned_words": ["war"], "banned_topics": ["war"]}})
    found = [(f.rule, f.evidence["field"].rpartition(".")[2]) for f in result.findings if f.severity == "warning"]
    assert found == [
        *(("banned-word", field) for field in ("progression", "objective", "conflict", "beats[0]")),
        *(("banned-topic", field) for field in ("theme", "objective")),
    ]


def test_a_phrase_does_not_span_two_fields(plan_with):
    assert warnings(check_plan(plan_with("ice", "cream"), {"constraints": {"banned_words": ["ice cream"]}})) == []


def test_a_waived_word_costs_nothing_except_when_literal(plan_with):
    waiver = {"rule": "banned-word", "match": "tug of war", "reason": "A game"}
    brief = {"constraints": {"banned_words": ["war"]}, "waivers": [waiver]}
    assert check_plan(plan_with("A tug of war"), brief).figure("constraint_satisfaction").value == 1
    assert check_plan(plan_with("A tug of war"), brief, literal=True).figure("constraint_satisfaction").value == 0
    assert check_plan(plan_with("A tug of war, then war"), brief).figure("constraint_satisfaction").value == 0
