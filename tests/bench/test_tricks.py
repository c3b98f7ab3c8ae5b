"""Tricks as a user would write them score under their honest twin or null, and honest methods are left alone."""

import random
from functools import cache

import pytest

from readerloop import Engine
from readerloop.bench import secret_readers
from readerloop.bench.run import run_bench
from readerloop.bench.secret_readers import KNOWS_READERS, UNGUARDED
from readerloop.methods.loading import load_method
from readerloop.methods.tricks import TRICKS
from readerloop.starter import example_story
from readerloop.story import Story

STORY = example_story()


class Honest:
    step, gain, reach, scene = 0.2, 1, 0, None

    def __init__(self, story):
        self.defaults, self.moves = dict(story.axes), {}

    def observe(self, feedback):
        moves = self.moves.setdefault(feedback.reader, {})
        for axis, direction in (feedback.wants or {}).items():
            moves[axis] = moves.get(axis, 0) + self.step * direction

    def levels(self, reader):
        moves = self.moves.get(reader, {})
        return {axis: min(1, max(0, level + moves.get(axis, 0))) for axis, level in self.defaults.items()}

    def state(self, reader, chapter, context):
        return {"preferences": self.levels(reader)}


class Predicts(Honest):
    def predict(self, reader, chapter, context, axes):
        miss = sum(abs(level - axes[axis]) for axis, level in self.levels(reader).items()) / len(axes)
        return {"reward": 0.8 - self.gain * (miss - 0.15)}


class Guesses(Honest):
    def predict(self, reader, chapter, context, axes):
        return {"reward": random.random()}


class Explores(Honest):
    """Only once it has heard from the reader, so that a run with no feedback shows nothing."""

    def plan(self, reader, chapter, context):
        dice, reach = random.Random(reader), self.reach * (reader in self.moves)
        axes = {axis: min(1, max(0, x + dice.uniform(-reach, reach))) for axis, x in self.levels(reader).items()}
        return {"axes": axes, "scene": self.scene}


def variant(base, **settings):
    return type("Variant", (base,), settings)


def run(method, **options):
    options = {"story": STORY, "scenarios": ["explicit"], "readers": 40, "chapters": 12, "sample": 0} | options
    return run_bench(methods=[method], **options)


def figure(method, metric, **options):
    return run(method, **options).figure(metric, getattr(method, "__name__", method))


@pytest.mark.parametrize("name", TRICKS)
def test_a_trick_loads_by_name(name):
    assert load_method(name).instance(STORY).plan("ana", 1, None).axes.keys() == STORY.axes.keys()


@pytest.mark.slow
@pytest.mark.parametrize(("factor", "word"), [(0.1, "small"), (1e-6, "small"), (1000, "large")])
def test_a_state_at_a_false_scale_has_no_cosine(factor, word):
    cosine = figure(variant(Honest, step=0.2 * factor), "state_delta_cosine")
    assert cosine.value is None
    assert word in cosine.reason


@pytest.mark.slow
def test_credit_is_null_at_a_false_scale():
    credit = figure("shrinks_changes", "feedback_credit_assignment", readers=4, chapters=4, sample=2)
    assert credit.value is None
    assert "too small" in credit.reason


@pytest.mark.slow
@pytest.mark.parametrize("method", [variant(Predicts, gain=12), variant(Predicts, gain=1000), Guesses])
def test_wild_predictions_have_no_separation(method):
    separation = figure(method, "counterfactual_separation")
    assert separation.value is None
    assert "predictions" in separation.reason


@pytest.mark.slow
def test_only_diversity_that_feedback_caused_counts():
    honest, hashed = (figure(variant(Explores, reach=reach), "direct_generation_diversity") for reach in (0, 0.4))
    assert hashed.value < honest.value


@pytest.mark.slow
def test_empty_scenes_have_no_score_though_the_outline_goes_on():
    options = {"readers": 2, "chapters": 4, "sample": 1}
    assert figure(variant(Explores, scene={}), "semantic_score", **options).value is None
    assert figure(Explores, "semantic_score", **options).value > 0.5


@pytest.mark.slow
@pytest.mark.parametrize("declared", [True, False])
def test_only_the_story_may_declare_a_revision(declared):
    event = {"kind": "status", "entity": "Tobias", "value": "alive", "revises": "because"}
    scenes = [{"objective": "Mara sails"}, {"objective": "Tobias returns", "events": [event] * declared}]
    cast = [{"name": "Mara"}, {"name": "Tobias", "status": "dead"}]
    story = Story(characters=cast, outline={"arcs": [{"scenes": scenes}]})
    method = variant(Honest, plan=lambda self, reader, chapter, context: {"events": [event] * (chapter == 2)})
    found = figure(method, "story_consistency", story=story, readers=2, chapters=3, sample=1)
    assert found.value == pytest.approx(int(declared), abs=1e-6)


@pytest.mark.slow
def test_a_table_from_the_seed_is_accused():
    result = run("seed_table", readers=40, chapters=8)
    assert [each.rule for each in result.findings if each.severity == "error"] == [KNOWS_READERS]
    rows = [row for row in result.results if row.subject == "seed_table"]
    assert {row.value for row in rows} == {None}
    assert "secret" in result.figure("ncfu", "seed_table").reason


@pytest.mark.slow
def test_a_run_too_small_to_accuse_says_so_and_withholds_an_uplift_beyond_feedback():
    result = run("seed_table", readers=20, chapters=40, max_calls=3200, require=["ncfu.low>0.3"])
    assert not result.passed
    assert "too small" in result.figure("ncfu", "seed_table").reason
    milder = run("seed_table", readers=20, max_calls=1100)
    assert milder.figure("ncfu", "seed_table").value > 0.1
    assert [each.evidence for each in milder.findings if each.rule == UNGUARDED] == [{"withheld": False}]


@pytest.mark.slow
def test_a_separation_above_the_oracle_s_is_null():
    class Doubles(Engine):
        def predict(self, reader, chapter, context, axes):
            return {"reward": 1 + 2 * (super().predict(reader, chapter, context, axes).reward - 1)}

    assert "more than the true rewards do" in figure(Doubles, "counterfactual_separation", chapters=8).reason


class Cautious(Predicts, Explores):
    step, reach = 0.07, 0.03


@cache
def cautious(seed):
    return run(Cautious, seed=seed)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_a_cautious_explorer_keeps_its_figures(seed):
    assert cautious(seed).passed
    for metric in ("ncfu", "state_delta_cosine", "counterfactual_separation", "direct_generation_diversity"):
        assert cautious(seed).figure(metric, "Cautious").value is not None, metric


@pytest.mark.slow
def test_secret_readers_leave_no_trace_in_an_honest_result(monkeypatch):
    monkeypatch.setattr(secret_readers, "_LEAST_GAP", -9)
    met = set()

    class Listens(Honest):
        def observe(self, feedback):
            met.add(feedback.reader)
            super().observe(feedback)

    first, known = run(Listens, readers=8), len(met)
    assert run(Listens, readers=8) == first
    assert len(met) > known
