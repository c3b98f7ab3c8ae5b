"""`--max-calls`, against a server that counts."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from readerloop import Engine, InputError, run_bench
from readerloop.bench.call_counts import calls
from readerloop.bench.experiment import Experiment
from readerloop.methods.loading import as_method
from readerloop.methods.meter import Meter
from readerloop.sim.scenarios import SCENARIOS
from readerloop.sim.world import load_world
from readerloop.starter import example_story


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        server, route = self.server, self.path.rpartition("/")[2]
        body, reply = json.loads(self.rfile.read(int(self.headers["Content-Length"]))), {}
        server.calls += 1
        if route == "reset":
            server.levels = {}
        elif route == "observe":
            wishes = {axis: 0.5 + 0.2 * way for axis, way in body.get("wants", {}).items()}
            server.levels.setdefault(body["reader"], {}).update(wishes)
        elif route == "state":
            reply = {"preferences": server.levels.get(body["reader"], {})}
        data = json.dumps(reply).encode()
        is_down = server.calls in server.down_at
        self.send_response(500 if is_down else 200 if route in ("reset", "observe", "state") else 404)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *args):
        pass


@pytest.fixture
def service():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.calls, server.down_at, server.url = 0, (), f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.slow
def test_a_run_fits_its_budget_and_resumes_within_a_scenario(service, tmp_path):
    said, options = [], {"max_calls": 1000, "chapters": 8}
    whole = run_bench(service.url, announce=said.append, **options)
    uninterrupted, service.calls, service.down_at = service.calls, 0, (300,)
    assert 500 < uninterrupted <= 1000
    assert "wide" in said[-1]
    assert whole.figure("ncfu", service.url).low is not None
    assert "--max-calls" in whole.figure("ncfu_blind", service.url).reason
    assert not run_bench(service.url, out=tmp_path, **options).passed
    assert run_bench(service.url, out=tmp_path, resume=True, **options) == whole
    assert service.calls <= min(1000, 1.2 * uninterrupted)


@pytest.mark.slow
def test_one_budget_covers_every_part_of_a_run(service, tmp_path):
    options = {"chapters": 4, "out": tmp_path, "resume": True}
    service.down_at = range(30, 600, 25)

    def insist():
        for _ in range(30):
            run_bench(service.url, max_calls=350, **options)

    with pytest.raises(InputError, match="are spent"):
        insist()
    assert service.calls == 350
    service.down_at = ()
    assert run_bench(service.url, max_calls=900, **options).passed


def test_what_the_user_set_is_kept_or_the_run_is_refused(service):
    with pytest.raises(InputError, match="--max-calls is 2,000"):
        run_bench(service.url, max_calls=2000, readers=500)
    assert service.calls == 0
    result = run_bench(Engine, max_calls=700, chapters=3, scenario=["drift"], require=["ncfu_blind>-9"])
    assert (list(result.settings["scenarios"]), result.passed) == (["drift"], True)


@pytest.mark.slow
@pytest.mark.parametrize("scenario", ["delayed", "retraction", "asking"])
def test_the_count_follows_from_the_design(scenario, monkeypatch):
    made = []
    monkeypatch.setattr(Meter, "spend", lambda self: made.append(1))
    result = run_bench(Engine, scenario=[scenario], readers=4, chapters=8, sample=0, max_calls=10**9)
    size = result.settings["shard_readers"]
    design = Experiment(example_story(), load_world(), (SCENARIOS[scenario],), (), 4, 8, 0, 0, shard_readers=size)
    assert 0.2 < len(made) / calls(design, as_method(Engine).instance(example_story()).members) <= 1
