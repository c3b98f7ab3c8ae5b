"""Starting, stopping, and workers that share a store."""

import json
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import pytest

from readerloop import Engine, InputError, Story
from readerloop.service.server import listen, url_of

MODEL = "--base-url http://127.0.0.1:1/v1 --model any"
WORKERS = ["1", pytest.param("2", marks=pytest.mark.slow)]


@pytest.fixture
def refusal(cli, story_file, tmp_path, monkeypatch):
    """The one line with which `serve` refuses these arguments."""
    monkeypatch.delenv("READERLOOP_TOKEN", raising=False)

    def run(*args, story=("--story", story_file)):
        done = cli("serve", "--port", 0, *story, *args, cwd=tmp_path)
        assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1), done.stderr
        assert not (tmp_path / "readers.db").exists()
        return done.stderr

    return run


def has_closed_its_port(server):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", httpx.URL(server.url).port)) != 0


@pytest.mark.parametrize(
    ("args", "said"),
    [
        ("--sandbox --store other.db", "no --store"),
        ("--sandbox --workers 2", "Leave out --workers"),
        ("--model any", "--base-url and --model"),
        ("--story absent.yaml", "absent.yaml"),
        ("--host 0.0.0.0", "READERLOOP_TOKEN"),
        pytest.param(f"--read {MODEL} --store sqlite://", "in memory", marks=pytest.mark.slow),
        pytest.param("--store sqlite:// --workers 2", "in memory", marks=pytest.mark.slow),
        pytest.param("--base-url ftp:// --model any --workers 2", "base URL", marks=pytest.mark.slow),
    ],
)
def test_options_that_cannot_work_are_refused(refusal, args, said):
    assert said in refusal(*args.split())


@pytest.mark.parametrize(
    ("args", "said"),
    [
        ("--read", "needs a chat model"),
        (f"--read {MODEL} --sandbox", "Leave out --sandbox"),
        (f"--read {MODEL} --public-url https://read.example", "READERLOOP_TOKEN"),
        ("--daily-cap 5", "Add --read"),
        ("--holdout 1", "holdout is 1"),
        ("--words 3", "words is 3"),
    ],
)
def test_options_for_chapters_are_checked(cli_in_process, story_file, tmp_path, monkeypatch, args, said):
    monkeypatch.delenv("READERLOOP_TOKEN", raising=False)
    monkeypatch.chdir(tmp_path)
    done = cli_in_process("serve", "--port", 0, "--story", story_file, *args.split())
    assert (done.returncode, said in done.stderr, list(tmp_path.iterdir())) == (2, True, [])


def test_a_story_is_needed_outside_a_sandbox(refusal):
    assert "--story is missing" in refusal(story=())


def test_a_token_that_cannot_be_sent_is_refused_without_being_shown(refusal, monkeypatch):
    monkeypatch.setenv("READERLOOP_TOKEN", "sésame")
    said = refusal()
    assert ("READERLOOP_TOKEN" in said, "sésame" in said) == (True, False)


@pytest.mark.parametrize("workers", WORKERS)
@pytest.mark.slow
def test_a_port_in_use_is_refused(refusal, workers):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in refusal("--port", taken.getsockname()[1], "--workers", workers)


@pytest.mark.slow
@pytest.mark.parametrize("workers", WORKERS)
def test_a_newer_store_is_refused_untouched(refusal, tmp_path, workers):
    path = tmp_path / "newer.db"
    Engine(Story(), f"sqlite:///{path}").close()
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE readerloop_version SET version_num = '999'")
    before = path.read_bytes()
    assert "Upgrade" in refusal("--store", f"sqlite:///{path}", "--workers", workers)
    assert path.read_bytes() == before


def test_a_missing_extra_gives_the_command_that_installs_it():
    program = "import sys; sys.modules['uvicorn'] = None; from readerloop.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", program, "serve", "--sandbox"], capture_output=True, text=True)
    assert (done.returncode, 'install "readerloop[serve]"' in done.stderr) == (2, True)


@pytest.mark.slow
@pytest.mark.parametrize("workers", WORKERS)
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT], ids=["SIGTERM", "Ctrl-C"])
def test_a_signal_stops_it_cleanly(serve, story_file, workers, number):
    server = serve("--story", story_file, "--workers", workers)
    server.call("observe", event_id="e", reader="ana", chapter=1, comment="Too slow.")
    assert server.stop(number) == 0
    assert server.log == f"Listening on {server.url} (no token). Ctrl-C stops it.\n"
    assert has_closed_its_port(server)


@pytest.mark.slow
def test_workers_do_not_outlive_a_killed_parent(serve, story_file):
    server = serve("--story", story_file, "--workers", 2)
    server.stop(signal.SIGKILL)
    deadline = time.monotonic() + 30
    while not has_closed_its_port(server):
        assert time.monotonic() < deadline
        time.sleep(0.1)


@pytest.mark.slow
def test_workers_share_a_store(serve, story_file, database_url):
    server = serve("--story", story_file, "--store", database_url, "--workers", 3)
    server.client.headers["Connection"] = "close"  # so that each request may reach another worker
    untouched = server.call("plan", reader="ana", chapter=2)

    def plans():
        return list(pool.map(lambda _: server.call("plan", reader="ana", chapter=2), range(24)))

    def claim(number):
        return server.post("observe", event_id="e", reader="ana", chapter=1, wants={"pace": 1}, words=number)

    with ThreadPoolExecutor(12) as pool:
        assert sorted(reply.status_code for reply in pool.map(claim, range(24))) == [200] + [409] * 23
        first, *others = plans()
        assert first != untouched
        assert others == [first] * 23
        server.call("forget", reader="ana")
        assert plans() == [untouched] * 24


def test_an_offer_to_upgrade_to_http_2_is_ignored(serve):
    server = serve("--sandbox")
    offer = {
        "Connection": "Upgrade, HTTP2-ServiceSettings",
        "Upgrade": "h2c",
        "HTTP2-ServiceSettings": "AAMAAABkAAQCAAAAAAIAAAAA",
    }
    body = {"reader": "ana", "chapter": 2}
    for content in (json.dumps(body), iter([json.dumps(body).encode()])):  # with a length, and in chunks
        assert server.client.post("/v1/plan", content=content, headers=offer).json() == server.call("plan", **body)
    assert len(server.log.splitlines()) == 1


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "[::]", "", "0", "192.0.2.1", "127.0.0.1.example"])
def test_without_a_token_other_addresses_are_refused_before_any_use_of_the_network(host, monkeypatch):
    for name in ("getaddrinfo", "create_server"):
        monkeypatch.delattr(socket, name)
    with pytest.raises(InputError, match="READERLOOP_TOKEN"):
        listen(host, 0, has_token=False)


def test_localhost_is_the_address_that_clients_try():
    with listen("localhost", 0, has_token=False) as listener:
        assert url_of(listener) == f"http://127.0.0.1:{listener.getsockname()[1]}"
