"""The tap: a server on loopback that stands between an app and its model, and records what the app sends there."""

import json
import os
import re
import socket
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from threading import Lock, Thread
from typing import Any

import httpx

from readerloop.audit.openai_api import ROUTES, Body, holds_tokens, models, text_of
from readerloop.audit.stand_in import comments_in
from readerloop.core.chat.endpoint import Endpoint, network_settings
from readerloop.core.errors import InputError, shown

HOST = "127.0.0.1"
STAND_IN_KEY = "sk-readerloop-tap"
MAX_BODY = 16 * 2**20
_UPSTREAM_TIMEOUT = httpx.Timeout(600, connect=10)
_BYPASSES = ("OPENROUTER_API_KEY", "OPENAI_PROXY")
"""With the first, mem0 goes to OpenRouter whatever the base URL. With the second, LangChain goes through a proxy."""
_OWN_HEADERS = ("host", "connection", "keep-alive", "transfer-encoding", "content-length", "accept-encoding", "expect")
_RESPONSE_ID = re.compile(rb'"id":\s*"(resp[^"]*)"')
_HEAD = 4096
_MOST_DISCARDED_MB = 256

_last_port = 0
"""An app's module is loaded once and may keep its client, so a later audit in this process takes the same port."""


@contextmanager
def tapped(port: int | None, base_url: str | None, announce: Callable[[str], None]) -> Iterator["TapServer"]:
    """Serve, and point the environment at the tap. Without `base_url` a stand-in model answers."""
    global _last_port
    upstream = None if base_url is None else Endpoint.of(base_url, None)
    with ExitStack() as stack:
        server = stack.enter_context(_listening(port))
        _last_port = server.server_address[1]
        if upstream:
            if upstream.is_local and httpx.URL(upstream.url).port == _last_port:
                raise InputError("--base-url is the tap's own address", mend="Give that of the real server")
            with network_settings():
                client = httpx.Client(trust_env=not upstream.is_local, timeout=_UPSTREAM_TIMEOUT)
            server.upstream = upstream, stack.enter_context(client)
        Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        stack.callback(server.stop)
        stack.enter_context(_environment(_settings(server.url, upstream)))
        role = f"forwards to {upstream.url}" if upstream else "stands in for the model"
        announce(f"The tap {role}, at OPENAI_BASE_URL={server.url}")
        yield server


def _listening(port: int | None) -> "TapServer":
    if port is None:
        with suppress(OSError):
            return TapServer(_last_port)
    elif not 0 < port < 2**16:
        raise InputError(f"--tap-port is {shown(port)}", mend="Give 1 to 65535")
    try:
        return TapServer(port or 0)
    except OSError as error:
        cause = f"the tap cannot listen on {HOST}:{port or 0}: {error.strerror}"
        raise InputError(cause, mend="Stop what is using that port, or give another --tap-port") from None


def _settings(url: str, upstream: Endpoint | None) -> dict[str, str | None]:
    key = upstream and (upstream.key or os.environ.get("OPENAI_API_KEY"))
    direct = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
    return {
        **dict.fromkeys(("OPENAI_BASE_URL", "OPENAI_API_BASE"), url),
        **dict.fromkeys(("NO_PROXY", "no_proxy"), direct if direct == "*" else ",".join(filter(None, (direct, HOST)))),
        **dict.fromkeys(_BYPASSES),
        "OPENAI_API_KEY": key or STAND_IN_KEY,
    }


@contextmanager
def _environment(settings: Mapping[str, str | None]) -> Iterator[None]:
    def apply(values: Mapping[str, str | None]) -> None:
        for name, value in values.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value

    before = {name: os.environ.get(name) for name in settings}
    try:
        apply(settings)
        yield
    finally:
        apply(before)


