"""What every request passes before its route: the check of who may call, and the limit on its body.

Whoever has the token may call or, where there is none, programs on this machine.
"""

import asyncio
import hashlib
import hmac
import re
from contextlib import suppress
from ipaddress import ip_address

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Receive, Scope, Send

from readerloop.core.errors import ServerError, shown
from readerloop.service.protocol import SANDBOX_MEMBERS, problem
from readerloop.service.settings import ServiceSettings

_HOST_HEADER = re.compile(r"(?:\[([^\]]*)\]|([^:]*))(?::\d*)?")
MAX_BODY = 2**20
MAX_SANDBOX_BODY = 16 * 2**20
_SANDBOX_PATHS = tuple(member.path for member in SANDBOX_MEMBERS)
_PAGE_PATHS = re.compile(r"/|/(?:join|read|static)(?:/.*)?", re.DOTALL)
_AUTHOR_PATHS = re.compile(r"/author(?:/.*)?", re.DOTALL)
"""Their routers check access themselves."""
_OPEN_PATHS = ("/health", "/openapi.json")
_ROUTED_PATHS = re.compile(r"/|/(?:read|author|v1|stories)(?:/.*)?|/(?:join|static)/[^/]+/?", re.DOTALL)
_NO_SUCH_PAGE = "/read/"
_PROXY_HEADERS = ("forwarded", "x-forwarded-", "x-real-ip", "via", "cf-connecting-ip")
_DRAIN_SECONDS = 1


class AdmissionMiddleware:
    """Leaves the body in `request.state.body`, and turns whatever is raised behind it into a reply."""

    def __init__(self, app: ASGIApp, settings: ServiceSettings) -> None:
        self._app = app
        self._settings = settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        if self._settings.reading and _is_mistyped(scope):
            scope = {**scope, "path": _NO_SUCH_PAGE}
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
        limit = MAX_SANDBOX_BODY if path.endswith(_SANDBOX_PATHS) and self._settings.sandbox else MAX_BODY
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
        if path in _OPEN_PATHS or (self._settings.reading and _PAGE_PATHS.fullmatch(path)):
            return
        if _AUTHOR_PATHS.fullmatch(path) and not self._settings.sandbox:
            return
        if self._settings.token:
            require_token(headers, self._settings.token)
        else:
            require_local_program(headers)


def _is_mistyped(scope: Scope) -> bool:
    """Whether a browser asks for a page that there is not."""
    wants_page = scope["method"] == "GET" and "text/html" in Headers(scope=scope).get("accept", "")
    return wants_page and scope["path"] not in _OPEN_PATHS and not _ROUTED_PATHS.fullmatch(scope["path"])


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise HTTPException(413, f"the body is over the limit of {limit:,} bytes. Send less.")


def is_loopback(host: str) -> bool:
    """Whether `host` means this machine alone. Names are not looked up, since their owners can point them anywhere.

    >>> [is_loopback(host) for host in ("localhost", "::1", "0.0.0.0", "127.0.0.1.example")]
    [True, True, False, False]
    """
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def require_token(headers: Headers, token: str) -> None:
    scheme, _, given = headers.get("authorization", "").partition(" ")
    digests = (hashlib.sha256(raw).digest() for raw in (given.encode("latin-1").strip(), token.encode()))
    if not hmac.compare_digest(*digests) or scheme.lower() != "bearer":  # digests hide the token's length too
        detail = "the token is missing or wrong. Send `Authorization: Bearer` and the server's READERLOOP_TOKEN."
        raise HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})


def require_local_program(headers: Headers) -> None:
    """A browser names the page in `Origin` on every POST, and in `Host` the name by which the page reached us."""
    if "origin" in headers:
        detail = "web pages may not call a server that has no token. Call it from your backend, with no Origin header."
        raise HTTPException(403, detail)
    require_local_visit(headers)


def require_local_visit(headers: Headers) -> None:
    """A proxy would bring the world to a server that trusts whoever reaches it."""
    if any(name.startswith(_PROXY_HEADERS) for name in headers):
        detail = "a server that has no token takes no request from a proxy. Start it with READERLOOP_TOKEN."
        raise HTTPException(403, detail)
    host = headers.get("host", "localhost")
    parts = _HOST_HEADER.fullmatch(host)
    if not parts or not is_loopback(parts[1] or parts[2] or ""):
        detail = f"the host {shown(host)} is not loopback. Use 127.0.0.1, or start the server with READERLOOP_TOKEN."
        raise HTTPException(403, detail)
