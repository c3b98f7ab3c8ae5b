"""Small books with one fault or none, as the command meets them. The cases are model-written and model-labelled."""

import json
from pathlib import Path

import pytest

CASES = json.loads(Path(__file__).with_name("manuscripts.json").read_text(encoding="utf-8"))
SEVERITIES = {"error": ("error",), "flag": ("error", "warning"), "clean": ("error", "warning")}


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_a_fault_is_quoted_and_an_innocent_book_is_clean(cli_in_process, tmp_path, case):
    for name, text in case["files"].items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    done = cli_in_process(*case["args"], "--format", "json", cwd=tmp_path)
    found = [each for each in json.loads(done.stdout)["findings"] if each["severity"] in SEVERITIES[case["expect"]]]
    if case["expect"] == "clean":
        assert (done.returncode, found) == (0, [])
    else:
        assert done.returncode in ((1,) if case["expect"] == "error" else (0, 1))
        assert any(case["quote"] in each["message"] for each in found), found
