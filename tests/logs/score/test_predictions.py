import numpy as np
import polars as pl
import pytest

from benchmarks.score_readers import trial
from readerloop import metrics
from readerloop.logs.score.predictions import LEVELS, auc_influence, kinds, precision_influence
from readerloop.metrics.calibration import brier, reliability
from readerloop.metrics.ranking import auc, auc_within, average_precision

FIDELITY = ("continued", "p_continue", "commented", "p_comment", "dwell_seconds", "predicted_dwell_seconds")


@pytest.mark.parametrize("part", [{}, {"arm": "b"}, {"segment": "3"}, {"arm": "a", "segment": "7"}])
def test_every_part_has_the_values_of_the_plain_functions(score, part):
    rows = trial(0, 600).with_columns(segment=pl.col("reader").str.slice(-1))
    result, own = score(rows), rows.filter(True, **part)
    fidelity = metrics.behavior_fidelity(*own.select(*FIDELITY, "fast_swipe", "p_fast_swipe"))
    chapters = [each.select("axis_pace", "axis_humor") for each in own.partition_by("chapter") if len(each) > 1]
    distances = [metrics.direct_generation_diversity(each.to_numpy()) for each in chapters]
    expected = fidelity.components | {
        "behavior_fidelity": fidelity,
        "base_rate_fidelity": (1.5 + own["commented"].mean()) / 4,
        "calibration_ece": metrics.calibration_ece(own["p_continue"], own["continued"]),
        "brier_score": brier(own["p_continue"], own["continued"]),
        "auc_within_reader": auc_within(own["continued"], own["p_continue"], own["reader"].rank("dense")),
        "direct_generation_diversity": np.average(distances, weights=list(map(len, chapters))),
    }
    found = {name: result.figure(name, part.get("arm", "all"), segment=part.get("segment", "all")) for name in expected}
    assert {name: figure.value for name, figure in found.items()} == pytest.approx(expected, abs=1e-6)
    assert all(figure.low < figure.value < figure.high for name, figure in found.items() if "ece" not in name)


@pytest.mark.slow
def test_intervals_are_as_wide_as_the_figures_vary_between_logs(score):
    results = [score(trial(seed, 400).drop("arm", "rating", "reread")) for seed in range(100)]
    names = ("auc_continue", "auprc_comment", "norm_mae_log_dwell", "auc_within_reader", "brier_score")
    for name in (*names, "behavior_fidelity", "direct_generation_diversity"):
        figures = [result.figure(name, "all") for result in results]
        width = np.mean([figure.high - figure.low for figure in figures])
        assert width == pytest.approx(2 * 1.96 * np.std([figure.value for figure in figures]), rel=0.25), name


def test_blank_predictions_and_unknown_outcomes_are_left_out(score):
    result = score("""reader,chapter,arm,continued,p_continue
        1,1,a,1,0.9  1,2,a,,0.1  2,1,a,0,0.2  3,1,a,0,  4,1,b,0,""")
    assert (result.figure("auc_continue", "a").value, result.figure("auc_continue", "a").n) == (1, 2)
    assert "no row here" in result.figure("brier_score", "b").reason
    assert result.figure("behavior_fidelity", "a").reason.startswith("the log has no columns commented, p_comment")
    bins = reliability([0.9, 0.2], [1, 0])
    assert result.settings["charts"]["reliability"] == [{"subject": "a", "outcome": "continued", "bins": bins}]


def test_a_prediction_whose_outcome_is_never_known_gives_null(score):
    assert score("reader,chapter,p_continue,axis_pace  ana,1,0.5,0.5").figure("auc_continue").value is None


def test_a_long_log_has_its_diversity_sampled_and_says_so(score, monkeypatch):
    rows = trial(0, 3000, 3).select("reader", "chapter", "axis_humor")
    monkeypatch.setattr("readerloop.logs.score.diversity.MOST_VALUES", len(rows) // 2)
    result = score(rows)
    figure = result.figure("direct_generation_diversity")
    assert (figure.value, figure.n) == pytest.approx((1 / 3, len(rows) / 2), rel=0.05)
    assert "diversity-sampled" in {finding.rule for finding in result.findings}


def test_an_arm_without_predictions_is_told_so(score):
    result = score("""reader,chapter,arm,continued,commented,dwell_seconds,p_continue,p_comment
        1,1,a,1,1,9,0.9,0.5  1,2,a,0,0,9,0.1,0.5  2,1,b,1,1,9,,  2,2,b,0,0,9,,""")
    for metric in ("base_rate_fidelity", "auc_within_reader"):
        assert result.figure(metric, "a").value is not None
        assert result.figure(metric, "b").reason == "no row here has both the prediction and its outcome"


@pytest.mark.parametrize("rows", [20_000, 1_100_000])
def test_a_rows_influence_is_what_repeating_it_does(rows):
    rng = np.random.default_rng(0)
    chance = rng.random(rows)
    outcome = rng.random(rows) < chance
    kind = kinds(outcome, chance)
    again = np.flatnonzero(outcome == (chance > 0.6))[: rows // 200]
    more = np.concatenate([np.arange(rows), again])
    for metric, influence in ((auc, auc_influence), (average_precision, precision_influence)):
        slopes = influence(np.bincount(kind, minlength=2 * LEVELS))
        change = metric(outcome[more], chance[more]) - metric(outcome, chance)
        assert slopes[kind[again]].sum() == pytest.approx(change, rel=0.03)
