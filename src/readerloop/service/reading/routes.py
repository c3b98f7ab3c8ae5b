"""The page's routes, the ways in, and the checks that every request passes."""

import logging
import re
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from hashlib import sha256
from importlib.resources import files

from fastapi import APIRouter
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from readerloop.core.errors import InputError, ServerError
from readerloop.service.access import require_local_visit
from readerloop.service.calls import EngineCalls
from readerloop.service.reading.browser import Browser, RefusalError, derived
from readerloop.service.reading.caps import CapError, Caps, time_to_reset
from readerloop.service.reading.sessions import Sessions
from readerloop.service.reading.settings import ReadingSettings
from readerloop.service.reading.visit import NOT_FOUND, Visit

Handler = Callable[[Browser], Awaitable[Response]]
Step = Callable[[Visit], Awaitable[Response]]
_STEPS: list[tuple[str, str, Step]] = [
    ("GET", "", Visit.place),
    ("GET", "/", Visit.place),
    ("GET", "/start", Visit.start),
    ("POST", "/start", Visit.answer),
    ("POST", "/write", Visit.write),
    ("POST", "/confirm", Visit.confirm),
    ("GET", "/contents", Visit.contents),
    ("GET", "/you", Visit.you),
    ("POST", "/limits", Visit.set_limits),
    ("POST", "/undo", Visit.undo),
    ("GET", "/export", Visit.export),
    ("GET", "/export.txt", Visit.export_text),
    ("GET", "/erase", Visit.ask_to_erase),
    ("POST", "/erase", Visit.erase),
    ("POST", "/look", Visit.look),
    ("GET", "/{number}", Visit.chapter),
    ("GET", "/{number}/progress", Visit.progress),
    ("POST", "/{number}/feedback", Visit.feedback),
    ("POST", "/{number}/dwell", Visit.dwell),
]
_STATIC = {"reading.css": "text/css", "reading.js": "text/javascript", "icon.svg": "image/svg+xml"}
_BY_INVITATION = "This story is read by invitation", "Open the link that you were sent, or your own private link."
_log = logging.getLogger(__name__)


