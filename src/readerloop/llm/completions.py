"""From the body of a reply to text that can be trusted to be whole. Nothing that a server says is taken as valid."""

import json
import re
from typing import Any

from readerloop.llm.failures import ChatError, Failure, quoted

_OUT_OF_TOKENS = ("length", "max_tokens", "model_length")
_BROKEN_OFF = ("abort", "repetition", "error")
_TOOL_CALLS = ("tool_calls", "function_call")
_THINK_TAG = re.compile(r"<(/?)(?:think|thinking|reasoning|thought)>", re.IGNORECASE)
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


def content_of(body: str, max_tokens: int) -> str:
    """The content of a chat completion that ran to its end."""
    reply, choice, message = _parts(body)
    reason = choice.get("finish_reason")
    if message.get("refusal"):
        raise _refused(str(message["refusal"]))
    if reason == "content_filter":
        cause = "the server's content filter refused the reply"
        raise ChatError(Failure.REFUSED, cause, "Reword the prompt, or use another model")
    if reason in _OUT_OF_TOKENS or (not reason and _tokens_used(reply) >= max_tokens):
        cause = f"the reply was cut off, at the cap of {max_tokens} tokens or at the end of the server's context"
        raise ChatError(Failure.CUT_OFF, cause, "Raise the token cap or the server's context, or ask for less")
    if reason in _BROKEN_OFF:
        cause = f"the reply was cut off by the server (finish_reason is {reason})"
        raise ChatError(Failure.CUT_OFF, cause, "Try again, or use another model")
    if reason in _TOOL_CALLS:
        raise ChatError(Failure.BAD_REPLY, "the model called a tool and gave no answer", "Turn the server's tools off")
    return _HALF_CHARACTER.sub("\ufffd", _text_of(message.get("content"), body))


def answer_in(content: str) -> str:
    """`content` without the model's reasoning, unless that leaves nothing or only a refusal.

    >>> answer_in("<think>Start with rain.</think> It rained.")
    'It rained.'
    """
    kept: list[str] = []
    position, thinking = 0, False
    for tag in _THINK_TAG.finditer(content):
        if not thinking:
            kept.append(content[position : tag.start()])
            if tag[1] and not position:  # some servers drop the opening tag
                kept.clear()
        position, thinking = tag.end(), not tag[1]
    if thinking:
        cause = "the reply was cut off inside the model's reasoning"
        raise ChatError(Failure.CUT_OFF, cause, "Raise the token cap, or turn reasoning off")
    answer = "".join([*kept, content[position:]]).strip()
    if not answer:
        raise ChatError(Failure.EMPTY, "the model's reply is empty", "Try again, or use another model")
    if len(answer) <= _LONGEST_REFUSAL and _REFUSAL.match(answer):  # most servers have no field for a refusal
        raise _refused(answer)
    return answer


def _parts(body: str) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
    try:
        reply = json.loads(body.lstrip("\ufeff"))
    except (ValueError, RecursionError):
        raise _not_a_completion(body) from None
    match reply:
        case {"choices": [{"message": dict() as message} as choice, *_]}:
            return reply, dict(choice), message
    raise _not_a_completion(body)


def _text_of(content: object, body: str) -> str:
    if isinstance(content, list) and all(isinstance(part, dict) for part in content):
        if refusal := next((part for part in content if part.get("type") == "refusal"), None):
            raise _refused(str(refusal.get("refusal")))
        return "".join(part["text"] for part in content if part.get("type") == "text" and _has_text(part))
    if content is None or isinstance(content, str):
        return content or ""
    raise _not_a_completion(body)


def _has_text(part: dict[str, Any]) -> bool:
    return isinstance(part.get("text"), str)


def _tokens_used(reply: dict[str, Any]) -> int:
    match reply:
        case {"usage": {"completion_tokens": int() as tokens}}:
            return tokens
    return 0


def _refused(words: str) -> ChatError:
    return ChatError(Failure.REFUSED, f"the model refused: {quoted(words)}", "Reword the prompt, or use another model")


def _not_a_completion(body: str) -> ChatError:
    cause = f"the server's reply is not a chat completion: {quoted(body)}"
    return ChatError(Failure.BAD_REPLY, cause, "Check the base URL, which usually ends in /v1")
