import pytest

from readerloop.core.results import Figure, Finding, Result
from readerloop.report.parts import Level
from readerloop.report.views import view_of


def row(subject, value, margin=0.01, metric="ncfu"):
    ends = {} if value is None or margin is None else {"low": value - margin, "high": value + margin}
    return Figure(subject=subject, metric=metric, value=value, n=0 if value is None else 9, **ends)


def said(*rows, command="bench", passed=True, **settings):
    return view_of(Result(command=command, passed=passed, results=list(rows), settings=settings))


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
    assert (
        said(row("oracle", 1, 0), row("no_update", 0, 0), *rows).verdict.headline == f"{headline} on simulated readers"
    )


def test_methods_that_failed_are_not_said_to_have_lost():
    assert (
        said(row("oracle", 1, 0), row("no_update", 0, 0), row("a", None)).verdict.headline == "There is nothing to rank"
    )


def test_harm_and_missing_methods_are_named():
    sentences = said(row("a", 0.3), row("b", -0.3), row("c", None)).verdict.sentences
    assert sentences[-2:] == ["Clearly worse than the control: b.", "Not measured: c."]


@pytest.mark.parametrize("command", ["bench", "audit", "check", "continuity", "score", "fit", "compare", "other"])
def test_nothing_measured_is_never_a_pass(command):
    granted = Figure(subject="a", metric="canon_respect", value=1, n=0)
    assert said(row("a", None), granted, command=command).outcome == "NOT CHECKED"
    assert said(command=command, passed=False).outcome == "FAILED"


def test_a_bench_passes_only_a_gate_that_was_set():
    assert said(row("a", 0.3)).outcome == "NO GATE SET"
    assert said(row("a", 0.3), require=["ncfu>0"]).outcome == "PASSED"


def test_only_gated_figures_decide_a_comparison():
    rows = row("a", -0.2, metric="brier_score"), row("a", 0.001)
    assert said(*rows, command="compare", gated=["ncfu"]).verdict.headline == "No gated figure clearly changed"
    assert said(*rows, command="compare", gated=["brier_score"]).verdict.headline == "The second run is better"
    assert said(*rows, command="compare", gated=[]).outcome == "NOT CHECKED"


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
    assert view_of(result).verdict.headline == headline


def test_a_fit_under_the_base_rate_says_so():
    rows = (row(subject, value, metric="behavior_fidelity") for subject, value in (("fitted", 0.3), ("base_rate", 0.4)))
    assert "no better than the base rate" in said(*rows, command="fit").verdict.headline


def test_a_malformed_setting_is_named_and_the_others_still_count():
    view = said(row("a", 0.3), readers="many", world=3, seed=4, require=["ncfu>0"])
    assert (view.outcome, view.facts()) == ("PASSED", ["seed 4"])
    assert view.sections(Level.SUMMARY)[-1].blocks[0].text.endswith("does without them: world, readers.")


@pytest.mark.parametrize(
    ("command", "settings", "outcome"),
    [
        ("write", {"claims": 0}, "NO GATE SET"),
        ("write", {"claims": 2}, "PASSED"),
        ("continuity", {"claims": 0}, "NOT CHECKED"),
        ("continuity", {"claims": 0, "nli": True}, "PASSED"),
    ],
)
def test_a_chapter_with_no_claim_passes_only_if_a_model_read_it(command, settings, outcome):
    assert said(row("all", 1, metric="story_consistency"), command=command, **settings).outcome == outcome
