"""The routes, and the OpenAPI document that describes them."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import ExitStack, asynccontextmanager
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI, Request, Response
from pydantic.json_schema import models_json_schema
from starlette.exceptions import HTTPException

from readerloop.core.errors import ServerError, unknown_name
from readerloop.service import author, reading
from readerloop.service.access import MAX_BODY, MAX_SANDBOX_BODY, AdmissionMiddleware
from readerloop.service.calls import EngineCalls, open_calls
from readerloop.service.model_health import Degraded
from readerloop.service.protocol import (
    CHAPTER,
    MEMBERS,
    OBSERVE,
    SANDBOX_MEMBERS,
    WRITE,
    Health,
    ListedStory,
    Member,
    Problem,
    Stories,
    json_object,
    problem,
)
from readerloop.service.settings import ServiceSettings

_REF = "#/components/schemas/{model}"
_STORY = "/stories/{slug}"
_RETRY_AFTER = {"Retry-After": {"description": "Seconds to wait.", "schema": {"type": "integer"}}}

_HEALTH: dict[str, Any] = {
    "operation_id": "health",
    "summary": "Say whether the store and the chat model answer",
    "response_model": Health | Degraded,
    "responses": {503: {"model": Problem, "description": "The store does not answer.", "headers": _RETRY_AFTER}},
}


def build_app(settings: ServiceSettings) -> FastAPI:
    """Opens the store, which the app closes when it stops."""
    opened = ExitStack()
    all_calls = opened.enter_context(open_calls(settings))

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with opened:
            yield

    async def health() -> Health | Degraded:
        if not await all_calls[0].is_healthy():
            raise ServerError("the store does not answer.")  # anyone may ask, so the cause goes only to the log
        return (
            settings.chapter_health.degraded("no chapter can be written")
            or settings.comment_health.degraded("the built-in rules read comments")
            or Health(status="ok")
        )

    async def stories() -> Stories:
        listed = [ListedStory(slug=each.slug, id=each.story.id, title=each.story.title) for each in all_calls]
        return Stories(stories=listed)

    app = FastAPI(
        title="readerloop",
        summary="Learns each reader from feedback, and plans and writes their next chapter.",
        version=version("readerloop"),
        lifespan=lifespan,
        docs_url=None,  # these two pages load their scripts from other sites
        redoc_url=None,
        redirect_slashes=False,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers={404: _not_found, 405: _wrong_method},
    )
    app.add_middleware(AdmissionMiddleware, settings=settings)
    members = (*MEMBERS, *SANDBOX_MEMBERS) if settings.sandbox else MEMBERS
    for member in members:
        endpoint, operation = _endpoint(member, all_calls), _operation(member, settings)
        app.post(member.path, include_in_schema=len(all_calls) == 1, **operation)(endpoint)
        app.post(_STORY + member.path, **_in_story(operation))(endpoint)
    app.get("/v1/stories", **_listing(settings))(stories)
    app.get("/health", **_HEALTH)(health)
    app.head("/health", include_in_schema=False)(health)
    if settings.reading:
        app.include_router(reading.router(all_calls, settings), include_in_schema=False)
    if not settings.sandbox:
        app.include_router(author.router(all_calls, settings), include_in_schema=False)
    _add_components(app, members, settings)
    app.state.all_calls = all_calls
    return app


def ready_lines(all_calls: Sequence[EngineCalls], settings: ServiceSettings, url: str) -> list[str]:
    """What there is to say, beside its URL, once the server is ready."""
    lines = [f"A story's routes: {url}/stories/{calls.slug}/v1" for calls in all_calls if len(all_calls) > 1]
    if settings.reading:
        lines += reading.ready_lines(all_calls, settings, url)
    if settings.reading or (settings.holdout and not settings.sandbox):
        lines += author.ready_lines(settings, url)
    return lines


def _endpoint(member: Member, all_calls: Sequence[EngineCalls]) -> Callable[[Request], Awaitable[Response]]:
    by_slug = {calls.slug: calls for calls in all_calls}

    async def endpoint(request: Request) -> Response:
        slug = request.path_params.get("slug", all_calls[0].slug if len(all_calls) == 1 else None)
        if slug is None:
            mend = f"Use /stories/SLUG{member.path}, where SLUG is one of {', '.join(by_slug)}"
            raise HTTPException(404, f"this server has several stories. {mend}.")
        if (calls := by_slug.get(slug)) is None:
            raise HTTPException(404, str(unknown_name("story", slug, list(by_slug))))
        arguments = member.request.parse(json_object(request.state.body))
        return Response(await calls.answer(member, arguments), media_type="application/json")

    return endpoint


async def _not_found(request: Request, error: HTTPException) -> Response:
    if "endpoint" in request.scope:  # the route is there, and has said what is not
        return problem(error)
    path = request.scope["path"]
    for member in SANDBOX_MEMBERS:
        if path.endswith(member.path):
            return problem(HTTPException(404, f"{member.name} is offered only by `readerloop serve --sandbox`."))
    known = [*(member.path for member in MEMBERS), "/v1/stories", "/health", "/openapi.json"]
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


def _in_story(operation: dict[str, Any]) -> dict[str, Any]:
    """The same operation under a story's path. Anyone may read the document, so it names no story."""
    slug = {"name": "slug", "in": "path", "required": True, "schema": {"type": "string"}}
    return operation | {
        "operation_id": f"{operation['operation_id']}_in_story",
        "responses": {404: {"model": Problem, "description": "There is no such story."}} | operation["responses"],
        "openapi_extra": operation["openapi_extra"] | {"parameters": [slug]},
    }


def _listing(settings: ServiceSettings) -> dict[str, Any]:
    status, text = _refusal(settings)
    return {
        "operation_id": "stories",
        "summary": "List the stories that are served",
        "responses": {status: {"model": Problem, "description": text}},
        "openapi_extra": {"security": [{"bearer": []}]} if settings.token else None,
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


def _refusal(settings: ServiceSettings) -> tuple[int, str]:
    if settings.token:
        return 401, "The token is missing or wrong."
    return 403, "Sent by a web page, or to another host."


def _failures(member: Member, settings: ServiceSettings) -> list[tuple[int, str]]:
    failed = "The store or the chat model" if member is WRITE else "The store"
    return [
        _refusal(settings),
        *([(404, "There is no such story, or the reader has no such chapter.")] if member is CHAPTER else []),
        *([(409, "The reader has used this event id for other content.")] if member is OBSERVE else []),
        (413, f"The body is over {MAX_SANDBOX_BODY if member in SANDBOX_MEMBERS else MAX_BODY:,} bytes."),
        (422, "Bad input. Nothing has changed."),
        (503, f"{failed} failed, or the server is too busy. It is safe to send the request again."),
    ]
