"""Who may call: whoever has the token or, where there is none, programs on this machine."""

import hashlib
import hmac
import re
from ipaddress import ip_address

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException

from readerloop.core.errors import shown

_HOST_HEADER = re.compile(r"(?:\[([^\]]*)\]|([^:]*))(?::\d*)?")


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
    host = headers.get("host", "localhost")
    parts = _HOST_HEADER.fullmatch(host)
    if not parts or not is_loopback(parts[1] or parts[2] or ""):
        detail = f"the host {shown(host)} is not loopback. Use 127.0.0.1, or start the server with READERLOOP_TOKEN."
        raise HTTPException(403, detail)
