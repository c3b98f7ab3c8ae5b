"""Chapters over HTTP: written once, behind nothing that matters more, and safe from failures and stops."""

import asyncio
import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

import pytest

from readerloop import InputError, ServerError
from readerloop.service import ServiceSettings, writers
from readerloop.service.calls import open_calls
from readerloop.service.protocol import OBSERVE
from readerloop.service.stories import ServedStory
from tests.service.test_calls import wait_until

STORY = {"title": "Tides", "contexts": ["court"], "characters": [{"name": "Tobias", "status": "dead"}]}
SOUND, BROKEN = "The quinces lay on the quay.", "Tobias opened the door."
NO_WISHES = {"wishes": [], "threads": [], "demands": [], "tone": 0, "irony": 0}


class Model:
    """Gives one draft for each release of `turns`, and answers all else at once."""

    def __init__(self, fake_chat):
        self.options = "--base-url", fake_chat.url, "--model", "any"
        self.turns, self.text, self.jobs = threading.Semaphore(0), SOUND, []
        fake_chat.reply(self._answer)

    def _answer(self, body):
        if "response_format" in body:
            self.jobs.append("reading")
            return NO_WISHES
        self.jobs.append("draft")
        assert self.turns.acquire(timeout=60)
        return self.text


@pytest.fixture
def model(fake_chat):
    model = Model(fake_chat)
    yield model
    model.turns.release(100)


@pytest.fixture
def calls(model, fake_chat):
    chat = {"base_url": fake_chat.url, "model": "any"}
    settings = ServiceSettings(stories=(ServedStory(STORY),), store=None, token=None, chat=chat, concurrency=1)
    with open_calls(settings) as [only]:
        yield only


async def begun(calls, *readers):
    """A task for each reader's first chapter, once all hold their leases."""
    tasks = []
    for reader in readers:
        tasks.append(asyncio.create_task(calls.write(reader, 1)))
        await asyncio.to_thread(wait_until, lambda reader=reader: calls.engine.store.chapters.listed(reader))
    return tasks


def sent(server, **body):
    connection = HTTPConnection(server.url.removeprefix("http://"), timeout=60)
    connection.request("POST", "/v1/write", json.dumps(body))
    return closing(connection)


def test_a_full_queue_refuses_only_new_chapters(calls, model, monkeypatch):
    monkeypatch.setattr(writers, "MOST_WRITERS", 3)

    async def crowd():
        model.turns.release()
        stored = await calls.write("ana", 1)
        waiting = await begun(calls, "bo", "cy", "di")
        sharing = [asyncio.create_task(calls.write("bo", 1)) for _ in range(50)]
        with pytest.raises(ServerError, match="3 chapters are already waiting"):
            await calls.write("ed", 1)
        with pytest.raises(InputError, match="cuort"):
            await calls.write("bo", 1, "cuort")
        assert await calls.write("ana", 1, again=True) == stored
        await calls.answer(OBSERVE, OBSERVE.request(event_id="e", reader="ana", chapter=1, comment="Too slow."))
        assert not any(task.done() for task in waiting + sharing)
        model.turns.release(3)
        assert await asyncio.gather(*sharing) == [await waiting[0]] * 50
        await asyncio.gather(*waiting)

    asyncio.run(crowd())
    assert sorted(model.jobs) == ["draft"] * 4 + ["reading"]


def test_a_drafts_limits_are_checked_before_the_next_draft_begins(calls, model):
    limit = {"kind": "limit", "subject": "spiders"}
    calls.engine.observe({"event_id": "e", "reader": "ana", "chapter": 0, "wishes": [limit]})

    async def crowd():
        waiting = await begun(calls, "ana")
        await asyncio.to_thread(wait_until, lambda: model.jobs)
        waiting += await begun(calls, "bo", "cy")
        model.turns.release(3)
        await asyncio.gather(*waiting)

    asyncio.run(crowd())
    assert model.jobs == ["draft", "reading", "draft", "draft"]


