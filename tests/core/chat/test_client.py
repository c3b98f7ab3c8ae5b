import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import pytest

from readerloop.core.chat import Chat, ChatError
from readerloop.core.chat.client import MAX_REPLY_BYTES
from readerloop.core.errors import InputError, ServerError

ASK = [{"role": "user", "content": "Write a line."}]
KEY = "sk-canary-0123456789"
HALF = {"message": {"content": "It rai"}, "finish_reason": "stop"}
PACE = {
    "type": "object",
    "properties": {"pace": {"type": "number", "minimum": 0, "maximum": 1}},
    "required": ["pace"],
    "additionalProperties": False,
}


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr("openai._base_client.INITIAL_RETRY_DELAY", 0.001)


def failure(url, schema=None, **options):
    with Chat(url, "m", **options) as chat, pytest.raises(ChatError) as caught:
        chat.json(ASK, schema, max_tokens=50) if schema else chat.text(ASK, max_tokens=50)
    assert isinstance(caught.value, ServerError)
    assert chat.failures == {caught.value.kind: 1}
    return caught.value


@pytest.mark.parametrize("ending", ["", "/", "/chat/completions"])
def test_one_call_gives_the_text(fake_chat, ending):
    fake_chat.reply("<think>Hm.</think>\nÉlodie 魔法.\n")
    assert Chat(fake_chat.url + ending, "m").text(ASK, max_tokens=9) == "Élodie 魔法."
    [request] = fake_chat.requests
    assert request.path == "/v1/chat/completions"
    assert request.body == {"model": "m", "messages": ASK, "max_tokens": 9}


def test_the_user_chooses_the_token_field_and_adds_fields(fake_chat):
    fake_chat.reply("Yes.")
    Chat(fake_chat.url, "m", token_field="max_completion_tokens", extra_body={"top_k": 5}).text(ASK, max_tokens=9)
    assert fake_chat.requests[0].body == {"model": "m", "messages": ASK, "max_completion_tokens": 9, "top_k": 5}


@pytest.mark.parametrize(("schema", "strict"), [(PACE, True), (PACE | {"required": []}, False)])
def test_a_schema_is_sent_nested_and_strict_only_where_it_can_be(fake_chat, schema, strict):
    fake_chat.reply('<think>{"pace": 0}</think>Here:\n```json\n{"pace": 1,}\n```')
    assert Chat(fake_chat.url, "m").json(ASK, schema, max_tokens=9) == {"pace": 1}
    assert fake_chat.requests[0].body["response_format"] == {
        "type": "json_schema",
        "json_schema": {"name": "reply", "schema": schema, "strict": strict},
    }


@pytest.mark.parametrize("schema", [None, PACE])
@pytest.mark.parametrize(
    ("content", "fields", "kind"),
    [
        (None, {"refusal": "No."}, "refused"),
        ('{"pace": 1}', {"finish_reason": "content_filter"}, "refused"),
        ("I'm sorry, but I can't help with that.", {}, "refused"),
        (None, {}, "empty"),
        ("<think>Hm.</think> ", {}, "empty"),
        ("<think>Hm", {}, "cut_off"),
        ('{"pace": 1}', {"finish_reason": "length"}, "cut_off"),
        ('{"pace": 1}', {"finish_reason": "abort"}, "cut_off"),
        ('{"pace": 1}', {"finish_reason": "repetition"}, "cut_off"),
        ('{"pace": 1}', {"finish_reason": None, "usage": {"completion_tokens": 50}}, "cut_off"),
        ('{"pace": 1}', {"finish_reason": "insufficient_system_resource"}, "cut_off"),
        ('{"pace": 1}', {"finish_reason": "model_context_window_exceeded"}, "cut_off"),
        ('{"pace": 1}', {"finish_reason": "never_heard_of"}, "cut_off"),
        ('{"pace": 1}', {"finish_reason": "content_filter: RECITATION"}, "refused"),
        ('[THINK]Say {"pace": 1}', {}, "cut_off"),
        (None, {"finish_reason": "tool_calls"}, "bad_reply"),
    ],
)
def test_a_reply_that_is_no_good_is_not_asked_for_again(fake_chat, schema, content, fields, kind):
    fake_chat.reply(content, **fields)
    assert failure(fake_chat.url, schema).kind == kind
    assert len(fake_chat.requests) == 1


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ("Faster.", "bad_json"),
        ('{"pace": 7}', "bad_json"),
        ('{"pace": NaN}', "bad_json"),
        ("{}", "bad_json"),
        ('{"m":[{"t":"x"},{"t":"y', "cut_off"),
    ],
)
def test_json_is_checked_here_and_never_completed(fake_chat, content, kind):
    fake_chat.reply(content, finish_reason=None)
    assert failure(fake_chat.url, PACE).kind == kind


