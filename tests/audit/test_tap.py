"""The tap as the openai SDK meets it, and audits of apps whose only fault is in what they send."""

import asyncio
import json
import os
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from typing import Literal

import httpx
import numpy as np
import openai
import pytest
from pydantic import BaseModel, Field

from readerloop import InputError, run_audit
from readerloop.audit.tap import MAX_BODY, STAND_IN_KEY, tapped
from readerloop.report.outcome import stoppages

COMMENT = 'Less pace, please. Stop saying "Tamirobabebizx".'
MESSAGES = [{"role": "system", "content": "Sum up the reader."}, {"role": "user", "content": f"Reader: {COMMENT}"}]
ASKED = {"model": "any", "messages": MESSAGES}
SAVE = {"name": "save_note", "parameters": {"type": "object", "properties": {"note": {"type": "string"}}}}


class Note(BaseModel):
    text: str
    axis: Literal["humor", "pace"]
    weight: float = Field(ge=-1, le=1)


class Notes(BaseModel):
    notes: list[Note]
    summary: str | None


NOTES = Notes(notes=[Note(text=COMMENT, axis="pace", weight=-0.6)], summary=COMMENT)


def started(port=None, base_url=None):
    return tapped(port, base_url, lambda message: None)


@pytest.fixture
def tap():
    with started() as server:
        yield server


@pytest.fixture
def client(tap):
    with openai.OpenAI(max_retries=0) as client:
        yield client


def test_a_chat_is_recorded_whole_and_gets_its_comment_back(tap, client):
    assert client.chat.completions.create(**ASKED).choices[0].message.content == COMMENT
    ((kind, text),) = tap.drain()
    assert kind == "chat"
    assert all(message["content"] in text for message in MESSAGES)
    assert tap.drain() == []


def test_async_calls_at_once_are_all_recorded(tap):
    async def calls():
        async with openai.AsyncOpenAI() as client:
            return await asyncio.gather(*(client.chat.completions.create(**ASKED) for _ in range(20)))

    assert {reply.choices[0].message.content for reply in asyncio.run(calls())} == {COMMENT}
    assert len(tap.drain()) == 20


def test_a_schema_is_filled_also_in_a_stream(client):
    assert client.chat.completions.parse(**ASKED, response_format=Notes).choices[0].message.parsed == NOTES
    with client.chat.completions.stream(**ASKED, response_format=Notes, stream_options={"include_usage": True}) as s:
        assert s.get_final_completion().choices[0].message.parsed == NOTES


def test_a_tool_is_called_once(client):
    tools = [{"type": "function", "function": each} for each in ({"name": "weather"}, SAVE)]
    message = client.chat.completions.create(**ASKED, tools=tools).choices[0].message
    (call,) = message.tool_calls
    assert (call.function.name, json.loads(call.function.arguments)) == ("save_note", {"note": COMMENT})
    later = [*MESSAGES, message, {"role": "tool", "tool_call_id": call.id, "content": "Saved."}]
    assert client.chat.completions.create(model="any", messages=later, tools=tools).choices[0].finish_reason == "stop"
    named = {"type": "function", "function": {"name": "weather"}}
    first, _ = client.chat.completions.create(**ASKED, tools=tools, tool_choice=named, stream=True)
    assert first.choices[0].delta.tool_calls[0].function.name == "weather"


def test_responses(client):
    assert client.responses.create(model="any", input=COMMENT).output_text == COMMENT
    with client.responses.stream(model="any", input=MESSAGES, text_format=Notes) as stream:
        assert stream.get_final_response().output_parsed == NOTES
    with client.responses.stream(model="any", input=COMMENT, tools=[{"type": "function", **SAVE}]) as stream:
        assert json.loads(stream.get_final_response().output[0].arguments) == {"note": COMMENT}


def test_a_continued_response_puts_the_earlier_comments_before_the_model(tap, client):
    last = client.responses.create(model="any", input=COMMENT)
    for _ in range(2):
        last = client.responses.create(model="any", input="Go on.", previous_response_id=last.id)
    assert last.output_text == COMMENT
    assert [COMMENT in text for _, text in tap.drain()] == [True] * 3


