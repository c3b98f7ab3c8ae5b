import math

import pytest

from readerloop import InputError
from readerloop.metrics.fidelity import behavior_fidelity

ROWS = ([1, 1, 0, 0], [0.95, 0.55, 0.55, 0.15], [1, 0, 0, 0], [0.45, 0.55, 0.05, 0.05], [9, 5, 3, 1], [9, 5, 3, 1])


def test_fast_swipes_count_towards_calibration_only():
    without = behavior_fidelity(*ROWS).components
    with_swipes = behavior_fidelity(*ROWS, fast_swipe=[0] * 4, p_fast_swipe=[0.6] * 4).components
    assert with_swipes == pytest.approx(without | {"ece_behavior": (0.075 + 0.3 + 0.6) / 3})


@pytest.mark.parametrize("given", ["fast_swipe", "p_fast_swipe"])
def test_half_of_the_swipe_pair_is_refused(given):
    with pytest.raises(InputError, match="both or neither"):
        behavior_fidelity(*ROWS, **{given: [0] * 4})


def test_an_undefined_score_keeps_the_components_that_are_defined():
    score = behavior_fidelity([1] * 4, *ROWS[1:])
    assert math.isnan(score)
    assert score.components["auprc_comment"] == 0.5
