import math

import pytest

from readerloop import InputError, Result
from readerloop.core.results import Figure

RESULT = Result(
    command="bench",
    passed=True,
    results=[
        Figure(subject="mine", metric="ncfu", value=0.4, n=9),
        Figure(subject="mine", metric="ncfu", scenario="explicit", segment="critic", value=0.6, n=3),
        Figure(subject="mine", metric="retention", value=0.2, n=9),
        Figure(subject="oracle", metric="ncfu", value=1, n=9),
    ],
)


def test_a_figure_is_the_overall_row_unless_another_is_named():
    assert RESULT.figure("ncfu", "mine").value == 0.4
    assert RESULT.figure("ncfu", "mine", "explicit", "critic").value == 0.6


def test_the_subject_may_be_left_out_only_where_there_is_one():
    assert RESULT.figure("retention").value == 0.2
    with pytest.raises(InputError, match="Name the subject"):
        RESULT.figure("ncfu")


@pytest.mark.parametrize(
    ("query", "guess"), [(["ncuf"], "ncfu"), (["ncfu", "mien"], "mine"), (["ncfu", "mine", "explict"], "explicit")]
)
def test_an_unknown_name_gets_the_nearest(query, guess):
    with pytest.raises(InputError, match=f"Did you mean '{guess}'"):
        RESULT.figure(*query)


def test_an_empty_result_has_no_figure():
    with pytest.raises(InputError, match="unknown metric"):
        Result(command="check", passed=False).figure("ncfu")


def test_nan_cannot_enter_a_result():
    with pytest.raises(InputError, match=r"Figure\.value"):
        Figure(subject="mine", metric="ncfu", value=math.nan, n=0)


def test_another_format_version_is_refused():
    with pytest.raises(InputError, match="format_version"):
        Result.parse(RESULT.model_dump() | {"format_version": 2})


@pytest.mark.parametrize(("value", "n", "passed"), [(0.5, 3, True), (None, 3, False), (1.0, 0, False)])
def test_a_run_that_measured_nothing_has_not_passed(value, n, passed):
    result = Result.judged("score", {}, [Figure(subject="a", metric="retention", value=value, n=n)], [])
    assert (result.passed, [each.rule for each in result.findings]) == (passed, [] if passed else ["nothing-checked"])
