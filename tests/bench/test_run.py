import json
import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from readerloop import InputError, Story
from readerloop.bench.arms import Arms, oracle
from readerloop.bench.experiment import ORACLE, Experiment
from readerloop.bench.figures import metric_names
from readerloop.bench.measures import uplift
from readerloop.bench.run import run_bench
from readerloop.bench.summary import CONTROL, Sample, Summary
from readerloop.checks.plan import PLAN_METRICS
from readerloop.methods.loading import BUILT_INS
from readerloop.metrics.intervals import pooled
from readerloop.report.catalog import DECLARATIONS
from readerloop.sim.scenarios import SCENARIOS
from readerloop.sim.world import load_world
from readerloop.starter import example_story

STORY = example_story()
SAMPLES = Path(__file__).with_name("sample_methods.py")


def run(*methods, **options):
    options = {"scenarios": ["explicit"], "readers": 200, "chapters": 16, "sample": 0} | options
    return run_bench(STORY, [f"{SAMPLES}:{name}" if name[0].isupper() else name for name in methods], **options)


@cache
def leaderboard():
    return run(readers=1000, chapters=40, scenarios=["explicit", "implicit"])


@pytest.mark.parametrize("metric", ["ncfu", "ncfu_update", "ncfu_bounded"])
def test_the_oracle_scores_one_and_no_update_zero(metric):
    for row in leaderboard().results:
        if row.metric == metric and row.subject in ("oracle", "no_update"):
            assert [row.value, row.low, row.high] == pytest.approx([float(row.subject == "oracle")] * 3, abs=1e-6)


@pytest.mark.parametrize("baseline", ["step_rule", "last_feedback", "moving_average"])
def test_baselines_learn_and_earn_nothing_blind(baseline):
    assert leaderboard().figure("ncfu", baseline, "explicit").low > 0.05
    assert leaderboard().figure("ncfu_update", baseline, "explicit").low > 0
    assert leaderboard().figure("ncfu_blind", baseline, "explicit").value == pytest.approx(0, abs=1e-6)


def test_the_rows_agree_with_each_other():
    def value(metric, subject="moving_average", scenario="explicit"):
        return leaderboard().figure(metric, subject, scenario).value

    gold, floor = value("dynamic_return", "oracle"), value("dynamic_return", "no_update")
    assert value("ncfu") == pytest.approx((value("dynamic_return") - floor) / (gold - floor))
    assert value("regret_to_oracle") == pytest.approx(gold - value("dynamic_return"))
    assert value("ncfu", scenario="all") == pytest.approx((value("ncfu") + value("ncfu", scenario="implicit")) / 2)
    rows = [row for row in leaderboard().results if (row.subject, row.metric) == ("oracle", "retention")]
    assert sum(row.n for row in rows if row.scenario == "explicit" and row.segment != "all") == 1000


def test_every_row_is_declared_and_can_be_required():
    assert (
        {row.metric for row in run("Obeys", readers=10, sample=2).results}
        | {"limits_kept", "needless_limits", "asking_gain", "break_even_cost"}
        == set(metric_names())
        <= {*DECLARATIONS, *PLAN_METRICS}
    )


def test_doing_the_opposite_of_what_readers_ask_is_harm():
    result = run("Obeys", "Defies")
    assert result.figure("ncfu", f"{SAMPLES}:Obeys").low > 0
    assert result.figure("ncfu", f"{SAMPLES}:Defies").high < 0
    assert result.figure("ncfu_bounded", f"{SAMPLES}:Defies").value == 0


def test_a_method_without_state_has_no_update_form():
    row = run("Plans").figure("ncfu_update", f"{SAMPLES}:Plans")
    assert (row.value, row.n, row.reason) == (None, 0, "the method has no state")


def test_a_planner_that_learns_but_never_varies_is_told_so():
    result = run("Plans")
    assert result.figure("ncfu", f"{SAMPLES}:Plans").high < 0 < result.figure("ncfu_learned", f"{SAMPLES}:Plans").low
    assert "tire of chapters that never vary" in result.findings[0].message


