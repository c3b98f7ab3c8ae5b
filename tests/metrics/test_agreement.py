import math

import numpy as np
import pytest
from sklearn.feature_selection import r_regression

from readerloop.metrics.agreement import counterfactual_consistency, pearson


@pytest.mark.parametrize("slope", [-2, 0, 0.3])
def test_pearson_agrees_with_scikit_learn(slope):
    x, noise = np.random.default_rng(0).normal(size=(2, 200))
    assert pearson(x, slope * x + noise) == pytest.approx(r_regression(x[:, None], slope * x + noise)[0])


def test_pearson_keeps_its_precision_far_from_zero_and_close_to_it():
    assert pearson(1e9 + np.arange(3), [3e-200, 2e-200, 1e-200]) == pytest.approx(-1)


@pytest.mark.parametrize(("x", "y"), [([], []), ([1], [2]), ([0.1, 0.1, 0.1], [1, 2, 3])])
def test_pearson_is_undefined_unless_both_vary(x, y):
    assert math.isnan(pearson(x, y))


def test_consistency_of_the_truth_its_opposite_and_a_constant():
    true = np.array([0.3, -1e-200, 0])
    assert [counterfactual_consistency(sign * true, true) for sign in (1, -1, 0)] == [1, 0, 0.5]
    assert math.isnan(counterfactual_consistency([1], [0]))
