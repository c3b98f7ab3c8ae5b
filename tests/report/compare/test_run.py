"""The gate and the refusals, on small literal results."""

from pathlib import Path

import pytest

from readerloop import InputError
from readerloop.core.results import Figure, Result
from readerloop.report.compare.run import SavedRun, compare_runs

SETTINGS = {
    "story": "Salt",
    "story_digest": "a",
    "world": {"name": "distance", "version": 1, "digest": "w"},
    "scenarios": {"explicit": {"version": 1, "chapters": 40}},
    "reference_planner": 1,
}


def figure(metric, value, margin=None, subject="mine", n=100, **fields):
    interval = {} if margin is None else {"low": value - margin, "high": value + margin}
    return Figure(subject=subject, metric=metric, value=value, n=n, **interval, **fields)


def run(*rows, command="bench", finished=True, **settings):
    result = Result(command=command, passed=True, settings=SETTINGS | settings, results=rows)
    return SavedRun("run", result, Path("nowhere"), finished)


def rules(result, severity="error"):
    return [finding.rule for finding in result.findings if finding.severity == severity]


def test_unpaired_margins_add_in_quadrature_and_the_result_says_so():
    result = compare_runs(run(figure("ncfu", 0.5, 0.03)), run(figure("ncfu", 0.6, 0.04)))
    row = result.figure("ncfu")
    assert (row.value, row.low, row.high) == pytest.approx((0.1, 0.05, 0.15))
    assert (result.command, result.settings["paired"], rules(result, "warning")) == ("compare", False, ["unpaired"])


def test_lopsided_intervals_keep_their_sides():
    before, after = figure("ncfu", 0, low=0, high=0.3), figure("ncfu", 0.5, low=0.1, high=0.6)
    row = compare_runs(run(before), run(after)).figure("ncfu")
    assert (row.low, row.high) == pytest.approx((0, 0.6))


@pytest.mark.parametrize(
    ("metric", "after", "options", "passed"),
    [
        ("ncfu", 0.4, {}, False),
        ("ncfu", 0.46, {}, True),
        ("ncfu", 0.9, {}, True),
        ("ncfu", 0.4, {"tolerance": 0.04}, False),
        ("ncfu", 0.4, {"tolerance": 0.06}, True),
        ("behavioral_scar_rate", 0.6, {}, False),
        ("behavioral_scar_rate", 0.4, {}, True),
        ("no_reranking_compliance", 0.4, {}, False),
        ("story_consistency", 0.4, {}, False),
        ("retention", 0.4, {}, True),
        ("retention", 0.4, {"metrics": ["retention"]}, False),
    ],
)
def test_only_an_interval_wholly_on_the_worse_side_fails(metric, after, options, passed):
    steady = figure("ncfu", 0.5, 0.01, "steady")
    runs = run(figure(metric, 0.5, 0.03), steady), run(figure(metric, after, 0.04), steady)
    assert compare_runs(*runs, **options).passed == passed


def test_scenarios_and_controls_are_not_gated():
    def rows(value):
        return figure("ncfu", 0.5, 0.01), figure("ncfu", value, 0.01, scenario="x"), figure("ncfu", value, 0, "oracle")

    result = compare_runs(run(*rows(0.9)), run(*rows(0.1)))
    assert result.passed
    assert result.figure("ncfu", "mine", "x").high < 0


@pytest.mark.parametrize("after", [figure("ncfu", None, reason="it failed"), figure("ncfu", 1, n=0), figure("ece", 0)])
def test_a_figure_that_is_no_longer_measured_fails(after):
    before = run(figure("ncfu", 0.5, 0.1))
    assert rules(compare_runs(before, run(after))) == ["no-longer-measured"]
    assert rules(compare_runs(run(after), before)) == ["nothing-gated"]


