import numpy as np
import polars as pl
import pytest
from statsmodels.duration.survfunc import SurvfuncRight

from benchmarks.score_censoring import QUITTING, arm, trial, true_return


def rules(result):
    return {finding.rule for finding in result.findings}


def covers(figure, truth):
    return figure.low < truth < figure.high


def spells(seed, late):
    """Readers who enter, quit and are cut off at random among 12 chapters."""
    rng = np.random.default_rng(seed)
    first = np.where(rng.random(3000) < late, rng.integers(2, 6, 3000), 1)
    quits_at, cut_at = first - 1 + rng.geometric(0.1, 3000), np.minimum(first + rng.integers(0, 20, 3000), 12)
    last, has_quit = np.minimum(quits_at, cut_at), quits_at <= cut_at
    rows = pl.DataFrame({"reader": range(3000), "first": first, "last": last, "quit": has_quit})
    rows = rows.with_columns(chapter=pl.int_ranges("first", pl.col("last") + 1)).explode("chapter")
    rows = rows.select("reader", "chapter", continued=~pl.col("quit") | (pl.col("chapter") < pl.col("last")))
    return rows, SurvfuncRight(last, has_quit, entry=first - 0.5)


@pytest.mark.parametrize(("seed", "late"), [(0, 0), (1, 0.5), (2, 0.8)])
def test_the_curve_and_its_error_are_statsmodels_kaplan_meier(score, seed, late):
    rows, reference = spells(seed, late)
    result, curve = score(rows), reference.surv_prob
    assert result.settings["charts"]["retention"][0]["values"] == pytest.approx([1, *curve[:11]])
    kept = result.figure("retention")
    assert kept.value == pytest.approx(curve[10])
    assert kept.high - kept.low == pytest.approx(2 * 1.96 * reference.surv_prob_se[10], rel=0.15)
    assert result.figure("dynamic_return").value == pytest.approx(0.6 * curve.mean(), rel=1e-5)


@pytest.mark.parametrize(
    "case",
    [
        *(f"{shape}/regular/{each}" for shape in ("later", "slower", "earlier") for each in ("all", "no-continued")),
        "commenting/regular/no-continued",
        "commenting/regular/time-only",
        "later+slower/random/next-row",
        "earlier+slower/personal/dates",
        "later+smaller/random/no-continued",
        "later/heavy/no-continued",
        "later/binge/no-continued",
        "later/weekly/no-continued",
        "later/keen/all",
        "slower/keen/no-continued",
        "later/random/no-time",
        "later/random/time-only",
    ],
)
def test_identical_arms_show_no_uplift_and_a_planted_one_is_covered(score, case):
    shape, gaps, columns = case.split("/")
    for quitting in (QUITTING, 0.025):
        result = score(trial(0, shape, gaps, columns, quitting=quitting), control="a")
        chapters = result.settings["horizon"]["all"]
        truth = true_return(quitting, chapters, gaps) - true_return(QUITTING, chapters, gaps)
        assert covers(result.figure("uplift", "b"), truth)
    assert result.figure("uplift", "b").low > 0


@pytest.mark.slow
def test_few_of_many_identical_trials_show_an_uplift(score):
    results = [score(trial(seed, "later", "random", "no-continued", 1000), control="a") for seed in range(60)]
    assert sum(not covers(result.figure("uplift", "b"), 0) for result in results) <= 6


def test_the_horizon_ends_where_an_arm_has_had_no_time(score):
    result = score(trial(0, "later"), control="a")
    chapters = result.settings["horizon"]["all"]
    assert 15 < chapters <= 20
    assert "horizon-cut" in rules(result)
    for name in "ab":
        assert result.figure("retention", name).value == pytest.approx(0.95 ** (chapters - 1), abs=0.04)


def test_ratings_past_a_short_horizon_fill_no_blank(score):
    rows = trial(0, "later", readers=1000)
    cut, short = score(rows, control="a", chapters=8), score(rows.filter(pl.col("chapter") <= 8), control="a")
    assert cut.figure("uplift", "b").value == pytest.approx(short.figure("uplift", "b").value)


def test_an_arm_that_nobody_is_seen_to_begin_has_no_return(score):
    rng = np.random.default_rng(0)
    rows = pl.concat([arm(rng, name, 500, "regular", delay, 1, QUITTING) for name, delay in (("a", 0), ("b", -15))])
    for logged in (rows, rows.drop("chapter")):
        result = score(logged, control="a")
        assert result.figure("dynamic_return", "a").value is not None
        for metric in ("uplift", "retention"):
            assert result.figure(metric, "b").value is None
            assert "before the log did" in result.figure(metric, "b").reason


def test_without_times_or_outcomes_arms_are_not_compared(score):
    uplift = score(trial(0, "later", columns="chapter-only", readers=600), control="a").figure("uplift", "b")
    assert uplift.value is None
    assert "time or continued" in uplift.reason


@pytest.mark.parametrize("at_the_end", [False, True, None])
@pytest.mark.parametrize("times", [[], [pl.lit(1_700_000_000).alias("time")]])
def test_without_times_a_continued_that_repeats_the_rows_is_as_good_as_none(score, at_the_end, times):
    rows = trial(0, "later", columns="next-row", readers=1000).drop("time").with_columns(times)
    rows = rows.with_columns(continued=pl.when(pl.col("chapter") < 30).then("continued").otherwise(at_the_end))
    result = score(rows, control="a")
    assert "whether a next row exists" in result.figure("uplift", "b").reason
    assert "log-quit-or-behind" in rules(result)
    assert at_the_end or result.results == score(rows.drop("continued"), control="a").results


def test_without_times_a_continued_that_is_asked_after_the_last_chapter_too_is_believed(score):
    uplift = score(trial(0, "plain", columns="no-time", quitting=0.025), control="a").figure("uplift", "b")
    assert covers(uplift, true_return(0.025, 30) - true_return(QUITTING, 30))


def test_diversity_weighs_chapters_alike_in_an_arm_that_is_behind(score):
    rows = trial(0, "later")
    rows = rows.with_columns(axis_pace=rows["chapter"] * pl.Series(np.random.default_rng(0).random(len(rows))) / 30)
    result = score(rows)
    one, other = (result.figure("direct_generation_diversity", name).value for name in "ab")
    assert one == pytest.approx(other, rel=0.04)


def test_a_chapter_0_counts_like_any_other(score):
    rows = trial(0, "later", "random", "no-continued", 1000)
    assert score(rows.with_columns(pl.col("chapter") - 1), control="a").results == score(rows, control="a").results


def test_a_prologue_that_one_arm_lacks_makes_no_uplift(score):
    rows = trial(0, "plain")
    prologue = rows.filter(arm="b", chapter=1).with_columns(pl.col("chapter") - 1, pl.col("time") - 60, continued=True)
    assert score(pl.concat([prologue, rows]), control="a").figure("uplift", "b").value == pytest.approx(
        score(rows, control="a").figure("uplift", "b").value, abs=1e-6
    )
