"""Whether two sets of answers differ by more than chance: a permutation test of the feature that differs most."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from readerloop.audit.answers import Answer, Feature, differing, parts

_SHUFFLES = 50_000
_BATCH = 1000
_HOPELESS = 50
"""So many shuffles as extreme as the answers fix the p-value well enough to stop."""
_TIE = 1e-4


@dataclass(frozen=True)
class Contrast:
    p: float
    feature: Feature | None = None
    gap: float = 0
    """The feature's mean in the first set, less that in the second."""


def contrast(first: Sequence[Answer], second: Sequence[Answer]) -> Contrast:
    """The sets have one size. Taking the largest gap in every shuffle allows for having looked at all features.

    >>> round(contrast([{"pace": 0.7}] * 4, [{"pace": 0.5}] * 4).p, 4)  # 2 of the 70 ways to split them
    0.0286
    """
    features, table = _table([*first, *second])
    if not features:
        return Contrast(1)
    scores = ((table - table.mean(0)) / table.std(0)).astype(np.float32)
    gaps = np.abs(scores[: len(first)].sum(0))
    best = int(np.argmax(gaps >= gaps.max() - _TIE))
    splits, exact = _splits(len(first))
    extreme = tried = 0 if exact else 1
    for start in range(0, len(splits), _BATCH):
        batch = splits[start : start + _BATCH]
        extreme += int((np.abs(batch @ scores).max(1) >= gaps.max() - _TIE).sum())
        tried += len(batch)
        if extreme >= _HOPELESS:
            break
    return Contrast(extreme / tried, features[best], mean(first, features[best]) - mean(second, features[best]))


def mean(answers: Sequence[Answer], feature: Feature) -> float:
    return math.fsum(parts(answer.get(feature[0])).get(feature[1], 0) for answer in answers) / len(answers)


def _table(answers: Sequence[Answer]) -> tuple[list[Feature], NDArray[np.float64]]:
    """A column for each feature that varies. Of features that vary alike, the first with the shortest name stays."""
    columns: dict[tuple[float, ...], Feature] = {}
    for field in dict.fromkeys(field for answer in answers for field in differing(answers[0], answer)):
        rows = [parts(answer.get(field)) for answer in answers]
        for part in sorted({part for row in rows for part in row}, key=lambda part: (len(part), part)):
            column = tuple(row.get(part, 0) for row in rows)
            if max(column) > min(column):
                columns.setdefault(column, (field, part))
    return list(columns.values()), np.array(list(columns), np.float64).T


@cache
def _splits(size: int) -> tuple[NDArray[np.float32], bool]:
    """Rows that mark a first set, in random order, and whether they are all that there are."""
    generator = np.random.default_rng(0)
    if math.comb(2 * size, size) > _SHUFFLES:
        marks = np.tile(np.repeat(np.array([1, 0], np.float32), size), (_SHUFFLES, 1))
        return generator.permuted(marks, axis=1), False
    chosen = np.array(list(combinations(range(2 * size), size)))
    marks = np.zeros((len(chosen), 2 * size), np.float32)
    np.put_along_axis(marks, chosen, 1, axis=1)
    return generator.permutation(marks), True
