"""The listening socket. It is opened before any worker starts, so that a bad address is one clear error."""

import errno
import socket

from readerloop.core.errors import InputError, shown
from readerloop.service.access import is_loopback


def listen(host: str, port: int, *, has_token: bool) -> socket.socket:
    host = host.removeprefix("[").removesuffix("]")
    _require_token_beyond_loopback(host, has_token)
    try:
        # IPv4 sorts first, so `localhost` is 127.0.0.1 wherever it is also ::1.
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        _require_token_beyond_loopback(str(address[0]), has_token)
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            mend = "Stop what uses it, or give another --port"
            raise InputError(f"port {port} of {host} is already in use", mend=mend) from None
        raise InputError(f"cannot listen on {shown(host)}: {error}", mend="Check --host and --port") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or a reply's body can wait 40 ms behind its head
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if listener.family == socket.AF_INET6 else f"http://{host}:{port}"


def _require_token_beyond_loopback(host: str, has_token: bool) -> None:
    if not has_token and not is_loopback(host):
        raise InputError(
            f"{shown(host)} is not a loopback address, so others could read and erase your readers",
            mend="Set READERLOOP_TOKEN to a long random secret, or leave out --host",
        )
