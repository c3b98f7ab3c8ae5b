"""A store or a chat model that is slow, down, and back again."""

import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing

import anyio
import pytest

from readerloop import Engine, ServerError
from readerloop.engine.arguments import Reader
from readerloop.service import ServiceSettings, calls, queues
from readerloop.service.protocol import MEMBERS
from readerloop.service.stories import ServedStory
from readerloop.story import load_story

EVENT = {"event_id": "e", "reader": "ana", "chapter": 1, "comment": "Too slow, zanzibarite."}
SANDBOX = ServiceSettings(stories=(ServedStory({}),), store=None, token=None, chat=None)


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def door():
    with calls.open_calls(SANDBOX) as [only]:
        yield only


def test_a_store_that_hangs_is_unhealthy_and_holds_one_thread(door, monkeypatch):
    pings, answered = [], threading.Event()
    monkeypatch.setattr(Engine, "ping", lambda engine: pings.append(engine) or answered.wait())
    monkeypatch.setattr(calls, "HEALTH_SECONDS", 0.05)

    async def ask():
        while_hung = [await door.is_healthy() for _ in range(3)]
        answered.set()
        monkeypatch.setattr(calls, "HEALTH_SECONDS", 30)
        return while_hung, await door.is_healthy()

    assert anyio.run(ask) == ([False] * 3, True)
    assert len(pings) == 1


def test_a_request_that_waited_too_long_is_not_begun(door, monkeypatch):
    monkeypatch.setattr(queues, "QUEUE_SECONDS", -1)
    forget = next(member for member in MEMBERS if member.name == "forget")
    with pytest.raises(ServerError, match="waited"):
        anyio.run(door.answer, forget, Reader(reader="ana"))


@pytest.mark.slow
def test_a_locked_file_holds_up_only_writes(serve, story_file):
    server = serve("--story", story_file)
    with closing(sqlite3.connect(server.folder / "readers.db")) as other, ThreadPoolExecutor(12) as pool:
        other.execute("BEGIN IMMEDIATE")
        writes = [pool.submit(server.post, "observe", **EVENT) for _ in range(12)]
        for _ in range(20):
            server.call("plan", reader="ana", chapter=2)
        assert server.client.get("/health").is_success
        assert not any(write.done() for write in writes)
        assert next(as_completed(writes)).result().status_code == 503
        other.rollback()
    assert "wishes" in server.call("observe", **EVENT)


@pytest.mark.slow
def test_a_database_that_goes_down_gives_503_and_recovers(serve, story_file, own_postgres):
    server = serve("--story", story_file, "--store", own_postgres.url)
    server.call("observe", **EVENT)
    before = server.call("plan", reader="ana", chapter=3)
    own_postgres.stop()
    replies = [
        server.post("observe", **EVENT | {"event_id": "lost", "wants": {"humor": 1}}),
        server.post("plan", reader="ana", chapter=3),
        server.post("forget", reader="ana"),
        server.client.get("/health"),
    ]
    own_postgres.start()
    assert [(reply.status_code, reply.headers["Retry-After"]) for reply in replies] == [(503, "1")] * 4
    assert server.client.get("/health").is_success
    assert server.call("plan", reader="ana", chapter=3) == before
    assert "zanzibarite" not in server.log
    assert "Traceback" not in server.log


@pytest.mark.slow
def test_a_chat_model_that_hangs_holds_up_only_its_own_work_and_a_stop_releases_its_chapters(
    serve, story_file, sqlite_url, fake_chat
):
    model = "--base-url", fake_chat.hang().url, "--model", "any", "--concurrency", 2
    server, readers = serve("--story", story_file, "--store", sqlite_url, *model), ["ana", "bo", "cy"]
    with Engine(load_story(story_file), sqlite_url) as engine, ThreadPoolExecutor(51) as pool:

        def leased():
            return [any(row.is_being_written for row in engine.store.chapters.listed(each)) for each in readers]

        waiting = [pool.submit(server.post, "write", reader=reader, chapter=1) for reader in readers]
        waiting += [pool.submit(server.post, "observe", **EVENT | {"reader": f"r{number}"}) for number in range(48)]
        wait_until(lambda: len(fake_chat.requests) >= 4 and all(leased()))
        server.call("observe", event_id="rated", reader="r0", chapter=1, rating=2)
        server.call("plan", reader="r0", chapter=2)
        assert server.client.get("/health").is_success
        assert not any(each.done() for each in waiting)
        server.process.terminate()
        assert server.process.wait(30) == 0
        assert ([each.result().status_code for each in waiting[:4]], any(leased())) == ([503] * 4, False)
    assert len(fake_chat.requests) == 4
    assert "zanzibarite" not in server.log
    assert "Traceback" not in server.log


@pytest.mark.parametrize("workers", [1, pytest.param(2, marks=pytest.mark.slow)])
@pytest.mark.slow
def test_a_chat_model_that_fails_every_call_shows_in_the_log_and_in_health(serve, story_file, fake_chat, workers):
    options = ("--max-tokens", 77, "--token-field", "max_completion_tokens", "--body", "top_k=5", "--workers", workers)
    server = serve("--story", story_file, "--base-url", fake_chat.url, "--model", "any", *options)
    server.client.headers["Connection"] = "close"  # so that each request may reach another worker

    def health_after(event_id):
        server.call("observe", **EVENT | {"event_id": event_id})
        [health] = {server.client.get("/health").raise_for_status().text for _ in range(8)}
        return health

    fake_chat.respond(404, {"error": "no such model"}).respond(404, {"error": f"cannot do {EVENT['comment']}"})
    fake_chat.reply({"wishes": [], "threads": [], "demands": [], "tone": 0, "irony": 0}).respond(401)
    for event_id in "ab":
        assert "fails every call (rejected)" in health_after(event_id)
    assert ("no such model" in server.log, "zanzibarite" in server.log) == (True, False)
    assert ["degraded" in health_after(event_id) for event_id in "cdef"] == [False, False, False, True]
    assert fake_chat.requests[0].body.items() >= {"max_completion_tokens": 77, "top_k": 5}.items()
