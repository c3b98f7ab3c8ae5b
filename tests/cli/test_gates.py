"""No verb passes what it did not check, and `compare` passes no new error."""

import json

import pytest
from typer.testing import CliRunner

from readerloop.cli import app

CAST = "characters: [{name: Tobias, attributes: {eyes: grey}}, {name: Ines, attributes: {hair: red}}]\n"
SOUND, WRONG = "Tobias had grey eyes.\n\n", "Tobias had green eyes.\n\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke(command, **files):
        for name, text in files.items():
            (tmp_path / name.replace("_", ".")).write_text(text, encoding="utf-8")
        done = CliRunner().invoke(app, [*command.split(), "--format", "json"])
        return done.exit_code, json.loads(done.stdout)

    return invoke


def errors(record):
    return [finding["rule"] for finding in record["findings"] if finding["severity"] == "error"]


@pytest.mark.parametrize(
    ("command", "story"),
    [
        ("continuity 1.txt", "title: Bare"),
        ("continuity 1.txt", CAST),
        ("check plan.yaml", "title: Bare"),
    ],
)
def test_nothing_to_check_is_exit_2(run, command, story):
    files = {"story_yaml": story, "1_txt": "It rained.", "plan_yaml": "arcs: [{progression: It rains}]"}
    code, record = run(f"{command} --story story.yaml --out run", **files)
    assert (code, record["passed"], errors(record)) == (2, False, ["nothing-checked"])
    assert run("report run")[0] == 2


@pytest.mark.parametrize(
    ("after", "new"),
    [
        (SOUND * 40 + WRONG + "Ines had black hair.", 1),
        (SOUND * 40 + WRONG, 0),
        (SOUND * 40 + WRONG + SOUND + WRONG, 1),
    ],
    ids=["another error", "the same error, moved", "the same error twice"],
)
def test_sound_text_hides_no_new_error(run, after, new):
    run("continuity 1.txt --story story.yaml --out before", story_yaml=CAST, **{"1_txt": SOUND + WRONG})
    run("continuity 1.txt --story story.yaml --out after", **{"1_txt": after})
    code, record = run("compare before after")
    assert (code, errors(record)) == (new, ["new-error"] * new)


def test_one_error_does_not_stand_for_another_about_the_same_person(run):
    plan = "scenes: [{objective: Wait, events: [{kind: attribute, entity: Tobias, key: eyes, value: %s}]}]"
    run("check plan.yaml --story story.yaml --out before", story_yaml=CAST, plan_yaml=plan % "green")
    run("check plan.yaml --story story.yaml --out after", plan_yaml=plan % "blue")
    assert errors(run("compare before after")[1]) == ["new-error"]
