"""From what a chat server says to an answer that is whole, or else to the cause and the mend of its failure."""

import json
import re
from collections.abc import Mapping
from enum import StrEnum
from typing import Any

from readerloop.core.errors import InputError, ServerError, needs_extra
from readerloop.core.files.model_output import extract_json, without_reasoning

_FINISHED = ("stop", "eos", "eos_token", "end", "end_turn", "stop_sequence", "complete", "completed")
"""The finish reasons of a whole reply, in lower case. Any other may mean half of one."""
_OUT_OF_TOKENS = re.compile(r"length|max_\w*tokens|context_window|token_limit")
_FILTERED = re.compile(r"content_filter|content_policy")
_WITHHELD = re.compile(rf"{_FILTERED.pattern}|safety|recitation|refusal|sensitive|prohibited|blocklist|guardrail")
_TOOL_CALLS = ("tool_calls", "tool_use", "function_call")
_TOO_LONG = re.compile(
    r"context.(?:length|size|window)|maximum model length|(?:prompt|input) is too long|too many tokens", re.IGNORECASE
)
_NO_CREDIT = re.compile(r"insufficient.(?:quota|credit|balance)|billing.hard|credit balance", re.IGNORECASE)
_QUOTA = re.compile(r"current quota|quota.exceeded", re.IGNORECASE)
_RATE_LIMIT = re.compile(
    r"rate.?limit|overloaded|resource_exhausted|retry.?delay|(?:retry|try again) (?:in|after)|per.?(?:min|second)",
    re.IGNORECASE,
)
_ABOUT_FORMAT = re.compile(r"response.format|json_schema|json_object|structured.output", re.IGNORECASE)
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
_LONGEST_REFUSAL = 600
_REFUSAL = re.compile(
    r"""(?: (?:I['’]m\s|I\sam\s)?(?:\w+\s)?sorry | I\sapologi[sz]e | unfortunately | as\san\sAI[\w\s]{0,30} )?
    [,.]?\s*(?:but\s)?
    I(?: \scan['’]t | \scannot | \swon['’]t | \swill\snot | (?:['’]m|\sam)\s(?:unable|not\sable)\sto )\s
    (?: help\s(?:you\s)?with | assist | comply | fulfill? | generate
      | (?:write|create|provide|produce|continue|do)\s(?:with\s)?(?:this|that|such|content|explicit) )\b""",
    re.VERBOSE | re.IGNORECASE,
)
_AGAIN = "Try again, or use another model"
_REWORD = "Reword the prompt, or use another model"
_BETTER_MODEL = "Try again, or use a model and a server that follow JSON schemas"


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
    """A call that gave no usable reply. `kind` says why, and `status` is the error's HTTP status, if it had one.

    The server's own words are kept apart, in `said`, since they may repeat what it was sent.

    >>> print(ChatError(Failure.REFUSED, "the model refused", "Try again", "No."))
    the model refused: 'No.'. Try again.
    """

    def __init__(self, kind: Failure, cause: str, mend: str, said: str = "", status: int | None = None) -> None:
        super().__init__(kind, cause, mend, said, status)
        self.kind = kind
        self.cause = cause
        self.mend = mend
        self.said = said
        self.status = status

    def __str__(self) -> str:
        return f"{self.cause}{f': {quoted(self.said)}' if self.said.strip() else ''}. {self.mend}."

    def without(self, private: str) -> "ChatError":
        """Fit for a log: the server's words stay only if they are a plain complaint with no word of `private`."""
        said, private = self.said[:2000], private.casefold()
        is_plain = self.status and self.kind is not Failure.REFUSED and said.isascii() and not set(said) & set("\\%&")
        if is_plain and not any(word in private for word in re.findall(r"[a-z0-9]{3,}", said.lower())):
            return self
        return ChatError(self.kind, self.cause, self.mend, status=self.status)


def quoted(text: str) -> str:
    """A server's words as they appear in a message: on one line, escaped and short."""
    line = " ".join(text[:2000].split())
    return repr(line if len(line) <= 300 else f"{line[:300]}...")


