import numpy as np
import pytest

from readerloop.logs.score import ranks
from readerloop.metrics import ranking


@pytest.mark.parametrize("rate", [0, 0.2, 0.9, 1])
def test_the_values_are_those_of_the_plain_formulas(rate):
    rng = np.random.default_rng(0)
    stream, outcome, score = np.sort(rng.integers(0, 90, 500)), rng.random(500) < rate, rng.random(500).round(1)
    classes = ranks.Classes.joined([ranks.Classes.of(outcome[at::3], score[at::3]) for at in range(3)])
    assert ranks.auc(classes) == pytest.approx(ranking.auc(outcome, score), nan_ok=True)
    assert ranks.average_precision(classes) == pytest.approx(ranking.average_precision(outcome, score), nan_ok=True)
    found = map(np.concatenate, zip(*ranks.wins_within(stream, outcome, score), strict=True))
    sums = [
        [np.bincount(of, each, 90).tolist() for each in columns]
        for of, *columns in (found, ranking.pairs_within(outcome, score, stream))
    ]
    assert sums[0] == sums[1]
