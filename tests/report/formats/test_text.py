import io
import re
import subprocess
import sys

import pytest

from readerloop.core.results import Figure, Finding, Result
from readerloop.report import render
from readerloop.report.formats.text import write
from readerloop.report.terminal import Terminal
from readerloop.report.views import view_of

NCFU = {"no_update": 0.0, "mine.py:Mine": 0.61, "contrary": -0.4, "moving_average": 0.35, "oracle": 1.0}
SETTINGS = {
    "story": "The Salt Ledger",
    "world": {"name": "harbour", "version": 1, "held_out": True},
    "scenarios": {"explicit": {"version": 1}, "implicit": {"version": 1}},
    "readers": 200,
    "chapters": 12,
    "seed": 0,
    "require": [],
}


def figure(subject, metric, value, margin=None, n=200, **fields):
    interval = {} if margin is None else {"low": value - margin, "high": value + margin}
    return Figure(subject=subject, metric=metric, value=value, n=n, **interval, **fields)


def bench(*extra, passed=True, findings=(), **settings):
    groups = [{}, {"scenario": "explicit"}, {"scenario": "implicit"}, {"segment": "critic"}, {"segment": "lurker"}]
    rows = [
        figure(subject, metric, value + step / 100, 0.05, **group)
        for subject, value in NCFU.items()
        for metric in ("ncfu", "ncfu_update", "ncfu_blind", "retention", "regret_to_oracle")
        for step, group in enumerate(groups)
    ]
    return Result(
        command="bench", passed=passed, settings=SETTINGS | settings, results=[*rows, *extra], findings=findings
    )


def check(*plans, findings=(), passed=True):
    rows = [
        row
        for plan in plans
        for row in (
            figure(plan, "canon_respect", 1.0, n=0),
            figure(plan, "semantic_score", 0.8125, n=5),
            figure(plan, "canon_violation_count", 2, n=3),
        )
    ]
    return Result(command="check", passed=passed, results=rows, findings=findings)


def finding(subject="a.json", severity="error", **fields):
    return Finding(**{"subject": subject, "rule": "canon-negated", "severity": severity, "message": "No."} | fields)


def text(result, width=80, details=True):
    return write(view_of(result), details, Terminal(width))


def rows_of(report):
    return [" ".join(line.split()) for line in report.splitlines()]


def test_the_leaderboard_is_sorted_labelled_simulated_and_explained():
    rows = rows_of(text(bench(), 100, details=False))
    assert rows[0] == "mine.py:Mine is clearly ahead of moving_average on simulated readers"
    assert "“harbour” v1 (held out), 2 scenarios, 200 readers each, 12 chapters, seed 0" in " ".join(rows)
    ranked = [row.split()[0] for row in rows if re.search(r"\d to -?[\d.]+ -?[\d.]+$", row)]
    assert ranked == ["oracle", "mine.py:Mine", "moving_average", "no_update", "contrary"]
    assert "mine.py:Mine 0.610 0.560 to 0.660 0.610" in rows
    assert "NCFU is the normalised causal future uplift" in " ".join(rows)


def test_bench_fits_one_screen_and_says_where_the_rest_is():
    result = bench(*(figure(name, "behavioral_scar_rate", None, reason="none planted") for name in NCFU))
    summary, full = (text(result, 100, details) for details in (False, True))
    assert len(summary.splitlines()) <= 30
    assert max(map(len, summary.splitlines())) <= 100
    assert "null" not in summary
    assert ("--details" in summary, "--details" in full) == (True, False)
    for words in ("NCFU by scenario", "regret_to_oracle", "Not measured: behavioral_scar_rate: none planted."):
        assert (words in summary, words in full) == (False, True)


def test_ncfu_is_broken_down_by_scenario_and_by_segment():
    rows = rows_of(text(bench(), 120))
    assert "implicit 0.630 ±0.050 0.370 ±0.050 ▼ -0.380 ±0.050" in rows
    assert "lurker 0.650 ±0.050 0.390 ±0.050 ▼ -0.360 ±0.050" in rows


@pytest.mark.parametrize("width", [60, 80, 120])
def test_many_methods_fit_the_width_and_none_is_lost(width):
    many = [figure(f"method_number_{i}", "selectivity", 7 + i, 0.1) for i in range(9)]
    report = text(bench(*many), width)
    assert max(map(len, report.splitlines())) <= width
    assert all(f"{7 + i}.000" in report for i in range(9))


@pytest.mark.parametrize(("lead", "words"), [(0.1, "ahead"), (-0.1, "behind"), (0.01, "too close to call")])
def test_a_lead_is_put_in_words_by_its_interval(lead, words):
    assert f"contrary {lead:.3f} ±0.050 - {words}" in rows_of(text(bench(figure("contrary", "ncfu_lead", lead, 0.05))))


def test_a_long_method_name_is_shortened_only_where_that_is_clear():
    names = ("methods/of/mine/a.py:Quick", "methods/of/mine/a.py:Twin", "methods/of/mine/b.py:Twin")
    rows = rows_of(text(bench(*(figure(name, "ncfu", 0.5) for name in names)), 120))
    assert f"Quick is {names[0]}" in rows
    assert [row.split()[0] for row in rows if " 0.500 null" in row] == ["Quick", *names[1:]]


def test_a_null_comes_last_with_its_reason_and_one_reader_gives_no_interval():
    rows = rows_of(text(bench(figure("aa", "ncfu", None, reason="Gold did not win"), figure("bb", "ncfu", 2, n=1))))
    assert rows.index("bb 2.000 null (1) -") < rows.index("aa null (2) - -")
    assert {"(1) there is no interval, with n = 1", "(2) Gold did not win"} <= set(rows)