@pytest.mark.parametrize(
    ("status", "body", "kind", "calls", "words"),
    [
        (200, "<html>Welcome</html>", "bad_reply", 1, "not a chat completion"),
        (200, b"\xff\x00", "bad_reply", 1, "not a chat completion"),
        (200, {"error": {"message": "no upstream"}}, "bad_reply", 1, "no upstream"),
        (400, {"error": {"message": "request exceeds the available context size"}}, "too_long", 1, "too long"),
        (400, {"error": {"message": "Unsupported parameter: 'max_tokens'"}}, "rejected", 1, "--token-field"),
        (400, {"error": {"code": "content_filter"}}, "refused", 1, "refused"),
        (401, "", "unauthorized", 1, "READERLOOP_API_KEY"),
        (404, {"error": "model 'm' not found"}, "rejected", 1, "model 'm' not found"),
        (429, {"error": {"code": "insufficient_quota"}}, "quota", 1, "quota"),
        (429, {"error": {"message": "Rate limit reached"}}, "overloaded", 3, "Rate limit reached"),
        (503, {"error": {"message": "Loading model"}}, "overloaded", 3, "Loading model"),
        (500, "\x1b[31mboom", "transport", 3, r"\x1b[31mboom"),
    ],
)
def test_http_failures(fake_chat, status, body, kind, calls, words):
    fake_chat.respond(status, body)
    error = failure(fake_chat.url)
    assert (error.kind, len(fake_chat.requests)) == (kind, calls)
    assert words in str(error)


def test_passing_faults_are_waited_out_for_as_long_as_the_server_asks(fake_chat, monkeypatch):
    chat, waits = Chat(fake_chat.url, "m", retries=3), []
    monkeypatch.setattr(time, "sleep", waits.append)
    fake_chat.respond(429, "", {"Retry-After": "7"}).respond(503, "", {"Retry-After": formatdate(0)})
    fake_chat.drop().reply("At last.")
    assert chat.text(ASK, max_tokens=9) == "At last."
    assert waits[0] == 7
    assert max(waits[1:]) < 1
    assert not chat.failures


@pytest.mark.parametrize("reason", ["stop", "STOP", "eos", "end_turn", "stop_sequence", None])
def test_each_server_s_word_for_a_whole_reply(fake_chat, reason):
    assert Chat(fake_chat.reply("Yes.", finish_reason=reason).url, "m").text(ASK, max_tokens=9) == "Yes."


def test_a_quota_that_says_when_to_come_back_is_a_rate_limit(fake_chat):
    body = {"error": {"message": "You exceeded your current quota, please check your plan and billing details."}}
    fake_chat.respond(429, body, {"Retry-After": "0"}).reply("At last.").respond(429, body)
    assert Chat(fake_chat.url, "m").text(ASK, max_tokens=9) == "At last."
    assert (failure(fake_chat.url).kind, len(fake_chat.requests)) == ("quota", 3)


@pytest.mark.parametrize(
    ("body", "kind", "calls"),
    [
        ({"error": {"code": 429, "message": "Slow down"}}, "overloaded", 3),
        ({"error": {"code": 402, "message": "Pay"}}, "quota", 1),
        ({"error": {"code": 502, "message": "Upstream died"}, "choices": [HALF]}, "transport", 3),
        ({"choices": [HALF | {"error": {"message": "Upstream died"}}]}, "cut_off", 1),
    ],
)
def test_an_error_can_come_with_http_200(fake_chat, body, kind, calls):
    assert (failure(fake_chat.respond(200, body).url).kind, len(fake_chat.requests)) == (kind, calls)


@pytest.mark.parametrize(("status", "taken"), [(400, "json_object"), (422, None), (500, None)])
def test_a_server_that_refuses_json_schema_is_asked_in_words_from_then_on(fake_chat, status, taken):
    def answer(handler):
        if handler.body.get("response_format", {}).get("type") in (taken, None):
            return handler.send(200, {"choices": [{"message": {"content": '{"pace": 1}'}, "finish_reason": "stop"}]})
        return handler.send(status, {"error": {"message": "This response_format type is unavailable now"}})

    chat = Chat(fake_chat.then(answer).url, "m")
    assert chat.json(ASK, PACE, max_tokens=9) == {"pace": 1}
    fake_chat.requests.clear()
    assert chat.json(ASK, PACE, max_tokens=9) == {"pace": 1}
    [request] = fake_chat.requests
    assert request.body.get("response_format", {}).get("type") == taken
    assert '"required":["pace"]' in request.body["messages"][0]["content"]


