"""Calls into each story's engine. They run on threads, so that one that waits holds up no other."""

import asyncio
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from typing import TypeVar

from anyio import CapacityLimiter, to_thread
from pydantic_core import to_json

from readerloop.blocks import Layout
from readerloop.core.errors import InputError, ServerError
from readerloop.core.records import Feedback, Record
from readerloop.engine import Engine
from readerloop.engine.arguments import Erasure, WriteQuery, checked_query
from readerloop.engine.stores.memory import MemoryStore
from readerloop.engine.writing.serial import Chapter
from readerloop.service.protocol import RESET, Member, Reset
from readerloop.service.queues import Queue, Queues
from readerloop.service.settings import ServiceSettings
from readerloop.service.stories import ServedStory, slug_of
from readerloop.service.writers import Permit, Writers
from readerloop.story import Story

HEALTH_SECONDS = 2
_WRITES = ("observe", "retract", "forget", "train", RESET.name)
_T = TypeVar("_T")
_log = logging.getLogger(__name__)


@contextmanager
def open_calls(settings: ServiceSettings) -> Iterator[list["EngineCalls"]]:
    """One for each story, in order. Leaving releases the chapters that are being written, and closes the store."""
    queues = Queues(settings)
    writers = Writers(queues, settings.concurrency)
    all_calls: list[EngineCalls] = []
    with ExitStack() as stack:
        stack.callback(writers.close)
        for served in settings.stories:
            all_calls.append(stack.enter_context(closing(EngineCalls(served, settings, queues, writers, all_calls))))
        if settings.reading and isinstance(all_calls[0].engine.store, MemoryStore):
            raise InputError("--read would lose its readers in memory", mend="Give --store a file or a database")
        yield all_calls


class EngineCalls:
    """One story's engine."""

    def __init__(
        self,
        served: ServedStory,
        settings: ServiceSettings,
        queues: Queues,
        writers: Writers,
        all_calls: Sequence["EngineCalls"],
    ) -> None:
        self.story = Story.from_dict(served.content)
        self.slug = slug_of(self.story)
        self._queues, self._writers, self._all_calls = queues, writers, all_calls
        self._new_engine = partial(
            Engine,
            store=settings.store,
            chat=queues.comment_chat,
            writer=queues.chapter_chat,
            prior=served.prior,
            holdout=settings.holdout,
            words=settings.words,
            window=settings.window,
        )
        self.engine, self._layout = self._new_engine(self.story), Layout(self.story)
        self._pings = CapacityLimiter(1)
        self._ping: asyncio.Task[bool] | None = None

    async def on(self, queue: Queue, function: Callable[[], _T]) -> _T:
        """What the function gives, on a thread of this queue. Feedback with a comment belongs on "chats"."""
        return await self._queues.on(queue, function)

    async def write(
        self,
        reader: str,
        chapter: int,
        context: str | None = None,
        *,
        again: bool = False,
        permit: Permit = lambda: None,
    ) -> Chapter:
        """`Engine.write`, for a crowd: a stored chapter comes at once, and requests for one chapter share one task.

        `permit` is called, on a thread, only if the model is about to be asked, and may raise to prevent that.
        """
        query, engine = WriteQuery(reader=reader, chapter=chapter, context=context, again=again), self.engine
        checked_query(query, self._layout)
        stored = await self.on("reads", partial(engine.serial.chapter, query.reader, query.chapter))
        if stored and (stored.status == "ready" or not again):
            return stored

        def writing(wait_for_turn: Permit) -> Chapter:
            def before_the_model() -> None:
                permit()
                wait_for_turn()
                rows = engine.store.chapters.read(query.reader, query.chapter, query.chapter)
                if not any(row.is_being_written for row in rows):  # the draft could not be kept
                    cause = "while it waited, the reader took back a wish or was forgotten"
                    raise ServerError(f"chapter {query.chapter} was not written: {cause}. Ask again.")

            newer = stored and engine.serial.chapter(query.reader, query.chapter)
            if newer and newer != stored:  # another request has written it again since this one came
                return newer
            return engine.serial.write(query.reader, query.chapter, query.context, again=again, permit=before_the_model)

        return await self._writers.write((engine, query.reader, query.chapter), writing)

    def is_writing(self, reader: str, chapter: int) -> bool:
        """Whether this process has the chapter in hand, which it has a moment before the store shows a lease."""
        return (self.engine, reader, chapter) in self._writers

    async def answer(self, member: Member, request: Record) -> bytes:
        if isinstance(request, WriteQuery):
            return to_json(await self.write(**dict(request)))
        if isinstance(request, Feedback) and request.comment and self._queues.comment_chat:
            return await self.on("chats", partial(self._answer, member, request))
        return await self.on("writes" if member.name in _WRITES else "reads", partial(self._answer, member, request))

    async def is_healthy(self) -> bool:
        """Whether the store answers in time. Callers share one ping, so that a store that hangs holds one thread."""
        if self._ping is None or self._ping.done():
            ping = to_thread.run_sync(self._store_answers, limiter=self._pings, abandon_on_cancel=True)
            self._ping = asyncio.create_task(ping)
        done, _ = await asyncio.wait([self._ping], timeout=HEALTH_SECONDS)
        return bool(done) and done.pop().result()

    def close(self) -> None:
        self.engine.close()

    def _answer(self, member: Member, request: Record) -> bytes:
        if isinstance(request, Reset):
            story = self.story if request.story is None else Story.from_dict(request.story)
            self.engine, self._layout = self._new_engine(story), Layout(story)
            return b"{}"
        answer = member.call(self.engine, request)
        if isinstance(request, Erasure) and request.everywhere:
            for other in self._all_calls:  # each caches what it has learned, in the reader's own words
                if other is not self:
                    other.engine.forget(request.reader)
        return answer

    def _store_answers(self) -> bool:
        try:
            self.engine.ping()
        except ServerError as error:
            _log.warning("%s", error)
            return False
        return True
