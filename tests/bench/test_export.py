import gzip
import json
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from readerloop import InputError
from readerloop.bench import experiment
from readerloop.bench.arms import Arm, oracle
from readerloop.bench.run import run_bench
from readerloop.blocks import FeedbackBlock
from readerloop.sim.scenarios import find_scenario
from readerloop.sim.world import load_world
from readerloop.starter import example_story

pytestmark = pytest.mark.slow

STORY = example_story()
SAMPLES = Path(__file__).with_name("sample_methods.py")
GUESSES = """
import random

class Guesses:
    def __init__(self, story):
        pass

    def observe(self, feedback):
        pass

    def state(self, reader, chapter, context):
        return {"preferences": {"pace": random.random()}}

    def predict(self, reader, chapter, context, axes):
        return {"p_continue": random.random(), "p_comment": axes["pace"], "dwell_seconds": chapter}
"""


def run(path, *methods, story=STORY, **options):
    options = {"scenarios": ["explicit"], "readers": 60, "chapters": 8, "sample": 0} | options
    return run_bench(story, methods or ["moving_average"], export_log=path, **options)


def exported(folder, *methods, **options):
    run(folder / "log.parquet", *methods, **options)
    return pl.read_parquet(folder / "log.parquet")


@pytest.fixture
def small_shards(monkeypatch):
    monkeypatch.setattr(experiment, "SHARD_READERS", 25)


def test_each_reader_reads_a_chapter_a_day_until_they_quit(tmp_path, small_shards):
    log = exported(tmp_path, scenarios=["explicit", "drift"]).with_columns(pl.col("time").str.to_datetime("%+"))
    assert set(log["arm"]) == {"moving_average", "no_update", "oracle"}
    assert log["reader"].n_unique() == 60 * 3 * 2
    for _, rows in log.group_by("reader"):
        assert rows["chapter"].to_list() == list(range(1, len(rows) + 1))
        assert rows["continued"][:-1].all()
        assert len(rows) == 8 or not rows["continued"][-1]
        assert (rows["time"].diff().dt.total_hours()[1:] == 24).all()
    starts = log.filter(chapter=1).group_by("arm").agg("time")["time"]
    assert starts[0].equals(starts[1])
    assert starts[0].dt.date().n_unique() == 16


def test_the_log_shows_the_retention_that_the_run_reports(tmp_path):
    result = run(tmp_path / "log.csv", readers=3000)
    finishers = len(pl.read_csv(tmp_path / "log.csv").filter(arm="oracle", chapter=8))
    (retention,) = {
        r.value for r in result.results if "retention" in r.metric and (r.subject, r.segment) == ("oracle", "all")
    }
    assert finishers / 3000 == pytest.approx(retention, abs=0.03)


@pytest.mark.parametrize("scenario", ["delayed", "retraction", "temporary", "canon_pressure"])
def test_remarks_stand_at_the_chapter_that_they_are_about(tmp_path, scenario):
    log = exported(tmp_path, "no_update", scenarios=[scenario], readers=300, chapters=12).filter(arm="oracle")
    same = experiment.Experiment(STORY, load_world("distance"), (find_scenario(scenario),), (), 300, 12, 0)
    delivered, said, pressed, rated = [], {}, {}, {}
    Arm.start(same.simulate(same.shards()[0])).run(oracle, delivered.append)
    for block in (each for each in delivered if isinstance(each, FeedbackBlock)):
        for reader, text in zip(block.commenters, block.comments, strict=True):
            said.setdefault((reader, block.chapter[reader]), []).append(text)
        for axis, reader in zip(*block.wants.nonzero(), strict=True):
            pressed.setdefault((reader, block.chapter[reader]), {})[list(STORY.axes)[axis]] = block.wants[axis, reader]
        rated |= {(reader, block.chapter[reader]): stars for reader, stars in enumerate(block.rating) if stars > 0}
    for row in log.filter(pl.col("chapter") <= 6).iter_rows(named=True):
        key = int(row["reader"].rpartition("-")[2]) - 1, row["chapter"]
        assert (row["comment"] or "") == " ".join(dict.fromkeys(said.get(key, [])))
        assert (row["commented"], row["rating"]) == (key in said, rated.get(key))
        assert json.loads(row["wants"] or "null") == pressed.get(key)
    assert log.filter(chapter=12)["rating"].count() > 0


