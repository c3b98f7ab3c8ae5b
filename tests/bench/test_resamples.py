"""Resamples from real runs, through their files, to paired intervals."""

import shutil

import numpy as np
import pytest

from readerloop import InputError
from readerloop.bench.resamples import load_resamples
from readerloop.bench.run import run_bench
from readerloop.report import run_folder
from readerloop.report.compare.run import SavedRun, compare_runs
from readerloop.report.run_folder import load_run, save_run
from readerloop.starter import example_story

JACKKNIFED = {
    *("auc_continue", "auprc_comment", "norm_mae_log_dwell", "ece_behavior", "base_rate_fidelity"),
    *("direct_generation_diversity", "behavior_fidelity", "ece", "encoder_state_score"),
}


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    root = tmp_path_factory.mktemp("runs")
    options = {"scenarios": ["explicit"], "readers": 200, "chapters": 8, "sample": 0}
    for name, methods, seed in [
        ("average", ["moving_average"], 0),
        ("engine", ["engine"], 0),
        ("both", ["engine", "moving_average"], 0),
        ("reseeded", ["engine"], 1),
    ]:
        kept = {}
        save_run(run_bench(example_story(), methods, seed=seed, resamples=kept, **options), root / name, kept)
    return root


def compared(*folders):
    return compare_runs(*(SavedRun(folder.name, load_run(folder), folder) for folder in folders))


def test_two_runs_pair_as_two_methods_of_one_run_do(runs):
    result = compared(runs / "average", runs / "engine")
    row, lead = result.figure("ncfu", "moving_average -> engine"), load_run(runs / "both").figure("ncfu_lead", "engine")
    assert result.settings["paired"]
    assert (row.value, row.low, row.high) == pytest.approx((lead.value, lead.low, lead.high), abs=1e-6)


def test_a_run_against_itself_is_exactly_zero(runs):
    result = compared(runs / "both", runs / "both")
    assert (result.passed, result.findings) == (True, [])
    assert {end for row in result.results for end in (row.value, row.low, row.high)} == {0, None}


def test_other_seeds_are_unpaired(runs):
    result = compared(runs / "engine", runs / "reseeded")
    assert not result.settings["paired"]
    assert any("different seeds" in finding.message for finding in result.findings)


def test_stand_in_draws_are_never_kept(runs):
    kept = load_resamples(load_run(runs / "engine"), runs / "engine")
    assert not JACKKNIFED & {metric for _, _, metric in kept}
    assert {row.metric for row in load_run(runs / "engine").results} >= JACKKNIFED


def swap_in(runs, file, name):
    file.unlink()
    other = next((runs / "reseeded").glob("*.npz"))
    shutil.copy(other, file.with_name(name or other.name))


@pytest.mark.parametrize(
    ("harm", "why"),
    [
        (lambda runs, file: file.unlink(), "no resamples"),
        (lambda runs, file: file.write_bytes(file.read_bytes()[:500]), "damaged"),
        (lambda runs, file: np.savez(file, header=np.array([{}], dtype=object)), "damaged"),
        (lambda runs, file: np.savez(file, header=np.array('{"format_version": 99}')), "another version"),
        (lambda runs, file: swap_in(runs, file, None), "another result"),
        (lambda runs, file: swap_in(runs, file, file.name), "another result"),
    ],
)
def test_unusable_resamples_give_wider_intervals_and_the_reason(runs, tmp_path, harm, why):
    copy = shutil.copytree(runs / "engine", tmp_path / "copy")
    harm(runs, next(copy.glob("*.npz")))
    results = compared(runs / "average", runs / "engine"), compared(runs / "average", copy)
    narrow, wide = (result.figure("dynamic_return", "moving_average -> engine") for result in results)
    assert wide.value == pytest.approx(narrow.value)
    assert wide.high - wide.low > narrow.high - narrow.low
    assert any(why in finding.message for finding in results[1].findings)


def test_an_earlier_run_stays_whole_until_the_new_one_is(runs, tmp_path, monkeypatch):
    folder, result = shutil.copytree(runs / "average", tmp_path / "run"), load_run(runs / "engine")
    kept = load_resamples(result, runs / "engine")

    def full(path, text):
        raise InputError("No space left on device")

    with monkeypatch.context() as patched:
        patched.setattr(run_folder, "write_atomic", full)
        with pytest.raises(InputError):
            save_run(result, folder, kept)
    assert compared(runs / "average", folder).settings["paired"]
    save_run(result, folder, kept)
    assert [file.name for file in folder.glob("*.npz")] == [file.name for file in (runs / "engine").glob("*.npz")]
