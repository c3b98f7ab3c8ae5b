"""Every metric, measured on methods whose right figure is known."""

import sys
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from readerloop import metrics
from readerloop.bench import measures
from readerloop.bench.arms import Arms, Watch, oracle
from readerloop.bench.experiment import Experiment
from readerloop.bench.figures import metric_names
from readerloop.bench.measures.encoder import BehaviourWatch
from readerloop.bench.run import run_bench
from readerloop.core.records import UNTOUCHED_MOOD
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
    credit = [value(name) for name in ("culprit_event_f1", "state_field_f1", "credit_ndcg", "repair_gain_correlation")]
    assert value("feedback_credit_assignment") == pytest.approx(float(metrics.feedback_credit_assignment(*credit)))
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


class Beliefs(Watch):
    """The rows that a user would collect to call the public functions."""

    def __init__(self, learner):
        super().__init__()
        self.learner, self.rows = learner, []

    def before(self, arm, plan):
        readers = arm.readers
        if measures.is_quarter_end(readers):
            states = self.learner.state(readers.chapter, readers.context), readers.truth()
            untouched = np.array([*STORY.axes.values(), *UNTOUCHED_MOOD.values()], np.float32)[:, None]
            changes = [np.vstack([s.preferences, s.trust, s.fatigue, s.satisfaction]) - untouched for s in states]
            self.rows.append([*changes, self.learner.confidence(readers.chapter, readers.context)])


def test_the_public_functions_give_the_reported_figures():
    experiment = Experiment(STORY, load_world(), (SCENARIOS["explicit"],), (), 300, 24, seed=0)
    arms = Arms.of(experiment, experiment.shards()[0])
    beliefs = Beliefs(arms.instance(BUILT_INS["engine"], "met"))
    model, gold = arms.met(beliefs.learner, [beliefs]).returns, arms.fresh.fork().run(oracle).returns
    believed, true, confidence = map(np.hstack, zip(*beliefs.rows, strict=True))
    claimed = np.abs(believed) > 1e-6
    expected = {
        "ncfu": metrics.ncfu(model, arms.control.returns, gold),
        "regret_to_oracle": metrics.regret_to_oracle(gold, model),
        "state_delta_cosine": metrics.state_delta_cosine(believed.T, true.T),
        "calibration_ece": metrics.calibration_ece(confidence[claimed], (believed * true > 0)[claimed]),
    }
    assert {metric: value(metric) for metric in expected} == pytest.approx(expected, abs=1e-6)


A_NEW_MEASURE = """
import numpy as np
from readerloop.bench.measures import Measurement

MEASUREMENT = Measurement(
    order=100,
    probe=lambda probe: {"members": np.full(len(probe.sample.shard.readers), len(probe.members))},
    estimates=lambda sample, subject: {"member_count": sample.rate(subject, "members", "sampled", "")},
)
"""


def test_a_new_module_is_measured_without_being_listed(tmp_path, monkeypatch, request):
    (tmp_path / "members.py").write_text(A_NEW_MEASURE)
    monkeypatch.setattr(measures, "__path__", [*measures.__path__, str(tmp_path)])
    measures.measurements.cache_clear()
    request.addfinalizer(measures.measurements.cache_clear)
    request.addfinalizer(lambda: sys.modules.pop(f"{measures.__name__}.members", None))
    found = run_bench(STORY, ["no_update"], scenarios=["explicit"], readers=20, chapters=4, sample=2)
    assert found.figure("member_count", "no_update").value == 2
    assert metric_names()[-1] == "member_count"
