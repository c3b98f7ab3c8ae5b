"""The threads and the chat model that a process's stories share. Each kind of work waits only for its own kind."""

import time
from collections.abc import Callable
from typing import Any, Literal, TypeVar

from anyio import CapacityLimiter, to_thread

from readerloop.core.chat import Chat
from readerloop.core.errors import ServerError
from readerloop.service.settings import ServiceSettings

Queue = Literal["reads", "writes", "chats", "chapters"]
QUEUE_SECONDS = 20
COMMENT_SECONDS = 60
CHAPTER_SECONDS = 900
"""A model on a CPU writes a few tokens a second, and its server may take the drafts one by one."""
LOCAL_THREADS = 2
"""SQLite has one writer and its readers never wait, so more threads would only compete for the interpreter."""
NETWORK_THREADS = 8
CHAT_THREADS = 32
MOST_WRITERS = 256
"""Chapters that are being written or wait for their turn. Each holds a thread."""
_T = TypeVar("_T")


class Queues:
    def __init__(self, settings: ServiceSettings) -> None:
        threads = NETWORK_THREADS if (settings.store or "").strip().lower().startswith("postgres") else LOCAL_THREADS
        chats = max(CHAT_THREADS, settings.concurrency)
        sizes = {"reads": threads, "writes": threads, "chats": chats, "chapters": MOST_WRITERS}
        self._threads = {queue: CapacityLimiter(size) for queue, size in sizes.items()}
        self.comment_chat = _chat(settings, timeout=COMMENT_SECONDS, watch=settings.comment_health.note)
        self.chapter_chat = _chat(settings, timeout=CHAPTER_SECONDS, watch=settings.chapter_health.note)

    async def on(self, queue: Queue, function: Callable[[], _T]) -> _T:
        deadline = time.monotonic() + QUEUE_SECONDS

        def in_time() -> _T:
            if time.monotonic() > deadline:  # or a store that hangs would work through a queue one time-out at a time
                raise ServerError(f"the request waited over {QUEUE_SECONDS} seconds for its turn. Send it again.")
            return function()

        return await to_thread.run_sync(in_time, limiter=self._threads[queue], abandon_on_cancel=True)


def _chat(settings: ServiceSettings, **defaults: Any) -> Chat | None:
    return Chat(concurrency=settings.concurrency, **defaults | settings.chat) if settings.chat else None