def error_in(status: int, body: str, retry_after: str | None = None) -> ChatError | None:
    """The failure that a response reports, by its status or by an error object that comes with HTTP 200."""
    error = _error_object(body)
    if status < 300:
        if not error:
            return None
        code = str(error.get("code") or error.get("status"))
        status = int(code) if re.fullmatch(r"[45][0-9][0-9]", code) else status
        body = json.dumps(error)  # any text beside it is not the complaint
    kind, cause, mend = _meaning(status, body, retry_after)
    message = error.get("message")
    said = message if isinstance(message, str) else body
    shown = "" if status == 401 or 300 <= status < 400 else said  # with a 401, servers echo parts of the key
    return ChatError(kind, f"{cause} (HTTP {status})", mend, shown, status)


def _error_object(body: str) -> dict[str, Any]:
    """Wherever this server puts it. Some send one with every field empty beside a good reply."""
    match _loaded(body):
        case {"error": dict() as error} | [{"error": dict() as error}, *_]:
            return error if any(error.values()) else {}
        case {"error": message} | {"detail": message} if message:
            return {"message": message}
        case {"object": "error"} as error:
            return dict(error)
    return {}


def _meaning(status: int, body: str, retry_after: str | None) -> tuple[Failure, str, str]:
    if 300 <= status < 400:
        cause = "text is sent only to the URL given, and the chat server redirects elsewhere"
        return Failure.REJECTED, cause, "Give the server's final address as the base URL"
    if status == 401:
        return Failure.UNAUTHORIZED, "the chat server wants another API key", "Set READERLOOP_API_KEY to its key"
    if status == 402 or (retry_after is None and _lacks_credit(body)):
        return Failure.QUOTA, "the account's quota is used up", "Add credit, or use another server"
    if _FILTERED.search(body):
        return Failure.REFUSED, "the server refused the prompt", _REWORD
    if status in (429, 503, 529) or (status < 300 and _RATE_LIMIT.search(body)):
        wait = f"in {retry_after} seconds, as the server asks" if (retry_after or "").isdigit() else "later"
        return Failure.OVERLOADED, "the chat server is busy, limits the rate or is still loading", f"Try again {wait}"
    if status == 403:
        mend = "Check that the key in READERLOOP_API_KEY may use this model"
        return Failure.UNAUTHORIZED, "the chat server denies access", mend
    if status == 413 or _TOO_LONG.search(body):
        return Failure.TOO_LONG, "the prompt is too long for the model", "Send less, or give the server more context"
    if _ABOUT_FORMAT.search(body) or (400 <= status < 500 and status != 408):
        return Failure.REJECTED, "the chat server rejected the request", _mend_for(status, body)
    kind = Failure.BAD_REPLY if status < 300 else Failure.TRANSPORT
    return kind, "the chat server failed", "Look in its log, and try again"


def _lacks_credit(body: str) -> bool:
    """Servers also say "quota" of a limit for each minute, and then they say when to come back."""
    return bool(_NO_CREDIT.search(body) or (_QUOTA.search(body) and not _RATE_LIMIT.search(body)))


def _mend_for(status: int, body: str) -> str:
    if status in (404, 405):
        return "Check the model's name, and the base URL, which usually ends in /v1"
    if "max_tokens" in body or "max_completion_tokens" in body:
        return "Lower --max-tokens, or choose the other --token-field: max_tokens or max_completion_tokens"
    return "Check the model's name and any --body fields"


def content_of(body: str, max_tokens: int) -> str:
    """The content of a chat completion that ran to its end."""
    match reply := _loaded(body):
        case {"choices": [{"message": dict() as message} as choice, *_]}:
            if message.get("refusal"):
                raise _refused(str(message["refusal"]))
            if error := choice.get("error"):
                raise ChatError(Failure.CUT_OFF, "the reply was cut off by an error", _AGAIN, str(error))
            unstated = "length" if _tokens_used(reply) >= max_tokens else "stop"  # Ollama may give no reason
            _require_finished(str(choice.get("finish_reason") or unstated).strip().lower(), max_tokens)
            return _HALF_CHARACTER.sub("\ufffd", _text_of(message.get("content"), body))
    raise _not_a_completion(body)


