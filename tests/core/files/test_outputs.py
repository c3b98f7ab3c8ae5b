import json
import os
import sqlite3

import pytest
from typer.testing import CliRunner

from readerloop import InputError
from readerloop.cli import app
from readerloop.core.files import write_atomic
from readerloop.starter import FOLDER

BENCH = ["bench", "no_update", "--scenario", "explicit", "--readers", "12", "--sample", "0", "--workers", "1"]
CHECK = ["check", FOLDER / "plan.yaml", "--story", FOLDER / "story.yaml"]
REAL_LOG = "reader,chapter,arm,scenario\nana,1,oracle,explicit\n"


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False).exit_code


def refuses(folder, cause, *words):
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    with pytest.raises(InputError, match=cause):
        run(*words)
    assert {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()} == before


def test_fit_leaves_a_store_and_a_written_world_alone_before_it_reads_the_log(tmp_path):
    with sqlite3.connect("readers.db") as database:
        database.execute("create table readers (id)")
    (tmp_path / "mine.json").write_text('{"format_version": 1, "name": "mine"}')
    for name in ("readers.db", "mine.json"):
        refuses(tmp_path, "not a world that fit made.*--force", "fit", "no-such-log.csv", "--out", name)


def test_an_input_is_not_replaced_even_by_force(tmp_path):
    (tmp_path / "views.csv").write_text(REAL_LOG)
    (tmp_path / "link.json").symlink_to("views.csv")
    refuses(tmp_path, "an input", "fit", "views.csv", "--out", "link.json", "--force")


@pytest.mark.parametrize("suffix", ["csv", "tsv.gz", "jsonl", "jsonl.gz", "parquet"])
def test_an_export_replaces_an_export_and_no_other_log(tmp_path, suffix):
    log = tmp_path / f"views.{suffix}"
    log.write_text(REAL_LOG)
    refuses(tmp_path, "not a log that bench exported", *BENCH, "--export-log", log)
    assert run(*BENCH, "--export-log", log, "--force") == 0
    first = log.read_bytes()
    assert run(*BENCH, "--export-log", log, "--seed", 1) == 0
    assert log.read_bytes() != first


def test_an_export_that_real_rows_were_added_to_is_kept(tmp_path):
    run(*BENCH, "--export-log", "views.csv")
    with (tmp_path / "views.csv").open("a") as file:
        file.write("ana,1,2026-01-01T00:00:00Z,oracle,explicit\n")
    refuses(tmp_path, "not a log that bench exported", *BENCH, "--export-log", "views.csv")


def test_a_run_is_replaced_by_its_own_command_alone(tmp_path):
    assert run(*BENCH, "--out", "run") == run(*BENCH, "--out", "run") == 0
    (tmp_path / "1.txt").write_text("Benno opened the door.")
    (tmp_path / "views.csv").write_text(REAL_LOG)
    continuity = ["continuity", "1.txt", "--story", FOLDER / "story.yaml"]
    for words in (CHECK, continuity, ["audit", "engine"], ["score", "views.csv"]):
        refuses(tmp_path, "is a run of bench", *words, "--out", "run")
    assert run(*CHECK, "--out", "run", "--force") == 0
    assert json.loads((tmp_path / "run/result.json").read_text())["command"] == "check"


@pytest.mark.parametrize(
    ("name", "text", "words", "cause"),
    [
        ("result.json", '{"command": "check", "mine": 1}', CHECK, "not a run of check"),
        ("replays.jsonl", '{"game": 1}\n', ["audit", "engine"], "not from an audit"),
        ("replays.jsonl", '{"format_version": 1, "nonce": "a"}\n', CHECK, "a run of audit"),
        ("unfinished/explicit.npz", "PK", CHECK, "unfinished run of bench"),
    ],
)
def test_a_strange_file_or_an_unfinished_run_is_kept(tmp_path, name, text, words, cause):
    (tmp_path / "run" / name).parent.mkdir(parents=True)
    (tmp_path / "run" / name).write_text(text)
    refuses(tmp_path, cause, *words, "--out", "run")


def test_bench_keeps_a_users_own_unfinished_folder(tmp_path):
    (tmp_path / "unfinished").mkdir()
    (tmp_path / "unfinished/chapter-9.md").write_text("A draft.")
    assert run(*BENCH, "--out", ".") == 0
    assert [path.name for path in (tmp_path / "unfinished").iterdir()] == ["chapter-9.md"]


def test_makes_parents_and_leaves_only_the_file(tmp_path):
    write_atomic(tmp_path / "a/b/c.txt", "été\n")
    assert [(path.name, path.read_bytes()) for path in (tmp_path / "a/b").iterdir()] == [("c.txt", "été\n".encode())]


def test_keeps_links_and_permissions(tmp_path):
    (tmp_path / "real").touch(mode=0o600)
    (tmp_path / "link").symlink_to("real")
    write_atomic(tmp_path / "link", "new")
    assert (tmp_path / "real").read_text() == "new"
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600


def test_a_full_disk_leaves_the_old_file(tmp_path, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "a").write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(InputError, match="No space left"):
        write_atomic(tmp_path / "a", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("name", [".", "file/below"])
def test_a_bad_place_is_an_input_error(tmp_path, name):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="cannot write"):
        write_atomic(tmp_path / name, "text")
