"""The examples as a user runs them, and the engine through its own server."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from readerloop.bench.run import run_bench
from readerloop.starter import example_story

EXAMPLES = Path(__file__).parent.parent / "examples"
CLEAN = {
    "feedback_arrival": 1,
    "rollback_success": 1,
    "behavioral_scar_rate": 0,
    "contamination_leakage": 0,
    "expiry_success": 1,
    "scope_containment": 1,
    "erasure_success": 1,
}


def assert_clean(done, **more):
    assert done.returncode == 0, done.stdout + done.stderr
    values = {row["metric"]: row["value"] for row in json.loads(done.stdout)["results"]}
    assert {metric: values[metric] for metric in CLEAN | more} == pytest.approx(CLEAN | more)


def own_tests(folder):
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)


def test_the_prompt_app_audits_clean(cli):
    assert_clean(cli("audit", "prompt_app.py:Adapter", "--format", "json", cwd=EXAMPLES))


@pytest.mark.slow
def test_the_prompt_apps_own_test_passes_until_the_app_is_broken(tmp_path):
    folder = shutil.copytree(EXAMPLES, tmp_path / "app")
    done = own_tests(folder)
    assert done.returncode == 0, done.stdout
    app = folder / "prompt_app.py"
    app.write_text(app.read_text().replace("{})[key] = None", "{})"))
    done = own_tests(folder)
    assert done.returncode == 1
    assert "behavioral_scar_rate" in done.stdout


@pytest.fixture
def node_url():
    if not shutil.which("node"):
        pytest.skip("Node.js is not installed")
    with subprocess.Popen(
        ["node", EXAMPLES / "node-service/server.js", "0"], stdout=subprocess.PIPE, text=True
    ) as node:
        try:
            yield node.stdout.readline().removeprefix("Listening on ").strip()
        finally:
            node.kill()


@pytest.mark.slow
def test_the_node_service_audits_clean(cli, node_url):
    assert_clean(cli("audit", node_url, "--format", "json"))


@pytest.mark.slow
def test_the_engine_audits_clean_through_its_server(cli, serve, monkeypatch):
    monkeypatch.setenv("READERLOOP_TOKEN", "a-token-for-this-test")
    server = serve("--sandbox", token="a-token-for-this-test")
    assert server.post("reset", story=example_story().to_dict()).status_code == 200
    done = cli("audit", server.url, "--format", "json")
    assert_clean(done, no_reranking_compliance=1)
    result = json.loads(done.stdout)
    assert {each["severity"] for each in result["findings"]} <= {"note"}
    assert all(row["value"] is not None for row in result["results"])


@pytest.mark.slow
def test_the_engine_scores_the_same_through_its_server(serve):
    url = serve("--sandbox").url
    result = run_bench(example_story(), [url, "engine"], scenarios=["canon_pressure"], readers=12, chapters=10)
    assert result.passed, result.findings
    assert result.figure("story_consistency", url).value == 1
    assert result.figure("ncfu", url).value == pytest.approx(result.figure("ncfu", "engine").value, abs=0.005)
