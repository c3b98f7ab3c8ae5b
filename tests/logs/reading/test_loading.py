import pytest

HEAD = "reader,chapter,continued,reread,rating\n" + "".join(f"r{at},1,true,0,4.5\n" for at in range(1200))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("2,FALSE,1,3", (2, False, True, 3)),
        ("2,,,", (2, None, None, None)),
        ("2,false,1,nan", (2, False, True, None)),
        ("2.0,no,yes,NA", (2, False, True, None)),
    ],
)
def test_a_late_cell_is_read_however_it_is_written(read, cells, expected):
    rows = read(f"{HEAD}z,{cells}\n").rows
    assert rows.select("chapter", "continued", "reread", "rating").rows()[-2:] == [(1, True, False, 4.5), expected]


@pytest.mark.parametrize(
    ("cells", "column"), [("1,true,2,3", "reread"), ("1,maybe,1,3", "continued"), ("1,true,1,inf", "rating")]
)
def test_a_late_bad_cell_is_named(refusal, cells, column):
    assert f"column '{column}', row 1202" in refusal(f"{HEAD}z,{cells}\n")


def test_a_long_row_is_not_hidden_by_a_short_one(refusal):
    assert "row 1203 has more cells" in refusal(f"{HEAD}y,1,true,1\nz,1,true,1,3,9\nzz,1,true,1,3\n")
