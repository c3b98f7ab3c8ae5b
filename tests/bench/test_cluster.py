import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psutil
import pytest
from distributed import Client

from readerloop import InputError, ServerError, Story
from readerloop.bench.run import run_bench

pytestmark = pytest.mark.slow

METHOD = """\
import os, random
from pathlib import Path
from step import STEP

class Mine:
    def __init__(self, story):
        self.tastes = {}

    def observe(self, feedback):
        once = Path(os.environ.get("DIE_ONCE", "."), "died")
        if feedback.chapter == 3 and "DIE_ONCE" in os.environ and not once.exists():
            once.touch()
            os.kill(os.getppid(), 9)  # the Dask worker
        for axis, direction in (feedback.wants or {}).items():
            self.tastes.setdefault(feedback.reader, {})[axis] = 0.5 + STEP * direction * random.random()

    def state(self, reader, chapter, context):
        return {"preferences": self.tastes.get(reader, {})}

class Broken(Mine):
    def state(self, reader, chapter, context):
        return 1 / 0
"""
OPTIONS = {"scenarios": ["explicit", "scoped", "drift", "crowd"], "readers": 100, "chapters": 6, "sample": 2}


def free_address():
    with closing(socket.create_server(("127.0.0.1", 0))) as listener:
        return f"tcp://127.0.0.1:{listener.getsockname()[1]}"


@pytest.fixture
def dask(tmp_path_factory):
    """Starts `dask ARGS` in an empty folder, where no method's file is."""
    folder, started = tmp_path_factory.mktemp("elsewhere"), []

    def start(*args, **environment):
        command = [sys.executable, "-m", "dask", *args, "--host", "127.0.0.1", "--no-dashboard"]
        with pytest.MonkeyPatch.context() as patch:
            for name, value in environment.items():
                patch.setenv(name, str(value))
            started.append(subprocess.Popen([*command, "--dashboard-address", "127.0.0.1:0"], cwd=folder))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def address(dask):
    address = free_address()
    dask("scheduler", "--port", address.rpartition(":")[2])
    Client(address, timeout=120, set_as_default=False).close()
    return address


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(METHOD)
    (tmp_path / "step.py").write_text("STEP = 0.3")
    (tmp_path / "other").mkdir()
    (tmp_path / "other/mine.py").write_text(METHOD)
    (tmp_path / "other/step.py").write_text("STEP = -0.3")
    return tmp_path


def test_a_cluster_gives_a_local_run_s_result_though_a_worker_is_killed(dask, address, project):
    workers = [dask("worker", address, "--nthreads", "2", "--no-nanny", DIE_ONCE=project) for _ in range(2)]
    with Client(address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=120)
    methods = ["mine.py:Mine", "other/mine.py:Mine", "mine:Mine", "mine.py:Broken", "engine"]
    remote = run_bench(Story(), methods, scheduler=address, **OPTIONS)
    assert -9 in [worker.poll() for worker in workers]
    local = run_bench(Story(), methods, **OPTIONS)
    assert [(there, here) for there, here in zip(remote.results, local.results, strict=True) if there != here][:3] == []
    assert remote.figure("ncfu", "other/mine.py:Mine").value < 0 < remote.figure("ncfu", "mine:Mine").value
    assert remote.settings == local.settings
    assert [each.message for each in remote.findings] == [each.message for each in local.findings]
    assert [each.path for each in remote.findings if each.rule == "method-failed"] == ["mine.py"]

    (project / "step.py").write_text("STEP = -0.3")  # a worker that lives on must not keep the old module
    del sys.modules["step"]
    again = run_bench(Story(), ["mine.py:Mine"], scheduler=address, **OPTIONS)
    assert again.figure("ncfu", "mine.py:Mine").value < 0 < remote.figure("ncfu", "mine.py:Mine").value


def test_a_cluster_without_workers_is_an_error_and_no_hang(address, monkeypatch):
    monkeypatch.setattr("readerloop.bench.cluster.WORKERLESS_SECONDS", 1)
    with pytest.raises(ServerError, match="no workers"):
        run_bench(Story(), ["engine"], scheduler=address, **OPTIONS)


def test_a_budget_promises_no_count_on_a_cluster():
    said = []

    def stop_after_the_quote(message):
        said.append(message)
        raise InputError("seen")

    with pytest.raises(InputError, match="seen"):
        run_bench(Story(), ["seed_table"], scheduler=free_address(), max_calls=5000, announce=stop_after_the_quote)
    assert said[0].endswith("no call is counted.")


def test_no_scheduler_is_a_clear_error(monkeypatch):
    monkeypatch.setattr("readerloop.bench.cluster._CONNECT_SECONDS", 1)
    with pytest.raises(InputError, match="no Dask scheduler answers"):
        run_bench(Story(), ["engine"], scheduler=free_address(), **OPTIONS)


def test_losing_the_scheduler_is_an_error_and_no_hang(dask, cli, tmp_path):
    address = free_address()
    scheduler = dask("scheduler", "--port", address.rpartition(":")[2])
    with ThreadPoolExecutor() as pool:
        with Client(address, timeout=120, set_as_default=False) as client:
            running = pool.submit(cli, "bench", "engine", "--scheduler", address, cwd=tmp_path)
            while not running.done() and not client.who_has():  # until it has shards, which no worker will run
                time.sleep(0.1)
        scheduler.kill()
        done = running.result()
    assert done.returncode == 2
    assert "was lost" in done.stderr.splitlines()[-1]
    assert "READERLOOP_DEBUG" not in done.stderr


@pytest.mark.slow
def test_the_documented_commands_listen_on_loopback_alone(tmp_path):
    page = (Path(__file__).parents[2] / "docs/guides/bench.md").read_text(encoding="utf-8")
    address = free_address()
    port = address.rpartition(":")[2]
    lines = [line.replace("8786", port) for line in page.splitlines() if line.startswith("dask ")]
    scheduler, worker = (line.removesuffix("&").split() for line in lines)
    assert all("--dashboard-address" in words for words in (scheduler, worker))
    commands = [*scheduler, "--port", port], worker
    started = [psutil.Popen([sys.executable, "-m", *words], cwd=tmp_path) for words in commands]
    try:
        with Client(address, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        processes = [each for parent in started for each in (parent, *parent.children(recursive=True))]
        sockets = [each for process in processes for each in process.net_connections() if each.status == "LISTEN"]
        assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}
    finally:
        for process in [each for parent in started for each in (*parent.children(recursive=True), parent)]:
            process.kill()
        psutil.wait_procs(started)