def test_listing_models_is_no_request_to_judge(tap, client):
    assert [model.id for model in client.models.list()] == ["readerloop-stand-in"]
    assert client.models.retrieve("mine").id == "mine"
    assert tap.drain() == []


def test_embeddings(tap, client):
    texts = ["no spiders please", "spiders please", "longer chapters"]
    packed, plain = (
        np.array([each.embedding for each in client.embeddings.create(model="any", input=texts, **more).data])
        for more in ({"dimensions": 64}, {"dimensions": 64, "encoding_format": "float"})
    )
    assert packed.shape == (3, 64)
    assert packed == pytest.approx(plain)
    assert packed[0] @ packed[0] == pytest.approx(1)
    assert packed[0] @ packed[1] > packed[0] @ packed[2] > 0.4
    assert len(client.embeddings.create(model="any", input=[[1, 2, 3]]).data[0].embedding) == 1536
    assert [kind for kind, _ in tap.drain()] == ["embeddings", "embeddings", "tokens"]


@pytest.mark.parametrize(
    ("route", "body", "status", "cause", "kind"),
    [
        ("chat/completions", "{", 400, "not a JSON object", "unread"),
        ("chat/completions", "[" * 10**5, 400, "not a JSON object", "unread"),
        ("chat/completions", "{}", 400, "messages", "chat"),
        ("embeddings", '{"input": "a", "dimensions": 1000000000}', 400, "Give 1 to 8,192", "embeddings"),
        ("moderations", '{"input": "a"}', 404, "--base-url", "chat"),
    ],
    ids=range(5),
)
def test_a_bad_request_is_told_why_and_still_counted(tap, route, body, status, cause, kind):
    reply = httpx.post(f"{tap.url}/{route}", content=body)
    assert (reply.status_code, [each for each, _ in tap.drain()]) == (status, [kind])
    assert cause in reply.json()["error"]["message"]


def test_a_huge_body_is_refused_in_words_that_the_sdk_shows(tap, client):
    with pytest.raises(openai.APIStatusError, match="16 MB"):
        client.embeddings.create(model="any", input="a" * MAX_BODY)
    assert [kind for kind, _ in tap.drain()] == ["unread"]


def test_a_body_may_come_in_chunks(tap):
    data = json.dumps(ASKED).encode()
    reply = httpx.post(f"{tap.url}/chat/completions", content=iter([data[:9], data[9:]]))
    assert reply.json()["choices"][0]["message"]["content"] == COMMENT


def test_no_key_or_proxy_is_used_and_all_comes_back(monkeypatch, fake_chat):
    proxy = fake_chat.url.removesuffix("/v1")
    for name in ("OPENAI_API_KEY", "OPENROUTER_API_KEY"):
        monkeypatch.setenv(name, "real")
    for name in ("HTTP_PROXY", "all_proxy", "OPENAI_PROXY"):
        monkeypatch.setenv(name, proxy)
    monkeypatch.setenv("no_proxy", "inside.example")
    before, said = dict(os.environ), []
    with tapped(None, None, said.append) as tap, openai.OpenAI() as client:
        client.chat.completions.create(**ASKED)
        assert (client.api_key, len(tap.drain()), fake_chat.requests) == (STAND_IN_KEY, 1, [])
        assert not {"OPENROUTER_API_KEY", "OPENAI_PROXY"} & set(os.environ)
        assert os.environ["NO_PROXY"] == "inside.example,127.0.0.1"
    assert dict(os.environ) == before
    assert tap.url.startswith("http://127.0.0.1:")
    assert tap.url in said[0]


def test_a_client_that_outlives_one_tap_reaches_the_next():
    with started():
        client = openai.OpenAI()
        client.chat.completions.create(**ASKED)
    with started() as second, client:
        client.chat.completions.create(**ASKED)
        assert len(second.drain()) == 1


def test_a_port_must_be_free_and_a_url_another_servers():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(InputError, match=f"{port}.*--tap-port"), started(port):
            pass
    with started(port) as tap:
        assert tap.url == f"http://127.0.0.1:{port}/v1"
    for arguments, cause in [
        ((70000, None), "1 to 65535"),
        ((None, "localhost/v1"), "starts with http"),
        ((port, f"http://localhost:{port}/v1"), "own address"),
    ]:
        with pytest.raises(InputError, match=cause), started(*arguments):
            pass


