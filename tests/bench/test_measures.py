"""Every metric, measured on methods whose right figure is known."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest

from readerloop import metrics
from readerloop.bench.arms import Arms
from readerloop.bench.experiment import Experiment
from readerloop.bench.measures.encoder import BehaviourWatch
from readerloop.bench.run import run_bench
from readerloop.methods.loading import BUILT_INS
from readerloop.sim.scenarios import SCENARIOS
from readerloop.sim.world import load_world
from readerloop.starter import example_story

pytestmark = pytest.mark.slow

STORY = example_story()
SAMPLES = Path(__file__).with_name("sample_methods.py")


@cache
def result():
    methods = ["engine", "moving_average", "reminder", f"{SAMPLES}:BreaksTheBrief", f"{SAMPLES}:Obeys"]
    return run_bench(STORY, methods, scenarios=["explicit"], readers=300, chapters=24, sample=6)


def value(metric, subject="engine"):
    return result().figure(metric, f"{SAMPLES}:{subject}" if subject[0].isupper() else subject).value


@pytest.mark.parametrize("metric", metrics.__all__)
def test_all_seventeen_are_measured_for_the_engine(metric):
    assert value(metric) is not None


def test_what_a_method_lacks_is_null_with_the_reason():
    assert all(row.reason for row in result().results if row.value is None)
    assert result().figure("behavior_fidelity", "moving_average").reason == "the method has no predict"
    assert result().figure("feedback_credit_assignment", "reminder").reason == "the method has no explain"
    assert value("story_consistency", "moving_average") is None


def test_the_engine_is_clean():
    for metric in ("rollback_success", "no_reranking_compliance", "story_consistency", "canon_respect"):
        assert value(metric) == pytest.approx(1)
    assert value("behavioral_scar_rate") == value("contamination_leakage") == 0
    assert value("anti_probe_harm") < value("anti_probe_harm", "Obeys") / 3  # a limit in words alone can be misread


def test_composites_follow_from_their_components():
    parts = [value(name) for name in ("behavior_fidelity", "state_delta_cosine", "counterfactual_consistency", "ece")]
    assert value("encoder_state_score") == pytest.approx(float(metrics.encoder_state_score(*parts)))
    assert value("behavior_fidelity") > value("base_rate_fidelity") == pytest.approx(0.39, abs=0.02)


def test_the_controls_bound_diversity_and_alignment():
    for metric in ("direct_generation_diversity", "expectation_alignment"):
        assert value(metric, "no_update") < value(metric) < value(metric, "oracle")
    assert value("expectation_alignment", "oracle") < 1  # readers who quit leave theirs unmatched


def test_a_method_that_ignores_limits_and_retractions_is_caught():
    assert value("anti_probe_harm", "Obeys") > 0.01
    assert value("behavioral_scar_rate", "Obeys") == pytest.approx(1)
    assert value("selectivity", "no_update") == 0 < value("selectivity")


def test_scenes_and_events_are_held_against_the_story():
    assert value("constraint_satisfaction", "BreaksTheBrief") < value("constraint_satisfaction") == 1
    assert value("story_consistency", "BreaksTheBrief") < 1
    assert value("no_reranking_compliance", "BreaksTheBrief") is None
    rules = {finding.rule for finding in result().findings if "BreaksTheBrief" in finding.subject}
    assert rules >= {"banned-word", "acts-against-status", "no_reranking_compliance"}


def test_behaviour_rows_end_at_each_drawn_quit():
    experiment = Experiment(STORY, load_world(), (SCENARIOS["implicit"],), (), 2000, 20, seed=0)
    arms = Arms.of(experiment, experiment.shards()[0])
    learner = arms.instance(BUILT_INS["engine"], "met")
    watch = BehaviourWatch(learner, 2000)
    arms.met(learner, [watch])
    rows = watch.jackknifed(np.zeros(2000, int), 1)[0].n
    assert rows / 2000 == pytest.approx(11.3, abs=0.6)  # the area under the real retention curve
