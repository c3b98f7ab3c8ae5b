"""Whether the chat model still does a job. When it fails on a comment the rules read it, so no caller would notice."""

import logging
from collections.abc import MutableSequence
from multiprocessing.sharedctypes import RawArray
from typing import Literal, Self, cast

from readerloop.core.chat import ChatError, Failure
from readerloop.core.records import Record
from readerloop.core.text import printable

FAILURES_IN_A_ROW = 3
_KINDS = list(Failure)
_ALLOWED, _LATEST_KIND = range(2)
_log = logging.getLogger(__name__)


class Degraded(Record):
    """The store answers, but the chat model fails every call for comments, or for chapters."""

    status: Literal["degraded"]
    detail: str


class ModelHealth:
    """A model is failing if it has never answered a call, or has failed the last few."""

    def __init__(self) -> None:
        self._state: MutableSequence[int] = [1, 0]
        """How many more failures it takes to be failing, and the kind of the latest. A lost update only delays that."""
        self._logged: str | None = None

    @classmethod
    def shared(cls) -> Self:
        """One for all the workers, since any of them may be asked."""
        health = cls()
        health._state = cast("MutableSequence[int]", RawArray("i", health._state))
        return health

    def note(self, error: ChatError | None) -> None:
        """How a call ended. A cause is logged once, until another comes or the model answers."""
        if error is None:
            if not self._state[_ALLOWED]:
                _log.warning("The chat model answers again.")
            self._state[_ALLOWED], self._logged = FAILURES_IN_A_ROW, None
            return
        self._state[_LATEST_KIND] = _KINDS.index(error.kind)
        self._state[_ALLOWED] = max(0, self._state[_ALLOWED] - 1)
        if str(error) != self._logged:
            self._logged = str(error)
            _log.warning("The chat model failed (%s): %s", error.kind, printable(str(error)))

    def degraded(self, effect: str) -> Degraded | None:
        """Anyone may ask, so this gives only the kind of failure."""
        if self._state[_ALLOWED]:
            return None
        cause = f"the chat model fails every call ({_KINDS[self._state[_LATEST_KIND]]})"
        return Degraded(status="degraded", detail=f"{cause}, so {effect}. The log says why.")
