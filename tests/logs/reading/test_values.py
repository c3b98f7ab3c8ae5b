import polars as pl
import pytest

from readerloop.core.errors import InputError
from readerloop.logs.reading import parse_time

MAY_4 = 1651622400


def column(name, *cells):
    return f"reader\tchapter\t{name}\n" + "".join(f"a\t{n}\t{cell}\n" for n, cell in enumerate(cells, 1))


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        ("words", ["1,200", "900"], [1200, 900]),
        ("words", ["1.200", "900"], [1200, 900]),
        ("words", ["1 200 000", "1'200", "900.0"], [1_200_000, 1200, 900]),
        ("dwell_seconds", ["1.250,5", "2.000"], [1250.5, 2000]),
        ("dwell_seconds", ["1,250.5", "null", "-", "NaN"], [1250.5, None, None, None]),
        ("rating", ["4,125"], [4.125]),
        ("p_continue", ["50%", "0.25", "12.5 %"], [0.5, 0.25, 0.125]),
        ("feature_x", ["1", "NA", "-2.5"], [1, None, -2.5]),
        ("feature_x", ["EU", "NA", "1"], ["EU", "NA", "1"]),
        ("item", ["007", "NA", "1.0"], ["007", "NA", "1.0"]),
        ("time", ["03/05/2022", "13/05/2022"], [MAY_4 - 86400, MAY_4 + 9 * 86400]),
        ("time", ["5/4/22", "5/14/22 12:30 AM"], [MAY_4, MAY_4 + 10 * 86400 + 1800]),
    ],
)
def test_a_column_is_read_as_it_was_meant(read, name, cells, expected):
    assert read(column(name, *cells)).rows[name].to_list() == expected


@pytest.mark.parametrize(
    ("name", "cells", "said"),
    [
        ("rating", ["4", "8"], "row 3 has 8: it must be from 1 to 5"),
        ("rating", ["4", "good"], "row 3 has 'good'"),
        ("rating", ["4.5", "3,5"], "one decimal mark"),
        ("p_comment", ["45"], "row 2 has 45"),
        ("dwell_seconds", ["1", "inf"], "row 3"),
        ("dwell_seconds", ["-1"], "row 2"),
        ("dwell_seconds", ["1,250"], "decimals or thousands"),
        ("continued", ["1", "2"], "row 3 has '2'"),
        ("wants", ['"{""pace"": 0}"'], "-1 or 1"),
        ("axes", ["fast"], "not a JSON object"),
        ("time", ["01/02/2024", "03/02/2024"], "whether the day or the month"),
        ("time", ["13/02/2024", "02/13/2024"], "row 3"),
        ("time", ["2022-05-04", "2022-02-30"], "row 3"),
        ("time", ["20220504", "20221340"], "row 3"),
        ("time", [MAY_4, MAY_4, MAY_4 * 1000], "row 4"),
        ("time", [MAY_4, MAY_4, "soon"], "row 4"),
    ],
)
def test_a_bad_cell_is_named_by_column_and_row(refusal, name, cells, said):
    message = refusal(column(name, *cells))
    assert f"column '{name}" in message
    assert said in message


def test_an_odd_cell_far_down_is_read_like_one_at_the_top(read, refusal):
    assert read(column("rating", *[4] * 1500, "NA", "4,5")).rows["rating"].tail(3).to_list() == [4, None, 4.5]
    assert "row 1502 has 'x'" in refusal(column("rating", *[4] * 1500, "x"))
    assert (
        read(column("time", *["2022-05-04 00:00:00"] * 1500, "2022-05-04 00:00:00.5")).rows["time"][-1] == MAY_4 + 0.5
    )


@pytest.mark.parametrize(
    "text",
    [
        *("2022-05-04", "2022/5/4", "20220504", "20220504000000", "4 May 2022", "Wed, May 4th, 2022", "4-May-22"),
        *("2022-05-04T00:00:00Z", "2022-05-04 02:00:00+02:00", "2022-05-03T19:00:00.000-0500", "2022-05-04 00:00 UTC"),
        *(str(MAY_4 * 1000**power) for power in range(4)),
    ],
)
def test_the_option_and_the_column_read_a_time_alike(read, text):
    assert parse_time(text) == read(column("time", text)).rows["time"][0] == MAY_4


@pytest.mark.parametrize("text", ["", "soon", "01/02/2024", "01-02-03", "20221340", "2022-05-04 25:00", "1e999"])
def test_the_option_refuses_what_is_not_one_time(text):
    with pytest.raises(InputError, match="not a time"):
        parse_time(text)


@pytest.mark.parametrize(
    ("name", "options"),
    [("dwell_ms", []), ("Dwell (ms)", []), ("playMs", ["dwell_seconds=playMs"]), ("x", ["dwell_ms=x"])],
)
def test_milliseconds_are_converted_with_a_note(read, name, options):
    log = read(column(name, 1500), *options)
    assert log.rows["dwell_seconds"].to_list() == [1.5]
    assert log.provenance["converted"] == {"dwell_seconds": "milliseconds"}


def test_implausible_seconds_are_refused_unless_the_name_gives_the_unit(read, refusal):
    assert "dwell_ms=spent" in refusal(column("spent", 61000, 95000), "dwell_seconds=spent")
    assert read(column("dwell_seconds", 61000, 95000)).rows["dwell_seconds"].to_list() == [61000, 95000]


def test_a_feature_with_a_stray_word_is_text_with_a_warning(read):
    log = read(column("feature_age", 20, 30, "old"))
    assert log.rows["feature_age"].dtype == pl.String
    assert any(f.severity == "warning" and "row 4" in f.message for f in log.findings)


def test_ignored_and_blank_columns_are_told(read):
    log = read("reader,chapter,ratings,words,time,reread,axes,comment\na,1,4,,,,,\n")
    assert log.rows.columns == ["reader", "stream", "chapter", "continued"]
    assert log.provenance["ignored"] == ["ratings", "axes"]
    assert any("--column rating=ratings" in f.message for f in log.findings)


@pytest.mark.parametrize(
    ("content", "options", "said"),
    [
        ("user_id,chapter\na,1\n", [], "--column reader=user_id"),
        ("reader,rating\na,1\n", [], "chapter or time"),
        ("user,chapter\na,1\n", ["user=reader"], "reversed"),
        ("user,chapter\na,1\n", ["reader=usr"], "Did you mean 'user'"),
        ("user,chapter\na,1\n", ["reader"], "ours=theirs"),
        ("reader,chapter,Chapter\na,1,2\n", [], "both stand for"),
        ("reader,chapter\n,1\na,1\n", [], "row 2 is blank"),
        ("reader,chapter\na,-1\n", [], "from 0"),
        ("reader,chapter\na,1.5\n", [], "whole number"),
    ],
)
def test_missing_and_misnamed_columns_get_a_mend(refusal, content, options, said):
    assert said in refusal(content, *options)
