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


def mixed(sizes, stars):
    """One chapter for each reader, by arm and scenario. Every other one is rated."""
    rows = [
        (f"{arm}{scenario}{at}", 1, arm, scenario, False, None if at % 2 else stars[arm, scenario])
        for (arm, scenario), size in sizes.items()
        for at in range(size)
    ]
    return pl.DataFrame(rows, ["reader", "chapter", "arm", "scenario", "continued", "rating"], orient="row")


def test_another_mix_of_scenarios_is_no_uplift(score):
    sizes = {("a", "x"): 180, ("a", "y"): 20, ("b", "x"): 20, ("b", "y"): 180}
    result = score(mixed(sizes, {key: 1 if key[1] == "x" else 5 for key in sizes}), control="a")
    assert [result.figure("dynamic_return", arm).value for arm in "ab"] == pytest.approx([0.1, 0.9])
    figure = result.figure("uplift", "b")
    assert (figure.low, figure.value, figure.high) == pytest.approx((0, 0, 0), abs=1e-9)


def test_every_comparison_weighs_a_scenario_by_its_readers_in_all_arms(score):
    sizes = {("a", "x"): 50, ("a", "y"): 4, ("b", "x"): 5, ("b", "y"): 14, ("c", "x"): 5, ("c", "y"): 2}
    result = score(mixed(sizes, dict(zip(sizes, [1, 2, 2, 4, 5, 4], strict=True))), control="a", gold="c")
    uplift, room = 0.75 * 0.25 + 0.25 * 0.5, 0.75 * 1 + 0.25 * 0.5
    found = [result.figure(metric, "b").value for metric in ("uplift", "ncfu", "regret_to_oracle")]
    assert found == pytest.approx([uplift, uplift / room, room - uplift])


def test_a_scenario_that_an_arm_lacks_stays_out_of_its_comparisons(score):
    sizes = {("a", "x"): 20, ("a", "y"): 20, ("b", "x"): 20, ("c", "z"): 20}
    result = score(mixed(sizes, dict(zip(sizes, [1, 5, 2, 5], strict=True))), control="a")
    assert result.figure("uplift", "b").value == pytest.approx(0.25)
    assert "share no scenario" in result.figure("uplift", "c").reason
    assert "arm-without-scenario" in {finding.rule for finding in result.findings}


def test_a_tiny_scenario_costs_the_interval_only_if_it_weighs_much(score):
    for others, has_interval in ((1, True), (400, False)):
        sizes = {("a", "x"): 99, ("b", "x"): 99, ("a", "y"): others, ("b", "y"): 1}
        figure = score(mixed(sizes, dict.fromkeys(sizes, 3)), control="a").figure("uplift", "b")
        assert (figure.low is not None) == has_interval
