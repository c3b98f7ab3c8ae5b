"""How well scores put rows in order. Tied scores never depend on the order of the rows.

AUC and average precision sort each class's scores by value and search one in the other. That needs no `argsort`,
which is where the usual way spends its time on millions of rows.
"""

import math
from collections.abc import Collection, Mapping

import numpy as np
from numpy.typing import ArrayLike

from readerloop.metrics.arguments import aligned, amounts, flags, numbers
from readerloop.metrics.sums import Array


def auc(outcome: ArrayLike, score: ArrayLike) -> float:
    """The chance that a positive row outscores a negative one, ties counting half. NaN without both classes.

    >>> auc([1, 1, 0, 0], [0.95, 0.55, 0.55, 0.15])
    0.875
    """
    positive, negative = _sorted_classes(outcome, score)
    if not (len(positive) and len(negative)):
        return math.nan
    if len(positive) <= len(negative):
        return _share_above(positive, negative)
    return 1 - _share_above(negative, positive)


def auc_within(outcome: ArrayLike, score: ArrayLike, group: ArrayLike) -> float:
    """AUC over the pairs of rows that share a group, which is a number. NaN unless some group has both classes.

    >>> auc_within([1, 0, 1, 0], [0.9, 0.8, 0.2, 0.1], group=[7, 7, 3, 3])
    1.0
    """
    _, won, pairs = pairs_within(outcome, score, group)
    return float(won.sum() / pairs.sum()) if pairs.any() else math.nan


def pairs_within(outcome: ArrayLike, score: ArrayLike, group: ArrayLike) -> tuple[Array, Array, Array]:
    """For each negative row: its group, the positive rows there that outscore it (a tie is half), and all of them."""
    truth, scores, groups = aligned(outcome=(flags, outcome), score=(numbers, score), group=(numbers, group))
    names = np.unique(groups[~truth])
    keys = np.empty(len(scores), np.int64)
    keys[np.argsort(scores)] = _dense_ranks(np.sort(scores))
    if len(names):  # one key orders by group and then by score; rows of a group without a negative fall below 0
        place = np.searchsorted(names, groups)
        keys += np.where(names.take(place, mode="clip") == groups, place, -1) * len(keys)
    positive, negative = np.sort(keys[truth]), np.sort(keys[~truth])
    place = negative // max(len(keys), 1)
    first, end = (np.searchsorted(positive, (place + step) * len(keys)) for step in (0, 1))
    beaten = np.searchsorted(positive, negative) + np.searchsorted(positive, negative, side="right")
    return names[place], end - beaten / 2, end - first


def average_precision(outcome: ArrayLike, score: ArrayLike) -> float:
    """The mean, over positive rows, of the precision among rows that score as high. NaN without a positive.

    >>> average_precision([1, 0, 0, 0], [0.5, 0.5, 0.5, 0.5])
    0.25
    """
    positive, negative = _sorted_classes(outcome, score)
    if not len(positive):
        return math.nan
    starts, sizes = _ties(positive)
    hits = len(positive) - starts
    false_alarms = len(negative) - np.searchsorted(negative, positive[starts])
    return float((sizes * (hits / (hits + false_alarms))).sum() / len(positive))


def ndcg(relevance: ArrayLike, score: ArrayLike) -> float:
    """Discounted gain of the scores' order over that of the best order, ties averaged. NaN if nothing is relevant.

    >>> round(ndcg([0, 1, 0], [0.2, 0.2, 0.2]), 5)
    0.71031
    """
    gains, scores = aligned(relevance=(amounts, relevance), score=(numbers, score))
    if not gains.any():
        return math.nan
    gains = gains.astype(np.float64) / gains.max()
    discounts = 1 / np.log2(np.arange(len(gains) + 1, 1, -1))  # from the last rank to the first
    order = np.argsort(scores)
    starts, sizes = _ties(scores[order])
    earned = (np.add.reduceat(gains[order], starts) / sizes * np.add.reduceat(discounts, starts)).sum()
    return min(float(earned / (np.sort(gains) * discounts).sum()), 1.0)


def top_k_f1(weights: Mapping[str, float], planted: Collection[str]) -> float:
    """F1 of the k names with the largest absolute weight against the k planted ones. NaN if none was planted.

    A name with weight 0 is not picked, and names tied at the cut share the places that are left.

    >>> top_k_f1({"e1": -0.9, "e2": 0.4, "e3": 0.1}, planted={"e1", "e3"})
    0.5
    """
    wanted = set(planted)
    sizes = np.abs(numbers("weights", list(weights.values())).astype(np.float64))
    picked = min(len(wanted), int(np.count_nonzero(sizes)))
    if not picked:
        return 0.0 if wanted else math.nan
    right = np.array([name in wanted for name in weights])
    cut = np.sort(sizes)[-picked]
    sure = right[sizes > cut]
    hits = sure.sum() + (picked - len(sure)) * right[sizes == cut].mean()
    return float(2 * hits / (picked + len(wanted)))


def _sorted_classes(outcome: ArrayLike, score: ArrayLike) -> tuple[Array, Array]:
    truth, scores = aligned(outcome=(flags, outcome), score=(numbers, score))
    positive, negative = scores.compress(truth), scores.compress(~truth)
    positive.sort()
    negative.sort()
    return positive, negative


def _share_above(these: Array, those: Array) -> float:
    """The share of pairs from two sorted arrays in which the first is greater, ties counting half."""
    below = np.searchsorted(those, these)
    tied = those.take(below, mode="clip") == these
    ties = np.searchsorted(those, these[tied], side="right") - below[tied]
    return (2 * int(below.sum()) + int(ties.sum())) / (2 * len(these) * len(those))


def _dense_ranks(ascending: Array) -> Array:
    """From 0, with equal values sharing one."""
    ranks = np.zeros(len(ascending), np.int64)
    np.cumsum(ascending[1:] != ascending[:-1], out=ranks[1:])
    return ranks


def _ties(ascending: Array) -> tuple[Array, Array]:
    """Where each run of equal values starts, and its length."""
    starts = np.flatnonzero(np.concatenate([[True], ascending[1:] != ascending[:-1]]))
    return starts, np.diff(starts, append=len(ascending))
