import math

import numpy as np
import pytest

from readerloop.metrics.uplift import dynamic_return, expectation_alignment, ncfu, regret_to_oracle, reward, selectivity


def test_reward_keeps_float32_and_its_mean_is_the_return():
    rating, fatigue = np.random.default_rng(0).random((2, 50), dtype=np.float32)
    columns = (rating, rating > 0.2, rating > 0.8, rating < 0.1, fatigue)
    assert reward(*columns).dtype == np.float32
    assert reward(*columns).mean() == pytest.approx(dynamic_return(*columns))


def test_gold_is_no_ceiling():
    assert ncfu([3], [1], [2]) == pytest.approx(2)
    assert ncfu([3], [1], [2], bounded=True) == 1
    assert regret_to_oracle([2], [3]) == -1


@pytest.mark.parametrize("bounded", [False, True])
@pytest.mark.parametrize("gold", [[0, 0, 0], [0.1, 0.2, 0.3]], ids=["worse", "equal but for rounding"])
def test_ncfu_is_undefined_when_gold_does_not_beat_no_update(gold, bounded):
    assert math.isnan(ncfu([1, 1, 1], [0.3, 0.2, 0.1], gold, bounded))


def test_matching_twice_does_not_count_twice():
    assert expectation_alignment(["a", "b"], ["a", "a", "a"]) == pytest.approx(0.5)


def test_selectivity_needs_both_kinds_of_probe_in_any_number():
    assert selectivity([0.4], [-0.3, 0, 0.9]) == pytest.approx(0.3)
    assert math.isnan(selectivity([0.4], []))
