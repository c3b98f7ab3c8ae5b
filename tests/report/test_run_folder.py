import re
from pathlib import Path

import pytest

from readerloop import InputError
from readerloop.report import render
from readerloop.report.run_folder import load_run

SAVED = Path(__file__).with_name("saved_run")
"""A run of format version 1. It must always open, so never write it again."""
HEAD = '{"format_version": 1, "command": "check", "passed": true'


@pytest.mark.parametrize("form", ["text", "json", "markdown", "junit", pytest.param("html", marks=pytest.mark.slow)])
def test_a_run_of_version_1_opens(form):
    assert load_run(SAVED) == load_run(SAVED / "result.json")
    assert "moving_average" in render(load_run(SAVED), form)


def test_output_that_a_shell_saved_as_utf_16_opens(tmp_path):
    (tmp_path / "out.json").write_text(HEAD + "}", encoding="utf-16")
    assert load_run(tmp_path / "out.json").passed


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("plain words", "not JSON"),
        (HEAD, "cut off"),
        ("[]", "not a result"),
        ('{"command": "check", "passed": true}', "format_version is missing"),
        ('{"format_version": 2, "novel": 1}', "format_version 2, and this readerloop reads version 1. Upgrade"),
        (HEAD + ', "results": [{"subject": "a"}]}', "results.0.metric is missing"),
        (HEAD + ', "settings": {"a": NaN}}', "NaN"),
        (HEAD + ', "settings": {"a": 1e999}}', "1e999"),
        (HEAD + ', "settings": {"a": ' + "[" * 300 + "]" * 300 + "}}", "too deeply"),
        ("[" * 100_000, "too deeply"),
    ],
    ids=range(10),
)
def test_a_broken_file_is_named_with_its_fault(tmp_path, text, message):
    (tmp_path / "result.json").write_text(text)
    with pytest.raises(InputError, match=f"result.json.*{re.escape(message)}"):
        load_run(tmp_path)


def test_an_interrupted_run_points_to_resume(tmp_path):
    (tmp_path / "unfinished").mkdir()
    with pytest.raises(InputError, match="--resume"):
        load_run(tmp_path)
