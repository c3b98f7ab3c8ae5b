from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from readerloop import InputError
from readerloop.metrics.arguments import aligned, ids, numbers, probabilities, table


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ([1, "2"], "x[1] is '2'"),
        ([1, None], "x[1] is None"),
        ([1, 2j], "x[1] is 2j"),
        ([1, 10**400], "x[1] is inf"),
        ([1, 1e200], "x[1] is 1e+200"),
        (np.ma.array([1, 2], mask=[False, True]), "x[1] is nan"),
        (np.array([1, np.inf], dtype=np.float32), "x[1] is inf"),
        ([[1], [2]], "x has shape (2, 1)"),
        ([1, [2, 3]], "x[1] differs in shape from x[0]"),
        ("12", "x is '12'"),
        (0.5, "x is 0.5"),
        (None, "x is None"),
        ({"a": 1}, "x is {'a': 1}"),
    ],
)
def test_what_is_not_a_column_of_numbers_is_refused(values, cause):
    with pytest.raises(InputError) as caught:
        numbers("x", values)
    assert caught.value.cause == cause
    assert caught.value.mend


def test_times_are_not_taken_for_numbers():
    with pytest.raises(InputError, match=r"x\[0\]"):
        numbers("x", np.array([5], dtype="timedelta64[ns]"))


def test_exact_numbers_from_a_database_are_numbers():
    assert numbers("x", [Decimal("0.5"), Fraction(1, 4), True]).tolist() == [0.5, 0.25, 1]


def test_an_array_is_not_copied():
    rows = np.zeros(3, dtype=np.float32)
    assert probabilities("x", rows) is rows


def test_a_table_names_the_row_and_field():
    with pytest.raises(InputError, match=r"x\[1\]\[0\] is nan"):
        table("x", [[1, 2], [np.nan, 3]])
    with pytest.raises(InputError, match=r"x\[2\] differs in shape"):
        table("x", [[1, 2], [1, 2], [3]])
    with pytest.raises(InputError, match=r"y\[0\] has length 1 and x\[0\] has length 2"):
        aligned(x=(table, [[1, 2]]), y=(table, [[1]]))


def test_ids_may_be_pairs_as_json_gives_them():
    assert ids("x", [["ana", "duel"], ("ana", "duel")]) == ids("x", {("ana", "duel")})


@pytest.mark.parametrize("values", ["duel", None, {"duel": False}, [None], [{"id": 1}]])
def test_what_is_not_a_list_of_ids_is_refused(values):
    with pytest.raises(InputError, match=r"^x"):
        ids("x", values)
