"""Running a method's `async` members from plain code.

There is one event loop, so that what instances share can be bound to it. It turns on the caller's thread, as an SQLite
connection needs, and also during `pause`, so that a method's own tasks go on.
"""

import asyncio
import atexit
import inspect
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import Lock
from typing import Any

_SLICES = 8
_TURNING = Lock()
_TASKS: set["asyncio.Task[Any]"] = set()
"""Held, so that an instance's worker can finish its queue after the instance is dropped."""


@cache
def _loop() -> asyncio.AbstractEventLoop:
    def kept_task(loop: asyncio.AbstractEventLoop, coroutine: Any, **options: Any) -> "asyncio.Task[Any]":
        task = asyncio.Task(coroutine, loop=loop, **options)
        _TASKS.add(task)
        task.add_done_callback(_TASKS.discard)
        return task

    loop = asyncio.new_event_loop()
    loop.set_task_factory(kept_task)
    return loop


def in_loop(function: Callable[..., Any], *arguments: object, timeout: float | None = None) -> Any:
    """The function's result, awaited if it is awaitable. The function itself runs with the loop turning."""

    async def call() -> Any:
        reply = function(*arguments)
        return await asyncio.wait_for(reply, timeout) if inspect.isawaitable(reply) else reply

    def turn() -> Any:
        with _TURNING:
            return _loop().run_until_complete(call())

    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:  # a notebook or an async test, whose own loop has this thread
        with ThreadPoolExecutor(1) as other:
            return other.submit(turn).result()
    return turn()


def pause(seconds: float) -> None:
    """In slices, so that a process that is held up for a moment still gives a method's workers their time."""
    turning = _loop.cache_info().currsize and not _TURNING.locked()
    for _ in range(_SLICES if seconds else 0):
        if turning:
            in_loop(asyncio.sleep, seconds / _SLICES)
        else:
            time.sleep(seconds / _SLICES)


@atexit.register
def _end_tasks() -> None:
    """Cancel what methods have left running, which would otherwise complain when the process ends."""

    async def cancel() -> None:
        if tasks := asyncio.all_tasks() - {asyncio.current_task()}:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks, timeout=1)

    if _loop.cache_info().currsize and not _TURNING.locked():
        _loop().run_until_complete(cancel())
