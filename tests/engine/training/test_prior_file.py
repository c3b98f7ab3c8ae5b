"""An engine with a prior, from a file or from `train`."""

import json

import pytest

from readerloop import Engine, Feedback, InputError, Story, run_audit

STORY = Story.from_dict(
    {
        "title": "Tides",
        "contexts": ["sea"],
        "axes": {"pace": 0.5, "humor": 0.5, "romance": {"default": 0.5, "max": 0.6}},
    }
)
PRIOR = {
    "format_version": 1,
    "holds": "prior",
    "story": "Tides",
    "readers": 200,
    "axes": {"pace": {"centre": 0.8, "spread": 0.17}, "humor": None, "romance": {"centre": 0.9, "spread": 0.2}},
    "correlations": [["pace", "romance", 0.3]],
    "variety": 0.5,
}
OTHERS = [Feedback(event_id="e", reader=f"r{n}", chapter=1, wants={"pace": 1 if n % 10 else -1}) for n in range(80)]


@pytest.fixture
def saved(tmp_path):
    def save(**changes):
        (tmp_path / "prior.json").write_text(json.dumps(PRIOR | changes))
        return tmp_path / "prior.json"

    return save


def test_a_newcomer_leans_with_the_crowd_and_is_not_said_to_have_asked(saved):
    engine = Engine(STORY, prior=saved())
    plan = engine.plan("ana", 1)
    assert engine.state("ana", 1).preferences == {"pace": 0.8, "humor": 0.5, "romance": 0.6}
    assert plan.axes["pace"] == 0.8
    assert plan.trace["prior"] == {"pace": 0.3, "romance": 0.1}
    assert plan.sources == plan.trace["steering"] == plan.trace["refusals"] == []
    assert "has not asked for it:\n- Much faster pace" in plan.prompt
    assert "For this reader" not in plan.prompt
    assert engine.explain("ana", 1).fields == engine.explain("ana", 1).events == {}


def test_a_wish_against_the_crowd_is_the_readers_own_until_retracted(saved):
    engine = Engine(STORY, prior=saved(correlations=[]))
    engine.observe(Feedback(event_id="e", reader="ana", chapter=1, axes={"pace": 0.9}, wants={"pace": -1}))
    plan = engine.plan("ana", 2)
    assert plan.sources == ["e"]
    assert "pace lower than most" in plan.prompt
    assert "aster pace" not in plan.prompt
    [diff] = engine.export("ana")["events"][0]["diffs"]
    assert engine.explain("ana", 2).fields == {"pace": pytest.approx(diff["change"], abs=1e-3)}
    assert engine.state("ana", 2).preferences["pace"] == pytest.approx(0.8 + diff["change"], abs=1e-3)
    engine.retract("ana", "e")
    assert engine.plan("ana", 2) == engine.plan("a newcomer", 2)


def test_a_limit_comes_before_the_crowd(saved):
    engine = Engine(STORY, prior=saved())
    engine.observe(Feedback(event_id="e", reader="ana", chapter=0, wishes=[{"kind": "limit", "subject": "romance"}]))
    plan = engine.plan("ana", 1)
    assert (plan.axes["romance"], list(plan.trace["prior"])) == (0, ["pace"])
    assert "romance" not in engine.explain("ana", 1).fields


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"format_version": 2}, "Upgrade"),
        ({"holds": "world"}, "not a prior"),
        ({"axes": {"gore": None}, "correlations": []}, "other axes.*gore"),
        ({"axes": {"pace": {"centre": 7, "spread": 0.2}}}, "pace.centre is 7"),
        ({"correlations": [["pace", "gore", 0.1]]}, "two of its axes"),
        ({"correlations": [["pace", "humor", 0.9], ["pace", "romance", 0.9], ["humor", "romance", -0.9]]}, "all hold"),
    ],
)
def test_a_prior_that_cannot_be_used_is_refused(saved, changes, said):
    with pytest.raises(InputError, match=f"prior.json.*{said}"):
        Engine(STORY, prior=saved(**changes))


def test_a_file_that_was_cut_off_is_refused(saved):
    path = saved()
    path.write_text(path.read_text()[:-1])
    with pytest.raises(InputError, match=r"prior\.json"):
        Engine(STORY, prior=path)


def test_a_new_axis_starts_untrained_and_that_is_said(saved, caplog):
    story = Story.from_dict({"title": "Ebb", "axes": {"gore": 0.3, **STORY.axes}})
    preferences = Engine(story, prior=saved()).state("ana", 1).preferences
    assert (preferences["gore"], preferences["pace"]) == (0.3, 0.8)
    assert "without gore" in caplog.text
    assert "'Tides'" in caplog.text


def test_train_keeps_no_reader_and_is_refused_once_there_is_one():
    engine = Engine(STORY)
    assert engine.plan("ana", 1).axes["pace"] == 0.5
    engine.train(OTHERS)
    assert engine.plan("ana", 1).axes["pace"] > 0.6
    assert engine.export("r1")["events"] == []
    assert engine.plan("r0", 2) == engine.plan("r1", 2)
    engine.observe(OTHERS[0])
    before = engine.plan("r0", 2)
    with pytest.raises(InputError, match="has readers"):
        engine.train([each.model_copy(update={"wants": {"pace": -1}}) for each in OTHERS])
    assert engine.plan("r0", 2) == before


@pytest.mark.parametrize("limit", [{"ttl_chapters": 2}, {"scope": "sea"}])
def test_a_limited_wish_teaches_nothing(limit):
    with pytest.raises(InputError, match="readers tell anything"):
        Engine(STORY).train([each.model_copy(update=limit) for each in OTHERS])


@pytest.mark.slow
def test_the_audit_passes(saved):
    path = saved()
    assert run_audit(lambda story: Engine(story, prior=path), STORY, max_calls=1000).passed


def test_the_prompt_tells_of_the_crowd_s_lean_only_where_the_level_has_it(saved):
    story = Story.from_dict({"title": "Tides", "axes": {"gore": {"default": 0.2, "min": 0.15, "max": 0.25}}})
    engine = Engine(story, prior=saved(axes={"gore": {"centre": 0.65, "spread": 0.19}}, correlations=[], variety=None))
    for chapter in range(1, 5):
        prompt = engine.plan("ana", chapter).prompt
        assert ("more gore" in prompt) == ("above usual" in prompt)
