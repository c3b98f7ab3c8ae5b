"""The ways in which a call to a chat server fails, each with its cause and its mend."""

import json
import re
from enum import StrEnum

from readerloop.records.errors import ServerError

_TOO_LONG = re.compile(
    r"context.(?:length|size|window)|maximum model length|(?:prompt|input) is too long|too many tokens", re.IGNORECASE
)
_QUOTA = re.compile(r"insufficient.(?:quota|credit|balance)|current quota|quota.exceeded|billing.hard", re.IGNORECASE)
_FILTERED = re.compile(r"content_filter|content_policy")


class Failure(StrEnum):
    REFUSED = "refused"
    EMPTY = "empty"
    CUT_OFF = "cut_off"
    BAD_JSON = "bad_json"
    BAD_REPLY = "bad_reply"
    TRANSPORT = "transport"
    TIMEOUT = "timeout"
    OVERLOADED = "overloaded"
    QUOTA = "quota"
    TOO_LONG = "too_long"
    UNAUTHORIZED = "unauthorized"
    REJECTED = "rejected"


class ChatError(ServerError):
    """A call that gave no usable reply. `kind` says why.

    >>> print(ChatError(Failure.EMPTY, "the reply is empty", "Try again"))
    the reply is empty. Try again.
    """

    def __init__(self, kind: Failure, cause: str, mend: str) -> None:
        super().__init__(kind, cause, mend)
        self.kind = kind
        self.cause = cause
        self.mend = mend

    def __str__(self) -> str:
        return f"{self.cause}. {self.mend}."


def quoted(text: str) -> str:
    """A server's words as they appear in a message: on one line, escaped and short."""
    line = " ".join(text[:2000].split())
    return repr(line if len(line) <= 300 else f"{line[:300]}...")


def status_error(status: int, body: str) -> ChatError:
    """What an HTTP status other than success means."""
    said = f"HTTP {status}: {quoted(_complaint(body))}" if body.strip() else f"HTTP {status}"
    if 300 <= status < 400:
        cause = f"the chat server redirects elsewhere (HTTP {status}), and text is sent only to the URL given"
        return ChatError(Failure.REJECTED, cause, "Give the server's final address as the base URL")
    if status == 401:  # the body is left out, since servers echo parts of the key
        cause = "the chat server wants another API key (HTTP 401)"
        return ChatError(Failure.UNAUTHORIZED, cause, "Set READERLOOP_API_KEY to this server's key")
    if status == 402 or _QUOTA.search(body):
        return ChatError(Failure.QUOTA, f"the account's quota is used up ({said})", "Add credit, or use another server")
    if _FILTERED.search(body):
        return ChatError(Failure.REFUSED, f"the server refused the prompt ({said})", "Reword it, or use another model")
    if status == 403:
        mend = "Check that the key in READERLOOP_API_KEY may use this model"
        return ChatError(Failure.UNAUTHORIZED, f"the chat server denies access ({said})", mend)
    if status in (429, 503, 529):
        return ChatError(Failure.OVERLOADED, f"the chat server is busy or still loading ({said})", "Try again later")
    if status == 413 or _TOO_LONG.search(body):
        mend = "Send less, or give the server a larger context"
        return ChatError(Failure.TOO_LONG, f"the prompt is too long for the model ({said})", mend)
    if status >= 500 or status == 408:
        return ChatError(Failure.TRANSPORT, f"the chat server failed ({said})", "Look in its log, and try again")
    return ChatError(Failure.REJECTED, f"the chat server rejected the request ({said})", _mend_for(status, body))


def _mend_for(status: int, body: str) -> str:
    if status in (404, 405):
        return "Check the model's name, and the base URL, which usually ends in /v1"
    if "max_tokens" in body or "max_completion_tokens" in body:
        return "Lower the token cap, or choose the other token field: max_tokens or max_completion_tokens"
    return "Check the model's name and any added body fields"


def _complaint(body: str) -> str:
    """The message in an error's body, wherever this server puts it."""
    try:
        found = json.loads(body)
    except (ValueError, RecursionError):
        return body
    for key in ("error", "detail", "message"):
        if isinstance(found, dict) and key in found:
            found = found[key]
    return found if isinstance(found, str) else body
