"""The routes."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, closing
from importlib.metadata import version

from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException

from readerloop.core.errors import ServerError, unknown_name
from readerloop.service import openapi
from readerloop.service.calls import Calls
from readerloop.service.gate import Gate
from readerloop.service.members import MEMBERS, RESET, Member
from readerloop.service.messages import Health, json_object
from readerloop.service.model_health import Degraded
from readerloop.service.problems import problem
from readerloop.service.settings import Settings


def build_app(settings: Settings) -> FastAPI:
    """Opens the store, which the app closes when it stops."""
    calls = Calls(settings)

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
    app.add_middleware(Gate, settings=settings)
    members = (*MEMBERS, RESET) if settings.sandbox else MEMBERS
    for member in members:
        app.post(member.path, **openapi.operation(member, settings))(_endpoint(member, calls))
    app.get("/health", **openapi.HEALTH)(health)
    app.head("/health", include_in_schema=False)(health)
    openapi.complete(app, members, settings)
    return app


def _endpoint(member: Member, calls: Calls) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        arguments = member.request.parse(json_object(request.state.body))
        return Response(await calls.answer(member, arguments), media_type="application/json")

    return endpoint


async def _no_such_route(request: Request, _: Exception) -> Response:
    path = request.scope["path"]
    if path == RESET.path:
        return problem(HTTPException(404, "reset is offered only by `readerloop serve --sandbox`."))
    known = [*(member.path for member in MEMBERS), "/health", "/openapi.json"]
    return problem(HTTPException(404, str(unknown_name("route", path, known))))


async def _wrong_method(request: Request, error: HTTPException) -> Response:
    allowed = (error.headers or {}).get("Allow")
    return problem(HTTPException(405, f"this route does not take {request.method}. Use {allowed}.", error.headers))
