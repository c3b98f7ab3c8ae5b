import numpy as np
import pytest
from sklearn.calibration import calibration_curve
from sklearn.metrics import brier_score_loss, mean_absolute_error

from readerloop import InputError
from readerloop.metrics.calibration import brier, ece, norm_mae_log, reliability


@pytest.mark.parametrize("bins", [1, 10, 37])
def test_ece_and_brier_agree_with_scikit_learn(bins):
    rng = np.random.default_rng(bins)
    confidence = rng.random(70_000)
    outcome = rng.random(70_000) < confidence * 0.5 + 0.25
    accuracy, stated = calibration_curve(outcome, confidence, n_bins=bins)
    expected = np.average(np.abs(accuracy - stated), weights=np.histogram(confidence, bins, (0, 1))[0])
    assert ece(confidence, outcome, bins) == pytest.approx(expected, abs=1e-12)
    assert brier(confidence, outcome) == pytest.approx(brier_score_loss(outcome, confidence), abs=1e-12)


@pytest.mark.parametrize("rows", [2, 7, 70_000])
def test_dwell_error_agrees_with_scikit_learn(rows):
    rng = np.random.default_rng(rows)
    seen = rng.lognormal(4, 1, rows)
    guessed, logs = seen * rng.uniform(0.99, 1.01, rows), np.log1p(seen)
    baseline = mean_absolute_error(logs, np.full(rows, np.median(logs)))
    assert norm_mae_log(seen, guessed) == pytest.approx(mean_absolute_error(logs, np.log1p(guessed)) / baseline)


def test_dwell_error_is_capped_and_survives_constant_dwell():
    assert norm_mae_log([10, 20], [900, 1]) == norm_mae_log([10, 10], [11, 11]) == 1
    assert norm_mae_log([10, 10], [10, 10]) == 0


def test_ten_million_float32_rows_are_summed_in_float64():
    outcome = np.tile(np.arange(10) > 0, 1_000_000)
    assert ece(np.full(len(outcome), 0.9, dtype=np.float32), outcome) < 1e-6


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("bins", [3, 10, 49, 100])
def test_every_edge_belongs_to_the_bin_above(bins, dtype):
    for step in range(1, bins):
        edge = dtype(step / bins)
        pair = np.array([edge, np.nextafter(edge, dtype(0))])
        assert ece(pair, [1, 0], bins) == pytest.approx(0.5)  # in one bin, the two errors would partly cancel
        assert ece([edge, np.nextafter(edge, dtype(1))], [1, 0], bins) == pytest.approx(abs(0.5 - edge), abs=1e-6)


@pytest.mark.parametrize("bins", [0, -1, 2.5, True, "10", None, 10**12])
def test_impossible_bins_are_refused(bins):
    with pytest.raises(InputError, match=r"^bins is"):
        ece([0.5], [1], bins)


def test_the_reliability_bins_add_up_to_the_ece():
    rng = np.random.default_rng(0)
    confidence, outcome = rng.integers(0, 21, 500) / 20, rng.random(500) < 0.5
    gaps = [each["n"] * abs(each["predicted"] - each["observed"]) for each in reliability(confidence, outcome)]
    assert sum(gaps) / 500 == pytest.approx(ece(confidence, outcome))
    assert reliability([], []) == []
