"""The pages and forms of a reader who has a session."""

import asyncio
import json
import logging
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response

from readerloop.checks.limits import check_limits
from readerloop.core.errors import InputError, ServerError
from readerloop.core.records import MAX_CHAPTER
from readerloop.service.queues import Queue
from readerloop.service.reading import wording
from readerloop.service.reading.browser import LOOKS, Browser, RefusalError, derived
from readerloop.service.reading.caps import REWRITES, CapError, time_to_reset
from readerloop.service.reading.prose import prose
from readerloop.service.reading.sessions import Sessions

NOT_FOUND = 404, "There is no such page", "Check the address. It may also be a chapter that you have not reached."
_LONGEST_DWELL = 86_400
_LEASE_SECONDS = 5
_NUMBER = re.compile("[0-9]{1,7}")
_OWN_PAGE = re.compile(f"start|contents|you|erase|{_NUMBER.pattern}")
_T = TypeVar("_T")
_log = logging.getLogger(__name__)
_writing: set[asyncio.Task[bool]] = set()
"""The event loop keeps only weak references."""


class Visit:
    def __init__(self, browser: Browser, sessions: Sessions, secret: str) -> None:
        self._browser, self._sessions, self._secret = browser, sessions, secret
        self._calls, self._story, self._reader = sessions.calls, sessions.calls.story, sessions.reader(secret)
        number = browser.request.path_params.get("number", "0")
        if not _NUMBER.fullmatch(number):
            raise RefusalError(*NOT_FOUND)
        self._number = int(number)

    async def place(self) -> Response:
        place, coming = await self._on("reads", self._reader.position)
        self._sessions.begin(self._browser, self._secret)  # the cookie lasts for as long as they come back
        return self._go(place + 1 if coming else place or "start")

    async def start(self) -> Response:
        if (await self._on("reads", self._reader.position))[0]:
            return await self.place()
        questions, notes = await self._on("reads", lambda: (self._reader.questions(), self._reader.notes(0)))
        return self._page("start", questions=questions, notes=notes)

    async def answer(self) -> Response:
        browser = self._browser
        wants = {axis: want for axis in self._story.axes if (want := browser.whole(f"wants.{axis}", -1, 1))}
        if (await self._on("reads", self._reader.position))[0]:
            return await self.set_limits()
        has_limits = await self._keep_limits()
        await self._on("writes", partial(self._reader.answer, wants, browser.text("once")))
        has_notes = await self._on("reads", partial(self._reader.notes, 0))
        if has_notes and (has_limits or "begin" not in browser.form):
            return self._go("start")
        return await self._write(1, 0)

    async def chapter(self) -> Response:
        number, (place, _) = self._number, await self._on("reads", self._reader.position)
        if not 1 <= number <= place + 1:
            raise RefusalError(*NOT_FOUND)
        if number > place:
            state = await self._on("reads", partial(self._reader.progress, number))
            if state is None:
                return self._go(place or "start")
            if state != "ready":
                return await self._on("reads", partial(self._waiting_page, state))
            if "prefetch" in self._browser.request.headers.get("sec-purpose", ""):
                return Response(status_code=503)  # the browser asks again when the reader does
            await self._on("writes", partial(self._calls.engine.store.chapters.open, self._reader.id, number))
        return await self._on("reads", self._chapter_page)

    async def progress(self) -> Response:
        state = await self._on("reads", partial(self._reader.progress, self._number))
        return JSONResponse({"writing": state == "writing"})

    async def write(self) -> Response:
        number = self._browser.whole("chapter", 1, MAX_CHAPTER)
        return await self._write(number or 1, self._browser.whole("again", 1, MAX_CHAPTER) or 0)

    async def feedback(self) -> Response:
        browser, number = self._browser, self._number
        rating, dwell = browser.whole("rating", 1, 5), browser.number("dwell", 0, float("inf"))
        comment, place = browser.text("comment"), await self._require_opened()
        goes_on = "next" in browser.form and not self._is_last(number)
        dwell = min(dwell, _LONGEST_DWELL) if dwell and number == place else None
        if comment:
            await self._on("chats", partial(self._reader.comment, number, comment, browser.text("once")))
        await self._on("writes", partial(self._reader.react, number, rating, dwell, continued=goes_on and not comment))
        if comment or not goes_on:  # a receipt is seen before the chapter that it bears on is written
            return self._go(f"{number}#noted")
        return await self._write(number + 1, 0)

    async def dwell(self) -> Response:
        dwell = min(self._browser.number("dwell", 0, float("inf")) or 0, _LONGEST_DWELL)
        if self._number == await self._require_opened():
            await self._on("writes", partial(self._reader.react, self._number, None, dwell))
        return Response(status_code=204)

    async def confirm(self) -> Response:
        await self._keep_limits()
        if not await self._on("writes", partial(self._reader.confirm, self._browser.text("wish"))):
            raise RefusalError(404, "That suggestion is gone", "Nothing was changed.")
        return self._go(f"{self._back()}#noted")

    async def set_limits(self) -> Response:
        await self._keep_limits()
        return self._go("you#noted")

    async def undo(self) -> Response:
        await self._keep_limits()
        key, wishes = self._browser.text("wish"), await self._on("reads", self._reader.wishes)
        wish = next((each for each in wishes if wording.key_of(each) == key), None)
        if wish and wording.is_limit(wish) and "sure" not in self._browser.form:
            return self._page("undo", here="you", subject=wish.subject, key=key)
        await self._on("writes", partial(self._reader.undo, key))
        return self._go("you?undone=1#wishes")

    async def contents(self) -> Response:
        place, _ = await self._on("reads", self._reader.position)
        titles = await self._on("reads", partial(self._titles, range(1, place + 1)))
        return self._page("contents", titles=titles, total=self._story.scene_count)

    async def you(self) -> Response:
        return await self._on("reads", self._your_story)

    async def export(self) -> Response:
        data = await self._on("reads", lambda: json.dumps(self._reader.export(), ensure_ascii=False, indent=1))
        headers = {"Content-Disposition": f'attachment; filename="{self._calls.slug}.json"'}
        return Response(data, media_type="application/json", headers=headers)

    async def export_text(self) -> Response:
        headers = {"Content-Disposition": f'attachment; filename="{self._calls.slug}.txt"'}
        return PlainTextResponse(await self._on("reads", self._book), headers=headers)

    async def ask_to_erase(self) -> Response:
        return self._page("erase")

    async def erase(self) -> Response:
        await self._sessions.erase(self._browser, self._secret)
        return self._go("erased")

    async def look(self) -> Response:
        for name, values in LOOKS.items():
            if self._browser.form.get(name) in values:
                self._browser.keep(name, self._browser.form[name])
        return self._go(self._back())

    async def _keep_limits(self) -> bool:
        """Each button of a page that has the box for limits sends what is typed in it."""
        limits, once = self._browser.text("limits"), self._browser.text("once")
        return bool(limits) and await self._on("chats", partial(self._reader.set_limits, limits, once))

    async def _write(self, number: int, again: int) -> Response:
        """`again` is the number of held drafts that the reader knew of, so that asking twice writes one more."""
        place, coming = await self._on("reads", self._reader.position)
        if number <= place:
            return self._go(number)
        if number > place + 1 or self._is_last(place):
            raise RefusalError(409, "You cannot skip ahead", "Only the chapter after your place can be written.")
        if place:
            await self._on("writes", partial(self._reader.react, place, None, None, continued=True))
        attempts = coming.attempts if coming else 0
        is_due = not coming or (coming.status != "ready" and not coming.is_being_written)
        if is_due and again == attempts <= REWRITES:
            await self._begin_writing(number, attempts)
            if attempts:  # if it ends with no more drafts than these, it has failed
                return self._go(f"{number}?after={attempts}")
        return self._go(number)

    async def _begin_writing(self, number: int, attempts: int) -> None:
        """Returns once the chapter has a lease, by which every worker knows of it."""
        loop, leased = asyncio.get_running_loop(), asyncio.Event()

        def permit() -> None:
            self._reader.permit(attempts)
            loop.call_soon_threadsafe(leased.set)

        async def write() -> bool:
            try:
                await self._calls.write(self._reader.id, number, again=attempts > 0, permit=permit)
            except (CapError, RefusalError):
                pass
            except Exception as error:  # only our own errors are sure to quote no reader
                cause = error if isinstance(error, ServerError | InputError) else type(error).__name__
                _log.warning("Chapter %d could not be written: %s", number, cause)
                return leased.is_set()
            finally:
                leased.set()
            return True

        _writing.add(task := asyncio.create_task(write()))
        task.add_done_callback(_writing.discard)
        with suppress(TimeoutError):
            await asyncio.wait_for(leased.wait(), _LEASE_SECONDS)
        if task.done() and not task.result():
            raise ServerError("a chapter could not be begun.")

    def _waiting_page(self, state: str) -> Response:
        number, reader = self._number, self._reader
        coming, is_held = reader.position()[1], state == "held"
        attempts = coming.attempts if coming else 0
        return self._page(
            "waiting",
            here=str(number),
            number=number,
            state="unchecked" if is_held and reader.is_unchecked(number) else state,
            attempts=attempts,
            rewrites=max(min(REWRITES + 1 - attempts, reader.drafts_left()), 0) if is_held else 0,
            has_failed=self._browser.request.query_params.get("after") == str(attempts),
            has_limits=is_held and any(map(wording.is_limit, reader.wishes())),
            reset=time_to_reset(),
        )

    def _chapter_page(self) -> Response:
        number, reader = self._number, self._reader
        chapter = self._calls.engine.chapter(reader.id, number)
        if chapter is None or chapter.status != "ready":
            raise RefusalError(*NOT_FOUND)
        reaction, (title,) = reader.reaction(number), self._titles([number])
        return self._page(
            "chapter",
            here=str(number),
            number=number,
            title=title,
            prose=prose(chapter.text, title),
            rating=int(reaction.get("rating", 0)),
            notes=reader.notes(number),
            is_last=self._is_last(number),
            is_timed=not reaction.get("continued"),
            memory=f"readerloop:{self._calls.slug}:{derived(self._secret, 'memory')[:8]}",
        )

    def _book(self) -> str:
        parts, numbers = [self._sessions.title], range(1, self._reader.position()[0] + 1)
        for number, title in zip(numbers, self._titles(numbers), strict=True):
            chapter = self._calls.engine.chapter(self._reader.id, number)
            if chapter and chapter.status == "ready":
                heading = ": ".join(filter(None, [f"Chapter {number}", title]))
                parts.append(f"{heading}\n\n{chapter.text.strip()}")
        return "\n\n\n".join(parts) + "\n"

    def _your_story(self) -> Response:
        reader, asked = self._reader, self._browser.request.query_params.get("chapter", "")
        place, _ = reader.position()
        number = min(int(asked), place) if _NUMBER.fullmatch(asked) else place
        chapter = self._calls.engine.chapter(reader.id, number) if number else None
        return self._page(
            "you",
            wishes=[wording.wish_line(wish) for wish in reader.wishes()],
            notes=reader.notes(place, wording.LIMITS),
            is_undone="undone" in self._browser.request.query_params,
            number=number,
            why=wording.why(chapter.plan, self._story) if chapter and chapter.status == "ready" else [],
            link=f"{self._browser.origin}{self._sessions.home}/device/{self._secret}",
        )

    async def _require_opened(self) -> int:
        """Gives their place."""
        place, _ = await self._on("reads", self._reader.position)
        if not 1 <= self._number <= place:
            raise RefusalError(*NOT_FOUND)
        return place

    def _titles(self, numbers: Iterable[int]) -> list[str | None]:
        """The outline's, but for those that break a limit of this reader's."""
        titles = [(self._story.scene(number) or {}).get("title") for number in numbers]
        limits = [wish.subject or "" for wish in self._reader.wishes() if wish.kind == "limit"] if any(titles) else []
        return [each if isinstance(each, str) and not check_limits(each, limits) else None for each in titles]

    def _is_last(self, number: int) -> bool:
        return 0 < self._story.scene_count <= number

    def _back(self) -> str:
        back = self._browser.form.get("back", "")
        return back if _OWN_PAGE.fullmatch(back) else "you"

    def _go(self, page: int | str) -> Response:
        return RedirectResponse(f"{self._sessions.home}/{page}", 303)

    def _page(self, template: str, **values: Any) -> Response:
        usual = {"story": self._sessions.title, "home": self._sessions.home, "here": template}
        return self._browser.page(template, 200, csrf=derived(self._secret, "csrf"), **usual | values)

    async def _on(self, queue: Queue, function: Callable[[], _T]) -> _T:
        return await self._calls.on(queue, function)