class TapServer(ThreadingTCPServer):
    daemon_threads = True
    allow_reuse_address = os.name == "posix"  # on Windows it would share a port that is in use
    request_queue_size = 128

    def __init__(self, port: int) -> None:
        super().__init__((HOST, port), _Handler)
        self.url = f"http://{HOST}:{self.server_address[1]}/v1"
        self.upstream: tuple[Endpoint, httpx.Client] | None = None
        self.stored: dict[str, str] = {}
        """By a response's id, the comments that a request which continues it puts before the model again."""
        self._requests: list[tuple[str, str]] = []
        self._connections: set[socket.socket] = set()
        self._lock = Lock()

    def record(self, kind: str, text: str) -> None:
        with self._lock:
            self._requests.append((kind, text))

    def drain(self) -> list[tuple[str, str]]:
        with self._lock:
            requests, self._requests = self._requests, []
        return requests

    def process_request(self, request: Any, client_address: Any) -> None:
        self._connections.add(request)
        super().process_request(request, client_address)

    def close_request(self, request: Any) -> None:
        self._connections.discard(request)
        super().close_request(request)

    def stop(self) -> None:
        """Also the connections that clients keep open, or their next requests would pass a later tap by."""
        self.shutdown()
        for connection in self._connections.copy():
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: TapServer

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def do_POST(self) -> None:
        path = "/" + self.path.removeprefix("/v1/").lstrip("/")
        route, raw = path.partition("?")[0].rstrip("/"), self._raw()
        if raw is None:
            self.close_connection = True
            self._unread(413, f"a request is over {MAX_BODY // 2**20} MB, or its length cannot be read")
            return self._discard_rest()
        try:
            body = dict(json.loads(raw or "{}"))
            earlier = self.server.stored.get(str(body.get("previous_response_id")), "")
            text = "\n".join(filter(None, (earlier, text_of(body))))
        except (ValueError, TypeError, RecursionError):
            return self._unread(400, f"a request to {shown(route)} is not a JSON object")
        if raw:
            embeds = route.endswith("/embeddings")
            self.server.record(("tokens" if holds_tokens(body) else "embeddings") if embeds else "chat", text)
        self._comments = "\n".join(comments_in(text)) if route == "/responses" else ""
        if self.server.upstream:
            return self._forward(*self.server.upstream, path, raw)
        return self._answer(route, body, earlier)

    do_GET = do_DELETE = do_POST  # noqa: N815 (the base class's names)

    def _raw(self) -> bytes | None:
        """None if it is too long, or its length cannot be read."""
        with suppress(ValueError):
            if self.headers.get("Transfer-Encoding", "").lower() != "chunked":
                return self._read(int(self.headers.get("Content-Length", 0)), MAX_BODY)
            raw = bytearray()
            while size := int(self.rfile.readline(_HEAD).partition(b";")[0], 16):
                raw += self._read(size, MAX_BODY - len(raw))
                self.rfile.readline(_HEAD)
            self.rfile.readline(_HEAD)
            return bytes(raw)
        return None

    def _read(self, size: int, room: int) -> bytes:
        if not 0 <= size <= room:
            raise ValueError(size)
        return self.rfile.read(size)

    def _discard_rest(self) -> None:
        """A client reads the refusal only once it has sent all, and closing before would reset the connection."""
        self.connection.settimeout(1)
        with suppress(TimeoutError):
            for _ in range(_MOST_DISCARDED_MB):
                if not self.rfile.read(2**20):
                    break

    def _answer(self, route: str, body: Body, earlier: str) -> None:
        if route.startswith("/models"):
            return self._send_json(200, models(route.removeprefix("/models").lstrip("/")))
        if route not in ROUTES:
            served = ", ".join([*ROUTES, "/models"])
            return self._refuse(404, f"the stand-in has {served}, and no {shown(route)}. Forward with --base-url")
        try:
            reply = ROUTES[route](body, earlier)
        except InputError as error:
            return self._refuse(400, error.message)
        except (LookupError, TypeError, AttributeError, ValueError, RecursionError) as error:
            return self._refuse(400, f"the stand-in cannot answer this request to {route}: {shown(error)}")
        if isinstance(reply, list):
            return self._send(200, [("Content-Type", "text/event-stream")], [each.encode() for each in reply])
        return self._send_json(200, reply)

    def _forward(self, endpoint: Endpoint, client: httpx.Client, path: str, raw: bytes) -> None:
        headers = [
            (name.encode("latin-1"), value.encode("latin-1"))
            for name, value in self.headers.items()
            if name.lower() not in (*_OWN_HEADERS, "proxy-authorization") and value != f"Bearer {STAND_IN_KEY}"
        ]
        try:
            request = client.build_request(self.command, endpoint.url + path, headers=headers, content=raw)
            reply = client.send(request, stream=True)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            mend = f"Check --base-url{endpoint.proxy_hint}"
            return self._refuse(502, f"{endpoint.url} did not answer ({type(error).__name__}). {mend}")
        try:
            if 300 <= reply.status_code < 400:
                return self._refuse(502, f"{endpoint.url} redirects, and that is not followed. Give the final address")
            sent = [(name.decode("latin-1"), value.decode("latin-1")) for name, value in reply.headers.raw]
            kept = [
                each for each in sent if each[0].lower() not in (*_OWN_HEADERS, "content-encoding", "date", "server")
            ]
            return self._send(reply.status_code, kept, reply.iter_bytes())
        except httpx.HTTPError:
            self.close_connection = True  # the app sees the reply cut off, as it would without the tap
        finally:
            reply.close()

    def _unread(self, status: int, cause: str) -> None:
        self.server.record("unread", cause)
        self._refuse(status, cause)

    def _refuse(self, status: int, cause: str) -> None:
        self._comments = ""
        self._send_json(status, {"error": {"message": f"readerloop's tap: {cause.rstrip('.')}.", "type": "tap_error"}})

    def _send_json(self, status: int, value: object) -> None:
        self._send(status, [("Content-Type", "application/json")], [json.dumps(value).encode()])

    def _send(self, status: int, headers: Iterable[tuple[str, str]], chunks: Iterable[bytes]) -> None:
        self.send_response(status)
        for name, value in (
            *headers,
            ("Transfer-Encoding", "chunked"),
            *[("Connection", "close")] * self.close_connection,
        ):
            self.send_header(name, value)
        self.end_headers()
        head = b""
        for chunk in filter(None, chunks):
            if self._comments and len(head) < _HEAD and (found := _RESPONSE_ID.search(head := head + chunk)):
                self.server.stored[found[1].decode("latin-1")] = self._comments
            self.wfile.write(b"%x\r\n%b\r\n" % (len(chunk), chunk))
        self.wfile.write(b"0\r\n\r\n")
