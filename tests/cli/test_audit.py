import json

import pytest

FAILS_LATE = """
from readerloop.starter.method import MyMethod

class Mine(MyMethod):
    def observe(self, feedback):
        print("chatter")
        if feedback.chapter > 15:
            raise OSError("no credit")
        super().observe(feedback)
"""


@pytest.mark.slow
def test_a_fault_exits_with_1_and_shows_its_events(cli):
    done = cli("audit", "ignores_retraction", "--max-calls", 800)
    assert done.returncode == 1
    assert "up to 800" in done.stderr
    assert "error behavioral_scar_rate: A retracted event still changes" in done.stdout
    assert " retract ana " in done.stdout


@pytest.mark.slow
def test_a_method_that_fails_partway_exits_with_2_and_keeps_its_figures(cli, tmp_path):
    (tmp_path / "mine.py").write_text(FAILS_LATE)
    done = cli("audit", "mine.py:Mine", "--format", "json", "--out", "run", cwd=tmp_path)
    result = json.loads(done.stdout)
    assert (done.returncode, result["passed"]) == (2, False)
    assert "mine.py:8: method mine.py:Mine, in observe" in done.stderr
    assert {row["subject"] for row in result["results"]} == {"mine.py:Mine"}
    assert result["results"][0]["value"] == 1
    assert json.loads((tmp_path / "run" / "result.json").read_text()) == result
