"""The chat client: what is asked, and how it goes over the openai SDK."""

import json
import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, MutableMapping, Sequence
from contextlib import closing
from functools import partial
from threading import BoundedSemaphore, Lock
from typing import TYPE_CHECKING, Any, Self, TypeVar

from readerloop.core.chat.endpoint import Endpoint, network_settings
from readerloop.core.chat.replies import ChatError, Failure, ReplySchema, answer_in, content_of, error_in
from readerloop.core.errors import InputError, needs_extra, shown, unknown_name

if TYPE_CHECKING:
    import openai

Messages = Sequence[Mapping[str, str]]
T = TypeVar("T")

MAX_REPLY_BYTES = 16 * 2**20
_TOKEN_FIELDS = ("max_tokens", "max_completion_tokens")
_OWN_FIELDS = ("model", "messages", "stream", "n", *_TOKEN_FIELDS)
_LONGEST_TIMEOUT = 86_400
_LISTING_SECONDS = 5
_PASSING = (Failure.OVERLOADED, Failure.TRANSPORT)
_PLAIN_HEADERS = ("host", "accept", "accept-encoding", "connection", "content-length", "content-type", "user-agent")
_SDK_HEADERS = "x-stainless-"  # the SDK reads these back to learn how to hand over the response


class Chat:
    """One model on one OpenAI-compatible server. Threads may share it, and `concurrency` of them call at a time.

    A call returns a whole, checked reply or raises `ChatError`. A busy or unreachable server is tried `retries` more
    times, each within `timeout` seconds; a reply that came and was no good is never asked for again.

    The key is `api_key`, else READERLOOP_API_KEY, else OPENAI_API_KEY on OpenAI's own host only. `token_field` names
    the token cap: by default `max_completion_tokens` for OpenAI and `max_tokens` for all others. `max_tokens` replaces
    each call's own cap, and `extra_body` is added to every request. `watch` is told how each call ended: with `None`,
    or with an error that is fit for a log.
    """

    def __init__(
        self,
        base_url: str,
        model: str,
        *,
        api_key: str | None = None,
        timeout: float = 600.0,
        max_tokens: int | None = None,
        token_field: str | None = None,
        extra_body: Mapping[str, Any] | None = None,
        concurrency: int = 4,
        retries: int = 2,
        watch: Callable[[ChatError | None], None] = lambda error: None,
    ) -> None:
        self._endpoint = Endpoint.of(base_url, api_key)
        if not isinstance(model, str) or not model.strip():
            raise InputError(f"the model's name is {shown(model)}", mend="Give the name that the server knows it by")
        if not isinstance(timeout, int | float) or not 0 < timeout <= _LONGEST_TIMEOUT:
            raise InputError(
                f"the timeout is {shown(timeout)}", mend=f"Give seconds, above 0 and to {_LONGEST_TIMEOUT}"
            )
        if token_field is not None and token_field not in _TOKEN_FIELDS:
            raise unknown_name("token field", token_field, _TOKEN_FIELDS)
        self.model = model
        self._token_field = token_field or ("max_completion_tokens" if self._endpoint.is_openai else "max_tokens")
        self.extra_body = _added_fields(extra_body or {})
        self.max_tokens = None if max_tokens is None else _whole("max_tokens", max_tokens, 1)
        self._formats_refused = 0
        self._watch = watch
        self._slots = BoundedSemaphore(_whole("concurrency", concurrency, 1))
        self._failures: Counter[Failure] = Counter()
        self._counting = Lock()
        self._timeout = timeout
        self._client = _sdk_client(self._endpoint, timeout, _whole("retries", retries, 0))

    @property
    def failures(self) -> Counter[Failure]:
        """How many calls have failed so far, by kind."""
        with self._counting:
            return self._failures.copy()

    def text(self, messages: Messages, *, max_tokens: int) -> str:
        """The model's answer, without its reasoning."""
        return self._ask(messages, max_tokens, self._post, answer_in)

    def json(
        self, messages: Messages, schema: Mapping[str, Any], *, max_tokens: int, accept: Mapping[str, Any] | None = None
    ) -> Any:
        """The model's answer as a value that fits this JSON Schema, or `accept` if a looser one will do."""
        shape = ReplySchema(accept or schema)
        return self._ask(_stating(schema, messages), max_tokens, partial(self._post_for_json, schema), shape.value_in)

    def served(self) -> list[Any] | None:
        """What the server says that it runs under this model's name, or `None` if it does not say."""
        try:
            client = self._client.with_options(max_retries=0, timeout=_LISTING_SECONDS)
            listed = json.loads(client.get("/models", cast_to=str))["data"]
            named = [each for each in listed if each["id"] in (self.model, f"{self.model}:latest")]
            return [_fingerprint(each) for each in named or listed]  # llama.cpp answers to any name
        except Exception:  # a server need not list its models, and a real fault shows in the call that follows
            return None

    def close(self) -> None:
        """Close the connections."""
        self._client.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Chat({self._endpoint.url!r}, {self.model!r})"

    def _ask(
        self, messages: Messages, max_tokens: int, post: Callable[[dict[str, Any]], str], read: Callable[[str], T]
    ) -> T:
        cap = self.max_tokens or _whole("max_tokens", max_tokens, 1)
        sendable = _as_json("the messages", [dict(message) for message in messages])
        try:
            with self._slots:
                body = post({"model": self.model, "messages": sendable, self._token_field: cap, **self.extra_body})
            answer = read(content_of(body, cap))
        except ChatError as caught:
            cause, said = map(self._endpoint.without_key, (caught.cause, caught.said))
            error = ChatError(caught.kind, cause, caught.mend, said, caught.status)
            with self._counting:
                self._failures[error.kind] += 1
            self._watch(error.without(" ".join(each["content"] for each in messages if each["role"] != "system")))
            raise error from None
        self._watch(None)
        return answer

    def _post_for_json(self, schema: Mapping[str, Any], request: dict[str, Any]) -> str:
        """With the strictest `response_format` that the server takes. Once it has taken one, calls begin there."""
        if "response_format" in request:
            return self._post(request)
        named = {"name": "reply", "schema": dict(schema), "strict": _is_closed(dict(schema))}
        formats = [{"type": "json_schema", "json_schema": named}, {"type": "json_object"}]
        for refused in range(self._formats_refused, len(formats)):
            try:
                body = self._post(request | {"response_format": formats[refused]})
            except ChatError as error:
                if error.kind is not Failure.REJECTED or error.status in (*range(300, 400), 404, 405):
                    raise
            else:
                self._formats_refused = refused
                return body
        body = self._post(request)
        self._formats_refused = len(formats)
        return body

    def _post(self, request: dict[str, Any]) -> str:
        """The body of the first successful reply."""
        import openai

        endpoint = self._endpoint
        try:
            return self._client.post("/chat/completions", body=request, cast_to=str)
        except openai.APIStatusError as error:
            raise error.response.extensions["failure"] from None
        except openai.APITimeoutError:
            cause = f"the chat server at {endpoint.url} timed out after {self._timeout:g} seconds"
            raise ChatError(Failure.TIMEOUT, cause, "Raise --timeout, or ask for less") from None
        except ChatError:
            raise
        except Exception as error:  # the SDK lets through the errors of a SOCKS proxy
            cause = (
                f"the connection to the chat server at {endpoint.url} failed ({str(error.__cause__ or error)[:200]})"
            )
            mend = f"Check the base URL, and that the server is running{endpoint.proxy_hint}"
            raise ChatError(Failure.TRANSPORT, cause, mend) from None