def test_predictions_are_logged_in_every_shard_and_change_no_figure(tmp_path, small_shards):
    (tmp_path / "mine.py").write_text(GUESSES)
    method = f"{tmp_path}/mine.py:Guesses"
    assert run(tmp_path / "log.parquet", method) == run(None, method)
    log = pl.read_parquet(tmp_path / "log.parquet")
    own = log.filter(arm=method)
    assert own["predicted_dwell_seconds"].to_list() == own["chapter"].to_list()
    assert own["p_comment"].to_list() == pytest.approx(own["axis_pace"].to_list(), abs=1e-3)
    assert log.filter(arm="oracle")["p_continue"].count() == 0


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl", "CSV.GZ", "tsv.gz", "jsonl.gz"])
def test_every_format_holds_the_same_rows(tmp_path, suffix):
    expected, path = exported(tmp_path), tmp_path / "new [1]" / f"log.{suffix}"
    run(path)
    data = gzip.decompress(path.read_bytes()) if "." in suffix else path.read_bytes()
    if "jsonl" in suffix:
        rows = [json.loads(line) for line in data.splitlines()]
        log = pl.DataFrame(
            [row | {"wants": row["wants"] and json.dumps(row["wants"])} for row in rows], expected.schema
        )
    else:
        log = pl.read_csv(data, separator="\t" if "tsv" in suffix else ",", schema=expected.schema)
        log = log.with_columns(pl.col("comment").str.replace(r"^'([=+@-])", "${1}"))
    assert_frame_equal(log, expected)
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("suffix", ["csv.gz", "parquet"])
def test_the_bytes_are_the_same_for_any_number_of_workers(tmp_path, small_shards, suffix):
    for workers in (1, 2):
        run(tmp_path / f"{workers}.{suffix}", workers=workers)
    assert (tmp_path / f"1.{suffix}").read_bytes() == (tmp_path / f"2.{suffix}").read_bytes()


@pytest.mark.parametrize(("suffix", "separator"), [("csv", ","), ("tsv", "\t")])
def test_text_like_a_formula_stays_text(tmp_path, monkeypatch, suffix, separator):
    monkeypatch.chdir(tmp_path)
    Path("@mine.py").write_text(GUESSES)
    story = STORY.replace(contexts=[*STORY.contexts, "=1+1", "-2", "+3"])
    run(Path(f"log.{suffix}"), "@mine.py:Guesses", story=story, chapters=80)
    log = pl.read_csv(f"log.{suffix}", separator=separator, infer_schema=False)
    assert "'@mine.py:Guesses" in log["arm"]
    assert set(log["context"]) - set(STORY.contexts) == {"'=1+1", "'-2", "'+3"}


def test_a_method_that_fails_has_no_rows(tmp_path):
    assert set(exported(tmp_path, f"{SAMPLES}:Raises")["arm"]) == {"no_update", "oracle"}


def test_an_interrupted_run_leaves_the_earlier_file(tmp_path, small_shards):
    def interrupt(done, total):
        if done:
            raise KeyboardInterrupt

    (tmp_path / "log.csv").write_text("earlier")
    with pytest.raises(KeyboardInterrupt):
        run(tmp_path / "log.csv", progress=interrupt)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


@pytest.mark.parametrize(
    ("name", "resume", "cause"),
    [
        ("log.xlsx", False, "suffix"),
        ("log.parquet.gz", False, "suffix"),
        ("folder.csv", False, "a folder"),
        ("file/log.csv", False, "cannot be written"),
        ("x" * 300 + ".csv", False, "cannot be written"),
        ("log.csv", True, "cannot go with --resume"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_cannot_work_is_refused_before_the_run(tmp_path, name, resume, cause):
    (tmp_path / "folder.csv").mkdir()
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match=cause):
        run(tmp_path / name, resume=resume, progress=lambda *_: pytest.fail("the run began"))


def test_only_exporting_needs_the_extra(tmp_path):
    without = "import runpy, sys; sys.modules['polars'] = None; runpy.run_module('readerloop', run_name='__main__')"
    command = [sys.executable, "-c", without, "bench", "no_update", "--scenario=explicit", "--readers=5", "--sample=0"]
    assert subprocess.run(command, capture_output=True, check=False).returncode == 0
    refused = subprocess.run([*command, f"--export-log={tmp_path}/a.csv"], capture_output=True, text=True, check=False)
    assert (refused.returncode, "readerloop[logs]" in refused.stderr) == (2, True)