def test_new_metrics_appear_with_components_under_their_composite():
    names = ("auc_continue", "brand_new", "behavior_fidelity", "encoder_state_score")
    report = text(bench(*(figure("oracle", name, 0.5) for name in names)), 120)
    assert re.search(r"\nbrand_new .*\nencoder_state_score .*\n  behavior_fidelity .*\n    auc_continue ", report)


def test_bench_claims_a_pass_only_when_there_was_a_gate():
    assert text(bench()).splitlines()[-1].startswith("NO GATE SET")
    assert text(bench(require=["ncfu>=0.3"])).endswith("PASSED: Met ncfu>=0.3. No findings.\n")
    failed = bench(require=["ncfu>=0.3"], passed=False, findings=[finding()])
    assert text(failed).endswith("FAILED: Required: ncfu>=0.3. 1 error.\n")


def test_one_plan_is_shown_in_full():
    rows = rows_of(text(check("a.json")))
    assert {"metric a.json n", "M3 canon_respect 1.000* 0", "* nothing to check", "canon_violation_count 2 3"} <= set(
        rows
    )
    assert rows[-1] == "PASSED: 1 plan checked. No findings."


def test_many_plans_get_a_line_each_even_one_that_could_not_be_read():
    result = check("a.json", "b.json", findings=[finding("c.json")], passed=False)
    result.results.append(figure("c.json", "semantic_score", None, reason="it is cut off"))
    rows = rows_of(text(result))
    assert {"b.json no error 0.812 - - 1.000* - - - 2", "c.json ✕ failed null (1) - - - - - - -"} <= set(rows)
    assert rows[-1] == "FAILED: 1 of 3 plans did not pass. 1 error."


def test_an_error_in_the_story_is_not_counted_as_a_plan():
    assert text(check("a.json", findings=[finding("story.yaml")], passed=False)).endswith("1 plan checked. 1 error.\n")


def test_a_finding_is_one_line_that_starts_with_its_place():
    message = "word " * 40
    findings = [finding(path="p.json", line=12, message=message), finding(path="p.json"), finding(severity="note")]
    assert {
        f"p.json:12: error canon-negated: {message}",
        "p.json: error canon-negated: No.",
        "a.json: note canon-negated: No.",
    } <= set(text(check("a.json", findings=findings)).splitlines())


def test_any_other_command_gets_a_table_for_each_group():
    figures = [figure("b", "uplift", 0.3, segment="critic"), figure("b", "uplift", 0.2, 0.1)]
    rows = rows_of(text(Result(command="other", passed=True, results=figures)))
    assert [row for row in rows if row.startswith(("All figures", "Segment", "uplift"))] == [
        "All figures",
        "uplift 0.200 ±0.100 200",
        "Segment critic",
        "uplift 0.300 200",
    ]


@pytest.mark.parametrize("command", ["check", "bench", "other"])
def test_a_result_with_nothing_in_it_still_has_a_verdict(command):
    assert text(Result(command=command, passed=False)).splitlines()[-1].startswith("FAILED")


@pytest.mark.parametrize("subjects", [1, 2])
@pytest.mark.parametrize("command", ["check", "bench", "other"])
def test_users_text_stays_text(command, subjects):
    odd = "[red]x\x1b[2J\r\n\u202e"
    result = Result(
        command=command,
        passed=False,
        settings={"story": odd, "require": [odd]},
        results=[figure(odd * (i + 1), name, None, reason=odd) for i in range(subjects) for name in (odd, "ncfu")],
        findings=[finding(odd, rule=odd, message=odd, path=odd)],
    )
    report = text(result)
    assert r"[red]x\x1b[2J\r\n\u202e" in report
    assert report.replace("\n", "").isprintable()


@pytest.mark.parametrize(
    ("terminal", "environment", "coloured"),
    [(True, {}, True), (False, {}, False), (True, {"NO_COLOR": "1"}, False), (True, {"TERM": "dumb"}, False)],
)
def test_colour_is_only_for_a_terminal_that_wants_it(monkeypatch, terminal, environment, coloured):
    stream = io.StringIO()
    stream.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stdout", stream)
    for name in ("FORCE_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)
    for name, value in ({"NO_COLOR": "", "TERM": "xterm", "COLUMNS": "80"} | environment).items():
        monkeypatch.setenv(name, value)
    report = render(bench(), "text", details=True)
    assert ("\x1b[" in report) == coloured
    assert re.sub(r"\x1b\[[\d;]+m", "", report) == text(bench())


def test_of_many_plans_the_worst_are_listed_and_details_has_all():
    result = check(*(f"{at}.json" for at in range(60)), findings=[finding("59.json")], passed=False)
    summary, full = (text(result, details=details) for details in (False, True))
    assert (summary.count("no error"), full.count("no error")) == (49, 59)
    assert "Showing the worst 50 of 60 plans" in summary


def test_wide_and_combining_characters_keep_columns_straight():
    assert Terminal().table([["name", "n"], ["魔法", "1"], ["e\u0301", "2"]])[2:] == ["魔法  1", "e\u0301     2"]


def test_the_check_report_does_not_load_numpy():
    code = (
        "import sys; from readerloop import Result; from readerloop.report import render;"
        "render(Result(command='check', passed=True), 'text'); print({'numpy'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.strip() == "set()"


def test_no_lead_is_one_quiet_line_and_the_hint_can_be_met():
    leads = [figure(name, "ncfu_lead", None, reason="no learning baseline ran") for name in ("contrary", "no_update")]
    report = text(bench(*leads))
    assert "\nNo ncfu_lead: no learning baseline ran.\n" in report
    assert "Lead over" not in report
    assert "--require 'ncfu.low>0'" in report
