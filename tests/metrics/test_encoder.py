import numpy as np
import pytest
from sklearn.metrics.pairwise import cosine_similarity, manhattan_distances

from readerloop.metrics.encoder import counterfactual_separation, direct_generation_diversity, state_delta_cosine


def test_diversity_equals_the_mean_over_all_pairs():
    plans = np.random.default_rng(0).random((60, 8)).round(1)
    assert direct_generation_diversity(plans) == pytest.approx(manhattan_distances(plans).sum() / (60 * 59 * 8))


def test_identical_plans_have_exactly_no_diversity():
    assert direct_generation_diversity([[0.1, 0.7]] * 1001) == 0


def test_cosine_agrees_with_scikit_learn():
    predicted, gold = np.random.default_rng(0).normal(size=(2, 30, 11))
    assert state_delta_cosine(predicted, gold) == pytest.approx(cosine_similarity(predicted, gold).diagonal().mean())


def test_a_flat_list_is_one_delta():
    assert state_delta_cosine([1, 1], [-2, -2]) == pytest.approx(-1)


def test_small_integer_types_do_not_wrap_around():
    low, high = np.array([[1], [201]], dtype=np.uint8)
    assert counterfactual_separation(low, high, high) == 200
    assert state_delta_cosine(high, high) == pytest.approx(1)
