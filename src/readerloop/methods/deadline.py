"""Calling a function that may never return. It runs on a daemon thread, so the process can exit without it."""

import ctypes
import os
from collections.abc import Callable
from queue import Empty, SimpleQueue
from threading import TIMEOUT_MAX, Thread
from typing import Any


class OverdueError(Exception):
    """The function did not return in time."""


class _Worker(Thread):
    def __init__(self) -> None:
        super().__init__(name="readerloop-call", daemon=True)
        self.jobs: SimpleQueue[tuple[Callable[..., object], tuple[object, ...]] | None] = SimpleQueue()
        self.outcomes: SimpleQueue[tuple[Any, BaseException | None]] = SimpleQueue()
        self.start()

    def run(self) -> None:
        for function, arguments in iter(self.jobs.get, None):
            try:
                self.outcomes.put((function(*arguments), None))
            except BaseException as error:
                self.outcomes.put((None, error))

    def abandon(self) -> None:
        """An endless Python loop is interrupted, since it would slow all that runs after it."""
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(self.ident or 0), ctypes.py_object(SystemExit))
        self.jobs.put(None)


_idle: list[_Worker] = []
"""A stack, so that calls made one after another share a thread, as an SQLite connection needs."""
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)


def call_within(seconds: float, function: Callable[..., object], *arguments: object) -> Any:
    """`function(*arguments)`, or `OverdueError`."""
    try:
        worker = _idle.pop()
    except IndexError:
        worker = _Worker()
    worker.jobs.put((function, arguments))
    try:
        reply, error = worker.outcomes.get(timeout=min(seconds, TIMEOUT_MAX))
    except Empty:
        worker.abandon()
        raise OverdueError from None
    _idle.append(worker)
    if error is not None:
        raise error
    return reply
