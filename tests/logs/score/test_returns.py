import numpy as np
import polars as pl
import pytest

from benchmarks.score_readers import logged, true_return, views


def messages(result):
    return {finding.rule: finding.message for finding in result.findings}


def test_a_chapter_after_a_quit_counts_zero(score):
    result = score("""reader,chapter,rating,continued,reread,fast_swipe,fatigue
        ana,1,5,1,1,0,0.5  ana,2,3,1,0,0,0  bo,1,1,0,0,1,0""")
    assert result.figure("dynamic_return").value == pytest.approx((1.8 + 1.1 - 0.4 + 0) / 4)
    assert (result.figure("retention").value, result.figure("retention").n) == (0.5, 2)
    assert result.settings["charts"]["retention"] == [{"subject": "all", "chapters": [1, 2], "values": [1, 0.5]}]


def test_the_return_is_that_of_the_readers_who_made_the_log(score):
    rng = np.random.default_rng(0)
    seen = views(rng, rng.normal(size=700), 9)
    assert score(logged(rng, seen, "a", rated=1)).figure("dynamic_return", "a").value == pytest.approx(
        true_return(seen)
    )


def test_a_missing_rating_takes_its_own_arms_mean_and_says_so(score):
    result = score("reader,chapter,arm,rating,continued  1,1,a,5,0  2,1,a,,0  3,1,b,2,0  4,1,b,,0  5,1,c,,0")
    assert [result.figure("dynamic_return", arm).value for arm in "abc"] == pytest.approx([1, 0.25, 0.625])
    assert "rating is missing in 3 of 5 rows" in messages(result)["filled-in"]
    assert "'c' has no rating" in messages(result)["arm-without-values"]
    assert "reread, fast_swipe, fatigue" in messages(result)["absent-columns"]


def test_few_ratings_give_a_wide_interval(score):
    stars = [1, 5] * 10 + [None] * 980
    rows = pl.DataFrame({"reader": range(1000), "chapter": 1, "continued": False, "rating": stars})
    figure = score(rows).figure("dynamic_return")
    assert figure.high - figure.low == pytest.approx(2 * 1.96 * 0.5 / 20**0.5, rel=0.15)


def test_the_newest_chapter_is_no_quit(score):
    result = score("reader,chapter  ana,1 ana,2  bo,1")
    assert result.figure("dynamic_return").value == pytest.approx((0.6 + 0.6 * 0.5) / 4)
    assert "not yet known" in messages(result)["filled-in"]


def test_a_reader_who_comes_back_counts_again_and_one_who_lags_is_censored(score):
    result = score("reader,chapter,continued,rating  ana,1,0,5 ana,2,0,5  bo,1,1,1")
    assert result.figure("dynamic_return").value == pytest.approx((1.6 / 2 + 1) / 2)
    assert "came-back" in messages(result)
    assert "1 of 2 readers" in messages(result)["still-reading"]


def test_a_chapter_counts_once_however_often_it_is_viewed(score):
    result = score("reader,chapter,time,continued  ana,1,2026-01-01,1 ana,2,2026-01-02,1 ana,1,2026-01-03,1")
    assert result.figure("dynamic_return").value == pytest.approx(0.6)
    assert result.settings["charts"]["retention"][0]["values"] == [1, 1]


def test_each_scenario_has_its_own_horizon_wherever_it_starts(score):
    result = score("reader,scenario,chapter,continued  ana,x,1,1  ana,y,21,1 ana,y,22,1  bo,y,21,0")
    assert result.settings["horizon"] == {"x": 1, "y": 2}
    assert [result.figure("dynamic_return", scenario=name).value for name in "xy"] == pytest.approx([0.6, 0.3])


def test_without_chapters_one_avid_reader_does_not_set_the_horizon(score):
    readers = [*range(50)] * 3 + [0] * 400
    result = score(pl.DataFrame({"reader": readers, "time": 1_700_000_000 + np.arange(550), "continued": True}))
    assert result.settings["horizon"] == {"all": 3}
    assert result.figure("dynamic_return").value == pytest.approx(0.6)
    assert "400 later views" in messages(result)["horizon"]


def test_one_reader_has_no_interval_and_a_curve_is_cut_short(score):
    result = score(pl.DataFrame({"reader": "ana", "chapter": range(1, 700), "rating": 4}))
    assert all(figure.low is None for figure in result.results)
    assert len(result.settings["charts"]["retention"][0]["values"]) == 500


def test_a_lone_reader_far_ahead_does_not_set_the_horizon(score):
    rng = np.random.default_rng(0)
    rows = logged(rng, views(rng, rng.normal(size=400), 10), "a").select("reader", pl.col("chapter") + 20, "continued")
    both = pl.concat([rows, pl.DataFrame({"reader": "qa", "chapter": range(21, 61), "continued": True})])
    plain, skewed, cut = score(rows), score(both), score(both, chapters=10)
    assert skewed.results == cut.results
    assert skewed.figure("retention").value == pytest.approx((plain.figure("retention").value * 400 + 1) / 401)
    assert "30 later views" in messages(cut)["horizon"]
    assert score(rows, chapters=99).results == plain.results


def test_chapters_also_sets_the_horizon_of_a_log_without_them(score):
    rows = pl.DataFrame({"reader": [*range(50)] * 3 + [0] * 9, "time": 1_700_000_000 + np.arange(159)})
    rows = rows.with_columns(continued=pl.int_range(pl.len()) < 100)
    assert [score(rows, chapters=most).settings["horizon"]["all"] for most in (2, 5, 99)] == [2, 5, 12]


def test_a_curve_holds_only_the_chapters_of_the_horizon(score):
    result = score("reader,scenario,chapter  ana,x,621 ana,x,622  bo,x,621  cy,y,622 cy,y,630")
    assert result.settings["charts"]["retention"] == [
        {"subject": "all", "chapters": [621, 622, 630], "values": [1, 2 / 3, 1]}
    ]
