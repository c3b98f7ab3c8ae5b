import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

FILES = ["method.py", "plan.yaml", "story.yaml"]


def commands(done):
    return [line.strip() for line in done.stdout.splitlines() if line.startswith("  ")]


def test_writes_into_the_current_folder_and_names_the_next_commands(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent))
    done = cli("init", cwd=tmp_path)
    assert done.returncode == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == FILES
    assert commands(done) == [
        "readerloop check plan.yaml --story story.yaml",
        "readerloop bench method.py:MyMethod moving_average --story story.yaml",
    ]


def test_the_printed_command_runs_as_pasted_without_an_activated_environment(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", os.defpath)
    folder = "-Zoë's $HOME/first draft"
    check, bench = commands(cli("init", "--", folder, cwd=tmp_path))
    assert shlex.split(bench)[-4:] == [
        f"./{folder}/method.py:MyMethod",
        "moving_average",
        "--story",
        f"./{folder}/story.yaml",
    ]
    checked = subprocess.run(check, shell=True, cwd=tmp_path, capture_output=True)
    assert checked.returncode == 0, checked.stderr


@pytest.mark.parametrize("name", FILES)
def test_one_file_in_the_way_stops_everything(cli, tmp_path, name):
    (tmp_path / name).write_text("mine")
    done = cli("init", tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert f"already holds {name}" in done.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "mine"}


def test_a_story_is_drafted_from_a_manuscript_and_overwrites_nothing(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent))
    (tmp_path / "book.md").write_text("Ilka smiled. Ilka had grey eyes.")
    done = cli("init", "--from", "book.md", cwd=tmp_path)
    assert commands(done) == ["readerloop continuity book.md --story story.yaml"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["book.md", "story.yaml"]
    draft = (tmp_path / "story.yaml").read_text()
    again = cli("init", "--from", "book.md", cwd=tmp_path)
    assert (again.returncode, (tmp_path / "story.yaml").read_text()) == (2, draft)