class Site:
    def __init__(self, all_calls: Sequence[EngineCalls], settings: ReadingSettings, *, has_token: bool) -> None:
        self._settings, self._has_token = settings, has_token
        self._stories = {calls.slug: Sessions(calls, Caps(settings)) for calls in all_calls}
        self._files = {name: (files(__package__) / "static" / name).read_bytes() for name in _STATIC}

    def router(self) -> APIRouter:
        router = APIRouter(include_in_schema=False)
        routes: list[tuple[str, str, Handler]] = [
            ("GET HEAD", "/", self._front),
            ("GET HEAD", "/static/{name}", self._static),
            ("GET HEAD POST", "/join/{secret}", self._join),
            ("GET HEAD POST", "/read/{slug}/device/{secret}", self._device),
            ("GET", "/read/{slug}/erased", self._erased),
            *((method, f"/read/{{slug}}{path}", partial(self._visit, step)) for method, path, step in _STEPS),
            ("GET POST", "/read/{rest:path}", _not_found),
        ]
        for methods, path, handler in routes:
            router.add_api_route(path, self._endpoint(handler), methods=methods.split())
        return router

    def _endpoint(self, handler: Handler) -> Callable[[Request], Awaitable[Response]]:
        async def endpoint(request: Request) -> Response:
            browser = Browser(request, self._settings)
            try:
                if not self._has_token:
                    require_local_visit(request.headers)
                if browser.is_post:
                    browser.read_form()
                response = await handler(browser)
            except (RefusalError, CapError, HTTPException, InputError, ServerError) as error:
                sessions = self._stories.get(request.path_params.get("slug", ""))
                status, heading, text = _told(error)
                links = [(sessions.home, "Back to the story")] if sessions and heading != _BY_INVITATION[0] else []
                response = browser.message(status, heading, text, links=links)
            return browser.finished(response)

        return endpoint

    async def _visit(self, step: Step, browser: Browser) -> Response:
        sessions = self._sessions(browser)
        secret = await sessions.current(browser)
        if secret is None:
            raise RefusalError(403, *_BY_INVITATION)
        if browser.is_post:
            browser.require_csrf(secret)
        return await step(Visit(browser, sessions, secret))

    async def _front(self, browser: Browser) -> Response:
        links = [(each.home, each.title) for each in self._stories.values() if await each.current(browser)]
        if len(links) == 1:
            return RedirectResponse(links[0][0], 303)
        heading, text = ("Your stories", "Go on where you left off.") if links else _BY_INVITATION
        return browser.message(200, heading, text, links=links)

    async def _join(self, browser: Browser) -> Response:
        secret = browser.request.path_params["secret"]
        for sessions in self._stories.values() if re.fullmatch("[0-9a-f]{32}", secret) else ():
            if invitation := await sessions.calls.on("reads", partial(sessions.invitations.find, secret)):
                break
        else:
            raise RefusalError(404, "This link is not known", "Check that you have all of it, or ask for a new one.")
        if await sessions.current(browser):
            return RedirectResponse(sessions.home, 303)
        visitor = sessions.visitor(browser) or ""
        if browser.is_post:
            browser.require_csrf(visitor)
            if await sessions.join(browser, visitor, secret):
                return RedirectResponse(f"{sessions.home}/start", 303)
        elif invitation.free:
            return browser.page("join", story=sessions.title, csrf=derived(visitor, "csrf"))
        text = "Ask for a new one. If you have begun on another device, take the private link from Your story there."
        raise RefusalError(410, "This invitation is used up", text)

    async def _device(self, browser: Browser) -> Response:
        sessions, secret = self._sessions(browser), browser.request.path_params["secret"]
        if not await sessions.exists(secret):
            raise RefusalError(404, "This link is not known", "Check that you have all of it. It may have been erased.")
        current = await sessions.current(browser)
        if current == secret:
            return RedirectResponse(sessions.home, 303)
        visitor = sessions.visitor(browser) or ""
        if browser.is_post:
            browser.require_csrf(visitor)
            if not current or "replace" in browser.form:
                sessions.begin(browser, secret)
                return RedirectResponse(sessions.home, 303)
        values = {"story": sessions.title, "home": sessions.home, "csrf": derived(visitor, "csrf")}
        return browser.page("device", 409 if browser.is_post else 200, has_other=bool(current), **values)

    async def _erased(self, browser: Browser) -> Response:
        sessions = self._sessions(browser)
        if await sessions.current(browser):
            return RedirectResponse(sessions.home, 303)
        text = "Your chapters, and all that you said, are gone. Thank you for reading."
        return browser.message(200, "Everything is erased", text, erased=f"readerloop:{sessions.calls.slug}:")

    async def _static(self, browser: Browser) -> Response:
        name = browser.request.path_params["name"]
        if name not in self._files:
            raise RefusalError(*NOT_FOUND)
        headers = {"Cache-Control": "no-cache", "ETag": f'"{sha256(self._files[name]).hexdigest()[:16]}"'}
        if browser.request.headers.get("if-none-match") == headers["ETag"]:
            return Response(status_code=304, headers=headers)
        return Response(self._files[name], media_type=_STATIC[name], headers=headers)

    def _sessions(self, browser: Browser) -> Sessions:
        sessions = self._stories.get(browser.request.path_params["slug"])
        if sessions is None:
            raise RefusalError(*NOT_FOUND)
        return sessions


async def _not_found(_: Browser) -> Response:
    raise RefusalError(*NOT_FOUND)


def _told(error: Exception) -> tuple[int, str, str]:
    """The cause of an outage goes to the log alone."""
    if isinstance(error, RefusalError):
        return error.status, error.heading, error.text
    if isinstance(error, CapError):
        return 429, "That is all for today", f"This could not all be kept. You can send more in {time_to_reset()}."
    if isinstance(error, HTTPException):
        return error.status_code, "This server is not shared", error.detail[0].upper() + error.detail[1:]
    if isinstance(error, InputError):
        return 422, "That could not be kept", "Go back, put it in other words and try again."
    _log.warning("%s", error)
    return 503, "That did not work", "The server is busy or unwell. Your place is safe. Please try again in a moment."
