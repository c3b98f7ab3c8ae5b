import json

import numpy as np
import polars as pl
import pytest

from readerloop import InputError, score_log
from readerloop.bench.dataset import run
from readerloop.bench.experiment import Shard
from readerloop.blocks import PlanBlock, absent
from readerloop.starter import example_story
from readerloop.verbs import one_scenario

TABLES = ("events", "states", "remarks")


def write(folder, readers=40, chapters=5, scenario="explicit", seed=0, story=None, **options):
    options = {"test_readers": 10, "explore": 0.1, "csv": False, "progress": lambda *_: None} | options
    return run.write_dataset(one_scenario(story, "distance", scenario, readers, chapters, seed), folder, **options)


def read(folder, split="train"):
    return [pl.read_parquet(folder / split / f"{table}.parquet") for table in TABLES]


def test_the_command_writes_what_its_manifest_describes(cli_in_process, tmp_path):
    done = cli_in_process("dataset", "--out", tmp_path, "--readers", 40, "--chapters", 5)
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    assert (done.returncode, manifest["simulated"], manifest["format_version"]) == (0, True, 1)
    assert "Every row is simulated" in (tmp_path / "README.md").read_text()
    (events, states, _), (_, unseen, _) = read(tmp_path), read(tmp_path, "test")
    for table, rows in zip(TABLES, read(tmp_path), strict=True):
        assert rows.columns == list(manifest["columns"][table])
        assert len(rows) == manifest["splits"]["train"]["files"][table]["rows"]
    assert set(events.columns) & set(states.columns) == {"reader", "chapter"}
    assert events["reader", "chapter"].equals(states["reader", "chapter"])
    assert (events["rating"] == states["stars"]).all()
    for column in ("reader", "importance_pace"):
        assert set(states[column]).isdisjoint(unseen[column])
    experiment = one_scenario(None, "distance", "explicit", 40, 5)
    assert set(states["importance_pace"]).isdisjoint(
        experiment.simulate(*experiment.shards()).who.importance[0].tolist()
    )


@pytest.mark.slow
def test_the_rows_depend_on_the_seed_and_not_on_the_shards(tmp_path, monkeypatch):
    whole, other = write(tmp_path / "a", csv=True), write(tmp_path / "b", csv=True, seed=1)
    monkeypatch.setattr(run, "SHARD_READERS", 16)
    assert whole["splits"] == write(tmp_path / "c", csv=True)["splits"] != other["splits"]


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_score_reads_the_events(tmp_path, suffix):
    write(tmp_path, csv=suffix == "csv")
    assert score_log(tmp_path / "train" / f"events.{suffix}").figure("dynamic_return", "logging").n == 40


@pytest.mark.slow
def test_weighting_by_the_propensities_recovers_another_policys_value(tmp_path):
    """The target gives every reader a pace of 1, and is the logging policy on the other axes."""
    write(tmp_path, readers=20_000, chapters=2, explore=0.5)
    events, states, _ = read(tmp_path)
    first = (events["chapter"] == 1).to_numpy()
    weights = (np.isclose(events["axis_pace"], 1) / events["propensity_pace"]).to_numpy()
    for each in (weights[first], weights[~first]):
        assert abs(each.mean() - 1) < 3 * each.std() / np.sqrt(len(each))
    each_axis = events.select(pl.selectors.starts_with("propensity_")).to_numpy()
    assert np.allclose(each_axis.prod(axis=1), events["propensity"], rtol=1e-12, atol=0)

    experiment = one_scenario(None, "distance", "explicit", 20_000, 2, seed=9)
    others = experiment.simulate(Shard(experiment.scenarios[0], range(20_000)))
    levels = events.filter(first).with_columns(axis_pace=1.0).select(pl.selectors.starts_with("axis_")).to_numpy()
    true = others.read(PlanBlock(np.ascontiguousarray(levels.T, np.float32), absent((2, 20_000)))).reward.mean()
    rewards = states["expected_reward"].to_numpy()[first]
    estimate = np.average(rewards, weights=weights[first])
    error = np.std(weights[first] * (rewards - estimate)) / np.sqrt(20_000)
    assert abs(estimate - true) < 3 * error < abs(rewards.mean() - true)


def test_an_axis_that_cannot_move_has_propensity_1(tmp_path):
    write(tmp_path, story=example_story().replace(adapts=["report"]), chapters=1)
    assert (read(tmp_path)[0]["propensity"] == 1).all()


def test_a_retraction_follows_its_remark(tmp_path):
    write(tmp_path, readers=150, scenario="retraction")
    remarks = read(tmp_path)[2]
    pairs = remarks.filter("retraction").join(remarks.filter(~pl.col("retraction")), on=["reader", "remark"])
    assert 0 < remarks["retraction"].sum() == (pairs["arrived"] > pairs["arrived_right"]).sum()


def test_it_overwrites_nothing_and_leaves_nothing_when_stopped(tmp_path):
    def interrupt(*_):
        raise KeyboardInterrupt

    (tmp_path / "notes.txt").write_text("mine")
    for taken in (tmp_path, tmp_path / "notes.txt"):
        with pytest.raises(InputError, match="nothing was written"):
            write(taken)
    with pytest.raises(KeyboardInterrupt):
        write(tmp_path / "new", chapters=1, progress=interrupt)
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("notes.txt", "mine")]


@pytest.mark.parametrize("options", [{"explore": 0}, {"explore": np.nan}, {"test_readers": 0}, {"readers": 10**8}])
def test_a_bad_size_is_refused(tmp_path, options):
    with pytest.raises(InputError):
        write(tmp_path, chapters=40, **options)


@pytest.mark.slow
def test_both_splits_lean_the_same_way_off_centre(tmp_path):
    write(tmp_path, readers=300, test_readers=300, chapters=1, scenario="off_centre")
    train, test = (
        read(tmp_path, each)[1].select(pl.selectors.starts_with("true_")).mean() for each in ("train", "test")
    )
    defaults = list(example_story().axes.values())
    assert np.corrcoef(train.to_numpy()[0] - defaults, test.to_numpy()[0] - defaults)[0, 1] > 0.9
