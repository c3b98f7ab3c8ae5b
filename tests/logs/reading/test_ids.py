import polars as pl
import pytest

from readerloop.core.errors import InputError
from readerloop.logs.reading import read_log


@pytest.mark.parametrize("missing", ["\\N", "NULL", "null", "None", "NaN", "N/A", "undefined", "1.23450E+15"])
def test_a_missing_event_id_is_no_id(read, missing):
    assert len(read(f"reader,time,event_id\na,1,{missing}\na,2,{missing}\na,3,{missing}\n").rows) == 3


@pytest.mark.parametrize("missing", ["\\N", "NULL", "undefined", "#N/A", "N/A", "n/a", "(none)", "-", "#REF!"])
def test_missing_readers_are_not_one_reader(refusal, missing):
    assert "row 3 is blank" in refusal(f"reader,chapter\na,1\n{missing},1\n{missing},2\n")


@pytest.mark.parametrize(
    "ids",
    [["7", "1.23450E+15"], ["1,2345E+15"], ["1E+15"], ["1.2345e+15"], ["1234567890123450000", "7234567890923410000"]],
)
def test_ids_that_a_spreadsheet_rounded_are_refused(refusal, ids):
    assert "a spreadsheet has saved this id" in refusal("reader;chapter\n" + "".join(f"{each};1\n" for each in ids))


def test_ids_that_only_look_rounded_are_kept(read):
    ids = ["1234567890123450000", "1234567890123456789", "12e45", "1E5", "1e+05", "Nan"]
    assert read("reader,chapter\n" + "".join(f"{each},1\n" for each in ids)).rows["reader"].to_list() == sorted(ids)


def test_long_ids_that_were_stored_as_floats_are_refused(tmp_path):
    pl.DataFrame({"reader": [1.2345678901234568e18], "chapter": [1]}).write_parquet(tmp_path / "log")
    with pytest.raises(InputError, match="different ids may have become one"):
        read_log(str(tmp_path / "log"))


def test_a_total_among_the_rows_is_not_a_reader(read, refusal):
    assert "looks like a total" in refusal("reader,chapter\na,1\nSubtotal,7\nb,1\n")
    assert len(read("reader,chapter,time\ntotal,1,5\nb,1,6\n").rows) == 2


def test_a_reader_who_signs_in_stays_one_reader(read):
    log = read("reader,anonymous_id,chapter\n,d1,1\nana,d1,2\n,d2,1\n,ana,1\n")
    assert log.rows["reader"].to_list() == ["ana", "ana", "anonymous ana", "anonymous d2"]