def test_a_long_wait_is_left_to_the_user(fake_chat):
    fake_chat.respond(429, "", {"Retry-After": "3600"})
    assert "in 3600 seconds" in str(failure(fake_chat.url))


def test_a_silent_server_times_out_and_is_not_asked_again(fake_chat):
    fake_chat.hang()
    assert failure(fake_chat.url, timeout=0.1).kind == "timeout"
    assert len(fake_chat.requests) <= 1


def test_a_trickle_times_out(fake_chat):
    def trickle(handler):
        handler.send(200, "", {"Content-Length": 10**6})
        while not fake_chat.stopping.wait(0.01):
            handler.wfile.write(b" ")

    assert failure(fake_chat.then(trickle).url, timeout=0.2).kind == "timeout"


def test_half_a_body_is_a_transport_failure(fake_chat):
    assert failure(fake_chat.respond(200, '{"choices"', {"Content-Length": 999}).url).kind == "transport"


def test_a_huge_reply_is_refused(fake_chat):
    assert "too large" in str(failure(fake_chat.respond(200, b" " * (MAX_REPLY_BYTES + 1)).url))


def test_a_server_that_is_down_is_named():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}/v1"
        assert f"{url} failed" in str(failure(url, retries=0))


def test_a_redirect_is_not_followed(fake_chat):
    fake_chat.respond(307, "", {"Location": f"{fake_chat.url}/elsewhere"}).reply("Leaked.")
    assert "redirects" in str(failure(fake_chat.url))
    assert len(fake_chat.requests) == 1


def test_openai_settings_and_proxies_do_not_touch_a_local_server(fake_chat, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Secret: {KEY}")
    monkeypatch.setenv("OPENAI_BASE_URL", f"{fake_chat.url}/elsewhere")
    monkeypatch.setenv("http_proxy", fake_chat.url.removesuffix("/v1"))
    monkeypatch.setenv("no_proxy", "")
    Chat(fake_chat.reply("Yes.").url, "m").text(ASK, max_tokens=9)
    [request] = fake_chat.requests
    assert request.path == "/v1/chat/completions"
    assert KEY not in str(request)
    assert "authorization" not in request.headers


@pytest.mark.parametrize("status", [200, 400, 401, 500])
def test_the_key_is_sent_and_never_shown(fake_chat, monkeypatch, status):
    monkeypatch.setenv("READERLOOP_API_KEY", f"{KEY}\n")
    error = failure(fake_chat.respond(status, f"{'x' * 285} {KEY}").url)
    assert fake_chat.requests[0].headers["authorization"] == f"Bearer {KEY}"
    assert "canary" not in f"{error} {error!r} {Chat(fake_chat.url, 'm')!r}"


def test_concurrency_is_capped(fake_chat):
    pair, inside, seen = threading.Barrier(2, timeout=30), [], []

    def answer(body):
        inside.append(1)
        pair.wait()
        time.sleep(0.02)
        seen.append(len(inside))
        inside.pop()
        return "Yes."

    chat = Chat(fake_chat.reply(answer).url, "m", concurrency=2)
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lambda _: chat.text(ASK, max_tokens=9), range(6))) == ["Yes."] * 6
    assert max(seen) == 2


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"model": " "}, "model's name"),
        ({"timeout": 0}, "timeout"),
        ({"timeout": float("nan")}, "timeout"),
        ({"concurrency": 0}, "concurrency"),
        ({"token_field": "max_token"}, "Did you mean 'max_tokens'"),
        ({"extra_body": {"n": 3}}, "'n'"),
        ({"extra_body": {"top_p": float("inf")}}, "cannot be sent"),
        ({"api_key": "two words"}, "API key"),
    ],
)
def test_bad_settings(fake_chat, options, words):
    with pytest.raises(InputError, match=words):
        Chat(**{"base_url": fake_chat.url, "model": "m", **options})


def test_the_sdk_is_needed_only_to_build_a_client(fake_chat):
    code = "import sys; sys.modules['openai'] = None; from readerloop import Chat; print('ok'); Chat(sys.argv[1], 'm')"
    done = subprocess.run([sys.executable, "-c", code, fake_chat.url], capture_output=True, text=True)
    assert done.stdout == "ok\n"
    assert 'pip install "readerloop[chat]"' in done.stderr
