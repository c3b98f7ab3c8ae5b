"""The chat client."""

import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from threading import BoundedSemaphore, Lock
from typing import Any, Self, TypeVar

from readerloop.llm.completions import answer_in, content_of
from readerloop.llm.endpoint import Endpoint
from readerloop.llm.failures import ChatError, Failure
from readerloop.llm.schemas import Schema
from readerloop.llm.transport import Transport
from readerloop.records.errors import InputError, shown, unknown_name

Messages = Sequence[Mapping[str, str]]
T = TypeVar("T")

_TOKEN_FIELDS = ("max_tokens", "max_completion_tokens")
_OWN_FIELDS = ("model", "messages", "stream", "n", *_TOKEN_FIELDS)
_LONGEST_TIMEOUT = 86_400


class Chat:
    """One model on one OpenAI-compatible server. Threads may share it, and `concurrency` of them call at a time.

    A call returns a whole, checked reply or raises `ChatError`. A busy or unreachable server is tried `retries` more
    times, each within `timeout` seconds; a reply that came and was no good is never asked for again.

    The key is `api_key`, else READERLOOP_API_KEY, else OPENAI_API_KEY on OpenAI's own host only. `token_field` names
    the token cap: by default `max_completion_tokens` for OpenAI and `max_tokens` for all others. `extra_body` is added
    to every request.
    """

    def __init__(
        self,
        base_url: str,
        model: str,
        *,
        api_key: str | None = None,
        timeout: float = 600.0,
        token_field: str | None = None,
        extra_body: Mapping[str, Any] | None = None,
        concurrency: int = 4,
        retries: int = 2,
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
        self._extra_body = _added_fields(extra_body or {})
        self._slots = BoundedSemaphore(_whole("concurrency", concurrency, 1))
        self._failures: Counter[Failure] = Counter()
        self._counting = Lock()
        self._transport = Transport(self._endpoint, timeout, _whole("retries", retries, 0))

    @property
    def failures(self) -> Counter[Failure]:
        """How many calls have failed so far, by kind."""
        with self._counting:
            return self._failures.copy()

    def text(self, messages: Messages, *, max_tokens: int) -> str:
        """The model's answer, without its reasoning."""
        return self._ask(messages, max_tokens, {}, answer_in)

    def json(self, messages: Messages, schema: Mapping[str, Any], *, max_tokens: int) -> Any:
        """The model's answer as a value that fits this JSON Schema."""
        shape = Schema(schema)
        return self._ask(messages, max_tokens, {"response_format": shape.response_format}, shape.value_in)

    def close(self) -> None:
        """Close the connections."""
        self._transport.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Chat({self._endpoint.url!r}, {self.model!r})"

    def _ask(self, messages: Messages, max_tokens: int, fields: dict[str, Any], read: Callable[[str], T]) -> T:
        fields = {self._token_field: _whole("max_tokens", max_tokens, 1), **fields, **self._extra_body}
        sendable = _as_json("the messages", [dict(message) for message in messages])
        try:
            with self._slots:
                body = self._transport.post(self.model, sendable, fields)
            return read(content_of(body, max_tokens))
        except ChatError as error:
            with self._counting:
                self._failures[error.kind] += 1
            raise ChatError(error.kind, self._endpoint.without_key(error.cause), error.mend) from None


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
