"""Calls into the engine. They run on threads, so that one that waits holds up no other."""

import asyncio
import logging
import time
from collections.abc import Callable
from typing import Any, TypeVar

from anyio import CapacityLimiter, to_thread

from readerloop.core.chat import Chat
from readerloop.core.errors import ServerError
from readerloop.core.records import Feedback, Record
from readerloop.engine import Engine
from readerloop.service.protocol import RESET, Member, Reset
from readerloop.service.settings import ServiceSettings
from readerloop.story import Story

HEALTH_SECONDS = 2
QUEUE_SECONDS = 20
CHAT_SECONDS = 60
LOCAL_THREADS = 2
"""SQLite has one writer and its readers never wait, so more threads would only compete for the interpreter."""
NETWORK_THREADS = 8
CHAT_THREADS = 32
_WRITES = ("observe", "retract", "forget", "train", RESET.name)
_T = TypeVar("_T")
_log = logging.getLogger(__name__)


class EngineCalls:
    """One engine. Reads, writes, comments for a chat model and pings each queue for threads of their own."""

    def __init__(self, settings: ServiceSettings) -> None:
        self._story = Story.from_dict(settings.story)
        defaults: dict[str, Any] = {"timeout": CHAT_SECONDS, "watch": settings.model_health.note}
        self._chat = Chat(**defaults | settings.chat) if settings.chat else None
        self._prior = settings.prior
        self._engine = Engine(self._story, settings.store, chat=self._chat, prior=self._prior)
        threads = NETWORK_THREADS if (settings.store or "").strip().lower().startswith("postgres") else LOCAL_THREADS
        self._reads = CapacityLimiter(threads)
        self._writes = CapacityLimiter(threads)
        self._chats = CapacityLimiter(CHAT_THREADS)
        self._pings = CapacityLimiter(1)
        self._ping: asyncio.Task[bool] | None = None

    async def answer(self, member: Member, request: Record) -> bytes:
        if isinstance(request, Feedback) and request.comment and self._chat:
            threads = self._chats
        else:
            threads = self._writes if member.name in _WRITES else self._reads
        deadline = time.monotonic() + QUEUE_SECONDS
        return await _on(threads, lambda: self._answer(member, request, deadline))

    async def is_healthy(self) -> bool:
        """Whether the store answers in time. Callers share one ping, so that a store that hangs holds one thread."""
        if self._ping is None or self._ping.done():
            self._ping = asyncio.create_task(_on(self._pings, self._store_answers))
        done, _ = await asyncio.wait([self._ping], timeout=HEALTH_SECONDS)
        return bool(done) and done.pop().result()

    def close(self) -> None:
        self._engine.close()

    def _answer(self, member: Member, request: Record, deadline: float) -> bytes:
        if time.monotonic() > deadline:  # or a store that hangs would work through a long queue one time-out at a time
            raise ServerError(f"the request waited over {QUEUE_SECONDS} seconds for its turn. Send it again.")
        if not isinstance(request, Reset):
            return member.call(self._engine, request)
        story = self._story if request.story is None else Story.from_dict(request.story)
        self._engine = Engine(story, chat=self._chat, prior=self._prior)
        return b"{}"

    def _store_answers(self) -> bool:
        try:
            self._engine.ping()
        except ServerError as error:
            _log.warning("%s", error)
            return False
        return True


async def _on(threads: CapacityLimiter, work: Callable[[], _T]) -> _T:
    return await to_thread.run_sync(work, limiter=threads, abandon_on_cancel=True)