def test_exact_figures_are_gated_on_their_value_but_too_few_readers_are_not():
    before, after = figure("contradiction_rate", 0), figure("contradiction_rate", 0.01)
    assert rules(compare_runs(run(before, command="continuity"), run(after, command="continuity"))) == ["regression"]
    result = compare_runs(run(before), run(after))
    assert (result.settings["gated"], rules(result, "warning")) == ([], ["not-gated"])
    assert (result.passed, rules(result)) == (False, ["nothing-gated"])


def test_reranking_fails_however_few_the_readers():
    before, after = (run(figure("no_reranking_compliance", value, n=3)) for value in (1, 0))
    assert rules(compare_runs(before, after)) == ["regression"]


def test_a_later_run_that_could_not_finish_fails():
    row = figure("ncfu", 0.5, 0.1)
    assert rules(compare_runs(run(row), run(row, finished=False))) == ["unfinished-run"]


def test_a_gated_method_may_not_vanish_but_a_control_may():
    def of(*names):
        return run(*(figure("ncfu", 0.5, 0.1, name) for name in names))

    assert rules(compare_runs(of("a", "b"), of("a"))) == ["missing-subject"]
    assert compare_runs(of("a", "oracle"), of("a")).passed
    assert compare_runs(of("a"), of("a", "b")).passed


@pytest.mark.parametrize(
    ("arms", "failed"), [(["old", "best", "new", "all"], ["new"]), (["old", "best"], ["old", "best"])]
)
def test_a_logs_control_and_gold_are_gated_only_if_no_other_arm_is_left(arms, failed):
    def of(value):
        rows = (figure("dynamic_return", value, 0.01, arm) for arm in arms)
        return run(*rows, command="score", control="old", gold="best")

    assert [each.subject for each in compare_runs(of(0.9), of(0.1)).findings if each.severity == "error"] == failed


def test_one_method_is_paired_with_the_one_that_took_its_place():
    def of(*names):
        return run(*(figure("ncfu", 0.5, 0.1, name) for name in (*names, "oracle")))

    assert [row.subject for row in compare_runs(of("a", "b"), of("a", "c")).results] == ["b -> c", "a", "oracle"]
    assert rules(compare_runs(of("a", "b"), of("a", "c", "d")), "warning").count("not-compared") == 2
    with pytest.raises(InputError, match="no subject in common"):
        compare_runs(of("b"), of("c", "d"))


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"command": "audit"}, "'bench' before, 'audit' after"),
        ({"story_digest": "b"}, "the story .it was edited"),
        ({"world": SETTINGS["world"] | {"digest": "x"}}, "the world's digest"),
        ({"reference_planner": 2}, "the reference planner .1 before, 2 after"),
        ({"scenarios": {"explicit": {"version": 2, "chapters": 40}}}, "the version of explicit"),
        ({"scenarios": {"explicit": {"version": 1, "chapters": 8}}}, "chapters of explicit .40 before, 8 after"),
        ({"scenarios": {"sarcasm": {}}}, "only before: explicit; only after: sarcasm"),
        ({"world": None, "story_digest": "b"}, "the story.*; the world"),
    ],
)
def test_unlike_runs_are_refused_by_name(change, named):
    with pytest.raises(InputError, match=named):
        compare_runs(run(figure("ncfu", 0)), run(figure("ncfu", 0), **change))


def test_logs_of_other_lengths_are_refused():
    with pytest.raises(InputError, match="--chapters"):
        compare_runs(*(run(figure("uplift", 0), command="score", horizon={"all": length}) for length in (10, 12)))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"metrics": ["ncuf"]}, "Did you mean 'ncfu'"),
        ({"metrics": ["ncfu_blind"]}, "neither"),
        ({"metrics": ["retention"]}, "did not measure"),
        ({"tolerance": -1}, "--tolerance"),
        ({"tolerance": float("nan")}, "--tolerance"),
    ],
)
def test_a_gate_that_could_not_work_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        compare_runs(run(figure("ncfu", 0)), run(figure("ncfu", 0)), **options)
