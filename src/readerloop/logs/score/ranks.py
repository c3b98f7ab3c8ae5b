"""The ranking metrics in the forms that suit many overlapping parts of one log. The values are those of `metrics`."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from readerloop.blocks import Ints
from readerloop.metrics.ranking import pairs_within
from readerloop.metrics.sums import Array


class Classes(NamedTuple):
    """The scores of the positive rows and of the negative ones, in no order."""

    positive: Array
    negative: Array

    @classmethod
    def of(cls, outcome: Array, score: Array) -> "Classes":
        return cls(score.compress(outcome), score.compress(~outcome))

    @classmethod
    def joined(cls, parts: list["Classes"]) -> "Classes":
        """Sorted."""
        joined = cls(*map(np.concatenate, zip(*parts, strict=True)))
        for scores in joined:
            scores.sort()
        return joined


def auc(classes: Classes) -> float:
    """Of sorted classes."""
    if not all(map(len, classes)):
        return math.nan
    fewer, more = sorted(classes, key=len)
    values, sizes = _runs(fewer)
    beaten = np.searchsorted(more, values) + np.searchsorted(more, values, side="right")
    share = int(beaten @ sizes) / (2 * len(fewer) * len(more))
    return share if fewer is classes.positive else 1 - share


def average_precision(classes: Classes) -> float:
    """Of sorted classes."""
    if not len(classes.positive):
        return math.nan
    values, sizes = _runs(classes.positive)
    hits = sizes[::-1].cumsum()[::-1]
    false_alarms = len(classes.negative) - np.searchsorted(classes.negative, values)
    return float((sizes * (hits / (hits + false_alarms))).sum() / len(classes.positive))


def wins_within(stream: Ints, outcome: Array, score: Array) -> Iterator[tuple[Array, Array, Array]]:
    """`pairs_within`, in pieces, for rows in order of stream. Most readers quit once at most, which needs no sort."""
    if not len(stream):
        return
    names, sizes = _runs(stream)
    starts, negative = sizes.cumsum() - sizes, np.flatnonzero(~outcome)
    owner = np.searchsorted(starts, negative, side="right") - 1
    negatives, quit_at = np.bincount(owner, minlength=len(names)), np.zeros(len(names))
    quit_at[owner] = score[negative]
    bar, once = quit_at.repeat(sizes), negatives == 1
    halves = np.add.reduceat(np.add(score > bar, score >= bar, dtype=np.intp), starts) - 1  # less the quit's own tie
    yield names[once], halves[once] / 2, sizes[once] - 1
    if (others := (negatives > 1).repeat(sizes)).any():
        yield pairs_within(outcome[others], score[others], stream[others])


def _runs(ascending: Array) -> tuple[Array, Ints]:
    """Each value, and how often it is there."""
    starts = np.flatnonzero(np.concatenate([[True], ascending[1:] != ascending[:-1]]))
    return ascending[starts], np.diff(starts, append=len(ascending))