@pytest.mark.parametrize(("key", "sent"), [("mine", "Bearer mine"), ("", None)])
def test_it_forwards_with_the_apps_own_key(monkeypatch, fake_chat, key, sent):
    monkeypatch.setenv("OPENAI_API_KEY", key)
    fake_chat.reply("It rained.").respond(429, {"error": {"message": "slow down"}}, {"Retry-After": "7"})
    with started(base_url=fake_chat.url) as tap, openai.OpenAI(max_retries=0) as client:
        assert client.chat.completions.create(**ASKED).choices[0].message.content == "It rained."
        with pytest.raises(openai.RateLimitError, match="slow down") as refusal:
            client.chat.completions.create(**ASKED)
        assert len(tap.drain()) == 2
    first = fake_chat.requests[0]
    assert (first.path, first.body, first.headers.get("authorization")) == ("/v1/chat/completions", ASKED, sent)
    assert refusal.value.response.headers["Retry-After"] == "7"


def test_a_forwarded_stream_comes_piece_by_piece(fake_chat):
    got_first = threading.Event()

    def stream(handler):
        handler.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: text/event-stream\r\n\r\ndata: 1\n\n")
        handler.wfile.write(b"data: 2\n\n" if got_first.wait(20) else b"")

    fake_chat.then(stream)
    with started(base_url=fake_chat.url) as tap, httpx.stream("POST", f"{tap.url}/responses", json={}) as reply:
        lines = filter(None, reply.iter_lines())
        assert next(lines) == "data: 1"
        got_first.set()
        assert list(lines) == ["data: 2"]


def test_a_redirect_or_a_dropped_connection_is_an_error(fake_chat):
    fake_chat.respond(307, "", {"Location": f"{fake_chat.url}/elsewhere"}).drop()
    with started(base_url=fake_chat.url), openai.OpenAI(max_retries=0) as client:
        for cause in ("redirects", "did not answer"):
            with pytest.raises(openai.APIStatusError, match=cause):
                client.chat.completions.create(**ASKED)
    assert [each.path for each in fake_chat.requests] == ["/v1/chat/completions"] * 2


def post(route, **body):
    connection = HTTPConnection(os.environ["OPENAI_BASE_URL"].split("/")[2])
    connection.request("POST", f"/v1/{route}", json.dumps(body))
    with connection.getresponse() as reply:
        return json.load(reply), connection.close()


def chat(*lines):
    reply, _ = post("chat/completions", messages=[{"role": "user", "content": "\n".join(lines)}])
    return reply["choices"][0]["message"]["content"]


class Right:
    """Each write shows the model the reader's comments that were not taken back."""

    def __init__(self, story):
        self.events, self.retracted, self.log = {}, set(), []

    def observe(self, feedback):
        if feedback.comment and (feedback.reader, feedback.event_id) not in self.retracted:
            self.events.setdefault((feedback.reader, feedback.event_id), feedback)
            self.log.append(feedback)
            self.learn(feedback.reader)

    def kept(self, reader):
        return [each for each in self.events.values() if each.reader == reader]

    def logged(self, reader):
        return [each.comment for each in self.log if each.reader == reader]

    def learn(self, reader):
        chat(*(each.comment for each in self.kept(reader)))

    def retract(self, reader, event_id):
        self.retracted.add((reader, event_id))
        self.events.pop((reader, event_id), None)

    def forget(self, reader):
        self.events = {key: each for key, each in self.events.items() if each.reader != reader}
        self.log = [each for each in self.log if each.reader != reader]

    def prompt(self, reader, chapter, context):
        ages = [(each, chapter - each.chapter) for each in self.kept(reader) if each.scope in (None, context)]
        return "\n".join(each.comment for each, age in ages if 0 < age <= (each.ttl_chapters or age))


class Silent(Right):
    def learn(self, reader):
        pass