def _sdk_client(endpoint: Endpoint, timeout: float, retries: int) -> "openai.OpenAI":
    """The SDK does the retries. Beneath it, each try is held to a time and a size, and marked if another may help."""
    with needs_extra("chat", "Calling a chat model"):
        import httpx2
        import openai

    class Http(httpx2.Client):
        def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
            _set_headers(request.headers, endpoint)
            options["stream"] = True
            deadline = time.monotonic() + timeout
            try:
                with closing(super().send(request, **options)) as response:
                    body = _read(response.iter_bytes(), deadline)
            except (httpx2.TimeoutException, TimeoutError):  # the SDK would try again, and each try may be paid for
                raise openai.APITimeoutError(request) from None
            error = error_in(response.status_code, body, response.headers.get("retry-after"))
            if error is None:
                return httpx2.Response(200, text=body, request=request)
            headers = {name: value for name, value in response.headers.items() if name.startswith("retry-after")}
            headers["x-should-retry"] = "true" if error.kind in _PASSING else "false"
            status = 429 if error.kind is Failure.OVERLOADED else 502
            return httpx2.Response(status, headers=headers, request=request, extensions={"failure": error})

    with network_settings():
        http = Http(trust_env=not endpoint.is_local)  # no proxy for a server on loopback
    return openai.OpenAI(
        base_url=endpoint.url, api_key="set per request", timeout=timeout, max_retries=retries, http_client=http
    )


