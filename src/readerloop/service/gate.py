"""What every request passes before its route: the check of access, and the limit on its body."""

import asyncio
from contextlib import suppress

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Receive, Scope, Send

from readerloop.core.errors import ServerError
from readerloop.service.access import require_local_program, require_token
from readerloop.service.members import RESET
from readerloop.service.problems import problem
from readerloop.service.settings import Settings

MAX_BODY = 2**20
MAX_RESET_BODY = 16 * 2**20
_OPEN_PATHS = ("/health", "/openapi.json")
_DRAIN_SECONDS = 1


class Gate:
    """Leaves the body in `request.state.body`, and turns whatever is raised behind it into a reply."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._settings = settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        try:
            await self._admit(Request(scope, receive))
            await self._app(scope, receive, send)
        except ClientDisconnect:
            pass
        except asyncio.CancelledError:  # the time for stopping has run out
            await problem(ServerError("the server is stopping. Send the request again."))(scope, receive, send)
        except Exception as error:
            await problem(error)(scope, receive, send)

    async def _admit(self, request: Request) -> None:
        path, chunks = request.scope["path"], request.stream()
        limit = MAX_RESET_BODY if path == RESET.path and self._settings.sandbox else MAX_BODY
        body = bytearray()
        try:
            self._check_access(path, request.headers)
            _check_size(int(request.headers.get("content-length", 0)), limit)
            async for chunk in chunks:
                body += chunk
                _check_size(len(body), limit)
        except HTTPException:
            if body or "expect" not in request.headers:
                with suppress(TimeoutError):  # a client that is cut off while it sends never sees the reply
                    async with asyncio.timeout(_DRAIN_SECONDS):
                        async for _ in chunks:
                            pass
            raise
        request.state.body = bytes(body)

    def _check_access(self, path: str, headers: Headers) -> None:
        if path in _OPEN_PATHS:
            return
        if self._settings.token:
            require_token(headers, self._settings.token)
        else:
            require_local_program(headers)


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise HTTPException(413, f"the body is over the limit of {limit:,} bytes. Send less.")
