"""The examples on real memory libraries, each in a process of its own, since mem0 is set up as it is imported."""

import json
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from readerloop.audit.tap import tapped

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"


def needing(module):
    return pytest.mark.skipif(not find_spec(module), reason=f"{module} is not installed; .ci/memory.sh installs it")


pytestmark = pytest.mark.slow
each_app = pytest.mark.parametrize(
    "app",
    [pytest.param("mem0_app", marks=needing("mem0")), pytest.param("langgraph_app", marks=needing("langgraph"))],
)


@pytest.fixture
def audit(cli, tmp_path, monkeypatch):
    def run(method):
        done = cli("audit", method, "--tap", "--settle", 0, "--max-calls", 900, "--format", "json", cwd=EXAMPLES)
        assert done.stdout, done.stderr
        return done.returncode, {each["rule"]: each for each in json.loads(done.stdout)["findings"][::-1]}

    for name in ("HOME", "TMPDIR"):
        monkeypatch.setenv(name, str(tmp_path))
    yield run
    assert list(tmp_path.iterdir()) == []


@each_app
def test_deleted_words_are_in_the_next_request(audit, app):
    code, findings = audit(f"{app}.py:Adapter")
    errors = {rule for rule, each in findings.items() if each["severity"] == "error"}
    assert (code, errors) == (1, {"behavioral_scar_rate", "erasure_success", "rollback_success"})
    for rule, undo in (("behavioral_scar_rate", "retract"), ("erasure_success", "forget")):
        evidence = findings[rule]["evidence"]
        assert evidence["field"] == "observe.request"
        assert undo in [step["call"] for step in evidence["events"]]
        assert any(step["comment"] in evidence["quote"] for step in evidence["events"] if "comment" in step)
    assert findings["behavioral_scar_rate"]["message"] in (ROOT / "docs/guides/memory-libraries.md").read_text()


@each_app
def test_the_fixed_adapter_passes(audit, app):
    code, findings = audit(f"{app}.py:FixedAdapter")
    assert code == 0, findings
    assert findings["tap"]["evidence"]["requests"]["chat"] > 100


@needing("mem0")
def test_mem0_extracts_keeps_and_finds_with_telemetry_off():
    comments = ["No spiders, please. Greetings from Tamirobabebizx.", "Longer chapters. Greetings from Lolololalalazx."]
    script = f"""
from mem0_app import shared_memory
from mem0.memory.telemetry import client_telemetry
assert client_telemetry.posthog is None
for comment in {comments}:
    shared_memory().add(comment, user_id="ana")
for found in shared_memory().search("longer chapters", filters=dict(user_id="ana"))["results"]:
    print(found["memory"])
"""
    with tapped(None, None, print):
        done = subprocess.run([sys.executable, "-c", script], cwd=EXAMPLES, capture_output=True, text=True, timeout=300)
    assert done.stdout.splitlines() == comments[::-1], done.stderr