def _set_headers(headers: MutableMapping[str, str], endpoint: Endpoint) -> None:
    """The SDK adds an organisation, a project and more from the environment. Only OpenAI may see those."""
    for name in list(headers):
        is_plain = name in _PLAIN_HEADERS or name.startswith(_SDK_HEADERS)
        if name == "authorization" or not (endpoint.is_openai or is_plain):
            del headers[name]
    if endpoint.key:
        headers["authorization"] = f"Bearer {endpoint.key}"


def _read(chunks: Iterable[bytes], deadline: float) -> str:
    body = bytearray()
    for chunk in chunks:
        body += chunk
        if time.monotonic() > deadline:
            raise TimeoutError
        if len(body) > MAX_REPLY_BYTES:
            cause = f"the server's reply is too large: over {MAX_REPLY_BYTES >> 20} MB"
            raise ChatError(Failure.BAD_REPLY, cause, "Check that the base URL is a chat server's")
    return body.decode("utf-8-sig", "replace")


def _stating(schema: Mapping[str, Any], messages: Messages) -> Messages:
    """With the schema in the instructions, for servers that refuse `response_format` or ignore it."""
    wanted = f"Reply with JSON alone, which fits this JSON Schema: {json.dumps(dict(schema), separators=(',', ':'))}"
    if messages and messages[0]["role"] == "system":
        return [{"role": "system", "content": f"{messages[0]['content']}\n{wanted}"}, *messages[1:]]
    return [{"role": "system", "content": wanted}, *messages]


def _is_closed(node: object) -> bool:
    """Whether every object requires all of its fields and allows no others, as OpenAI's strict mode demands."""
    if isinstance(node, list):
        return all(map(_is_closed, node))
    if not isinstance(node, dict):
        return True
    kind = node.get("type")
    if kind == "object" or (isinstance(kind, list) and "object" in kind):
        all_required = set(node.get("required", ())) == set(node.get("properties", ()))
        if not all_required or node.get("additionalProperties") is not False:
            return False
    return all(map(_is_closed, node.values()))


def _fingerprint(listed: dict[str, Any]) -> list[Any]:
    """vLLM names the weights in `root`, and llama.cpp in `meta`. Both give the present time as `created`."""
    created = None if "root" in listed or "meta" in listed else listed.get("created")
    return [listed["id"], listed.get("root"), listed.get("meta"), created]


def _whole(name: str, value: int, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or value < least:
        raise InputError(f"{name} is {shown(value)}", mend=f"Use a whole number, {least} or more")
    return value


def _added_fields(fields: Mapping[str, Any]) -> Any:
    for name in _OWN_FIELDS:
        if name in fields:
            raise InputError(f"the body field {name!r} is the client's to set", mend="Remove it from the added fields")
    return _as_json("the added body fields", dict(fields))


def _as_json(what: str, value: object) -> Any:
    """A private copy that is sure to go over the wire."""
    try:
        return json.loads(json.dumps(value, allow_nan=False, ensure_ascii=False).encode())
    except (TypeError, ValueError, RecursionError) as error:
        mend = "Use only whole characters, finite numbers, lists and mappings"
        raise InputError(f"{what} cannot be sent as JSON: {error}", mend=mend) from None