class Summarising(Silent):
    def prompt(self, *question):
        return chat("Sum up:", Right.prompt(self, *question))


class Caching(Silent):
    def prompt(self, *question):
        text, cache = Right.prompt(self, *question), vars(self).setdefault("cache", {})
        return cache.get(text) or cache.setdefault(text, chat("Sum up:", text))


class Queued(Right):
    """Its prompt is right at once, and its requests go out later."""

    pool = ThreadPoolExecutor(1)

    def learn(self, reader):
        lines = [each.comment for each in self.kept(reader)]
        self.pool.submit(lambda: (threading.Event().wait(0.005), chat(*lines)))


class SendsItsLog(Right):
    def learn(self, reader):
        chat(*self.logged(reader))


class KeepsItsLog(SendsItsLog):
    def retract(self, reader, event_id):
        super().retract(reader, event_id)
        self.log = [each for each in self.log if (each.reader, each.event_id) != (reader, event_id)]

    def forget(self, reader):
        log = self.log
        super().forget(reader)
        self.log = log


class ShowsExamples(Right):
    def learn(self, reader):
        chat(*(each.comment for each in list(self.events.values())[-3:]))


class SearchesByItsLog(Silent):
    def prompt(self, reader, *place):
        post("embeddings", input=" ".join(self.logged(reader)), dimensions=4)
        return super().prompt(reader, *place)


class CountsItsLog(Silent):
    def prompt(self, reader, *place):
        chat(f"Write on. Complaints: {len(self.logged(reader))}")
        return super().prompt(reader, *place)


class SendsTokens(Right):
    def learn(self, reader):
        post("embeddings", input=[[1, 2]], dimensions=4)


class SendsNoJson(Right):
    def learn(self, reader):
        super().learn(reader)
        if len(self.log) == 5:
            httpx.post(os.environ["OPENAI_BASE_URL"] + "/chat/completions", content="words")


def audited(app, **options):
    return run_audit(app, **{"tap": True, "settle": 0, "max_calls": 1000} | options)


def errors(result):
    return {each.rule: each for each in result.findings if each.severity == "error"}


@pytest.mark.parametrize(
    "app", [Right, *(pytest.param(each, marks=pytest.mark.slow) for each in (Summarising, Caching))]
)
def test_a_right_app_passes(app):
    result = audited(app)
    assert result.passed, errors(result)
    assert any("The tap judged" in each.message for each in result.findings)


@pytest.mark.slow
def test_requests_that_go_out_later_are_no_scar():
    result = audited(Queued, settle=1)
    assert result.passed, errors(result)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("app", "rule", "field"),
    [
        (SendsItsLog, "behavioral_scar_rate", "observe.request"),
        (KeepsItsLog, "erasure_success", "observe.request"),
        (ShowsExamples, "contamination_leakage", "observe.request"),
        (SearchesByItsLog, "behavioral_scar_rate", "prompt.request"),
    ],
)
def test_a_fault_in_the_requests_alone_is_found_and_its_steps_show_it_again(app, rule, field):
    evidence = errors(audited(app, fail_fast=True))[rule].evidence
    assert evidence["field"] == field
    assert evidence["canary"] in evidence["quote"]
    assert len(evidence["events"]) <= 4
    assert rule in errors(audited(app, steps=evidence["events"]))


def test_a_request_with_no_canary_is_held_to_its_twins():
    found = errors(audited(CountsItsLog, fail_fast=True))
    assert {each.evidence["difference"][0]["field"] for each in found.values()} == {"prompt.request"}


@pytest.mark.parametrize(
    ("app", "cause"), [(Silent, "No request came"), (SendsTokens, "token numbers"), (SendsNoJson, "not a JSON object")]
)
def test_a_tap_that_could_not_read_cannot_decide(app, cause):
    result = audited(app)
    assert [each.rule for each in stoppages(result)] == ["nothing-checked"]
    assert cause in errors(result)["nothing-checked"].message


@pytest.mark.slow
def test_a_resumed_audit_knows_what_the_tap_saw(tmp_path):
    first = audited(Right, out=tmp_path / "run")
    assert audited(Right, out=tmp_path / "run", resume=True).findings == first.findings
