"""OpenAI's requests and replies, as the tap reads them and as the stand-in model answers them."""

import json
from base64 import b64encode
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from readerloop.audit import stand_in
from readerloop.core.errors import InputError, shown

Body = Mapping[str, Any]
Events = list[str]
"""A streamed reply, as server-sent events."""

MODEL = "readerloop-stand-in"
_MOST_DIMENSIONS = 8192
_MOST_INPUTS = 2048
_IDS = ("previous_response_id", "conversation", "id", "call_id", "tool_call_id")
_PROSE = ("instructions", "messages", "input", "prompt")


def text_of(value: object) -> str:
    """Every string in a request, one a line, but for the ids that a server made up."""
    return "\n".join(_strings(value, _IDS))


def _strings(value: object, but: tuple[str, ...]) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for each in value:
            yield from _strings(each, but)
    elif isinstance(value, dict):
        for key, each in value.items():
            if key not in but:
                yield from _strings(each, but)


def holds_tokens(body: Body) -> bool:
    given = body.get("input")
    return isinstance(given, list) and any(isinstance(each, int | list) for each in given)


def models(name: str) -> Body:
    """The list, or one by its name. Any name will do."""
    model = {"id": name or MODEL, "object": "model", "created": 0, "owned_by": "readerloop"}
    return model if name else {"object": "list", "data": [model]}


def embeddings(body: Body, earlier: str) -> Body:
    given = body["input"]
    inputs = [given] if isinstance(given, str) or isinstance(given[0], int) else given
    size = body.get("dimensions") or (3072 if "3-large" in str(body.get("model")) else 1536)
    if not (isinstance(size, int) and 0 < size <= _MOST_DIMENSIONS):
        raise InputError(f"dimensions is {shown(size)}", mend=f"Give 1 to {_MOST_DIMENSIONS:,}")
    if len(inputs) > _MOST_INPUTS:
        raise InputError(f"there are {len(inputs):,} inputs", mend=f"Send up to {_MOST_INPUTS:,} at once")
    data = []
    for index, each in enumerate(inputs):
        vector = stand_in.embedding(each if isinstance(each, str) else _spelled(each), size)
        packed = body.get("encoding_format") == "base64"
        value = b64encode(vector.astype("<f4").tobytes()).decode() if packed else vector.tolist()
        data.append({"object": "embedding", "index": index, "embedding": value})
    usage = {"prompt_tokens": 0, "total_tokens": 0}
    return {"object": "list", "data": data, "model": body.get("model", MODEL), "usage": usage}


def _spelled(tokens: list[int]) -> str:
    return " ".join(map(str, tokens)).translate(str.maketrans("0123456789", "abcdefghij"))


@dataclass(frozen=True)
class _Turn:
    """What the model says next: text, or with `tool` the arguments of a call."""

    text: str
    tool: str | None
    id: str


def _turn(body: Body, earlier: str, form: Body, messages: object) -> _Turn:
    """Both APIs have the same fields. Chat completions nest them under `function` and `json_schema`."""
    text = "\n".join([earlier, *_strings([body.get(key) for key in _PROSE], (*_IDS, "role", "type"))])
    digest = sha256(json.dumps(body).encode()).hexdigest()[:24]
    functions = [each.get("function", each) for each in body.get("tools") or () if each.get("type") == "function"]
    tools = {each["name"]: each.get("parameters") or {"type": "object"} for each in functions}
    choice, last = body.get("tool_choice") or "auto", messages[-1] if isinstance(messages, list) else {}
    answered = last.get("role") == "tool" or last.get("type") == "function_call_output"
    tool = choice.get("function", choice).get("name") if isinstance(choice, dict) else None
    if tools and not tool and (choice == "required" or (choice == "auto" and not answered)):
        tool = stand_in.chosen_tool(text, list(tools), required=choice == "required")
    schema = tools[tool] if tool else form.get("json_schema", form).get("schema")
    return _Turn(stand_in.written(text, schema, as_object=form.get("type") == "json_object"), tool, digest)


