"""`--format`, `--out`, `report`, `compare` and `schema`, as a user runs them."""

import errno
import json
import os
import subprocess
import sys
from xml.etree.ElementTree import fromstring

import pytest

from readerloop.cli.output import cause_of
from readerloop.report.schemas import schema_text

FILES = {
    "story.yaml": "canon: [Mara owns a compass]\ncharacters: [{name: Tobias, attributes: {eyes: grey}}]",
    "good.yaml": "arcs: [{progression: She sails}]",
    "bad.yaml": "arcs: [{progression: She has no compass 魔法}]",
    "broken.yaml": "arcs: 3",
    "good/1.txt": "Tobias had grey eyes.",
    "bad/1.txt": "Tobias had green eyes.",
}
STORY = ("--story", "story.yaml")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path


@pytest.fixture
def cli(cli_in_process):
    return cli_in_process


@pytest.mark.parametrize(("plans", "code"), [(["good.yaml"], 0), (["bad.yaml"], 1), (["good.yaml", "broken.yaml"], 2)])
def test_junit_and_the_saved_run_agree_with_the_exit_code(cli, plans, code):
    done = cli("check", *plans, *STORY, "--format", "junit", "--out", "run")
    root = fromstring(done.stdout.encode())
    assert (done.returncode, root.get("failures") != "0", root.get("errors") != "0") == (code, code == 1, code == 2)
    again = cli("report", "run", "--format", "junit")
    assert (again.returncode, again.stdout) == (code, done.stdout)


def test_a_run_that_gives_no_result_is_a_junit_error(cli):
    done = cli("check", "broken.yaml", *STORY, "--format", "junit")
    assert done.returncode == 2
    assert fromstring(done.stdout.encode()).find(".//error").get("message") in done.stderr


def test_output_is_utf_8_in_any_locale():
    command = [sys.executable, "-m", "readerloop", "check", "bad.yaml", *STORY, "--format", "markdown"]
    done = subprocess.run(command, env=os.environ | {"LC_ALL": "C", "PYTHONIOENCODING": "cp1252"}, capture_output=True)
    assert "魔法" in done.stdout.decode()


def test_a_missing_html_extra_is_reported_before_the_run(folder):
    code = "import sys; sys.modules['jinja2'] = None; from readerloop.cli import main; main()"
    command = [sys.executable, "-c", code, "check", "good.yaml", *STORY, "--format", "html", "--out", "run"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout, (folder / "run").exists()) == (2, "", False)
    assert "readerloop[html]" in done.stderr


@pytest.mark.slow
@pytest.mark.parametrize(("verb", "good", "bad"), [("check", "good.yaml", "bad.yaml"), ("continuity", "good", "bad")])
def test_saved_runs_compare_until_the_story_changes(cli, folder, verb, good, bad):
    cli(verb, good, *STORY, "--out", "a")
    cli(verb, bad, *STORY, "--out", "b")
    worse = cli("compare", "a", "b")
    assert (worse.returncode, cli("compare", "b", "a/result.json").returncode) == (1, 0)
    assert all(words in worse.stdout for words in (f"Change in {verb}", "error regression", "FAILED"))
    (folder / "story.yaml").write_text(FILES["story.yaml"] + "\ntitle: Another")
    cli(verb, good, *STORY, "--out", "c")
    refused = cli("compare", "a", "c")
    assert (refused.returncode, "the story" in refused.stderr) == (2, True)


@pytest.mark.slow
def test_a_worse_method_fails_a_paired_comparison(cli):
    for method in ("engine", "last_feedback"):
        cli("bench", method, "--scenario", "explicit", "--readers", 300, "--sample", 0, "--workers", 1, "--out", method)
    done = cli("compare", "engine", "last_feedback", "--format", "json")
    assert (done.returncode, json.loads(done.stdout)["settings"]["paired"]) == (1, True)
    assert cli("compare", "engine", "last_feedback", "--tolerance", 5).returncode == 0


@pytest.mark.slow
def test_an_old_result_beside_an_unfinished_run_is_refused(cli, folder):
    cli("check", "good.yaml", *STORY, "--out", "run")
    assert cli("report", "run").stderr == ""
    (folder / "run" / "unfinished").mkdir()
    (folder / "run" / "unfinished" / "shard.npz").touch()
    for command in (["report", "run"], ["compare", "run", "run/result.json"]):
        done = cli(*command)
        assert (done.returncode, "older than the unfinished run" in done.stderr) == (2, True)
    assert cli("report", "run/result.json").returncode == 0


@pytest.mark.slow
def test_too_few_readers_to_gate_is_no_pass(cli, folder):
    (folder / "log.csv").write_text("reader,chapter,rating\na,1,4\na,2,5\nb,1,2\n")
    cli("score", "log.csv", "--out", "run")
    done = cli("compare", "run", "run")
    assert (done.returncode, "NOT CHECKED: " in done.stdout, "PASSED" in done.stdout) == (2, True, False)


def test_schema_prints_one(cli):
    assert cli("schema", "plan").stdout == schema_text("plan")
    assert "Did you mean 'story'" in cli("schema", "storey").stderr


def test_a_full_disk_is_named_with_its_mend():
    assert cause_of(OSError(errno.ENOSPC, "No space left on device")).startswith("the disk is full. Free some space")


def test_an_unknown_format_is_refused_before_the_run(cli, folder):
    done = cli("check", "good.yaml", *STORY, "--format", "markdwn", "--out", "run")
    assert (done.returncode, "Did you mean 'markdown'" in done.stderr, (folder / "run").exists()) == (2, True, False)
