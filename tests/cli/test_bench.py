import json
import re
from pathlib import Path

import pytest

SAMPLES = Path(__file__).parents[1] / "bench" / "sample_methods.py"
QUICK = ("--readers", "100", "--chapters", "8", "--scenario", "explicit", "--sample", "0")


@pytest.mark.slow
def test_the_leaderboard_says_that_it_is_simulated(cli, tmp_path):
    done = cli("bench", *QUICK, "--out", tmp_path / "run")
    assert (done.returncode, done.stderr) == (0, "")
    assert all(word in done.stdout for word in ("on simulated readers", "oracle", "moving_average", "--details"))
    assert len(done.stdout.splitlines()) <= 32
    assert ("critic" in done.stdout, "critic" in cli("report", tmp_path / "run", "--details").stdout) == (False, True)


@pytest.mark.slow
def test_json_is_printed_and_saved_whatever_a_method_prints(cli, tmp_path):
    done = cli("bench", f"{SAMPLES}:Prints", *QUICK, "--format", "json", "--out", str(tmp_path / "a" / "run"))
    assert json.loads(done.stdout)["command"] == "bench"
    assert (tmp_path / "a" / "run" / "result.json").read_text() == done.stdout
    assert "heard" in done.stderr


@pytest.mark.slow
def test_a_failed_requirement_exits_with_one(cli):
    done = cli("bench", "last_feedback", *QUICK, "--require", "ncfu>=0.99")
    assert done.returncode == 1
    assert "ncfu>=0.99 is required" in done.stdout


def test_a_failing_method_exits_with_two_and_no_traceback(cli):
    done = cli("bench", f"{SAMPLES}:Raises", *QUICK)
    assert done.returncode == 2
    assert "sample_methods.py:" in done.stderr
    assert re.search(r"in observe for reader '\w+' at chapter 3", done.stderr)
    assert "Traceback" not in done.stderr


def test_a_file_in_place_of_the_run_folder_is_refused_untouched(cli, tmp_path):
    (tmp_path / "run").write_text("mine")
    done = cli("bench", "--out", str(tmp_path / "run"))
    assert (done.returncode, (tmp_path / "run").read_text()) == (2, "mine")
    assert "Give --out a folder" in done.stderr


@pytest.mark.slow
def test_the_screen_is_the_same_whether_or_not_the_other_figures_were_measured(cli, tmp_path):
    options = ("bench", "engine", "reminder", *QUICK[:-1], "3")
    short, whole = (cli(*options, *more).stdout.partition("Next:")[0] for more in ((), ("--out", tmp_path / "run")))
    assert "scars" in short
    assert short == whole
