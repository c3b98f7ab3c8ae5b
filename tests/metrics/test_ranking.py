import math
from itertools import permutations

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, f1_score, ndcg_score, roc_auc_score

from readerloop import InputError
from readerloop.metrics.ranking import ClassScores, auc, auc_within, average_precision, ndcg, top_k_f1, wins_within


@pytest.mark.parametrize("rate", [0.05, 0.5, 0.95])
@pytest.mark.parametrize("levels", [1, 4, 10**6])
def test_agrees_with_scikit_learn(levels, rate):
    rng = np.random.default_rng(levels)
    outcome = rng.random(500) < rate
    score = np.floor(levels * (rng.random(500) + 0.3 * outcome) / 1.3).astype(np.float32)
    relevance = rng.random(500) * outcome
    double = score.astype(np.float64)  # from 1.10, scikit-learn sums in the precision of the scores
    assert auc(outcome, score) == pytest.approx(roc_auc_score(outcome, double), abs=1e-12)
    assert average_precision(outcome, score) == pytest.approx(average_precision_score(outcome, double), abs=1e-12)
    assert ndcg(relevance, score) == pytest.approx(ndcg_score([relevance], [double]), abs=1e-12)


def test_undefined_without_the_classes_needed():
    undefined = [auc([1, 1], [0, 1]), auc([0, 0], [0, 1]), average_precision([0, 0], [0, 1]), ndcg([0, 0], [0, 1])]
    assert all(map(math.isnan, undefined))
    assert average_precision([1, 1], [0, 1]) == 1


@pytest.mark.parametrize("place", range(3))
def test_tied_scores_give_one_value_wherever_the_relevant_item_stands(place):
    assert ndcg(np.arange(3) == place, [1, 1, 1]) == pytest.approx(0.71031, abs=1e-5)
    assert average_precision(np.arange(4) == place, [1, 1, 1, 1]) == 0.25


@pytest.mark.parametrize("function", [auc, average_precision, ndcg])
def test_a_nan_score_is_refused(function):
    with pytest.raises(InputError, match=r"score\[1\] is nan"):
        function([1, 0], [0.5, math.nan])


def test_negative_relevance_is_refused():
    with pytest.raises(InputError, match=r"relevance\[1\] is -1"):
        ndcg([1, -1], [0.5, 0.2])


def test_top_k_f1_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    for _ in range(10):
        weights, planted = rng.normal(size=12), rng.permutation(12) < 4
        picked = np.abs(weights) >= np.sort(np.abs(weights))[-4]
        found = top_k_f1({str(i): w for i, w in enumerate(weights)}, [str(i) for i in np.flatnonzero(planted)])
        assert found == pytest.approx(f1_score(planted, picked))


def test_top_k_f1_gives_nothing_for_the_order_of_tied_weights():
    assert {top_k_f1(dict.fromkeys(order, 1.0), ["a"]) for order in permutations("abcd")} == {0.25}


def test_top_k_f1_picks_no_name_without_weight():
    assert top_k_f1({"a": 1, "b": 0}, ["a", "b"]) == pytest.approx(2 / 3)
    assert top_k_f1({"a": 0}, ["a"]) == top_k_f1({}, ["a"]) == 0
    assert math.isnan(top_k_f1({"a": 1}, []))


@pytest.mark.parametrize("seed", range(20))
def test_auc_within_counts_only_the_pairs_of_one_group(seed):
    rng = np.random.default_rng(seed)
    outcome, score, group = rng.random(60) < 0.8, rng.integers(0, 6, 60) / 5, rng.integers(-3, 9, 60) * 11
    pairs = (group[:, None] == group) & outcome[:, None] & ~outcome
    expected = (np.sign(score[:, None] - score)[pairs].mean() + 1) / 2
    assert auc_within(outcome, score, group) == pytest.approx(expected)
    assert auc_within(outcome, score, np.zeros(60)) == pytest.approx(auc(outcome, score))


@pytest.mark.parametrize("rows", [([], [], []), ([1, 1], [0.1, 0.2], [0, 0]), ([1, 0], [0.1, 0.2], [0, 1])])
def test_auc_within_is_undefined_without_a_pair(rows):
    assert math.isnan(auc_within(*rows))


@pytest.mark.parametrize("rate", [0, 0.2, 0.9, 1])
def test_parts_that_are_joined_rank_as_the_whole(rate):
    rng = np.random.default_rng(0)
    outcome, score = rng.random(500) < rate, rng.random(500).round(1)
    joined = ClassScores.joined([ClassScores.of(outcome[at::3], score[at::3]) for at in range(3)])
    assert joined.auc() == pytest.approx(auc(outcome, score), nan_ok=True)
    assert joined.average_precision() == pytest.approx(average_precision(outcome, score), nan_ok=True)


@pytest.mark.parametrize("rate", [0, 0.2, 0.9, 1])
def test_each_group_wins_the_pairs_that_counting_gives(rate):
    rng = np.random.default_rng(0)
    group, outcome, score = np.sort(rng.integers(0, 90, 500)), rng.random(500) < rate, rng.random(500).round(1)
    of, won, pairs = map(np.concatenate, zip(*wins_within(group, outcome, score), strict=True))
    paired = (group[:, None] == group) & outcome[:, None] & ~outcome
    wins = paired * (np.sign(score[:, None] - score) + 1) / 2
    assert np.bincount(of, won, 90).tolist() == np.bincount(group, wins.sum(axis=0), 90).tolist()
    assert np.bincount(of, pairs, 90).tolist() == np.bincount(group, paired.sum(axis=0), 90).tolist()
