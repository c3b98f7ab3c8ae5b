import json
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from readerloop.checks.plan import PLAN_METRICS
from readerloop.checks.plan.canon_respect import CanonRespect
from readerloop.cli import app

STORY = "themes: [debt]\ncanon: [Mara owns a compass]\nconstraints: {banned_words: [suddenly]}\n"


def plan(action):
    return json.dumps({"arcs": [{"theme": "debt", "scenes": [{"beats": [{"action": action}]}]}]})


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("story.yaml").write_text(STORY)
    Path("good.json").write_text(plan("She sails"))


def check(*arguments, stdin=None):
    run = CliRunner().invoke(app, ["check", *arguments, "--story", "story.yaml", "--format", "json"], input=stdin)
    return run, json.loads(run.stdout)


def scores(record):
    return {row["subject"]: row["value"] for row in record["results"] if row["metric"] == "semantic_score"}


def errors(record):
    return [(f["subject"], f["rule"], f["line"]) for f in record["findings"] if f["severity"] == "error"]


def process(*arguments, python=()):
    command = [sys.executable, *python, "-m", "readerloop", "check", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_the_record():
    run, record = check("./good.json", "--literal")
    assert (run.exit_code, record["command"], record["passed"]) == (0, "check", True)
    assert list(record["settings"].pop("charts")) == ["emotion"]
    assert len(record["settings"].pop("story_digest")) == 16
    assert record["settings"] == {"story": "story.yaml", "literal": True, "min_score": None, "fail_on_warning": False}
    rows = [(row["subject"], row["scenario"], row["segment"], row["metric"]) for row in record["results"]]
    assert rows == [("./good.json", "all", "all", metric) for metric in PLAN_METRICS]


@pytest.mark.parametrize(
    ("action", "options", "code"),
    [
        ("no compass", [], 1),
        ("suddenly", [], 0),
        ("suddenly", ["--fail-on-warning"], 1),
        ("She sails", ["--fail-on-warning"], 0),
        ("She sails", ["--min-score", "0.8"], 0),
        ("She sails", ["--min-score", "0.81"], 1),
        ("piano compass", [], 0),
        ("piano compass", ["--literal"], 1),
    ],
)
def test_exit_codes_for_a_reply_on_standard_input(action, options, code):
    run, record = check("-", *options, stdin=f"Sure! Here it is:\n```json\n{plan(action)}\n```\n")
    assert (run.exit_code, record["passed"]) == (code, code == 0)


def test_one_bad_plan_does_not_lose_the_others():
    Path("plans.jsonl").write_text("\n".join([plan("She sails"), '{"arcs": [', '{"arcs": 3}', plan("no compass")]))
    run, record = check("plans.jsonl", "absent.json")
    assert (run.exit_code, record["passed"]) == (2, False)
    assert list(scores(record).values()) == pytest.approx([0.8, None, None, 0.55, None])
    assert errors(record) == [
        ("plans.jsonl:2", "plan-unreadable", 2),
        ("plans.jsonl:3", "plan-unreadable", 3),
        ("plans.jsonl:4", "canon-negated", 4),
        ("absent.json", "plan-unreadable", None),
    ]
    assert "plans.jsonl:3: arcs is 3" in run.stderr


def test_a_list_of_plans():
    Path("plans.json").write_text(f"[\n{plan('She sails')},\n{plan('no compass')},\n7\n]")
    run, record = check("plans.json")
    assert (run.exit_code, scores(record)["plans.json[0]"]) == (2, pytest.approx(0.8))
    assert errors(record) == [("plans.json[1]", "canon-negated", 3), ("plans.json[2]", "plan-unreadable", 4)]


def test_a_check_that_crashes_is_an_error_and_never_a_pass(monkeypatch):
    monkeypatch.setattr(CanonRespect, "__call__", lambda *_: 1 / 0)
    run, record = check("good.json")
    assert (run.exit_code, record["passed"], scores(record)) == (2, False, {"good.json": None})
    assert errors(record) == [("good.json", "check-crashed", None)]
    assert "ZeroDivisionError" in run.stderr


def test_a_folder_is_read_without_its_story_and_the_storys_warnings_come_once():
    Path("story.yaml").write_text(STORY + "thems: [salt]\n")
    Path("other.json").write_text(plan("She rows"))
    run, record = check(".")
    assert run.exit_code == 0
    assert [Path(subject).name for subject in scores(record)] == ["good.json", "other.json"]
    assert [(f["path"], f["line"]) for f in record["findings"] if f["severity"] == "warning"] == [("story.yaml", 4)]


def test_a_folder_with_only_the_story_is_no_pass():
    Path("good.json").unlink()
    done = process(".", "--story", "story.yaml")
    assert (done.returncode, done.stdout) == (2, "")
    assert "no plan" in done.stderr


def test_a_lone_bad_plan_gives_only_the_cause():
    Path("bad.yaml").write_text("arcs: []\nscene_count: many\n")
    done = process("bad.yaml", "--story", "story.yaml")
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("error: bad.yaml:2: scene_count is 'many'.")


def test_the_terminal_report_needs_no_numpy():
    Path("bad.json").write_text(plan("She has no compass"))
    done = process("bad.json", "--story", "story.yaml", python=["-X", "importtime"])
    assert done.returncode == 1
    assert "no compass" in done.stdout
    assert "numpy" not in done.stderr


def test_a_story_file_given_as_the_plan_has_its_outline_checked(cli, tmp_path):
    (tmp_path / "story.yaml").write_text(
        "canon: [Mara owns a compass]\noutline:\n  arcs:\n  - progression: no compass\n"
    )
    done = cli("check", "story.yaml", "--story", "story.yaml", cwd=tmp_path)
    assert done.returncode == 1
    assert "story.yaml:4: error canon-negated" in done.stdout


def test_a_pattern_is_expanded_unless_a_file_has_that_name():
    Path("p [2]").mkdir()
    for name in ("p [2]/10.json", "p [2]/2.json", "[g]ood.json"):
        Path(name).write_text(plan("She sails"))
    _, record = check("p [2]/*.json", "[g]ood.json", "*.none")
    assert list(map(Path, scores(record))) == list(
        map(Path, ["p [2]/2.json", "p [2]/10.json", "[g]ood.json", "*.none"])
    )
    assert errors(record) == [("*.none", "plan-unreadable", None)]


def test_the_text_report_says_each_thing_once():
    Path("many.jsonl").write_text("\n".join([plan("She sails"), '{"arcs": 3}', plan("She rows")]))
    done = process("many.jsonl", "--story", "story.yaml")
    assert (done.returncode, "many.jsonl:2" in done.stderr) == (2, True)
    assert (done.stdout + done.stderr).count("arcs is 3") == 1
    assert done.stdout.count("the brief asks for no emotions") == 1
