"""How well scores put rows in order. Tied scores never depend on the order of the rows.

AUC and average precision sort each class's scores by value and search one in the other. That needs no `argsort`,
which is where the usual way spends its time on millions of rows.
"""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from readerloop.metrics.arguments import aligned, amounts, flags, numbers
from readerloop.metrics.sums import Array


class ClassScores(NamedTuple):
    """The scores of the positive rows and of the negative ones. Parts of a log are split once, and joined at will."""

    positive: Array
    negative: Array

    @classmethod
    def of(cls, outcome: Array, score: Array) -> Self:
        """Unchecked, and in no order."""
        return cls(score.compress(outcome), score.compress(~outcome))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """In the order that `auc` and `average_precision` need."""
        return cls(*map(np.concatenate, zip(*parts, strict=True))).sort()

    def sort(self) -> Self:
        for scores in self:
            scores.sort()
        return self

    def auc(self) -> float:
        if not all(map(len, self)):
            return math.nan
        fewer, more = sorted(self, key=len)
        starts, sizes = _ties(fewer)
        values = fewer[starts]
        below = np.searchsorted(more, values)
        tied = more.take(below, mode="clip") == values
        ties = np.searchsorted(more, values[tied], side="right") - below[tied]
        share = (2 * int(below @ sizes) + int(ties @ sizes[tied])) / (2 * len(fewer) * len(more))
        return share if fewer is self.positive else 1 - share

    def average_precision(self) -> float:
        if not len(self.positive):
            return math.nan
        starts, sizes = _ties(self.positive)
        hits = len(self.positive) - starts
        false_alarms = len(self.negative) - np.searchsorted(self.negative, self.positive[starts])
        return float((sizes * (hits / (hits + false_alarms))).sum() / len(self.positive))


def auc(outcome: ArrayLike, score: ArrayLike) -> float:
    """The chance that a positive row outscores a negative one, ties counting half. NaN without both classes.

    >>> auc([1, 1, 0, 0], [0.95, 0.55, 0.55, 0.15])
    0.875
    """
    return _sorted_classes(outcome, score).auc()


def average_precision(outcome: ArrayLike, score: ArrayLike) -> float:
    """The mean, over positive rows, of the precision among rows that score as high. NaN without a positive.

    >>> average_precision([1, 0, 0, 0], [0.5, 0.5, 0.5, 0.5])
    0.25
    """
    return _sorted_classes(outcome, score).average_precision()


def auc_within(outcome: ArrayLike, score: ArrayLike, group: ArrayLike) -> float:
    """AUC over the pairs of rows that share a group, which is a number. NaN unless some group has both classes.

    >>> auc_within([1, 0, 1, 0], [0.9, 0.8, 0.2, 0.1], group=[7, 7, 3, 3])
    1.0
    """
    truth, scores, groups = aligned(outcome=(flags, outcome), score=(numbers, score), group=(numbers, group))
    order = np.argsort(groups, kind="stable")
    pieces = list(wins_within(groups[order], truth[order], scores[order]))
    compared = sum(int(pairs.sum()) for _, _, pairs in pieces)
    return sum(float(won.sum()) for _, won, _ in pieces) / compared if compared else math.nan


def wins_within(group: Array, outcome: Array, score: Array) -> Iterator[tuple[Array, Array, Array]]:
    """For each negative row: its group, the positive rows there that outscore it (a tie is half), and all of them.

    Unchecked, for rows in order of group, and in pieces. Most readers quit once at most, which needs no sort.
    """
    if not len(group):
        return
    starts, sizes = _ties(group)
    negative = np.flatnonzero(~outcome)
    owner = np.searchsorted(starts, negative, side="right") - 1
    negatives, quit_at = np.bincount(owner, minlength=len(starts)), np.zeros(len(starts), score.dtype)
    quit_at[owner] = score[negative]
    bar, once = quit_at.repeat(sizes), negatives == 1
    halves = np.add.reduceat(np.add(score > bar, score >= bar, dtype=np.intp), starts) - 1  # less the quit's own tie
    yield group[starts[once]], halves[once] / 2, sizes[once] - 1
    if (several := (negatives > 1).repeat(sizes)).any():
        yield _wins_by_sorting(group[several], outcome[several], score[several])


def _wins_by_sorting(group: Array, outcome: Array, score: Array) -> tuple[Array, Array, Array]:
    rows, names = len(score), group[_ties(group)[0]]
    keys = np.empty(rows, np.int64)
    keys[np.argsort(score)] = _dense_ranks(np.sort(score))
    keys += _dense_ranks(group) * rows  # one key orders by group and then by score
    positive, negative = ClassScores.of(outcome, keys).sort()
    place = negative // rows
    first, end = (np.searchsorted(positive, (place + step) * rows) for step in (0, 1))
    beaten = np.searchsorted(positive, negative) + np.searchsorted(positive, negative, side="right")
    return names[place], end - beaten / 2, end - first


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


def _sorted_classes(outcome: ArrayLike, score: ArrayLike) -> ClassScores:
    return ClassScores.of(*aligned(outcome=(flags, outcome), score=(numbers, score))).sort()


def _dense_ranks(ascending: Array) -> Array:
    """From 0, with equal values sharing one."""
    ranks = np.zeros(len(ascending), np.int64)
    np.cumsum(ascending[1:] != ascending[:-1], out=ranks[1:])
    return ranks


def _ties(ascending: Array) -> tuple[Array, Array]:
    """Where each run of equal values starts, and its length."""
    starts = np.flatnonzero(np.concatenate([[True], ascending[1:] != ascending[:-1]]))
    return starts, np.diff(starts, append=len(ascending))
