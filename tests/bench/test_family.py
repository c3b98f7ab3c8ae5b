import json
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from readerloop import InputError, run_bench
from readerloop.bench.family import Family, worst_member
from readerloop.core.results import Figure
from readerloop.report import render
from readerloop.report.compare.comparability import refuse_unlike
from readerloop.sim.world import load_world

SMALL = {"family": "train", "readers": 40, "chapters": 8, "sample": 0}
MEMBERS = [f"family:train:{number}" for number in range(1, 9)]
OBEYS = f"{Path(__file__).with_name('sample_methods.py')}:Obeys"


@cache
def result():
    return run_bench("step_rule", require=["each.retention<1", "retention<1"], **SMALL)


def by_member(metric):
    return {member: result().figure(metric, "step_rule", member).value for member in MEMBERS}


def test_the_family_is_what_it_was_released_as():
    digests = [Family.of(split, (), None).settings()["world"]["digest"] for split in ("train", "test")]
    assert digests == ["a97441c26725a658", "f85b7bd938c136b4"]


def test_the_overall_figure_is_the_mean_and_the_worst_member_is_named():
    ncfu, overall = by_member("ncfu"), result().figure("ncfu", "step_rule")
    assert overall.low < overall.value == pytest.approx(np.mean(list(ncfu.values())))
    (worst,) = (finding for finding in result().findings if finding.rule == "worst-member")
    assert worst.evidence["member"] == min(ncfu, key=ncfu.get)


def test_the_record_holds_each_member_as_a_world_file(tmp_path):
    (tmp_path / "member.json").write_text(json.dumps(result().settings["family"]["worlds"]["family:train:3"]))
    assert load_world(str(tmp_path / "member.json")).digest == load_world("family:train:3").digest


def test_a_member_with_no_figure_is_not_passed_over_as_the_worst():
    rows = [Figure(subject="m", scenario=at, metric="ncfu", value=value, n=1) for at, value in (("a", -1), ("b", None))]
    assert worst_member("m", rows).scenario == "b"


def test_each_tests_every_member_where_the_mean_passes():
    staying = [name for name, works in result().settings["family"]["members"].items() if "never quit" in works.values()]
    failures = [finding.message for finding in result().findings if finding.rule == "require"]
    assert len(staying) == 4
    assert failures == [f"retention in {member} is 1, but each.retention<1 is required." for member in staying]


@pytest.mark.parametrize("form", ["text", "markdown", "json", "junit", pytest.param("html", marks=pytest.mark.slow)])
def test_every_format_names_the_worst_member(form):
    ncfu, report = by_member("ncfu"), render(result(), form).replace("\\", "")
    assert any(min(ncfu, key=ncfu.get) in line and f"{min(ncfu.values()):z.3f}" in line for line in report.splitlines())
    assert form == "junit" or "lurching annoys" in report


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"family": "trian"}, "Did you mean 'train'"),
        ({"family": ""}, "split"),
        ({"world": "distance"}, "--world cannot go with --family"),
        ({"scenario": ["explicit", "drift"]}, "one scenario in each member"),
        ({"max_calls": 10}, "--max-calls"),
    ],
)
def test_what_cannot_run_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        run_bench(OBEYS, **SMALL | options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"family": "test"}, "'family:train' before, 'family:test' after"),
        ({"family": None, "scenario": "explicit"}, "'family:train' before, 'distance' after"),
        ({"scenario": "implicit"}, "'explicit' before, 'implicit' after"),
    ],
)
def test_unlike_runs_do_not_compare(options, message):
    with pytest.raises(InputError, match=message):
        refuse_unlike(result(), run_bench("no_update", **SMALL | {"readers": 2, "chapters": 1} | options))


@pytest.mark.slow
def test_a_run_resumes_on_workers_to_the_same_figures_and_compares(tmp_path, cli_in_process):
    def interrupt(done, total):
        if done > 100:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_bench("step_rule", out=tmp_path / "a", progress=interrupt, **SMALL)
    steps = []
    resumed = run_bench(
        "step_rule", out=tmp_path / "a", resume=True, workers=2, progress=lambda done, _: steps.append(done), **SMALL
    )
    assert steps[0] == 120
    assert resumed.results == result().results
    options = [word for key, value in SMALL.items() for word in (f"--{key}", value)]
    assert cli_in_process("bench", "reminder", *options, "--workers", 1, "--out", "b", cwd=tmp_path).returncode == 0
    compared = json.loads(cli_in_process("compare", "a", "b", "--format", "json", cwd=tmp_path).stdout)
    assert compared["settings"]["paired"]
    assert {row["scenario"] for row in compared["results"]} == {"all", *MEMBERS}


@pytest.mark.parametrize("options", [{"family": "test", "scenario": "asking"}, {"scenario": ["explicit", "asking"]}])
def test_ids_tell_nothing_of_the_world_or_the_scenario(options):
    heard = set()

    class Listens:
        def __init__(self, story):
            pass

        def observe(self, feedback):
            heard.add(feedback.reader)

        def state(self, reader, chapter, context):
            return {}

    run_bench(Listens, readers=2, chapters=2, sample=0, **options)
    assert heard
    assert not [reader for reader in heard if "family" in reader or "asking" in reader]


def test_asking_meets_each_members_own_readers():
    def controls(scenario):
        run = run_bench("no_update", family="train", scenario=scenario, readers=4, chapters=2, sample=0)
        return [run.figure("dynamic_return", "no_update", member).value for member in MEMBERS]

    assert controls("asking") == controls("explicit")
