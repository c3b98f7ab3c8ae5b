"""The OpenAPI document. Routes read their own bodies, so FastAPI is told here what they take and give."""

from collections.abc import Sequence
from typing import Any

from fastapi import FastAPI
from pydantic.json_schema import models_json_schema

from readerloop.service.gate import MAX_BODY, MAX_RESET_BODY
from readerloop.service.members import OBSERVE, RESET, Member
from readerloop.service.messages import Health, Problem
from readerloop.service.model_health import Degraded
from readerloop.service.settings import Settings

_REF = "#/components/schemas/{model}"
_RETRY_AFTER = {"Retry-After": {"description": "Seconds to wait.", "schema": {"type": "integer"}}}

HEALTH: dict[str, Any] = {
    "operation_id": "health",
    "summary": "Say whether the store and the chat model answer",
    "response_model": Health | Degraded,
    "responses": {503: {"model": Problem, "description": "The store does not answer.", "headers": _RETRY_AFTER}},
}


def operation(member: Member, settings: Settings) -> dict[str, Any]:
    """The keywords that describe a member's route."""
    schema = {"$ref": _REF.format(model=member.request.__name__)}
    extra: dict[str, Any] = {"requestBody": {"required": True, "content": {"application/json": {"schema": schema}}}}
    if settings.token:
        extra["security"] = [{"bearer": []}]
    responses = {status: {"model": Problem, "description": text} for status, text in _failures(member, settings)}
    return {
        "operation_id": member.name,
        "summary": member.summary,
        "response_model": member.reply,
        "responses": responses | {503: responses[503] | {"headers": _RETRY_AFTER}},
        "openapi_extra": extra,
    }


def complete(app: FastAPI, members: Sequence[Member], settings: Settings) -> None:
    """Make the app's document hold the components that `operation` refers to."""
    drawn = app.openapi

    def document() -> dict[str, Any]:
        whole = drawn()
        _, requests = models_json_schema([(member.request, "validation") for member in members], ref_template=_REF)
        whole["components"]["schemas"].update(requests["$defs"])
        if settings.token:
            bearer = {"type": "http", "scheme": "bearer", "description": "The server's READERLOOP_TOKEN."}
            whole["components"]["securitySchemes"] = {"bearer": bearer}
        return whole

    app.openapi = document  # type: ignore[method-assign]


def _failures(member: Member, settings: Settings) -> list[tuple[int, str]]:
    return [
        (401, "The token is missing or wrong.") if settings.token else (403, "Sent by a web page, or to another host."),
        *([(409, "The reader has used this event id for other content.")] if member is OBSERVE else []),
        (413, f"The body is over {MAX_RESET_BODY if member is RESET else MAX_BODY:,} bytes."),
        (422, "Bad input. Nothing has changed."),
        (503, "The store failed, or the server is too busy. It is safe to send the request again."),
    ]
