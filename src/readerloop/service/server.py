"""Starting and stopping: one process, or several workers on one socket."""

import logging
import multiprocessing
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial

import uvicorn
from fastapi import FastAPI
from uvicorn.config import STARTUP_FAILURE
from uvicorn.supervisors import Multiprocess

from readerloop.core.errors import InputError, ServerError
from readerloop.engine.stores import open_store
from readerloop.engine.stores.memory import MemoryStore
from readerloop.service.app import build_app
from readerloop.service.calls import Calls
from readerloop.service.listener import listen, url_of
from readerloop.service.model_health import ModelHealth
from readerloop.service.settings import Settings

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


def run(settings: Settings, host: str, port: int, workers: int, announce: Callable[[str], None]) -> None:
    """Serve until SIGTERM or Ctrl-C. `announce` gets the server's URL once it is ready."""
    if settings.chat and workers > 1:
        settings = replace(settings, model_health=ModelHealth.shared())
    with listen(host, port, has_token=bool(settings.token)) as listener:
        ready = partial(announce, url_of(listener))
        if workers == 1:
            _run_alone(settings, listener, ready)
        else:
            _run_workers(settings, listener, workers, ready)


def _run_alone(settings: Settings, listener: socket.socket, ready: Callable[[], None]) -> None:
    app = build_app(settings)
    server = uvicorn.Server(_config(lambda: app, workers=1))
    for number in (signal.SIGINT, signal.SIGTERM):  # uvicorn raises the signal again once it has stopped
        signal.signal(number, server.handle_exit)
    ready()
    server.run([listener])
    last_resort = threading.Timer(2, os._exit, [0])  # Python would wait for a call that hangs in a chat server
    last_resort.daemon = True
    last_resort.start()


def _run_workers(settings: Settings, listener: socket.socket, workers: int, ready: Callable[[], None]) -> None:
    Calls(settings).close()  # whatever would stop each worker is said once, here
    with closing(open_store(settings.store)) as store:
        if isinstance(store, MemoryStore):
            raise InputError("workers cannot share a store in memory", mend="Give --store a file or a database")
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


def _worker_app(settings: Settings) -> FastAPI:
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
