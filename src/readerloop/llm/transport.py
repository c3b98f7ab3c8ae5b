"""One request over the openai SDK: to one address, within a time and a size, and tried again only where that helps."""

import random
import time
from collections.abc import Iterable
from email.utils import parsedate_to_datetime
from typing import Any

from readerloop.llm.endpoint import Endpoint
from readerloop.llm.failures import ChatError, Failure, status_error
from readerloop.records.errors import needs_extra

MAX_REPLY_BYTES = 16 * 2**20
LONGEST_WAIT = 60.0
FIRST_WAIT = 0.5

_PASSING = (Failure.OVERLOADED, Failure.TRANSPORT)
_PLAIN_HEADERS = ("host", "accept", "accept-encoding", "connection", "content-length", "content-type", "user-agent")
_SDK_HEADERS = "x-stainless-"  # the SDK reads these back to learn how to hand over the response


class Transport:
    def __init__(self, endpoint: Endpoint, timeout: float, retries: int) -> None:
        with needs_extra("chat", "Calling a chat model"):
            import openai

        self._endpoint = endpoint
        self._timeout = timeout
        self._retries = retries
        http = openai.DefaultHttpxClient(follow_redirects=False, trust_env=not endpoint.is_local)  # no proxy if local
        self._client = openai.OpenAI(
            base_url=endpoint.url, api_key="set per request", timeout=timeout, max_retries=0, http_client=http
        )
        http.event_hooks["request"].append(self._set_headers)

    def close(self) -> None:
        self._client.close()

    def post(self, model: str, messages: Any, fields: dict[str, Any]) -> str:
        """The body of the first successful reply."""
        attempt = 0
        while not isinstance(outcome := self._attempt(model, messages, fields), str):
            error, asked = outcome
            wait = min(FIRST_WAIT * 2**attempt * random.uniform(1, 1.25), LONGEST_WAIT) if asked is None else asked
            if error.kind not in _PASSING or attempt == self._retries:
                raise error
            if wait > LONGEST_WAIT:
                raise ChatError(error.kind, error.cause, f"Try again in {wait:.0f} seconds, as the server asks")
            time.sleep(wait)
            attempt += 1
        return outcome

    def _attempt(self, model: str, messages: Any, fields: dict[str, Any]) -> str | tuple[ChatError, float | None]:
        """The reply's body, or else the failure and the seconds that the server asks us to wait."""
        import openai

        deadline = time.monotonic() + self._timeout
        create = self._client.chat.completions.with_streaming_response.create
        try:
            with create(model=model, messages=messages, extra_body=fields) as response:
                return self._read(response.iter_bytes(), deadline)
        except openai.APIStatusError as error:
            failure = status_error(error.status_code, self._endpoint.without_key(error.response.text))
            return failure, _seconds(error.response.headers.get("retry-after", ""))
        except ChatError as error:
            return error, None
        except Exception as error:  # once the headers are in, the SDK lets its HTTP library's own errors through
            if isinstance(error, openai.APITimeoutError) or time.monotonic() >= deadline:
                return self._timed_out(), None
            reason = self._endpoint.without_key(str(error.__cause__ or error))[:200]
            cause = f"the connection to the chat server at {self._endpoint.url} failed ({reason})"
            return ChatError(Failure.TRANSPORT, cause, "Check the base URL, and that the server is running"), None

    def _read(self, chunks: Iterable[bytes], deadline: float) -> str:
        body = bytearray()
        for chunk in chunks:
            body += chunk
            if time.monotonic() > deadline:
                raise self._timed_out()
            if len(body) > MAX_REPLY_BYTES:
                cause = f"the server's reply is too large: over {MAX_REPLY_BYTES >> 20} MB"
                raise ChatError(Failure.BAD_REPLY, cause, "Check that the base URL is a chat server's")
        return body.decode("utf-8", "replace")

    def _timed_out(self) -> ChatError:
        cause = f"the chat server at {self._endpoint.url} timed out after {self._timeout:g} seconds"
        return ChatError(Failure.TIMEOUT, cause, "Raise the timeout, or ask for less")

    def _set_headers(self, request: Any) -> None:
        """The SDK adds an organisation, a project and more from the environment. Only OpenAI may see those."""
        for name in list(request.headers):
            is_plain = name in _PLAIN_HEADERS or name.startswith(_SDK_HEADERS)
            if name == "authorization" or not (self._endpoint.is_openai or is_plain):
                del request.headers[name]
        if self._endpoint.key:
            request.headers["authorization"] = f"Bearer {self._endpoint.key}"


def _seconds(retry_after: str) -> float | None:
    """Retry-After holds seconds or a date."""
    try:
        return max(0.0, float(retry_after))
    except ValueError:
        pass
    try:
        return max(0.0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    except (ValueError, OverflowError):
        return None
