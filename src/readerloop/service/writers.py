"""The chapters that a process is writing: one task for each, however many ask for it, and a few drafts at a time."""

import asyncio
from collections.abc import Callable, Hashable
from contextlib import ExitStack, suppress
from threading import Semaphore

from readerloop.core.errors import ServerError
from readerloop.engine.writing.serial import Chapter
from readerloop.service.queues import MOST_WRITERS, Queues

Permit = Callable[[], None]
Writing = Callable[[Permit], Chapter]
"""Takes the chapter's lease, calls what it is given to wait for its turn, and only then the model."""
_CLAIM_SECONDS = 0.05


class Writers:
    """A turn lasts from the draft to the end of its checks, so a finished draft never waits behind new ones."""

    def __init__(self, queues: Queues, concurrency: int) -> None:
        self._queues, self._turns = queues, Semaphore(concurrency)
        self._tasks: dict[Hashable, asyncio.Task[Chapter]] = {}
        self._claiming = asyncio.Lock()
        self._is_closed = False

    def __contains__(self, key: Hashable) -> bool:
        return key in self._tasks

    async def write(self, key: Hashable, writing: Writing) -> Chapter:
        """The task outlasts its callers, so that a chapter which is paid for is kept."""
        if key not in self._tasks:
            if len(self._tasks) >= MOST_WRITERS:
                raise ServerError(f"{MOST_WRITERS} chapters are already waiting to be written. Ask again later.")
            self._tasks[key] = asyncio.create_task(self._written(writing))
            self._tasks[key].add_done_callback(lambda _: self._end(key))
        done, _ = await asyncio.wait([self._tasks[key]])
        return done.pop().result()

    def close(self) -> None:
        """No further draft is begun."""
        self._is_closed = True
        self._turns.release(MOST_WRITERS)

    def _end(self, key: Hashable) -> None:
        with suppress(asyncio.CancelledError):
            self._tasks.pop(key).exception()  # asyncio would log one that nobody took, and it may quote a reader

    async def _written(self, writing: Writing) -> Chapter:
        loop, claimed = asyncio.get_running_loop(), asyncio.Event()

        def work() -> Chapter:
            with ExitStack() as turn:

                def wait_for_turn() -> None:
                    loop.call_soon_threadsafe(claimed.set)
                    turn.enter_context(self._turns)
                    if self._is_closed:
                        raise ServerError("the server is stopping. Send the request again.")

                return writing(wait_for_turn)

        async def pace() -> None:
            with suppress(TimeoutError):
                await asyncio.wait_for(claimed.wait(), _CLAIM_SECONDS)
            self._claiming.release()

        await self._claiming.acquire()  # leases are taken one by one, or a crowd would fill the store's connections
        pacing = asyncio.create_task(pace())
        try:
            return await self._queues.on("chapters", work)
        finally:
            claimed.set()
            await pacing
