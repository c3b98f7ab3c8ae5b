import math

import pytest

from readerloop import InputError
from readerloop.metrics.trust import no_reranking_compliance, story_consistency


@pytest.mark.parametrize(
    "trace",
    [
        {"uses_reranking": True},
        {"uses_reranking": None},
        {"uses_reranking": "false"},
        {"uses_reranking": False, "reranked_candidates": ["a"]},
        {"uses_reranking": False, "candidate_set": []},
    ],
)
def test_only_a_plain_denial_complies(trace):
    assert no_reranking_compliance(trace) == 0


def test_no_trace_is_undefined_and_another_shape_is_refused():
    assert math.isnan(no_reranking_compliance(None))
    with pytest.raises(InputError, match="trace is"):
        no_reranking_compliance(["uses_reranking"])


def test_a_rate_with_no_weight_is_left_out():
    assert story_consistency(0.2, math.nan, 1, 1, weights=[2, 0, 0, 0]) == pytest.approx(0.8)
    assert math.isnan(story_consistency(0, 0, 0, 0, weights=[0, 0, 0, 0]))


@pytest.mark.parametrize("weights", [[1, 1, 1], [1, -1, 1, 1], [1, math.nan, 1, 1]])
def test_impossible_weights_are_refused(weights):
    with pytest.raises(InputError, match=r"^weights"):
        story_consistency(0, 0, 0, 0, weights)
