import polars as pl
import pytest

from benchmarks.score_readers import trial, true_uplift
from readerloop import InputError

COLUMNS = ("reader", "chapter", "arm", "continued", "rating", "reread", "fast_swipe")
THREE_ARMS = "reader,chapter,arm,segment,rating,continued  1,1,old,x,2,0  2,1,new,x,3,0  3,1,best,x,5,0  4,1,bad,y,1,0"


@pytest.mark.slow
@pytest.mark.parametrize("twins", [False, True])
def test_equal_arms_seldom_differ(score, twins):
    logs = (trial(seed, 200, 6, twins).select(COLUMNS) for seed in range(150))
    figures = [score(rows, control="a").figure("uplift", "b") for rows in logs]
    assert 2 <= sum(not figure.low <= 0 <= figure.high for figure in figures) <= 15


@pytest.mark.parametrize("change", [{"lift": 0.3}, {"impatience": 2.5}])
def test_a_planted_uplift_is_recovered(score, change):
    figure = score(trial(0, 8000, **change).select(COLUMNS), control="a").figure("uplift", "b")
    assert figure.low < true_uplift(30_000, **change) < figure.high
    assert figure.low * figure.high > 0


def test_losing_unhappy_readers_raises_the_mean_rating_but_not_the_return(score):
    rows = trial(1, 3000, impatience=2.5).select(COLUMNS)
    assert rows.filter(arm="b")["rating"].mean() > rows.filter(arm="a")["rating"].mean()
    assert score(rows, control="a").figure("uplift", "b").high < 0


def test_a_reader_in_two_arms_is_compared_with_themselves(score):
    rows = trial(0, 900).select(COLUMNS).filter(arm="a")
    figure = score(pl.concat([rows, rows.with_columns(arm=pl.lit("b"))]), control="a").figure("uplift", "b")
    assert (figure.low, figure.high) == pytest.approx((0, 0), abs=1e-9)


def test_gold_gives_ncfu_and_regret(score):
    result = score(THREE_ARMS, control="old", gold="best")
    values = {
        arm: [result.figure(metric, arm).value for metric in ("uplift", "ncfu", "ncfu_bounded", "regret_to_oracle")]
        for arm in ("new", "bad")
    }
    assert values == {"new": pytest.approx([0.25, 1 / 3, 1 / 3, 0.5]), "bad": pytest.approx([-0.25, -1 / 3, 0, 1])}
    assert "'old' has no reader" in result.figure("uplift", "bad", segment="y").reason


def test_ncfu_is_undefined_when_gold_is_no_better(score):
    figure = score(THREE_ARMS, control="old", gold="bad").figure("ncfu", "new")
    assert (figure.value, figure.reason) == (None, "the gold arm does not beat the control")


def test_a_requirement_tests_the_arms_on_trial_and_null_fails_it(score):
    result = score(THREE_ARMS, ["uplift>0"], control="old", gold="best")
    assert [finding.subject for finding in result.findings if finding.severity == "error"] == ["bad"]
    assert not score(THREE_ARMS, ["uplift>-1"]).passed
    assert not score("reader,chapter,arm 1,1,old", ["uplift>-1"], control="old").passed


@pytest.mark.parametrize(
    ("rows", "roles", "message"),
    [
        (THREE_ARMS, {"control": "olf"}, "Did you mean 'old'"),
        (THREE_ARMS, {"control": "old", "gold": "old"}, "two different arms"),
        ("reader,chapter 1,1", {"gold": "best"}, "--gold needs the column arm"),
    ],
)
def test_impossible_roles_are_refused(score, rows, roles, message):
    with pytest.raises(InputError, match=message):
        score(rows, **roles)
