"""What the first release saved opens whole.

`format1.tar.xz` holds that release's starter story and plan, a fitted world, and a run of each judging verb.
"""

import json
import tarfile
from pathlib import Path

import pytest
from typer.testing import CliRunner

from readerloop.cli import app

RUNS = {"bench": 0, "audit": 0, "check": 0, "continuity": 1, "score": 0, "fit.json": 0}


@pytest.fixture(autouse=True)
def saved(tmp_path, monkeypatch):
    with tarfile.open(Path(__file__).with_name("format1.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)


def run(command):
    return CliRunner().invoke(app, command.split())


@pytest.mark.parametrize(("name", "code"), RUNS.items())
def test_a_run_opens_whole(name, code):
    file = Path(name) if name.endswith(".json") else Path(name, "result.json")
    assert json.loads(run(f"report {name} --format json").stdout) == json.loads(file.read_bytes())
    for form in ("text", "markdown", "junit"):
        done = run(f"report {name} --format {form}")
        assert (done.exit_code, done.stderr) == (code, "")


@pytest.mark.parametrize(
    "command",
    [
        "bench moving_average --scenario explicit --readers 40 --chapters 6 --sample 0",
        "check plan.yaml",
        "continuity chapter6.txt",
    ],
)
def test_a_run_compares_with_one_of_today(command):
    verb = command.split()[0]
    run(f"{command} --story story.yaml --out today")
    done = run(f"compare {verb} today --format json")
    record = json.loads(done.stdout)
    assert done.exit_code == 0
    changes = [abs(row["value"]) for row in record["results"] if row["value"] is not None]
    assert max(changes) < 1e-6  # the simulator works in single precision
    assert record["settings"]["paired"] == (verb == "bench")


def test_a_fitted_world_runs():
    done = run("bench moving_average --world world.json --scenario explicit --readers 20 --sample 0 --format json")
    assert done.exit_code == 0
    assert any(row["metric"] == "dynamic_return" and row["value"] for row in json.loads(done.stdout)["results"])
