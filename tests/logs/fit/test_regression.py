import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression, Ridge

from readerloop.logs.fit.regression import _RIDGE, DwellMixture, linear, logistic

RNG = np.random.default_rng(0)
TERMS = np.column_stack([np.ones(4000), RNG.normal(size=(4000, 2))]).astype(np.float32)


def test_the_fits_agree_with_scikit_learn():
    target = TERMS @ [-1, 2, 0.5] + RNG.logistic(size=len(TERMS))
    assert linear(TERMS, target) == pytest.approx(Ridge(_RIDGE, fit_intercept=False).fit(TERMS, target).coef_, abs=1e-3)
    theirs = LogisticRegression(C=1 / _RIDGE, fit_intercept=False, tol=1e-8).fit(TERMS, target > 0).coef_[0]
    assert logistic(TERMS, 1.0 * (target > 0), np.zeros(len(TERMS))) == pytest.approx(theirs, abs=1e-3)


def test_the_dwell_guess_is_the_median_and_not_the_mean():
    dwell = np.where(RNG.random(len(TERMS)) < 0.2, -4, 1 + 0.3 * TERMS[:, 1]) + RNG.normal(0, 0.1, len(TERMS))
    assert DwellMixture.fitted(TERMS, dwell).median(TERMS) == pytest.approx(0.97 + 0.3 * TERMS[:, 1], abs=0.1)