def test_a_store_shared_between_instances_carries_nothing_across_arms():
    result = run("Obeys", "SharesItsStore")
    for metric in ("ncfu", "ncfu_update", "ncfu_blind"):
        assert len({result.figure(metric, f"{SAMPLES}:{name}").value for name in ("Obeys", "SharesItsStore")}) == 1


def test_a_lead_needs_a_baseline_that_learns():
    assert run("Obeys").figure("ncfu_lead", f"{SAMPLES}:Obeys").value is None
    assert run("Defies", "last_feedback").figure("ncfu_lead", f"{SAMPLES}:Defies").high < 0


@pytest.mark.slow
def test_a_method_is_only_asked_about_chapters_after_its_feedback():
    assert run("Watchful", scenarios=[], readers=12, sample=0).passed


@pytest.mark.slow
def test_any_number_of_workers_gives_identical_results(monkeypatch):
    monkeypatch.setattr("readerloop.bench.experiment.SHARD_READERS", 64)
    with threadpool_limits(2):  # workers have one thread each, and a user's own process has more
        results = [run("Gambles", "moving_average", chapters=8, workers=workers) for workers in (1, 3)]
    assert results[0] == results[1]
    assert results[0] != run("Gambles", "moving_average", chapters=8, seed=1)


@pytest.mark.parametrize(
    ("requirement", "passed"),
    [("ncfu>=0", True), (" NCFU > 0,9 ", False), ("ncfu.low>0", True), ("ncfu.high<0", False), ("ncfu_blind==0", True)],
)
def test_require_tests_named_methods_and_never_controls(requirement, passed):
    result = run("last_feedback", "oracle", require=[requirement])
    assert result.passed is passed
    assert [finding.subject for finding in result.findings] == ([] if passed else ["last_feedback"])


def test_null_fails_a_requirement():
    finding = run("Plans", require=["ncfu_update>=-9"]).findings[-1]
    assert "not measured (the method has no state)" in finding.message


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.slow
def test_a_failing_method_does_not_lose_the_others(workers):
    result = run("Raises", "last_feedback", scenarios=["explicit", "implicit"], workers=workers)
    (finding,) = result.findings
    assert not result.passed
    assert re.search(r"Raises, in observe for reader '\w+' at chapter 3: KeyError", finding.message)
    assert finding.path == str(SAMPLES)
    assert result.figure("ncfu", f"{SAMPLES}:Raises").value is None
    assert result.figure("ncfu", "last_feedback").value > 0


def test_a_failure_in_one_probe_keeps_the_method_s_other_figures():
    result = run("CannotExplain", readers=20, sample=2)
    assert not result.passed
    assert "failed" in result.figure("feedback_credit_assignment", f"{SAMPLES}:CannotExplain").reason
    assert result.figure("ncfu", f"{SAMPLES}:CannotExplain").value is not None


