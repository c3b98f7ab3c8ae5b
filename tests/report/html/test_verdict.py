import pytest

from readerloop.core.results import Figure, Finding, Result
from readerloop.report.html.run import Run
from readerloop.report.html.verdict import verdict


def row(subject, value, margin=0.01, metric="ncfu"):
    ends = {} if value is None or margin is None else {"low": value - margin, "high": value + margin}
    return Figure(subject=subject, metric=metric, value=value, n=0 if value is None else 9, **ends)


def said(*rows, command="bench", passed=True, **settings):
    return verdict(Run(Result(command=command, passed=passed, results=list(rows), settings=settings)))


@pytest.mark.parametrize(
    ("rows", "headline"),
    [
        ([row("b", 0.2), row("a", 0.3)], "a is clearly ahead of b"),
        ([row("a", 0.3, 0.1), row("b", 0.2, 0.1)], "a is not clearly ahead of b"),
        ([row("a", 0.3, None), row("b", 0.2)], "a is not clearly ahead of b"),
        ([row("a", 0.3, 0.1), row("b", 0.2, 0.1), row("a", 0.1, metric="ncfu_lead")], "a is clearly ahead of b"),
        ([row("a", 0.3, 0.1), row("b", 0.2, 0.1), row("b", -0.1, metric="ncfu_lead")], "a is clearly ahead of b"),
        ([row("a", 0.3, 0.1), row("b", 0.2, 0.1), row("a", 0.25, metric="ncfu_lead")], "a is not clearly ahead of b"),
        ([row("a", 0.3), row("b", 0.3)], "a is level with b"),
        ([row("a", 0.3)], "a clearly beats the control"),
        ([row("a", 0.05, 0.1)], "a is not clearly ahead of the control"),
        ([row("a", -0.3)], "Nothing beats the control"),
    ],
)
def test_a_lead_is_clear_only_if_an_interval_shows_it(rows, headline):
    assert said(row("oracle", 1, 0), row("no_update", 0, 0), *rows).headline == f"{headline} on simulated readers"


def test_methods_that_failed_are_not_said_to_have_lost():
    assert said(row("oracle", 1, 0), row("no_update", 0, 0), row("a", None)).headline == "There is nothing to rank"


def test_harm_and_missing_methods_are_named():
    sentences = said(row("a", 0.3), row("b", -0.3), row("c", None)).sentences
    assert sentences[-2:] == ["Clearly worse than the control: b.", "Not measured: c."]


@pytest.mark.parametrize("command", ["bench", "audit", "check", "continuity", "score", "fit", "compare", "other"])
def test_nothing_measured_is_never_a_pass(command):
    granted = Figure(subject="a", metric="canon_respect", value=1, n=0)
    assert said(row("a", None), granted, command=command).badge == "Not checked"
    assert said(command=command, passed=False).badge == "Failed"


def test_a_bench_passes_only_a_gate_that_was_set():
    assert said(row("a", 0.3)).badge == "No gate set"
    assert said(row("a", 0.3), require=["ncfu>0"]).badge == "Passed"


def test_only_gated_figures_decide_a_comparison():
    rows = row("a", -0.2, metric="brier_score"), row("a", 0.001)
    assert said(*rows, command="compare", gated=["ncfu"]).headline == "No gated figure clearly changed"
    assert said(*rows, command="compare", gated=["brier_score"]).headline == "The second run is better"
    assert said(*rows, command="compare", gated=[]).badge == "Not checked"


@pytest.mark.parametrize(
    ("command", "rule", "headline"),
    [
        ("audit", "method-failed", "The run could not finish"),
        ("compare", "unfinished-run", "The second run could not finish"),
        ("compare", "missing-subject", "The second run lacks a gated figure"),
        ("compare", "regression", "The second run has a regression"),
    ],
)
def test_a_crash_is_not_called_a_fault_or_a_regression(command, rule, headline):
    findings = [Finding(subject="a", rule=rule, severity="error", message="No.")]
    result = Result(command=command, passed=False, results=[row("a", 0.3)], findings=findings)
    assert verdict(Run(result)).headline == headline


def test_a_fit_under_the_base_rate_says_so():
    rows = (row(subject, value, metric="behavior_fidelity") for subject, value in (("fitted", 0.3), ("base_rate", 0.4)))
    assert "no better than the base rate" in said(*rows, command="fit").headline
