import numpy as np
import polars as pl
import pytest

from benchmarks.score_censoring import DAY, DAY_0, QUITTING, arm, trial

IN_B = pl.col("arm") == "b"


def rules(result):
    return {finding.rule for finding in result.findings}


def strays(accounts, chapters, days, first_id=10**6):
    """Each reads that many chapters, a minute apart, on one of these days."""
    account, chapter = np.divmod(np.arange(accounts * chapters), chapters)
    time = (DAY_0 + DAY * np.linspace(*days, accounts)[account] + 60 * chapter).astype(np.int64)
    names = np.where(account % 2, "b", "a")
    return pl.DataFrame({"reader": first_id + account, "arm": names, "chapter": chapter + 1, "time": time})


@pytest.mark.parametrize("gaps", ["regular", "random", "heavy", "binge"])
@pytest.mark.parametrize(
    ("together", "quitting", "last"), [(True, 0.05, 5), (False, 0.05, 5), (True, 0.5, 5), (False, 0.05, 1)]
)
def test_an_arm_that_loses_all_its_readers_is_far_worse(score, gaps, together, quitting, last):
    rng = np.random.default_rng(0)
    lost = arm(rng, "b", 1000, gaps, 0, 1, quitting).filter(pl.col("chapter") <= last)
    if together:
        lost = lost.with_columns(pl.col("time") - pl.col("time").min().over("reader") + DAY_0)
    rows = pl.concat([arm(rng, "a", 1000, gaps, 0, 1, QUITTING), lost])
    result = score(rows.drop("continued"), control="a")
    assert result.figure("uplift", "b").high < -0.3
    assert result.figure("retention", "b").value == 0
    assert "logging-stopped" not in rules(result)


@pytest.mark.parametrize("gaps", ["regular", "random", "heavy", "binge"])
@pytest.mark.parametrize("day", [8, 20])
def test_an_arm_whose_logging_stopped_is_censored_there(score, gaps, day):
    rows = trial(0, "plain", gaps, "no-continued", 2000).filter(~IN_B | (pl.col("time") < DAY_0 + day * DAY))
    for each in (rows, pl.concat([rows, strays(10, 3, (40, 41))], how="diagonal_relaxed")):
        result = score(each, control="a")
        assert result.figure("uplift", "b").low < 0 < result.figure("uplift", "b").high
        assert "logging-stopped" in rules(result)


@pytest.mark.parametrize("case", ["regular/no-continued", "random/next-row", "personal/dates", "weekly/no-continued"])
@pytest.mark.parametrize(
    "late", [(10, 1, (105, 105)), (20, 12, (105, 106)), (100, 2, (46, 105)), (30, 1, (9000, 9000), 0)], ids=str
)
def test_stray_late_rows_do_not_move_the_log_s_end(score, case, late):
    rows, added = trial(0, "later", *case.split("/"), 2000), strays(*late)
    if len(late) > 3:  # readers of the log, with a wrong clock on one more chapter
        added = rows.group_by("reader", "arm").agg(pl.max("chapter") + 1).sort("reader").head(late[0])
        added = added.filter(pl.col("chapter") < 15).with_columns(time=DAY_0 + DAY * late[2][0])
    both = pl.concat([rows, added], how="diagonal_relaxed").sort("reader", "chapter")
    if "continued" in rows:
        both = both.with_columns(continued=(pl.col("reader") == pl.col("reader").shift(-1)).fill_null(False))
    clean, result = score(rows, control="a"), score(both, control="a")
    assert result.figure("uplift", "b").value == pytest.approx(clean.figure("uplift", "b").value, abs=0.015)
    assert "stray-rows" in rules(result) - rules(clean)


@pytest.mark.parametrize("case", ["later/binge/dates", "later/binge/no-continued"])
def test_as_many_silent_readers_are_expected_back_as_do_come_back(score, case):
    results = [score(trial(seed, *case.split("/")), control="a", chapters=10) for seed in range(6)]
    errors = [each.figure("retention", "b").value - 0.95 ** (each.settings["horizon"]["all"] - 1) for each in results]
    assert abs(np.mean(errors)) < 0.015
