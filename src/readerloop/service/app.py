"""The routes, and the OpenAPI document that describes them."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, closing
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI, Request, Response
from pydantic.json_schema import models_json_schema
from starlette.exceptions import HTTPException

from readerloop.core.errors import ServerError, unknown_name
from readerloop.service.access import MAX_BODY, MAX_SANDBOX_BODY, AdmissionMiddleware
from readerloop.service.calls import EngineCalls
from readerloop.service.model_health import Degraded
from readerloop.service.protocol import MEMBERS, OBSERVE, SANDBOX_MEMBERS, Health, Member, Problem, json_object, problem
from readerloop.service.settings import ServiceSettings

_REF = "#/components/schemas/{model}"
_RETRY_AFTER = {"Retry-After": {"description": "Seconds to wait.", "schema": {"type": "integer"}}}

_HEALTH: dict[str, Any] = {
    "operation_id": "health",
    "summary": "Say whether the store and the chat model answer",
    "response_model": Health | Degraded,
    "responses": {503: {"model": Problem, "description": "The store does not answer.", "headers": _RETRY_AFTER}},
}


def build_app(settings: ServiceSettings) -> FastAPI:
    """Opens the store, which the app closes when it stops."""
    calls = EngineCalls(settings)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with closing(calls):
            yield

    async def health() -> Health | Degraded:
        if not await calls.is_healthy():
            raise ServerError("the store does not answer.")  # anyone may ask, so the cause goes only to the log
        return settings.model_health.degraded() or Health(status="ok")

    app = FastAPI(
        title="readerloop",
        summary="Learns each reader from feedback, and plans their next chapter.",
        version=version("readerloop"),
        lifespan=lifespan,
        docs_url=None,  # these two pages load their scripts from other sites
        redoc_url=None,
        redirect_slashes=False,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers={404: _no_such_route, 405: _wrong_method},
    )
    app.add_middleware(AdmissionMiddleware, settings=settings)
    members = (*MEMBERS, *SANDBOX_MEMBERS) if settings.sandbox else MEMBERS
    for member in members:
        app.post(member.path, **_operation(member, settings))(_endpoint(member, calls))
    app.get("/health", **_HEALTH)(health)
    app.head("/health", include_in_schema=False)(health)
    _add_components(app, members, settings)
    return app


def _endpoint(member: Member, calls: EngineCalls) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        arguments = member.request.parse(json_object(request.state.body))
        return Response(await calls.answer(member, arguments), media_type="application/json")

    return endpoint


async def _no_such_route(request: Request, _: Exception) -> Response:
    path = request.scope["path"]
    for member in SANDBOX_MEMBERS:
        if path == member.path:
            return problem(HTTPException(404, f"{member.name} is offered only by `readerloop serve --sandbox`."))
    known = [*(member.path for member in MEMBERS), "/health", "/openapi.json"]
    return problem(HTTPException(404, str(unknown_name("route", path, known))))


async def _wrong_method(request: Request, error: HTTPException) -> Response:
    allowed = (error.headers or {}).get("Allow")
    return problem(HTTPException(405, f"this route does not take {request.method}. Use {allowed}.", error.headers))


def _operation(member: Member, settings: ServiceSettings) -> dict[str, Any]:
    """The keywords that describe a member's route. It reads its own body, so FastAPI is told what it takes."""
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


def _add_components(app: FastAPI, members: Sequence[Member], settings: ServiceSettings) -> None:
    """Make the app's document hold the components that `_operation` refers to."""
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


def _failures(member: Member, settings: ServiceSettings) -> list[tuple[int, str]]:
    return [
        (401, "The token is missing or wrong.") if settings.token else (403, "Sent by a web page, or to another host."),
        *([(409, "The reader has used this event id for other content.")] if member is OBSERVE else []),
        (413, f"The body is over {MAX_SANDBOX_BODY if member in SANDBOX_MEMBERS else MAX_BODY:,} bytes."),
        (422, "Bad input. Nothing has changed."),
        (503, "The store failed, or the server is too busy. It is safe to send the request again."),
    ]
