import tarfile
from dataclasses import replace
from pathlib import Path

import pytest

from readerloop import InputError, run_bench
from readerloop.report.compare.leaderboard import merge_runs
from readerloop.report.compare.run import SavedRun
from readerloop.report.formats import FORMATS, writer
from readerloop.report.views import view_of


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    for method in ("moving_average", "last_feedback"):
        run_bench(method, scenario="explicit", readers=60, chapters=6, sample=0, out=folder / method)
    return [SavedRun.open(folder / method) for method in ("moving_average", "last_feedback")]


def edited(run, row=None, **settings):
    """Under another name, with these settings, and with these fields in its own method's rows."""
    own = run.result.settings["methods"][0]
    rows = [each.model_copy(update=row) if each.subject == own else each for each in run.result.results]
    result = run.result.model_copy(update={"settings": run.result.settings | settings, "results": rows})
    return replace(run, name="edited", result=result)


def ranking(result):
    return {place["method"]: place for place in result.settings["ranking"]}


def rules(result):
    return {finding.rule for finding in result.findings}


def test_runs_merge_into_one_ranking_with_paired_leads(runs):
    result = merge_runs(runs)
    places = ranking(result)
    values = [result.figure("ncfu", name).value for name in places]
    assert sorted(places) == ["last_feedback", "moving_average", "no_update"]
    assert values == sorted(values, reverse=True)
    assert result.figure("ncfu", "last_feedback") == runs[1].result.figure("ncfu", "last_feedback")
    lead = result.settings["ranking"][0]["lead"]
    assert (lead["paired"], lead["value"]) == (True, pytest.approx(values[0] - values[1], abs=1e-5))


@pytest.mark.slow
@pytest.mark.parametrize("form", FORMATS)
def test_every_format_shows_it(runs, cli_in_process, form):
    done = cli_in_process("leaderboard", *(run.folder for run in runs), "--format", form)
    assert (done.returncode, "last_feedback" in done.stdout, "moving_average" in done.stdout) == (0, True, True)


@pytest.mark.parametrize(("value", "noise"), [(0.52, True), (0.9, False)])
def test_it_says_whether_a_lead_is_within_noise(runs, value, noise):
    rows = [{"value": each, "low": each - 0.05, "high": each + 0.05} for each in (value, 0.5)]
    result = merge_runs([edited(runs[0], rows[0]), edited(runs[1], rows[1], seed=1)])
    assert ranking(result)["moving_average"]["lead"]["within_noise"] is noise
    assert ("which is within noise" in " ".join(writer("text").write(view_of(result), False).split())) is noise
    assert "unlike-runs" in rules(result)


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"story_digest": "other"}, "the story"),
        ({"story_digest": None, "story": "Another"}, "the story"),
        ({"reference_planner": 2}, "the reference planner"),
        ({"scenarios": {}}, "the scenarios"),
        ({"from_a_later_release": 3}, "from_a_later_release"),
    ],
)
def test_a_setting_that_differs_is_named(runs, settings, said):
    with pytest.raises(InputError, match=f"do not compare.*{said}"):
        merge_runs([*runs, edited(runs[1], **settings)])


def test_a_run_on_a_budget_ranks_beside_one_without(runs, tmp_path):
    obeys = f"{Path(__file__).parents[2] / 'bench' / 'sample_methods.py'}:Obeys"
    result = run_bench(obeys, scenario="explicit", chapters=6, max_calls=600, out=tmp_path)
    assert {"left_out", "shard_readers"} <= result.settings.keys()
    assert {obeys, "moving_average"} <= ranking(merge_runs([runs[0], SavedRun.open(tmp_path)])).keys()


def test_only_two_different_readers_of_prompts_earn_a_warning(runs):
    one, other = (edited(run, prompt_reader=model) for run, model in zip(runs, "ab", strict=True))
    assert "unlike-runs" not in rules(merge_runs([runs[0], other]))
    assert "unlike-runs" in rules(merge_runs([one, other]))


def test_a_name_stands_once_only_if_its_figures_agree(runs):
    assert ranking(merge_runs([runs[0], edited(runs[0])]))["moving_average"]["runs"] == [runs[0].name, "edited"]
    result = merge_runs([runs[0], edited(runs[0], {"value": 0.7})])
    assert {"moving_average (edited)", f"moving_average ({runs[0].name})"} < ranking(result).keys()
    assert "same-name" in rules(result)


def test_a_null_figure_is_never_ranked(runs):
    null = edited(runs[1], {"value": None, "low": None, "high": None, "n": 0, "reason": "the method failed"})
    result = merge_runs([runs[0], null])
    assert "last_feedback" not in ranking(result)
    assert "not-ranked" in rules(result)
    assert view_of(merge_runs([null])).outcome.exit_code == 2


@pytest.mark.slow
def test_a_run_of_the_first_release_merges_with_one_of_today(tmp_path):
    with tarfile.open(Path(__file__).parents[2] / "released" / "format1.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    old = SavedRun.open(tmp_path / "bench")
    options = {key: old.result.settings[key] for key in ("readers", "chapters", "seed")}
    scenarios = list(old.result.settings["scenarios"])
    run_bench("last_feedback", tmp_path / "story.yaml", scenario=scenarios, sample=0, out=tmp_path / "new", **options)
    places = ranking(merge_runs([old, SavedRun.open(tmp_path / "new")]))
    assert {run for place in places.values() for run in place["runs"]} == {old.name, str(tmp_path / "new")}
    with pytest.raises(InputError, match="a run of 'audit'"):
        merge_runs([old, SavedRun.open(tmp_path / "audit")])
