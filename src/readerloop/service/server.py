"""Starting and stopping: one process, or several workers on one socket."""

import errno
import logging
import multiprocessing
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import uvicorn
from fastapi import FastAPI
from uvicorn.config import STARTUP_FAILURE
from uvicorn.supervisors import Multiprocess

from readerloop.core.errors import InputError, ServerError, shown
from readerloop.engine.stores.memory import MemoryStore
from readerloop.service.access import is_loopback
from readerloop.service.app import build_app, ready_lines
from readerloop.service.calls import open_calls
from readerloop.service.model_health import ModelHealth
from readerloop.service.settings import ServiceSettings

Announce = Callable[[str, list[str]], None]
_STOP_SECONDS = 10
_START_SECONDS = 60
_KEEP_ALIVE_SECONDS = 75  # longer than clients and proxies keep a connection, so that they are the ones to close it
_LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(message)s"}},
    "filters": {"upgrades": {"()": f"{__name__}._NoUpgradeWarnings"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain", "filters": ["upgrades"]}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
}
_log = logging.getLogger(__name__)


class _NoUpgradeWarnings(logging.Filter):
    """A server may ignore an offer to upgrade, and some clients make one with every request."""

    def filter(self, record: logging.LogRecord) -> bool:
        return not str(record.msg).startswith(("Unsupported upgrade request", "No supported WebSocket library"))


def run(settings: ServiceSettings, host: str, port: int, workers: int, announce: Announce) -> None:
    """Serve until SIGTERM or Ctrl-C. `announce` gets the server's URL, and further lines to show, once it is ready."""
    if settings.chat and workers > 1:
        settings = replace(settings, comment_health=ModelHealth.shared(), chapter_health=ModelHealth.shared())
    with listen(host, port, has_token=bool(settings.token)) as listener:
        if workers == 1:
            _run_alone(settings, listener, announce)
        else:
            _run_workers(settings, listener, workers, announce)


def _run_alone(settings: ServiceSettings, listener: socket.socket, announce: Announce) -> None:
    app, url = build_app(settings), url_of(listener)
    server = uvicorn.Server(_config(lambda: app, workers=1))
    for number in (signal.SIGINT, signal.SIGTERM):  # uvicorn raises the signal again once it has stopped
        signal.signal(number, server.handle_exit)
    announce(url, ready_lines(app.state.all_calls, settings, url))
    server.run([listener])
    last_resort = threading.Timer(2, os._exit, [0])  # Python would wait for a call that hangs in a chat server
    last_resort.daemon = True
    last_resort.start()


def _run_workers(settings: ServiceSettings, listener: socket.socket, workers: int, announce: Announce) -> None:
    url = url_of(listener)
    with open_calls(settings) as all_calls:  # whatever would stop each worker is said once, here
        if isinstance(all_calls[0].engine.store, MemoryStore):
            raise InputError("workers cannot share a store in memory", mend="Give --store a file or a database")
        ready = partial(announce, url, ready_lines(all_calls, settings, url))
    config = _config(partial(_worker_app, settings), workers)
    config.callback_notify, config.timeout_notify = _stop_if_orphaned, 0
    supervisor = _Supervisor(config, listener, ready)
    supervisor.run()
    if any(process.exitcode == STARTUP_FAILURE for process in supervisor.processes):
        raise ServerError("a worker could not start, for the reason above.")


def _config(factory: Callable[[], FastAPI], workers: int) -> uvicorn.Config:
    return uvicorn.Config(
        factory,
        factory=True,
        workers=workers,
        http="h11",  # httptools drops the body of a request that offers `Upgrade: h2c`, as Java's client does
        ws="none",
        lifespan="on",
        log_config=_LOGGING,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=_STOP_SECONDS,
        timeout_worker_healthcheck=_START_SECONDS,
    )


class _Supervisor(Multiprocess):
    def __init__(self, config: uvicorn.Config, listener: socket.socket, ready: Callable[[], None]) -> None:
        super().__init__(config, [listener])
        self._ready = ready

    def init_processes(self) -> None:
        super().init_processes()
        if all(process.wait_until_ready(_START_SECONDS) for process in self.processes):
            self._ready()


def _worker_app(settings: ServiceSettings) -> FastAPI:
    try:
        return build_app(settings)
    except (InputError, ServerError) as error:
        _log.error("%s", error)
        sys.exit(STARTUP_FAILURE)


async def _stop_if_orphaned() -> None:
    """Workers that outlived a killed parent would keep its port."""
    parent = multiprocessing.parent_process()
    if parent and not parent.is_alive():
        signal.raise_signal(signal.SIGTERM)


def listen(host: str, port: int, *, has_token: bool) -> socket.socket:
    """The socket is opened before any worker starts, so that a bad address is one clear error."""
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