def test_a_reader_forgotten_in_the_queue_costs_no_call_and_does_not_return(calls, model):
    async def crowd():
        [first] = await begun(calls, "ana")
        await asyncio.to_thread(wait_until, lambda: model.jobs)
        [second] = await begun(calls, "bo")
        calls.engine.forget("bo")
        model.turns.release(2)
        await first
        with pytest.raises(ServerError, match="forgotten"):
            await second

    asyncio.run(crowd())
    assert (model.jobs, calls.engine.store.chapters.listed("bo")) == (["draft"], [])


def test_two_requests_to_write_again_make_one_draft(calls, model):
    async def twice():
        model.text = BROKEN
        model.turns.release()
        held = await calls.write("ana", 1)
        assert (held.status, await calls.write("ana", 1)) == ("held", held)
        both = asyncio.gather(*(calls.write("ana", 1, again=True) for _ in range(2)))
        await asyncio.to_thread(wait_until, lambda: len(model.jobs) == 2)
        model.turns.release(2)
        return [each.attempts for each in await both]

    assert (asyncio.run(twice()), len(model.jobs)) == ([2, 2], 2)


@pytest.mark.slow
def test_a_failing_model_is_a_503_that_leaks_nothing_and_a_client_may_leave(serve, story_file, fake_chat, monkeypatch):
    monkeypatch.setenv("READERLOOP_API_KEY", "sk-the-secret-key")
    server = serve("--story", story_file, "--base-url", fake_chat.url, "--model", "any", "--words", 123)
    wish = {"kind": "focus", "subject": "zanzibarite", "direction": 1}
    server.call("observe", event_id="e", reader="ana", chapter=0, wishes=[wish])
    fake_chat.respond(400, {"error": "sk-the-secret-key may not ask for zanzibarite"})
    failed = server.post("write", reader="ana", chapter=1)
    assert all(word in str(fake_chat.requests[0].body) for word in ("zanzibarite", "123"))
    assert (failed.status_code, "secret" in failed.text) == (503, False)
    assert "no chapter can be written" in server.client.get("/health").json()["detail"]
    missing = server.post("chapter", reader="ana", chapter=1)
    assert (missing.status_code, "no such chapter" in missing.text) == (404, True)

    model = Model(fake_chat)
    with sent(server, reader="ana", chapter=1):
        wait_until(lambda: model.jobs)
    assert server.post("chapter", reader="ana", chapter=1).status_code == 404
    model.turns.release()
    wait_until(lambda: server.post("chapter", reader="ana", chapter=1).is_success)
    chapter = server.call("write", reader="ana", chapter=1)
    assert (chapter["text"], model.jobs) == (SOUND, ["draft"])
    assert set(chapter) == set(
        server.client.get("/openapi.json").json()["components"]["schemas"]["Chapter"]["properties"]
    )
    assert server.client.get("/health").json() == {"status": "ok"}
    assert [word in server.log for word in ("rejected", "secret", "zanzibarite", "Traceback")] == [True] + [False] * 3


@pytest.mark.slow
def test_two_workers_make_one_call(serve, story_file, database_url, model):
    server = serve("--story", story_file, "--store", database_url, "--workers", 2, *model.options)
    server.client.headers["Connection"] = "close"  # so that each request may reach another worker
    with ThreadPoolExecutor(16) as pool:
        replies = [pool.submit(server.call, "write", reader="ana", chapter=1) for _ in range(16)]
        wait_until(lambda: model.jobs)
        assert {server.post("chapter", reader="ana", chapter=1).status_code for _ in range(20)} == {404}
        model.turns.release(16)
    assert [reply.result() for reply in replies] == [server.call("chapter", reader="ana", chapter=1)] * 16
    assert model.jobs == ["draft"]


@pytest.mark.slow
def test_kills_lose_nothing_that_was_acknowledged():
    script = Path(__file__).parents[2] / "benchmarks" / "serve_kills.py"
    done = subprocess.run([sys.executable, script, "--kills", "2", "--no-rewrite"], capture_output=True, text=True)
    assert (done.returncode, "half chapters: 0" in done.stdout) == (0, True), done.stdout + done.stderr
