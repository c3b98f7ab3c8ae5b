import json

import polars as pl
import pytest

from benchmarks.score_readers import trial


@pytest.fixture
def cli(cli_in_process):
    return cli_in_process


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    path = tmp_path_factory.mktemp("score") / "log.csv"
    rows = trial(0, 1500, lift=0.5).with_columns(segment="\x1b[2Jtier " + pl.col("reader").str.slice(-1))
    rows.rename({"arm": "bucket"}).write_csv(path)
    return path, "--column", "arm=bucket"


def test_the_report_shows_uplift_retention_and_what_was_not_measured(cli, log):
    done = cli("score", *log, "--control", "a", "--require", "uplift.low>0", "--details")
    assert (done.returncode, done.stderr) == (0, "")
    expected = ("a (control)", "Share who read chapter", "uplift by segment", "random assignment", "--gold", "PASSED")
    assert all(words in done.stdout for words in expected)
    assert "\x1b" not in done.stdout


def test_a_failed_gate_exits_with_one_and_the_json_is_saved(cli, log, tmp_path):
    done = cli("score", *log, "--control", "b", "--require", "uplift>0", "--format", "json", "--out", tmp_path)
    assert (done.returncode, json.loads(done.stdout)["command"]) == (1, "score")
    assert (tmp_path / "result.json").read_text() == done.stdout


def test_a_slip_in_a_requirement_is_refused_before_the_log_is_read(cli):
    done = cli("score", "nowhere.csv", "--require", "uplfit>0")
    assert done.returncode == 2
    assert "Did you mean 'uplift'" in done.stderr


@pytest.mark.slow
def test_chapters_shortens_the_horizon_and_the_curve_starts_where_the_log_does(cli, tmp_path):
    (path := tmp_path / "log.csv").write_text("reader,chapter\nana,21\nana,22\nana,23\nbo,21\n")
    done = cli("score", path, "--chapters", "2", "--details")
    assert "a horizon of 2 chapters" in " ".join(done.stdout.split())
    assert ["subject", "21", "22"] in [line.split() for line in done.stdout.splitlines()]
    assert cli("score", path, "--chapters", "0").returncode == 2


def test_comments_in_one_arm_are_no_uplift(cli, tmp_path):
    views = trial(0, 1500, lift=0).filter(arm="a").select("reader", "chapter", "continued", event=pl.lit("Page Shown"))
    twins = views.with_columns(reader="twin " + pl.col("reader"), arm=pl.lit("b"))
    early = twins.with_columns(pl.col("chapter") + 1, event=pl.lit("Teaser Liked"))
    pl.concat([views.with_columns(arm=pl.lit("a")), twins, early]).write_csv(path := tmp_path / "log.csv")
    refused = cli("score", path, "--control", "a")
    assert refused.returncode == 2
    assert "which events are views" in refused.stderr
    gates = ("--require", "uplift<0.000001", "--require", "uplift>-0.000001")
    assert cli("score", path, "--control", "a", "--view-event", "Page Shown", *gates).returncode == 0
