"""The author's routes. The token opens them or, in a browser, a cookie that a signed link gives."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from starlette.exceptions import HTTPException

from readerloop.core.errors import InputError, ServerError, unknown_name
from readerloop.core.records import ChapterNumber, Id, Record
from readerloop.service.access import require_token
from readerloop.service.author import passes
from readerloop.service.author.pages import StoryPage, notice, stylesheet
from readerloop.service.calls import EngineCalls
from readerloop.service.reading.browser import HEADERS, Browser, RefusalError, derived
from readerloop.service.reading.settings import ReadingSettings
from readerloop.service.settings import ServiceSettings

_COOKIE = "readerloop_author"
_LINK_ROUTE = "/v1/author-link"
_MINUTES = passes.LIFETIME["link"] // 60
_SIGN_IN = (
    f"Open the link that `readerloop serve` printed as it started, within {_MINUTES} minutes. "
    f"POST {_LINK_ROUTE} gives a new one."
)


class Rewrite(Record):
    reader: Id
    chapter: ChapterNumber
    attempts: int
    """Of the draft that the author saw, so that a form sent twice writes once."""


class SignInLink(Record):
    url: str
    expires_in_seconds: int


def router(all_calls: Sequence[EngineCalls], settings: ServiceSettings) -> APIRouter:
    author, routes = _Author(all_calls, settings), APIRouter()
    routes.post(_LINK_ROUTE)(author.link)
    routes.get(passes.ENTRANCE)(author.enter)
    routes.get("/author/style.css")(_style)
    for path in ("/author", "/author/", "/author/stories/{slug}"):
        routes.get(path)(author.show)
    routes.post("/author/stories/{slug}/again")(author.write_again)
    return routes


def ready_lines(settings: ServiceSettings, url: str) -> list[str]:
    """What `serve` prints once it listens at `url`."""
    link = passes.sign_in_link(settings.author_key, (settings.reading and settings.reading.public_url) or url)
    return [f"The author's page, for you alone, within {_MINUTES} minutes: {link}"]


class _Author:
    def __init__(self, all_calls: Sequence[EngineCalls], settings: ServiceSettings) -> None:
        self._settings, self._key = settings, settings.author_key
        self._pages = {calls.slug: StoryPage(calls, all_calls, settings) for calls in all_calls}
        self._thread = CapacityLimiter(1)
        """Its own, so that no reader waits behind the figures."""

    async def link(self, request: Request) -> SignInLink:
        """Admission guards it, as it does the rest of the API."""
        url = passes.sign_in_link(self._key, self._browser(request).origin)
        return SignInLink(url=url, expires_in_seconds=passes.LIFETIME["link"])

    async def enter(self, request: Request) -> Response:
        if not passes.is_valid(self._key, "link", request.query_params.get("pass", "")):
            return _notice(403, "This link no longer works", _SIGN_IN)
        response = RedirectResponse("/author", 303, HEADERS)
        is_secure = self._browser(request).origin.startswith("https:")
        lifetime, cookie = passes.LIFETIME["cookie"], passes.issued(self._key, "cookie")
        response.set_cookie(_COOKIE, cookie, lifetime, path="/author", secure=is_secure, httponly=True, samesite="lax")
        return response

    async def show(self, request: Request) -> Response:
        if not (self._has_token(request) or self._has_cookie(request)):
            return _signed_out()
        try:
            csrf = derived(request.cookies.get(_COOKIE, ""), "csrf")
            drawn = partial(self._page(request).drawn, self._browser(request).origin, csrf)
            page = await to_thread.run_sync(drawn, limiter=self._thread, abandon_on_cancel=True)
        except (InputError, ServerError) as error:
            return _notice(503, "The figures cannot be read", str(error))
        return HTMLResponse(page, headers=HEADERS)

    async def write_again(self, request: Request) -> Response:
        has_token, browser = self._has_token(request), self._browser(request)
        if not (has_token or self._has_cookie(request)):
            return _signed_out()
        calls = self._page(request).calls
        try:
            browser.read_form()
            if not has_token:
                browser.require_csrf(request.cookies[_COOKIE])
            asked = Rewrite.parse({name: value for name, value in browser.form.items() if name != "csrf"})
            stored = await calls.on("reads", partial(calls.engine.chapter, asked.reader, asked.chapter))
            if stored and stored.attempts == asked.attempts:
                await calls.write(asked.reader, asked.chapter, again=True)
        except RefusalError as refusal:
            return _notice(refusal.status, refusal.heading, refusal.text)
        except (InputError, ServerError) as error:
            return _notice(422 if isinstance(error, InputError) else 503, "Nothing was written", str(error))
        return RedirectResponse(f"/author/stories/{calls.slug}#held", 303, HEADERS)

    def _page(self, request: Request) -> StoryPage:
        slug = request.path_params.get("slug", next(iter(self._pages)))
        if slug not in self._pages:
            raise HTTPException(404, str(unknown_name("story", slug, self._pages)))
        return self._pages[slug]

    def _has_token(self, request: Request) -> bool:
        if self._settings.token:
            with suppress(HTTPException):
                require_token(request.headers, self._settings.token)
                return True
        return False

    def _has_cookie(self, request: Request) -> bool:
        return passes.is_valid(self._key, "cookie", request.cookies.get(_COOKIE, ""))

    def _browser(self, request: Request) -> Browser:
        return Browser(request, self._settings.reading or ReadingSettings())


async def _style() -> Response:
    return Response(stylesheet(), media_type="text/css", headers=HEADERS)


def _signed_out() -> Response:
    response = _notice(401, "This page is the author's", _SIGN_IN)
    response.headers["WWW-Authenticate"] = "Bearer"
    return response


def _notice(status: int, heading: str, message: str) -> Response:
    return HTMLResponse(notice(heading, message), status, HEADERS)
