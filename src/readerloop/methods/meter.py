"""Counting a method's real calls, and making none beyond a limit."""

from collections.abc import Callable
from dataclasses import replace
from threading import Lock

from readerloop.methods.loading import Method
from readerloop.methods.remote import RemoteMethod

_BOOKINGS = 1000


class BudgetSpent(BaseException):
    """The next call would pass the limit."""


class Meter:
    """Calls are booked a few ahead and `save` is told, so that a killed process leaves none uncounted."""

    def __init__(self, limit: int, spent: int = 0, save: Callable[[int], None] = lambda booked: None) -> None:
        self.limit, self.spent, self._booked, self._save = limit, spent, spent, save
        self._lock = Lock()
        self._service: RemoteMethod | None = None

    def attached(self, method: Method) -> Method:
        """At a URL every request counts, and the routes are looked for only once."""
        if not isinstance(method.build, RemoteMethod):
            return replace(method, spend=self.spend)
        self._service = self._service or RemoteMethod(method.name, self.spend)
        return replace(method, build=self._service)

    def spend(self) -> None:
        with self._lock:
            if self.spent >= self.limit:
                raise BudgetSpent
            self.spent += 1
            if self.spent > self._booked:
                self._booked = self.spent + self.limit // _BOOKINGS
                self._save(self._booked)

    def close(self) -> None:
        """Give back what was booked and not spent."""
        if self._booked > self.spent:
            self._booked = self.spent
            self._save(self.spent)