def _require_finished(reason: str, max_tokens: int) -> None:
    if reason in _FINISHED:
        return
    named = f"finish_reason is {quoted(reason)}"
    if _WITHHELD.search(reason):
        raise ChatError(Failure.REFUSED, f"the server's content filter refused the reply ({named})", _REWORD)
    if _OUT_OF_TOKENS.search(reason):
        cause = f"the reply was cut off, at the cap of {max_tokens} tokens or at the end of the server's context"
        raise ChatError(Failure.CUT_OFF, f"{cause} ({named})", "Raise --max-tokens or that context, or ask for less")
    if reason in _TOOL_CALLS:
        raise ChatError(Failure.BAD_REPLY, "the model called a tool and gave no answer", "Turn the server's tools off")
    raise ChatError(Failure.CUT_OFF, f"the reply may have been cut off by the server ({named})", _AGAIN)


def answer_in(content: str) -> str:
    """`content` without the model's reasoning, unless that leaves nothing or only a refusal.

    >>> answer_in("<think>Start with rain.</think> It rained.")
    'It rained.'
    """
    answer = without_reasoning(content)
    if answer is None:
        cause = "the reply was cut off inside the model's reasoning"
        raise ChatError(Failure.CUT_OFF, cause, "Raise --max-tokens, or turn reasoning off with --body")
    if not answer:
        raise ChatError(Failure.EMPTY, "the model's reply is empty", _AGAIN)
    if len(answer) <= _LONGEST_REFUSAL and _REFUSAL.match(answer):  # most servers have no field for a refusal
        raise _refused(answer)
    return answer


class ReplySchema:
    """A JSON Schema that a reply is held to, since servers ignore parts of one without a word."""

    def __init__(self, schema: Mapping[str, Any]) -> None:
        with needs_extra("chat", "Asking a chat model for JSON"):
            from jsonschema import Draft202012Validator, SchemaError
            from referencing import Registry
        try:
            Draft202012Validator.check_schema(dict(schema))
        except SchemaError as error:
            raise InputError(f"the schema is not valid: {error.message}", mend="Give a JSON Schema") from None
        self._validator = Draft202012Validator(dict(schema), registry=Registry())  # fetches no remote references

    def value_in(self, content: str) -> Any:
        """The value in a reply, if it fits. JSON that is cut off is never completed."""
        try:
            value = extract_json(content)
        except InputError as error:
            answer_in(content)  # an empty reply or a refusal is a failure of its own kind
            kind = Failure.CUT_OFF if "cut off" in error.cause else Failure.BAD_JSON
            raise ChatError(kind, "the model's JSON cannot be read", _BETTER_MODEL, error.cause) from None
        try:
            json.dumps(value, allow_nan=False)
        except ValueError:
            raise ChatError(Failure.BAD_JSON, "the model's JSON holds NaN or infinity", _BETTER_MODEL) from None
        for problem in self._validator.iter_errors(value):
            misfit = f"{problem.json_path}: {problem.message}"
            raise ChatError(Failure.BAD_JSON, "the model's JSON does not fit the schema", _BETTER_MODEL, misfit)
        return value


def _loaded(body: str) -> Any:
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        return None


def _text_of(content: object, body: str) -> str:
    if isinstance(content, list) and all(isinstance(part, dict) for part in content):
        if refusal := next((part for part in content if part.get("type") == "refusal"), None):
            raise _refused(str(refusal.get("refusal")))
        texts = (part.get("text") for part in content if part.get("type") == "text")
        return "".join(text for text in texts if isinstance(text, str))
    if content is None or isinstance(content, str):
        return content or ""
    raise _not_a_completion(body)


def _tokens_used(reply: object) -> int:
    match reply:
        case {"usage": {"completion_tokens": int() as tokens}}:
            return tokens
    return 0


def _refused(words: str) -> ChatError:
    return ChatError(Failure.REFUSED, "the model refused", _REWORD, words)


def _not_a_completion(body: str) -> ChatError:
    mend = "Check the base URL, which usually ends in /v1"
    return ChatError(Failure.BAD_REPLY, "the server's reply is not a chat completion", mend, body)
