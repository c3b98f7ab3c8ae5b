import pytest

from readerloop.core.errors import InputError
from readerloop.logs.reading import parse_time


def timed(*cells):
    return "reader\tchapter\ttime\n" + "".join(f"a\t{n}\t{cell}\n" for n, cell in enumerate(cells, 1))


@pytest.mark.parametrize(
    ("cells", "said"),
    [
        (["2459703.5", "2459704.77"], "Julian day"),
        (["2459703.5", "0", "2459704.77"], "Julian day"),
        (["44685.5", "44686"], "spreadsheet"),
        (["2022050418", "2022050523"], "a date and an hour"),
        (["2205041830", "2205051900"], "a date and an hour"),
        (["220504", "220613"], "neither a time"),
        (["202205", "202206"], "neither a time"),
        (["4052022", "31052022"], "neither a time"),
        (["220504183000"], "neither a time"),
        (["20220504183000123"], "neither a time"),
        (["673315200"], "neither a time"),
        (["637872192000000000"], "neither a time"),
        (["22/05/04", "22/05/13"], "year is first or last"),
        (["25-Mar-01", "25-Mar-02"], "year is first or last"),
        (["04 May 22 18:30"], "year is first or last"),
        (["25/March/01", "2025-03-02", "3 Mar 2025"], "year is first or last"),
        (["22.05.04"], "year is first or last"),
        (["22-05-04 18:30:00"], "year is first or last"),
        (["2022-05-04", "0001-01-01"], "row 3"),
        (["2022-05-04", "9999-12-31"], "row 3"),
    ],
)
def test_what_would_become_another_date_is_refused(refusal, cells, said):
    assert said in refusal(timed(*cells))


@pytest.mark.parametrize("text", ["2459703.5", "2022050418", "22/05/04", "25-Mar-01", "44685.5"])
def test_the_option_refuses_them_too(text):
    with pytest.raises(InputError, match="not a time"):
        parse_time(text)


def test_a_clock_that_starts_near_zero_is_kept(read):
    seconds = [0, 44_685, 2_459_703, 20_220_504, 20_220_505, 20_220_506, 20_220_507]
    assert read(timed(*seconds)).rows["time"].to_list() == seconds


@pytest.mark.parametrize(("month", "number"), [("January", 1), ("Feb", 2), ("Sept", 9), ("October", 10), ("Dec.", 12)])
def test_a_month_is_read_by_any_of_its_names(month, number):
    assert parse_time(f"{month} 4, 2022") == parse_time(f"2022-{number:02}-04")


@pytest.mark.parametrize("cells", [["25-Mar-01", "4-Apr-01"], ["25-Mar-01", "25-Mar-99"], ["25-Mar-2001"]])
def test_a_named_month_is_read_where_some_row_shows_that_the_year_is_last(read, cells):
    assert read(timed(*cells)).rows["time"][0] == parse_time("2001-03-25")
