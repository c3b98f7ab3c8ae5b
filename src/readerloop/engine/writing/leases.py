"""Who is writing which chapter. A lease runs out soon after its process dies, however slow the model is."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Lock, Thread

from readerloop.core.errors import ServerError
from readerloop.engine.stores.contract import Chapters, Lease

LEASE_SECONDS = 15.0
_RENEWALS = 5
"""In the time of one lease, so that a store that is busy for a while costs none."""
_LOG = logging.getLogger("readerloop")


class Leases:
    """One thread renews all that this process holds, for as long as it holds any."""

    def __init__(self, chapters: Chapters) -> None:
        self._chapters, self._lock = chapters, Lock()
        self._held: set[Lease] = set()
        self._is_renewing = False

    @contextmanager
    def claimed(self, reader: str, number: int, attempts: int) -> Iterator[Lease | None]:
        """`None` if another has the chapter, or has written it since it had this many attempts."""
        lease = self._chapters.claim(reader, number, attempts, LEASE_SECONDS)
        if lease is None:
            yield None
            return
        with self._lock:
            self._held.add(lease)
            if not self._is_renewing:
                self._is_renewing = True
                Thread(target=self._renew, name="readerloop-leases", daemon=True).start()
        try:
            yield lease
        except BaseException:
            with suppress(ServerError):  # then it runs out by itself
                self._chapters.release(lease)
            raise
        finally:
            with self._lock:
                self._held.discard(lease)

    def release_all(self) -> None:
        with self._lock:
            held = list(self._held)
        with suppress(ServerError):  # then they run out by themselves
            for lease in held:
                self._chapters.release(lease)

    def _renew(self) -> None:
        while True:
            time.sleep(LEASE_SECONDS / _RENEWALS)
            with self._lock:
                held = list(self._held)
                self._is_renewing = bool(held)
            if not held:
                return
            try:
                self._chapters.renew(held, LEASE_SECONDS)
            except Exception as error:  # if this thread ended, every later chapter could be written twice
                _LOG.warning("Leases could not be renewed: %s", error)
