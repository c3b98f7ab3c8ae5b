"""A method at a URL: each member is `POST /v1/<member>`, and `POST /v1/reset` stands for construction."""

import json
import os
import re
import socket
import time
import weakref
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from threading import Lock
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from readerloop.core.chat.endpoint import Endpoint, network_settings
from readerloop.core.chat.replies import quoted
from readerloop.core.errors import InputError
from readerloop.core.files.json_text import load_json
from readerloop.core.records import Feedback
from readerloop.methods.calls import ARGUMENTS, COMMON_NAMES, QUERIES, RouteError, route, timed_out
from readerloop.story import Story

if TYPE_CHECKING:
    import httpx

DEFAULT_TIMEOUT = 30.0
MAX_REPLY_BYTES = 16 * 2**20
_LONGEST_TIMEOUT = 1e6  # sockets refuse much more
_ABSENT = (HTTPStatus.NOT_FOUND, HTTPStatus.METHOD_NOT_ALLOWED, HTTPStatus.NOT_IMPLEMENTED)
_UNAUTHORISED = (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)
_WRITES = ("reset", "observe", "retract", "forget", "settle", "train")
_REPLIES = {"prompt": '{"prompt": text}', "ask": '{"axes": [names]}', "steering": '{"axes": {name: level}}'}


class RemoteMethod:
    """Builds instances. The service holds one state, so each instance ends the one before it."""

    def __init__(self, url: str, spend: Callable[[], None] = lambda: None) -> None:
        """`spend` is told before each request."""
        self._link = _Link(_endpoint(url), spend)
        self._members: list[str] | None = None
        self._unfit: dict[str, str] = {}
        self._resets, self._can_reset = 0, False
        self._lock = Lock()

    def __call__(self, story: Story, timeout: float = DEFAULT_TIMEOUT, *, needs_reset: bool = True) -> SimpleNamespace:
        with self._lock:
            asked = 0
            if self._members is None:
                self._can_reset = self._reset(story, timeout, needs_reset)
                # Only a run that resets the service trains it, and only a reset undoes trying that route.
                tried = [member for member in ARGUMENTS if needs_reset or member != "train"]
                self._members, asked = self._discover(story, timeout, tried), len(tried) + 1
            if self._can_reset or needs_reset:
                self._reset(story, timeout, needed=True)
            members = {name: partial(self._call, self._resets, timeout, name) for name in self._members}
            return SimpleNamespace(**members, calls_to_find_members=asked, unfit=self._unfit)

    def _reset(self, story: Story, timeout: float, needed: bool) -> bool:
        self._resets += 1
        status, text = self._link.post("reset", {"story": story.to_dict()}, timeout)
        if status not in _ABSENT:
            _reply("reset", status, text)
        elif needed:
            mend = "Add it, so that each arm starts afresh. `readerloop serve` offers it only under --sandbox"
            raise RouteError("reset", f"there is no such route (HTTP {status})", mend)
        return status not in _ABSENT

    def _discover(self, story: Story, timeout: float, tried: list[str]) -> list[str]:
        """Each route is tried on a reader and an event that exist, so that a 404 can only mean the route."""
        probe = f"readerloop-probe-{os.urandom(5).hex()}"
        known = {"reader": probe, "event_id": probe, "chapter": 2, "context": None, "axes": story.axes, "events": []}
        known["feedback"] = Feedback(event_id=probe, reader=probe, chapter=1, continued=True)
        members = [
            member
            for member in tried
            if self._offers(member, _body(member, *(known[name] for name in ARGUMENTS[member])), timeout)
        ]
        if "observe" not in members:
            raise RouteError("observe", "there is no such route", "Add it: its body is one feedback event")
        if set(members).isdisjoint(QUERIES):
            others = " or ".join(map(route, QUERIES[1:]))
            raise RouteError(QUERIES[0], f"there is no such route, nor {others}", "Add one of the three")
        return members

    def _offers(self, member: str, body: dict[str, Any], timeout: float) -> bool:
        if member not in COMMON_NAMES:
            return self._link.post(member, body, timeout)[0] not in _ABSENT
        try:
            status, text = self._link.post(member, body, timeout)
            if status not in _ABSENT and member != "train":  # which may well refuse to train on nothing
                _reply(member, status, text)
        except RouteError as error:
            self._unfit[member] = f"{route(member)} was tried, and {error.cause}"
            return False
        return status not in _ABSENT

    def _call(self, instance: int, timeout: float, member: str, *arguments: Any) -> object:
        if instance != self._resets:
            raise RouteError(member, "the service has since been reset", "Use one instance of a URL at a time")
        return _reply(member, *self._link.post(member, _body(member, *arguments), timeout))