def chat_completion(body: Body, earlier: str) -> Body | Events:
    turn = _turn(body, earlier, body.get("response_format") or {}, body["messages"])
    message: dict[str, Any] = {"role": "assistant", "content": None if turn.tool else turn.text}
    if turn.tool:
        function = {"name": turn.tool, "arguments": turn.text}
        message["tool_calls"] = [{"index": 0, "id": f"call_{turn.id}", "type": "function", "function": function}]
    head = {"id": f"chatcmpl-{turn.id}", "created": 0, "model": body.get("model", MODEL)}
    usage = {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}
    end, indexes = "tool_calls" if turn.tool else "stop", range(min(body.get("n") or 1, 128))
    if not body.get("stream"):
        choices = [{"index": index, "message": message, "finish_reason": end} for index in indexes]
        return head | {"object": "chat.completion", "choices": choices, "usage": usage}
    chunks: list[dict[str, Any]] = [
        {"choices": [{"index": index, "delta": delta, "finish_reason": reason}]}
        for index in indexes
        for delta, reason in ((message, None), ({}, end))
    ]
    if (body.get("stream_options") or {}).get("include_usage"):
        chunks.append({"choices": [], "usage": usage})
    head["object"] = "chat.completion.chunk"
    return [*(f"data: {json.dumps(head | chunk)}\n\n" for chunk in chunks), "data: [DONE]\n\n"]


def response(body: Body, earlier: str) -> Body | Events:
    turn = _turn(body, earlier, (body.get("text") or {}).get("format") or {}, body.get("input"))
    item: dict[str, Any] = {"id": f"item_{turn.id}", "status": "completed"}
    place = {"item_id": item["id"], "output_index": 0}
    steps: dict[str, dict[str, Any]]
    if turn.tool:
        item |= {"type": "function_call", "call_id": f"call_{turn.id}", "name": turn.tool, "arguments": turn.text}
        steps = {
            "output_item.added": {"item": item | {"arguments": ""}},
            "function_call_arguments.delta": {"delta": turn.text},
            "function_call_arguments.done": {"name": turn.tool, "arguments": turn.text},
        }
    else:
        part = {"type": "output_text", "text": turn.text, "annotations": []}
        item |= {"type": "message", "role": "assistant", "content": [part]}
        place["content_index"] = 0
        steps = {
            "output_item.added": {"item": item | {"content": []}},
            "content_part.added": {"part": part | {"text": ""}},
            "output_text.delta": {"delta": turn.text, "logprobs": []},
            "output_text.done": {"text": turn.text, "logprobs": []},
            "content_part.done": {"part": part},
        }
    usage = {"input_tokens": 0, "output_tokens": 0, "total_tokens": 0}
    details = {"input_tokens_details": {"cached_tokens": 0}, "output_tokens_details": {"reasoning_tokens": 0}}
    whole = {"id": f"resp_{turn.id}", "object": "response", "created_at": 0, "model": body.get("model", MODEL)}
    whole |= {"status": "completed", "output": [item], "usage": usage | details, "text": body.get("text")}
    whole |= {"tools": body.get("tools") or [], "tool_choice": "auto", "parallel_tool_calls": False}
    if not body.get("stream"):
        return whole
    events = {
        "created": {"response": whole | {"status": "in_progress", "output": []}},
        **{name: place | fields for name, fields in steps.items()},
        "output_item.done": {"output_index": 0, "item": item},
        "completed": {"response": whole},
    }
    return [
        f"event: response.{name}\ndata: {json.dumps({'type': f'response.{name}', 'sequence_number': at} | fields)}\n\n"
        for at, (name, fields) in enumerate(events.items())
    ]


ROUTES = {"/chat/completions": chat_completion, "/responses": response, "/embeddings": embeddings}
"""Each takes the request, and the comments of the stored response that it continues."""
