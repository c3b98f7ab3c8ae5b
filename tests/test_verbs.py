import inspect
import json
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

import readerloop
from readerloop import Engine, InputError, check_chapters, run_audit, run_bench, score_log
from readerloop.cli import app

SMALL = {"scenario": "explicit", "readers": 30, "chapters": 6, "sample": 0}


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("command", "function"),
    [("audit", "run_audit"), ("bench", "run_bench"), ("score", "score_log"), ("continuity", "check_chapters")],
)
def test_every_option_of_a_command_is_a_keyword(command, function):
    flags = {flag for each in get_command(app).commands[command].params for flag in each.opts if flag.startswith("--")}
    options = {flag[2:].replace("-", "_") for flag in flags} - {"format", "details"}
    assert options <= set(inspect.signature(getattr(readerloop, function)).parameters)


@pytest.mark.slow
def test_a_class_is_audited_and_its_run_is_saved():
    class Hoarder:
        def __init__(self, story):
            self.comments = []

        def observe(self, feedback):
            self.comments.append(feedback.comment or "")

        def retract(self, reader, event_id):
            pass

        def prompt(self, reader, chapter, context):
            return " ".join(self.comments)

    result = run_audit(Hoarder, out="run")
    assert not result.passed
    assert json.loads(Path("run/result.json").read_text())["settings"]["method"] == "Hoarder"


@pytest.mark.slow
def test_a_class_is_benched_as_its_name_is():
    def engine(story):
        return Engine(story)

    result = run_bench([engine, "readerloop:Engine"], **SMALL)
    assert result.figure("ncfu", "engine 2").value == result.figure("ncfu", "readerloop:Engine").value != 0
    with pytest.raises(InputError, match="in this process"):
        run_bench(engine, workers=2, **SMALL)


def test_a_function_and_its_command_give_one_result():
    run_bench("moving_average", export_log=Path("log.csv"), **SMALL)
    printed = CliRunner().invoke(app, ["score", "log.csv", "--control", "no_update", "--format", "json"]).stdout
    result = score_log(Path("log.csv"), control="no_update", column={"reader": "reader"})
    assert json.loads(printed)["results"] == result.model_dump()["results"]
    Path("mine.csv").write_text("reader,chapter\nana,1\n")
    with pytest.raises(InputError, match="not a log that bench exported"):
        run_bench("moving_average", export_log="mine.csv", **SMALL)


def test_one_path_and_a_story_as_a_mapping_will_do():
    Path("chapter1.txt").write_text("Benno opened the door.")
    result = check_chapters(Path("chapter1.txt"), {"characters": [{"name": "Benno", "status": "dead"}]})
    assert [finding.severity for finding in result.findings].count("error") == 1
    assert not result.passed


@pytest.mark.parametrize(
    "options",
    [{"readers": "20"}, {"readers": 2.5}, {"readers": True}, {"seed": None}, {"progress": 1}, {"story": dict}],
)
def test_an_option_of_the_wrong_type_is_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        run_bench("engine", **options)
