"""The threads that each reader has asked after and not yet been given."""

import numpy as np

from readerloop.blocks import NONE, FeedbackBlock, Flags, Ints, Layout, absent, columns, top_threads
from readerloop.core.records import THREADS_PER_PLAN
from readerloop.engine.model.expiry import THREAD_CHAPTERS, in_force, last_chapter
from readerloop.engine.model.wishes import ExplicitFeedback


class Expectations:
    def __init__(self, layout: Layout, readers: int) -> None:
        self._opens = layout.opens[:, None]
        self._asked = np.zeros((len(layout.threads), readers), np.int32)
        """The chapter after which it was asked for, or 0."""
        self._limited: list[tuple[int, int, int, int, int]] = []
        """Requests with a scope or an expiry, kept apart so that they leave no trace beyond it."""

    def read(self, chapter: Ints, readers: Flags) -> None:
        """These readers have had a new chapter, whose plan paid off the two threads that they most awaited."""
        owed = (readers & self._asked.any(axis=0)).nonzero()[0]
        if owed.size:
            for thread in top_threads(self._urgency(columns(self._asked, owed), chapter[owed])):
                self._asked[thread[thread != NONE], owed[thread != NONE]] = 0

    def hear(self, feedback: FeedbackBlock, explicit: ExplicitFeedback, latest: Ints) -> None:
        """A request that arrives late stands from the `latest` chapter read."""
        askers = explicit.askers
        if not len(askers):
            return
        chapter, scope, ttl = feedback.chapter[askers], feedback.scope[askers], feedback.ttl_chapters[askers]
        plain = (scope == NONE) & (ttl == 0)
        self._asked[explicit.asked[plain], askers[plain]] = np.maximum(chapter, latest[askers])[plain]
        if not plain.all():
            last = last_chapter(chapter, np.where(ttl, ttl, THREAD_CHAPTERS))
            self._limited += map(tuple, np.array([explicit.asked, askers, chapter, scope, last]).T[~plain].tolist())

    def awaited(self, chapter: int, context: int) -> Ints:
        """The two most urgent threads of each reader. Few readers have asked for any, and only those are looked at."""
        if self._limited:
            return top_threads(self.urgency(chapter, context))
        top, owed = absent((THREADS_PER_PLAN, self._asked.shape[1])), np.logical_or.reduce(self._asked).nonzero()[0]
        if owed.size:
            top[:, owed] = top_threads(self._urgency(columns(self._asked, owed), chapter))
        return top

    def urgency(self, chapter: int, context: int) -> Ints:
        """Thread by reader: 0 unless it is awaited here, and highest for the latest request."""
        asked = self._asked.copy()
        for thread, reader, since, scope, last in self._limited:
            if in_force(last, scope, chapter, context):
                asked[thread, reader] = max(asked[thread, reader], since)
        return self._urgency(asked, chapter)

    def _urgency(self, asked: Ints, chapter: Ints | int) -> Ints:
        waited = chapter - np.maximum(asked, self._opens)
        urgency: Ints = asked * ((waited > 0) & (waited <= THREAD_CHAPTERS))
        return urgency
