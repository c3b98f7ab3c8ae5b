import numpy as np
import pytest

from readerloop.logs.score.influence import LEVELS, auc_influence, kinds, precision_influence
from readerloop.metrics.ranking import auc, average_precision


@pytest.mark.parametrize("rows", [20_000, 1_100_000])
def test_a_rows_influence_is_what_repeating_it_does(rows):
    rng = np.random.default_rng(0)
    chance = rng.random(rows)
    outcome = rng.random(rows) < chance
    kind = kinds(outcome, chance)
    again = np.flatnonzero(outcome == (chance > 0.6))[: rows // 200]
    more = np.concatenate([np.arange(rows), again])
    for metric, influence in ((auc, auc_influence), (average_precision, precision_influence)):
        slopes = influence(np.bincount(kind, minlength=2 * LEVELS))
        change = metric(outcome[more], chance[more]) - metric(outcome, chance)
        assert slopes[kind[again]].sum() == pytest.approx(change, rel=0.03)
