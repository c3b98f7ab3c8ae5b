import json
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from readerloop import Feedback, InputError, Story
from readerloop.methods import remote
from readerloop.methods.calls import MethodError
from readerloop.methods.loading import load_method

STORY = Story(title="Tide", contexts=["court"])


class Handler(BaseHTTPRequestHandler):
    """Echoes a reader's comments as their prompt. `server.replies` overrides a route."""

    def do_POST(self):
        server, member = self.server, self.path.removeprefix("/v1/")
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append((member, body, self.headers["Authorization"]))
        reply = server.replies.get(member) or self.answer(member, body)
        with suppress(OSError):
            reply(self) if callable(reply) else self.send(*reply)
        self.close_connection |= server.hangs_up

    def answer(self, member, body):
        events = self.server.events
        if member == "reset":
            events.clear()
        elif member == "observe":
            events.append(body)
        elif member == "retract":
            return (200, "{}") if any(each["event_id"] == body["event_id"] for each in events) else (404, "{}")
        elif member == "prompt":
            return 200, json.dumps(
                {"prompt": " ".join(e.get("comment", "") for e in events if e["reader"] == body["reader"])}
            )
        else:
            return (501 if member == "plan" else 404), ""
        return 200, "{}"

    def send(self, status, text, length=None):
        self.send_response(status)
        self.send_header("Content-Length", length or len(text.encode()))
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def service(monkeypatch):
    monkeypatch.delenv("READERLOOP_TOKEN", raising=False)
    handler = type("Handler", (Handler,), {"protocol_version": "HTTP/1.1"})
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.socket.listen(64)
        server.events, server.requests, server.replies, server.hangs_up = [], [], {}, False
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def closed_url():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


def say(instance, reader):
    instance.observe(Feedback(event_id="e1", reader=reader, chapter=1, comment=f"{reader} ☃"))
    return instance.prompt(reader, 2, "court")


@pytest.mark.parametrize("ending", ["", "/", "/v1/"])
def test_members_are_found_once_and_nothing_is_left_learned(service, ending):
    method = load_method(service.url + ending)
    assert (method.remote, method.timeout) == (True, 30)
    assert method.instance(STORY).members == {"observe", "retract", "prompt"}
    assert service.events == []
    service.requests.clear()
    assert say(method.instance(STORY), "ana") == "ana ☃"
    assert service.requests == [
        ("reset", {"story": json.loads(json.dumps(STORY.to_dict()))}, None),
        ("observe", {"event_id": "e1", "reader": "ana", "chapter": 1, "comment": "ana ☃"}, None),
        ("prompt", {"reader": "ana", "chapter": 2, "context": "court"}, None),
    ]


@pytest.mark.parametrize(("protocol", "hangs_up"), [("HTTP/1.1", False), ("HTTP/1.0", False), ("HTTP/1.1", True)])
def test_threads_share_an_instance_however_the_server_treats_connections(service, protocol, hangs_up):
    service.RequestHandlerClass.protocol_version, service.hangs_up = protocol, hangs_up
    instance, readers = load_method(service.url).instance(STORY), [f"r{n}" for n in range(40)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda reader: say(instance, reader), readers)) == [f"{each} ☃" for each in readers]


def test_an_instance_that_a_later_one_has_reset_refuses_to_answer(service):
    method = load_method(service.url)
    first, _ = method.instance(STORY), method.instance(STORY)
    with pytest.raises(MethodError, match="has since been reset"):
        say(first, "ana")


