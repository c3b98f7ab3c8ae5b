"""One reader's typed wishes: what is decided about each as it is made, and which of them stand for a chapter."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Literal, NamedTuple

from readerloop.comments import Reading, Request
from readerloop.core.english import FILLERS, noun_stem
from readerloop.core.records import MAX_CHAPTER, WISH_KINDS, Feedback, Receipt, Wish
from readerloop.core.text import fold
from readerloop.engine.model import reasons
from readerloop.engine.model.expiry import last_chapter
from readerloop.engine.planning.guard import Guard

Topic = frozenset[str]
_ORDER = ("limit", *(kind for kind in WISH_KINDS if kind != "limit"))


@lru_cache(maxsize=256)
def _topic_of_axis(axis: str) -> Topic:
    return topic_of(axis.replace("_", " "))


def topic_of(phrase: str) -> Topic:
    """What two wordings of one subject share.

    >>> topic_of("Animal deaths") == topic_of("the death of an animal") != topic_of("deaths")
    True
    """
    words = re.split(r"[\s,.;:!?\"“”()/-]+", fold(phrase).replace("'s ", " "))
    return frozenset(noun_stem(word) for word in words if word and word not in FILLERS) or frozenset(words)


def field_of(wish: Wish) -> str:
    """Its name in a diff or an explanation."""
    return f"{wish.kind}.{wish.subject or wish.detail}"


class _Kept(NamedTuple):
    number: int
    topic: Topic
    wish: Wish


class StandingWishes:
    """Of two wishes on one subject the later holds, wherever both are live. Nothing here fades."""

    def __init__(self, guard: Guard) -> None:
        self._receipts: dict[str, Receipt] = {}
        """By event, for those that asked for something."""
        self._guard = guard
        self._kept: dict[tuple[str, Topic], list[_Kept]] = {}
        self._count = 0

    def hear(self, event: Feedback, reading: Reading) -> None:
        wishes = [wish for request in self._requests(event, reading) for wish in self._decide(event, request)]
        wishes += [self._demand(event, demand.entity, demand.status) for demand in reading.demands]
        for thread in reading.threads:  # `Expectations` keeps these, until they are paid off
            wishes.append(_wish(event, Request("focus", thread, 1), "applied", reasons.THREAD))
        if wishes or reading.unread:
            self._receipts[event.event_id] = Receipt(wishes=wishes, unread=reading.unread)

    def live(self, chapter: int, context: str | None) -> list[Wish]:
        """Limits first, and within each kind the newest first."""
        latest = [kept for history in self._kept.values() if (kept := _latest(history, chapter, context))]
        latest.sort(key=lambda kept: (_ORDER.index(kept.wish.kind), -kept.number))
        limits = {kept.topic for kept in latest if kept.wish.kind == "limit" and kept.wish.direction < 0}
        pairings = _Pairings()
        return [
            wish
            for _, topic, wish in latest
            if (wish.direction < 0 or (wish.kind != "limit" and topic not in limits))
            and (wish.kind != "pairing" or pairings.admits(wish))
            and (wish.kind in ("axis", "limit") or not self._guard.objection(wish, chapter))
        ]

    def receipt(self, event_id: str) -> Receipt:
        kept = self._receipts.get(event_id)
        return kept.model_copy(update={"wishes": list(kept.wishes)}) if kept else Receipt()

    def kept_from(self, event_id: str) -> list[Wish]:
        wishes = self.receipt(event_id).wishes
        return [wish for wish in wishes if wish.status == "applied" and wish.reason != reasons.THREAD]

    def ruled_out(self, axis: str, chapter: int, context: str | None) -> bool:
        """Whether a live limit names this very axis."""
        return self._limit(_topic_of_axis(axis), chapter, context) is not None

    def _limit(self, topic: Topic, chapter: int, context: str | None) -> Wish | None:
        kept = _latest(self._kept.get(("limit", topic), []), chapter, context)
        return kept.wish if kept and kept.wish.direction < 0 else None

    def _requests(self, event: Feedback, reading: Reading) -> Iterator[Request]:
        """What is given outright comes last, and so overrules the comment."""
        for wish in reading.wishes:
            yield Request("axis", wish.axis, wish.direction, scope=wish.scope, chapters=wish.chapters)
        yield from reading.requests
        for axis, direction in (event.wants or {}).items():
            yield Request("axis", axis, direction)
        for given in event.wishes or ():
            chapters = None if given.expiry is None else max(given.expiry - event.chapter, 0)
            yield Request(given.kind, given.subject, given.direction, given.detail, given.scope, chapters)

    def _decide(self, event: Feedback, request: Request) -> Iterator[Wish]:
        if request.kind in ("focus", "pairing"):
            request = replace(
                request, subject=self._guard.named(request.subject), detail=self._guard.named(request.detail)
            )
        if request.chapters == 0 and not event.ttl_chapters:
            yield _wish(event, request, "declined", reasons.OVER)
        elif objection := self._guard.objection(request, event.chapter + 1, event.comment):
            yield _wish(event, request, "declined", objection)
        elif request.kind == "report" or (request.kind == "plot" and not request.detail):
            yield _wish(event, request, "reported", reasons.REPORTED)
        elif not request.sure:
            yield _wish(event, request, "suggested", reasons.question(request))
        else:
            yield from self._grant(event, request)

    def _grant(self, event: Feedback, request: Request) -> Iterator[Wish]:
        """A wish that a limit overrules is kept too, since that limit must leave no trace once it has ended."""
        chapter, scope, topic = event.chapter + 1, event.scope or request.scope, _topic(request)
        wish = _wish(event, request, "applied", reasons.promise(request))
        self._keep(topic, wish)
        if request.direction < 0:
            yield wish
        elif request.kind == "limit":
            yield wish
            yield from (_lift(event, request, each) for each in self._limits_near(topic, chapter, scope))
        elif limit := self._limit(topic, chapter, scope):
            yield _wish(event, request, "declined", reasons.limit_first(limit))
            yield _lift(event, request, limit)
        else:
            yield wish

    def _limits_near(self, topic: Topic, chapter: int, context: str | None) -> Iterator[Wish]:
        """One who says that spiders are fine now may mean the limit on giant spiders, but only the reader can say."""
        for kind, other in self._kept:
            if kind == "limit" and (other < topic or topic < other) and (limit := self._limit(other, chapter, context)):
                yield limit

    def _demand(self, event: Feedback, entity: str, status: Literal["alive", "dead"]) -> Wish:
        request = Request("plot", None, 1, f"{entity} {'lives' if status == 'alive' else 'dies'}")
        if objection := self._guard.status_objection(entity, status, event.chapter + 1):
            return _wish(event, request, "declined", objection)
        return next(self._decide(event, request))

    def _keep(self, topic: Topic, wish: Wish) -> None:
        history = self._kept.setdefault((wish.kind, topic), [])
        if wish.scope is None and wish.expiry is None:
            history.clear()  # nothing earlier can hold again
        self._count += 1
        history.append(_Kept(self._count, topic, wish))


class _Pairings:
    """Is shown pairings from the newest on. One that names one character opposes any other that names them."""

    def __init__(self) -> None:
        self._alone: set[tuple[str, int]] = set()
        self._named: set[tuple[str, int]] = set()

    def admits(self, wish: Wish) -> bool:
        names = [fold(name) for name in (wish.subject, wish.detail) if name]
        newer = self._alone if wish.detail else self._named
        if any((name, -wish.direction) in newer for name in names):
            return False
        self._named.update((name, wish.direction) for name in names)
        if not wish.detail:
            self._alone.add((names[0], wish.direction))
        return True


def _topic(request: Request) -> Topic:
    if request.kind == "axis":
        return _topic_of_axis(request.subject or "")
    if request.kind == "pairing":
        return frozenset(fold(name) for name in (request.subject, request.detail) if name)
    return topic_of(request.subject or request.detail or "")


def _latest(history: list[_Kept], chapter: int, context: str | None) -> _Kept | None:
    for kept in reversed(history):
        if chapter <= (kept.wish.expiry or chapter) and kept.wish.scope in (None, context):
            return kept
    return None


def _lift(event: Feedback, cause: Request, limit: Wish) -> Wish:
    request = replace(cause, kind="limit", subject=limit.subject, direction=1, detail=None)
    return _wish(event, request, "suggested", reasons.question(request))


def _wish(
    event: Feedback, request: Request, status: Literal["applied", "suggested", "declined", "reported"], reason: str
) -> Wish:
    """An event's own `scope` and `ttl_chapters` overrule its words."""
    chapters = event.ttl_chapters or request.chapters
    return Wish(
        kind=request.kind,
        subject=request.subject,
        direction=request.direction,
        detail=request.detail,
        scope=event.scope or request.scope,
        expiry=min(last_chapter(event.chapter, chapters or 0), MAX_CHAPTER) or None,
        status=status,
        reason=reason,
        source=event.event_id,
    )
