import polars as pl
import pytest

from benchmarks.score_censoring import DAY, DAY_0, trial


def rules(log):
    return {finding.rule for finding in log.findings}


def test_a_recent_row_is_unknown_whatever_its_reader_did_next(read):
    rows = read(trial(0, "later", "random", "no-continued").write_csv()).rows
    assert rows.filter(pl.col("time") > DAY_0 + 43 * DAY)["continued"].count() == 0
    assert rows["continued"].mean() == pytest.approx(0.95, abs=0.003)


def test_a_continued_that_only_says_a_next_row_exists_is_derived_again(read):
    rows = trial(0, "later", columns="next-row", readers=1000)
    lost = rows.filter(pl.int_range(pl.len()) % 2000 != 7)
    for each in (rows, lost):
        assert read(each.write_csv()).rows["continued"].mean() == pytest.approx(0.95, abs=0.005)


def test_a_continued_that_knows_more_than_the_rows_is_kept(read):
    rows = trial(0, "later", readers=1000)
    log = read(rows.write_csv())
    assert not log.derived
    assert (~log.rows["continued"]).sum() == (~rows["continued"]).sum()


def test_without_times_a_blank_stays_unknown_and_is_pointed_out(read):
    log = read("reader,chapter,continued\na,1,yes\na,2,\nb,1,\nc,1,no\n")
    assert log.rows["continued"].to_list() == [True, None, None, False]
    assert "log-quit-or-behind" in rules(log)
