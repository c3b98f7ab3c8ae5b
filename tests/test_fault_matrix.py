"""The tables of docs/reference/faults.md are what is measured, and each fault is caught by the metric meant for it."""

import json
import re
from pathlib import Path

import pytest

from readerloop.bench.run import run_bench
from readerloop.methods.faults import FAULTS
from readerloop.starter import example_story

PAGE = (Path(__file__).parent.parent / "docs" / "reference" / "faults.md").read_text(encoding="utf-8")
AUDITED = {
    "Arrival": "feedback_arrival",
    "Rollback": "rollback_success",
    "Scars": "behavioral_scar_rate",
    "Leaks": "contamination_leakage",
    "Expiry": "expiry_success",
    "Scope": "scope_containment",
    "Erasure": "erasure_success",
    "Reranking": "no_reranking_compliance",
}
LOWER_IS_BETTER = {"behavioral_scar_rate", "contamination_leakage", "calibration_ece"}
MEANT = {
    "leaky": "contamination_leakage",
    "ignores_retraction": "behavioral_scar_rate",
    "wipes_reader": "rollback_success",
    "keeps_summary": "behavioral_scar_rate",
    "never_expires": "expiry_success",
    "overgeneralises": "scope_containment",
    "overconfident": "calibration_ece",
    "reranks": "no_reranking_compliance",
    "promises_everything": "expectation_alignment",
    "blames_latest": "feedback_credit_assignment",
    "revives_dead": "story_consistency",
    "forgets_limits": "limits_kept",
}


@pytest.fixture
def cli(cli_in_process):
    return cli_in_process


def table(heading):
    """The rows of the table under a heading, as dicts."""
    section = PAGE.split(f"## {heading}\n")[1].split("\n## ")[0]
    lines = re.findall(r"^\|(.*)\|$", section, re.MULTILINE)
    header, _, *rows = ([cell.strip(" `") for cell in line.split("|")] for line in lines)
    return [dict(zip(header, row, strict=True)) for row in rows]


BY_AUDIT = {
    row["Method"]: {metric for column, metric in AUDITED.items() if row[column] == "✗"}
    for row in table("Caught by `audit`")
}
BY_BENCH = [(row["Method"], row["Scenario"], row["Metric"]) for row in table("Caught by `bench`")]


def test_the_page_draws_every_fault_with_the_metric_meant_for_it():
    assert list(BY_AUDIT) == ["engine", *FAULTS]
    assert [row["Method"] for row in table("The faults")] == list(FAULTS) == list(MEANT)
    assert BY_AUDIT["engine"] == set()
    for name, meant in MEANT.items():
        assert meant in BY_AUDIT[name] | {metric for fault, _, metric in BY_BENCH if fault == name}


@pytest.mark.slow
@pytest.mark.parametrize("name", BY_AUDIT)
def test_the_audit_accuses_a_method_of_what_is_drawn_and_of_nothing_else(cli, name):
    done = cli("audit", name, "--format", "json")
    assert done.returncode == bool(BY_AUDIT[name]), done.stdout + done.stderr
    result = json.loads(done.stdout)
    assert {each["rule"] for each in result["findings"] if each["severity"] == "error"} == BY_AUDIT[name]
    values = {row["metric"]: row["value"] for row in result["results"]}
    imperfect = {each for each in AUDITED.values() if values[each] != pytest.approx(int(each not in LOWER_IS_BETTER))}
    assert imperfect == BY_AUDIT[name]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "scenario", "metric"), BY_BENCH)
def test_the_benchmark_puts_a_fault_clearly_behind_the_engine(name, scenario, metric):
    result = run_bench(example_story(), [name, "engine"], scenarios=[scenario], readers=100, chapters=16, sample=16)
    assert result.passed, result.findings
    fault, engine = (result.figure(metric, subject) for subject in (name, "engine"))
    lower, higher = (engine, fault) if metric in LOWER_IS_BETTER else (fault, engine)
    assert lower.high < higher.low
