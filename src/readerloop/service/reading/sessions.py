"""Who a browser is, in one story. Its cookie has a secret, and the reader's id is a hash of that."""

import re
import secrets

from readerloop.engine.stores.invitations import Invitations, today
from readerloop.service.calls import EngineCalls
from readerloop.service.reading.browser import SECRET, Browser, derived
from readerloop.service.reading.caps import Caps, seconds_to_reset
from readerloop.service.reading.reader import PageReader

_VISITOR_SECONDS = 86_400


class Sessions:
    def __init__(self, calls: EngineCalls, caps: Caps) -> None:
        self.calls, self.invitations, self._caps = calls, Invitations(calls.engine.store), caps
        self.title, self.home = calls.story.title or "A story", f"/read/{calls.slug}"
        self._reader, self._visitor, self._spent = (f"{kind}.{calls.slug}" for kind in ("reader", "visitor", "spent"))

    def reader(self, secret: str) -> PageReader:
        return PageReader(_reader_id(secret), self.calls, self.invitations, self._caps)

    async def current(self, browser: Browser) -> str | None:
        """The browser's secret, while its reader exists."""
        secret = browser.secret(self._reader)
        return secret if secret and await self.exists(secret) else None

    async def exists(self, secret: str) -> bool:
        if not SECRET.fullmatch(secret):
            return False
        return await self.calls.on("reads", lambda: self.invitations.is_admitted(_reader_id(secret)))

    def visitor(self, browser: Browser) -> str | None:
        """A secret for the forms that come before a session. Only showing such a form makes one."""
        secret = browser.secret(self._visitor)
        if not browser.is_post:
            browser.keep(self._visitor, secret := secret or secrets.token_hex(32), _VISITOR_SECONDS)
        return secret

    async def join(self, browser: Browser, visitor: str, invitation: str) -> bool:
        """The new secret follows from the visitor's, so that a form that is sent twice takes one seat."""
        secret, counts = derived(visitor, f"join {invitation}"), self._carried(browser)
        if not await self.calls.on("writes", lambda: self.invitations.admit(invitation, _reader_id(secret), counts)):
            return False
        self.begin(browser, secret)
        return True

    def begin(self, browser: Browser, secret: str) -> None:
        browser.keep(self._reader, secret)
        browser.drop(self._visitor)

    async def erase(self, browser: Browser, secret: str) -> None:
        """Today's counts stay with the browser until midnight, and are its next reader's."""
        spent = await self.calls.on("reads", lambda: self.invitations.spent(_reader_id(secret)))
        await self.calls.on("writes", lambda: self.calls.engine.forget(_reader_id(secret)))
        counts = [str(spent.get(cap.name, 0)) for cap in self._caps.all]
        browser.keep(self._spent, ".".join([today(), *counts]), seconds_to_reset())
        browser.drop(self._reader)
        browser.drop(self._visitor)

    def _carried(self, browser: Browser) -> dict[str, int]:
        found = re.fullmatch(today() + r"\.([0-9]{1,9})" * len(self._caps.all), browser.cookie(self._spent))
        return {cap.name: int(found[turn]) for turn, cap in enumerate(self._caps.all, 1)} if found else {}


def _reader_id(secret: str) -> str:
    return derived(secret, "reader")[:32]
