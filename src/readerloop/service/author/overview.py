"""What the author's page shows of one story, read from its store."""

import threading
import time
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from readerloop.core.records import ReaderReport, Wish
from readerloop.core.results import Result
from readerloop.engine import Engine
from readerloop.engine.stores.snapshot import snapshot
from readerloop.engine.writing.serial import Chapter
from readerloop.logs.score.run import score_log
from readerloop.logs.stored import tables_of, trial_log
from readerloop.story import Story

MOST_WISHES, MOST_REPORTS, MOST_HELD = 20, 100, 50
_WAYS = {"limit": ("Never", "Allow"), "pairing": ("No romance:", "Romance:"), "plot": ("Avoid:", "Plot:")}
_QUICK = 0.5
"""Seconds. What takes less is worked out for every request."""
_REUSE, _OLDEST = 30, 300
"""Anything slower is kept for so many times as long as it took, and at most for so many seconds."""


class CommonWish(NamedTuple):
    kind: str
    subject: str
    direction: int
    status: str

    @property
    def way(self) -> str:
        return _WAYS.get(self.kind, ("Less", "More"))[self.direction > 0]


@dataclass(frozen=True)
class Overview:
    made: float
    result: Result | None
    """`None` while there is no reader."""
    wishes: list[tuple[CommonWish, int]]
    """With how many readers made each."""
    reports: list[ReaderReport]
    """Of the latest chapters first."""
    report_count: int
    sources: dict[CommonWish, dict[str, str]]
    """For each wish, the readers who made it and an event of each."""


class Overviews:
    """Threads may share one: while an overview is being made, the others wait for it."""

    def __init__(self, store: str, story: Story, engine: Engine) -> None:
        self._store, self._story, self._engine = store, story, engine
        self._lock = threading.Lock()
        self._kept: Overview | None = None
        self._until = 0.0

    def current(self) -> Overview:
        with self._lock:
            if self._kept is None or time.monotonic() >= self._until:
                start = time.monotonic()
                self._kept = self._made()
                spent = time.monotonic() - start
                self._until = start + spent + (0 if spent < _QUICK else min(_REUSE * spent, _OLDEST))
                return self._kept
            return self._without_erased(self._kept)

    def held(self) -> tuple[int, list[Chapter]]:
        """How many chapters are held just now, and those that have waited longest."""
        with snapshot(self._store, self._story) as taken:
            count, bodies = taken.held(MOST_HELD)
        return count, [Chapter.model_validate_json(each) for each in bodies]

    def _without_erased(self, kept: Overview) -> Overview:
        """Figures may be a little old, but no word outlives its retraction or its reader."""

        @cache
        def live(reader: str) -> set[str]:
            return {each.event_id for each in self._engine.store.read(reader).entries if each.feedback}

        def is_made(wish: CommonWish) -> bool:
            return any(event in live(reader) for reader, event in kept.sources[wish].items())

        reports = [each for each in kept.reports if each.source in live(each.reader)]
        return replace(kept, wishes=[each for each in kept.wishes if is_made(each[0])], reports=reports)

    def _made(self) -> Overview:
        with snapshot(self._store, self._story) as taken:
            tables = tables_of(taken)
        sources: dict[CommonWish, dict[str, str]] = {}
        spellings: dict[CommonWish, CommonWish] = {}
        reports = []
        for event, receipt in self._engine.receipts():
            for wish in (each for each in receipt.wishes if each.kind != "report"):
                common = _common(wish)
                first = spellings.setdefault(common._replace(subject=common.subject.lower()), common)
                sources.setdefault(first, {})[event.reader] = event.event_id
            reports += ReaderReport.left_in(event, receipt)
        wishes = sorted(((wish, len(by)) for wish, by in sources.items()), key=lambda each: (-each[1], each[0]))
        reports.sort(key=lambda each: (-each.chapter, each.reader))
        result = score_log(trial_log(tables)) if len(tables.readers) else None
        return Overview(tables.now, result, wishes[:MOST_WISHES], reports[:MOST_REPORTS], len(reports), sources)


def _common(wish: Wish) -> CommonWish:
    subject = " and ".join(filter(None, [wish.subject, wish.detail]))
    return CommonWish(wish.kind, subject, wish.direction, wish.status or "applied")
