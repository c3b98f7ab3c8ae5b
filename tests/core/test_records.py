import math

import numpy as np
import pytest

from readerloop import Feedback, InputError

LEAST = {"event_id": "e1", "reader": "ana", "chapter": 1}


def test_absent_fields_are_none():
    assert Feedback(**LEAST).model_dump(exclude_none=True) == LEAST


@pytest.mark.parametrize("field", LEAST)
def test_a_missing_field_is_named(field):
    with pytest.raises(InputError, match=f"Feedback.{field} is missing"):
        Feedback(**{key: value for key, value in LEAST.items() if key != field})


@pytest.mark.parametrize(
    ("field", "values"),
    {
        "reader": ["", " ", "a\nb", "x" * 257, None],
        "chapter": [-1, 1.5, True, "three", 10**7],
        "rating": [0, 5.1, math.nan, True],
        "dwell_seconds": [-1, math.inf],
        "axes": [{"pace": 1.1}, {"pace": math.nan}, [0.5]],
        "wants": [{"pace": 0}, {"pace": 2}, {"pace": True}],
        "ttl_chapters": [0],
        "comment": ["x" * 20_001, 5],
    }.items(),
)
def test_a_bad_field_is_named_briefly_with_a_mend(field, values):
    for value in values:
        with pytest.raises(InputError, match=f"^Feedback.{field}") as caught:
            Feedback(**LEAST | {field: value})
        assert caught.value.mend
        assert len(str(caught.value)) < 250


def test_a_typo_is_reported_before_the_gap_that_it_leaves():
    with pytest.raises(InputError, match="Did you mean 'chapter'"):
        Feedback(event_id="e1", reader="ana", chaptr=1)


def test_ids_are_kept_exactly():
    for reader in ("007", "U1", "u%", " ana", "Ольга"):
        assert Feedback(**LEAST | {"reader": reader}).reader == reader


def test_numpy_scalars_are_numbers():
    feedback = Feedback(**LEAST | {"chapter": np.int64(3), "rating": np.float32(4.5), "continued": np.True_})
    assert (feedback.chapter, feedback.rating, feedback.continued) == (3, 4.5, True)


def test_it_is_frozen_and_survives_a_round_trip():
    feedback = Feedback(**LEAST, wants={"pace": -1}, comment="Far too slow.")
    assert Feedback.parse(feedback.model_dump(mode="json")) == feedback
    with pytest.raises(ValueError, match="frozen"):
        feedback.chapter = 2