class _Link:
    """Requests to one address, each within a time and a size. Threads may share it."""

    def __init__(self, endpoint: Endpoint, spend: Callable[[], None]) -> None:
        import httpx

        self._endpoint, self._spend = endpoint, spend
        headers = {"Content-Type": "application/json", "Accept-Encoding": "identity"}
        if endpoint.key:
            headers["Authorization"] = f"Bearer {endpoint.key}"
        needs_certificates = endpoint.url.lower().startswith("https") or not endpoint.is_local  # they are slow to load
        self._new_client: Callable[..., httpx.Client] = partial(
            httpx.Client, headers=headers, trust_env=not endpoint.is_local, verify=needs_certificates
        )
        self._kept_open = self._client = self._connect(keep_open=True)
        self._has_answered = False

    def post(self, member: str, body: dict[str, Any], timeout: float) -> tuple[int, str]:
        """The status, and the reply's text."""
        import httpx

        self._spend()
        client = self._client
        try:
            status, text = self._exchange(client, member, body, timeout)
        except httpx.TimeoutException:
            raise RouteError(member, *timed_out(timeout)) from None
        except RouteError:
            raise
        except Exception as error:  # httpx lets through the errors of a SOCKS proxy and of a host's encoding
            dropped = isinstance(error, httpx.RemoteProtocolError | httpx.ReadError | httpx.WriteError)
            if dropped and self._has_answered and client is self._kept_open:  # some servers hang up without saying so
                self._client = self._connect(keep_open=False)
                return self.post(member, body, timeout)
            reason = quoted(self._endpoint.without_key(str(error) or type(error).__name__))
            mend = f"Check the URL, that the service is running, and its log{self._endpoint.proxy_hint}"
            raise RouteError(member, f"the connection failed ({reason})", mend) from None
        self._has_answered = True
        if status in _UNAUTHORISED:
            sent = "the token was refused" if self._endpoint.key else "it wants a token"
            raise RouteError(member, f"{sent} (HTTP {status})", "Set READERLOOP_TOKEN to the service's token")
        return status, text if status < HTTPStatus.MULTIPLE_CHOICES else self._endpoint.without_key(text)

    def _connect(self, *, keep_open: bool) -> "httpx.Client":
        import httpx

        limits = httpx.Limits(max_connections=None, max_keepalive_connections=None if keep_open else 0)
        with network_settings():
            client = self._new_client(limits=limits)
        weakref.finalize(self, client.close)
        return client

    def _exchange(self, client: "httpx.Client", member: str, body: dict[str, Any], timeout: float) -> tuple[int, str]:
        deadline, received = time.monotonic() + timeout, bytearray()
        url, content = f"{self._endpoint.url}/v1/{member}", json.dumps(body)
        with client.stream("POST", url, content=content, timeout=min(timeout, _LONGEST_TIMEOUT)) as response:
            _acknowledge(response)
            for chunk in response.iter_raw():
                received += chunk
                if len(received) > MAX_REPLY_BYTES:
                    raise RouteError(member, f"the reply is over {MAX_REPLY_BYTES >> 20} MB", "Send only the record")
                if time.monotonic() > deadline:
                    raise RouteError(member, *timed_out(timeout))
        return response.status_code, received.decode("utf-8-sig", "replace")


def _acknowledge(response: "httpx.Response") -> None:
    """Many small servers hold a body back until its headers are acknowledged, which would cost 40 ms a call."""
    if hasattr(socket, "TCP_QUICKACK"):
        with suppress(OSError):
            connection = response.extensions["network_stream"].get_extra_info("socket")
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)


def _endpoint(url: str) -> Endpoint:
    token = os.environ.get("READERLOOP_TOKEN", "").strip()
    if not re.fullmatch(r"[!-~]*", token):
        raise InputError("READERLOOP_TOKEN holds a space or a character that no token has", mend="Copy it again")
    try:
        return Endpoint.of(url.strip().rstrip("/").removesuffix("/v1"), token)
    except InputError as error:
        mend = "Give one such as http://127.0.0.1:8000. A token goes in READERLOOP_TOKEN"
        raise InputError(error.cause, mend=mend) from None


def _body(member: str, *arguments: Any) -> dict[str, Any]:
    if member == "observe":
        return dict(arguments[0].model_dump(exclude_none=True))
    if member == "train":
        return {"events": [_body("observe", event) for event in arguments[0]]}
    return dict(zip(ARGUMENTS[member], arguments, strict=True))


def _reply(member: str, status: int, text: str) -> object:
    if HTTPStatus.MULTIPLE_CHOICES <= status < HTTPStatus.BAD_REQUEST:
        raise RouteError(member, f"it redirects elsewhere (HTTP {status})", "Give the service's final address")
    if status >= HTTPStatus.BAD_REQUEST:
        cause = f"it answered HTTP {status}: {quoted(text)}" if text.strip() else f"it answered HTTP {status}"
        raise RouteError(member, cause, "Look in the service's log")
    if member in _WRITES and not text.strip():
        return {}
    with suppress(ValueError):
        if isinstance(data := load_json(text, None), dict):
            return data
    wanted = "{}" if member in _WRITES else _REPLIES.get(member, "the bare record")
    raise RouteError(member, f"the reply is not a JSON object: {quoted(text)}", f"Check the URL. A reply is {wanted}")