@pytest.mark.slow
def test_a_method_that_kills_its_worker_is_reported():
    with pytest.raises(InputError, match="worker process died"):
        run("Dies", scenarios=["explicit", "implicit"], workers=2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scenarios": ["explict"]}, "Did you mean 'explicit'"),
        ({"require": ["ncuf>=1"]}, "Did you mean 'ncfu'"),
        ({"require": ["ncfu"]}, "in quotes"),
        ({"readers": 0}, "--readers is 0"),
        ({"chapters": 10**6}, "from 1 to 2,000"),
        ({"workers": 0}, "--workers is 0"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        run("last_feedback", **options)


def test_a_bare_story_runs_with_stand_ins_and_says_so():
    result = run_bench(Story(axes={"gore": 0.3}), ["last_feedback"], scenarios=["explicit"], readers=300, sample=0)
    assert result.passed
    assert [finding.rule for finding in result.findings] == ["stand-ins", "stand-ins"]
    assert result.figure("ncfu", "last_feedback").low > 0


def test_one_reader_and_one_chapter_give_nulls_with_reasons():
    rows = run("last_feedback", readers=1, chapters=1).results
    assert all(row.low is None and row.reason for row in rows)


@pytest.mark.slow
def test_an_interrupted_run_resumes_to_the_same_result(tmp_path, monkeypatch):
    def interrupt(done, total):
        if done > 250:
            raise KeyboardInterrupt

    monkeypatch.setattr("readerloop.bench.experiment.SHARD_READERS", 64)
    options = {"scenarios": ["explicit", "drift"], "chapters": 8, "sample": 2, "folder": tmp_path}
    with pytest.raises(KeyboardInterrupt):
        run("engine", progress=interrupt, **options)
    with pytest.raises(InputError, match="other options"):
        run("engine", seed=1, resume=True, **options)
    steps = []
    resumed = run("engine", resume=True, progress=lambda done, total: steps.append(done), **options)
    assert steps[0] == 300
    assert not list(tmp_path.iterdir())
    assert resumed == run("engine", **options)


def test_calls_are_counted_beforehand_and_held_to_a_budget():
    said = []
    run("Obeys", "engine", readers=20, announce=said.append)
    assert len(said) == 1
    assert "Obeys will be called up to about" in said[0]
    with pytest.raises(InputError, match="--max-calls is 100"):
        run("Obeys", max_calls=100)


def test_concurrent_calls_give_the_same_figures():
    assert run("Obeys", readers=40, concurrency=4) == run("Obeys", readers=40)


@pytest.mark.slow
def test_the_interval_covers_the_large_sample_value():
    scenarios, world = ["explicit", "implicit"], load_world()

    def in_full(**options):
        return run("moving_average", scenarios=scenarios, **options).figure("ncfu", "moving_average")

    def estimates(scenario):
        """400 runs of 200 readers, cut from a few large blocks, with only the three arms of this figure."""
        for seed in range(5):
            experiment = Experiment(STORY, world, (SCENARIOS[scenario],), (), 80 * 200, 16, seed)
            (shard,) = experiment.shards()
            arms = Arms.of(experiment, shard)
            met, gold = arms.met(arms.instance(BUILT_INS["moving_average"], "met")), arms.fresh.fork().run(oracle)
            returns = {("m", "return"): met.returns, (CONTROL, "return"): arms.control.returns}
            values = returns | {(ORACLE, "return"): gold.returns, ("m", "retention"): met.read_last}
            for some in np.arange(experiment.readers).reshape(-1, 200):
                theirs, segment = {key: each[some] for key, each in values.items()}, met.readers.who.segment[some]
                summary = Summary.of(theirs, segment, len(world.segments), met.readers.draws.only(some))
                yield uplift.MEASUREMENT.estimates(Sample(summary, None), "m")["ncfu"]

    overall = (pooled(list(each)) for each in zip(*map(estimates, scenarios), strict=True))
    rows = [each.figure("moving_average", "all", "all", "ncfu") for each in overall]
    assert rows[0] == in_full(seed=0)
    truth = in_full(readers=60_000, seed=-1).value
    assert 0.92 <= np.mean([row.low <= truth <= row.high for row in rows]) <= 0.98


def test_the_charts_agree_with_the_figures():
    result = run_bench(Story(), ["engine"], scenarios=["explicit"], readers=100, chapters=12, sample=3)
    charts = result.settings["charts"]
    for curve in charts["retention"]:
        assert curve["values"][-1] == pytest.approx(result.figure("retention", curve["subject"]).value, abs=1e-4)
    (reader,) = charts["reader"]
    assert {len(each) for axis in reader["axes"].values() for each in axis.values()} == {12}
    assert reader["comments"]
    assert [each["outcome"] for each in charts["reliability"]] == ["continued", "commented", "fast_swipe"]


def test_progress_outlives_a_result_that_cannot_be_saved(tmp_path):
    def full_disk(result):
        raise OSError

    options = {"scenarios": ["explicit"], "readers": 20, "chapters": 4, "sample": 0, "folder": tmp_path}
    with pytest.raises(OSError):  # noqa: PT011
        run_bench(Story(), ["engine"], save=full_disk, **options)
    assert (tmp_path / "unfinished" / "explicit.npz").exists()


def test_a_worlds_tastes_for_axes_that_the_story_lacks_are_warned_of(tmp_path):
    world = load_world().model_dump()
    world["tastes"]["ideals"] = {"gore": 0.9, "pace": 0.2}
    (tmp_path / "world.json").write_text(json.dumps(world))
    (finding,) = run("last_feedback", world=str(tmp_path / "world.json"), readers=10).findings
    assert "tastes for gore are ignored" in finding.message