def test_the_token_is_sent_past_no_proxy_and_never_shown(service, closed_url, monkeypatch):
    monkeypatch.setenv("READERLOOP_TOKEN", "sesame-1\n")
    for name in ("http_proxy", "HTTP_PROXY"):
        monkeypatch.setenv(name, closed_url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    service.replies["prompt"] = 500, "no use for sesame-1"
    with pytest.raises(MethodError, match=r"no use for \[key\]"):
        say(load_method(service.url).instance(STORY), "ana")
    assert {token for *_, token in service.requests} == {"Bearer sesame-1"}


def test_an_event_is_sent_without_the_keys_that_it_lacks(service):
    say(load_method(service.url).instance(STORY), "ana")
    assert [set(body) for member, body, _ in service.requests if member == "observe"][-1] == {
        "event_id",
        "reader",
        "chapter",
        "comment",
    }


def dribble(handler):
    handler.send(200, "", length=100)
    for _ in range(100):
        handler.wfile.write(b" ")
        time.sleep(0.05)


@pytest.mark.parametrize(
    ("member", "reply", "message"),
    [
        ("reset", (404, ""), "--sandbox"),
        ("reset", (401, ""), "Set READERLOOP_TOKEN"),
        ("reset", (307, ""), "redirects"),
        ("reset", (200, "<html>\x1b[2J"), r"not a JSON object: '<html>\\x1b"),
        ("observe", (404, ""), "no such route"),
        ("observe", (422, '{"detail": "too long"}'), "HTTP 422.*too long"),
        ("prompt", (404, ""), "Add one of the three"),
        ("prompt", (200, ""), "not a JSON object"),
        ("prompt", (200, "[" * 5000), "not a JSON object"),
        ("prompt", (200, '{"text": "x"}'), 'Reply with {"prompt": text}'),
        ("prompt", (200, " " * 20_000), "the reply is over"),
        ("prompt", lambda handler: time.sleep(2), "timed out after 0.5 seconds"),
        ("prompt", dribble, "timed out after 0.5 seconds"),
        ("prompt", lambda handler: handler.wfile.write(b"SSH-2.0\r\n\r\n"), "the connection failed"),
        ("state", (200, '{"trust": NaN}'), "trust is nan"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failure_names_the_route(service, monkeypatch, member, reply, message):
    def use():
        instance = load_method(service.url).instance(STORY, timeout=0.5)
        say(instance, "ana")
        instance.state("ana", 2, None)

    monkeypatch.setattr(remote, "MAX_REPLY_BYTES", 10_000)
    service.replies[member] = reply
    with pytest.raises(MethodError, match=f"method {service.url}, .*POST /v1/{member}.*{message}") as caught:
        use()
    assert caught.value.path is None


def test_a_service_that_is_down_is_named(closed_url):
    with pytest.raises(MethodError, match=r"POST /v1/reset: the connection failed .* service is running"):
        load_method(closed_url).instance(STORY)


@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("http://ana:sesame@127.0.0.1", "goes in READERLOOP_TOKEN"),
        ("http://127.0.0.1:port", "cannot be read"),
        ("ftp://127.0.0.1", "starts with http://"),
        ("localhost:8000", "Write it as http://localhost:8000"),
    ],
)
def test_a_bad_url_is_refused_before_any_request(url, message):
    with pytest.raises(InputError, match=message) as caught:
        load_method(url)
    assert "sesame" not in str(caught.value)


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ("audit --max-calls 5", "--max-calls"),
        ("audit --out run --resume", "replays.jsonl"),
        ("bench --max-calls 5", "--max-calls"),
        ("bench --timeout 0", "--timeout"),
    ],
)
def test_a_run_that_is_refused_sends_nothing(service, cli, tmp_path, monkeypatch, args, words):
    monkeypatch.setenv("READERLOOP_TOKEN", "secret")
    (tmp_path / "run").mkdir()
    (tmp_path / "run/replays.jsonl").write_text('{"format_version": 1, "settings": {"seed": 7}, "nonce": "ab"}\n')
    done = cli(*args.split(), service.url, cwd=tmp_path)
    assert (done.returncode, words in done.stderr, service.requests) == (2, True, []), done.stderr


def test_ask_steering_and_train_have_routes(service):
    service.replies |= {"ask": (200, '{"axes": ["pace"]}'), "steering": (200, '{"pace": 0.7}'), "train": (204, "")}
    method = load_method(service.url).instance(STORY)
    assert [member for member, *_ in service.requests[-2:]] == ["train", "reset"]
    assert (method.ask("ana", 1, None), method.steering("ana", 1, None)) == (["pace"], {"pace": 0.7})
    method.train([Feedback(event_id="e1", reader="ben", chapter=1)])
    assert service.requests[-1][:2] == ("train", {"events": [{"event_id": "e1", "reader": "ben", "chapter": 1}]})


def test_a_route_with_another_use_is_no_member_and_an_audit_never_trains(service):
    service.replies |= {"ask": (422, "question is missing"), "train": (200, "{}")}
    method = load_method(service.url).instance(STORY, needs_reset=False)
    assert method.members == {"observe", "retract", "prompt"}
    assert "HTTP 422" in method.unfit["ask"]
    assert "train" not in [member for member, *_ in service.requests]
