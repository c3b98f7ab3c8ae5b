"""One reader's typed wishes: what is decided about each as it is made, and which of them hold for a chapter."""

import re
from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import replace
from itertools import islice
from typing import Literal, NamedTuple

from readerloop.checks.limits import check_limits
from readerloop.comments import Demand, Reading, Request
from readerloop.core.records import MAX_CHAPTER, WISH_KINDS, Feedback, Receipt, Wish
from readerloop.core.text import fold
from readerloop.engine.model import reasons
from readerloop.engine.model.expiry import last_chapter
from readerloop.engine.model.subjects import SubjectIndex, Words, words_of, words_of_authors
from readerloop.engine.planning.guard import Guard

_ORDER = ("limit", *(kind for kind in WISH_KINDS if kind != "limit"))
_SUGGESTED_LIFTS = 3
_OR = re.compile(r"\s+or\s+|\s*[,/]\s*", re.IGNORECASE)
_ROMANCE = words_of("romance")
_VARIETY = "form", words_of("variety")


def field_of(wish: Wish) -> str:
    """Its name in a diff or an explanation."""
    return f"{wish.kind}.{wish.subject or wish.detail}"


class _Entry(NamedTuple):
    number: int
    """In order of arrival."""
    chapter: int
    words: Words
    wish: Wish


class _History(list[_Entry]):
    """The wishes on one subject that may yet hold."""

    def add(self, entry: _Entry) -> None:
        if entry.wish.scope is None and entry.wish.expiry is None:
            while self and self[-1].chapter >= entry.chapter:  # these can never hold again
                self.pop()
        self.append(entry)

    def latest(self, chapter: int, context: str | None) -> _Entry | None:
        for entry in reversed(self):
            if entry.chapter < chapter <= (entry.wish.expiry or chapter) and entry.wish.scope in (None, context):
                return entry
        return None


class TypedWishes:
    """Of two wishes on one subject the later holds, wherever both are live. Nothing here fades.

    A limit is kept under its exact words, so that none ever replaces another. Only a lift ends one.
    """

    def __init__(self, guard: Guard) -> None:
        self._guard = guard
        self._receipts: dict[str, Receipt] = {}
        self._limits: dict[str, _History] = {}
        self._lifts: dict[Words, _History] = {}
        self._others: dict[tuple[str, Words], _History] = {}
        self._limit_index = SubjectIndex()
        self.kept: list[Wish] = []
        """Every wish that was granted, in order."""
        self.refused_limits: list[Wish] = []

    def hear(self, event: Feedback, reading: Reading) -> None:
        requests = list(dict.fromkeys(reversed(list(_requests(event, reading)))))[::-1]
        decided = [self._decide(event, self._in_the_storys_terms(request)) for request in requests]
        decided += [self._demand(event, demand) for demand in reading.demands]
        wishes = [each for wish in decided for each in self._beside_limits(event, wish)]
        for thread in self._guard.story.threads if reading.threads else ():  # `Expectations` keeps these
            is_known = thread.opens <= event.chapter  # to name a later one would give it away
            if (
                is_known
                and thread.id in reading.threads
                and not self.touches(f"{thread.id} {thread.summary}", event.chapter + 1, event.scope)
            ):
                wishes.append(_wish(event, Request("focus", thread.id, 1), "applied", reasons.THREAD))
        if wishes or reading.unread:
            self._receipts[event.event_id] = Receipt(wishes=wishes, unread=reading.unread)

    def receipt(self, event_id: str) -> Receipt:
        kept = self._receipts.get(event_id)
        return kept.model_copy(update={"wishes": list(kept.wishes)}) if kept else Receipt()

    def live(self, chapter: int, context: str | None) -> list[Wish]:
        """Limits first, and within each kind the newest first."""
        entries = [self._limit(text, chapter, context) for text in self._limits]
        entries += [history.latest(chapter, context) for history in self._others.values()]
        latest = sorted(filter(None, entries), key=lambda entry: (_ORDER.index(entry.wish.kind), -entry.number))
        pairings = _Pairings()
        return [
            wish
            for _, _, words, wish in latest
            if (wish.kind != "pairing" or pairings.admits(wish))
            and not self._overruling(wish, words, chapter, context)
            and (wish.kind in ("axis", "limit") or self._guard.allows(wish, chapter))
        ]

    def limits_alone(self) -> "TypedWishes":
        """To be read, and told nothing more."""
        alone = copy(self)
        alone._others = {}
        return alone

    def variety(self, chapter: int, context: str | None) -> int:
        """1 while a wish for more variety holds, -1 for less, and else 0."""
        history = self._others.get(_VARIETY)
        entry = history.latest(chapter, context) if history else None
        return entry.wish.direction if entry else 0

    def touches(self, text: str, chapter: int, context: str | None) -> bool:
        """Whether the words of a live limit are all in this text of the author's, such as an axis or a thread."""
        return bool(self._limits) and any(
            self._live(self._limit_index.within(words_of_authors(text)), chapter, context)
        )

    def forbids(self, text: str, chapter: int, context: str | None) -> bool:
        """`touches`, or in other forms of the words, as "poisoned" for "poisoning". This looks at every limit."""
        limits = [wish.subject or "" for wish in self._live(self._limits, chapter, context)]
        return bool(limits) and (self.touches(text, chapter, context) or bool(check_limits(text, limits)))

    def _limit(self, text: str, chapter: int, context: str | None) -> _Entry | None:
        limit = self._limits[text].latest(chapter, context)
        lifts = limit and self._lifts.get(limit.words)
        lift = lifts.latest(chapter, context) if lifts else None
        return None if limit and lift and lift.number > limit.number else limit

    def _live(self, texts: Iterable[str], chapter: int, context: str | None) -> Iterator[Wish]:
        return (entry.wish for text in texts if (entry := self._limit(text, chapter, context)))

    def _overruling(self, wish: Wish, words: Words, chapter: int, context: str | None) -> Wish | None:
        """The limit that keeps this wish for more of something from holding."""
        if wish.direction < 0 or wish.kind == "limit" or not self._limits:
            return None
        asked = words + _ROMANCE if wish.kind == "pairing" else words
        return next(self._live(self._limit_index.within(asked), chapter, context), None)

    def _in_the_storys_terms(self, request: Request) -> Request:
        if request.kind not in ("focus", "pairing"):
            return request
        return replace(request, subject=self._guard.named(request.subject), detail=self._guard.named(request.detail))

    def _decide(self, event: Feedback, request: Request) -> Wish:
        is_limit = request.kind == "limit" and request.direction < 0
        if (event.scope or request.scope) not in (None, *self._guard.story.contexts):
            if not is_limit:
                return _wish(event, request, "declined", reasons.NO_CONTEXT)
            event, request = event.model_copy(update={"scope": None}), replace(request, scope=None)
        if request.chapters == 0 and not event.ttl_chapters:
            return _wish(event, request, "declined", reasons.OVER)
        if objection := self._guard.objection(request, event.chapter, event.comment):
            wish = _wish(event, request, "declined", objection)
            self.refused_limits += [wish] * is_limit
            return wish
        if request.kind == "report" or (request.kind == "plot" and not request.detail):
            return _wish(event, request, "reported", reasons.REPORTED)
        if not request.sure:
            return _wish(event, request, "suggested")
        return self._keep(event, _wish(event, request, "applied"))

    def _demand(self, event: Feedback, demand: Demand) -> Wish:
        request = Request("plot", None, 1, f"{demand.entity} {'lives' if demand.status == 'alive' else 'dies'}")
        return self._decide(event, request)

    def _keep(self, event: Feedback, wish: Wish) -> Wish:
        self.kept.append(wish)
        entry, subject = _Entry(len(self.kept), event.chapter, _words(wish), wish), wish.subject or ""
        if wish.kind != "limit":
            self._others.setdefault((wish.kind, entry.words), _History()).add(entry)
        elif wish.direction > 0:
            self._lifts.setdefault(entry.words, _History()).add(entry)
        else:
            self._limits.setdefault(fold(subject), _History()).add(entry)
            for item in _OR.split(subject):
                self._limit_index.add(words_of(self._guard.named(item) or item), fold(subject))
        return wish

    def _beside_limits(self, event: Feedback, wish: Wish) -> Iterator[Wish]:
        """The wish as the receipt has it, and any lift that the reader may have meant.

        One that a limit overrules is kept all the same, since that limit must leave no trace once it has ended.
        """
        chapter, words = event.chapter + 1, _words(wish)
        limits: Iterable[Wish] = ()
        if wish.status == "applied" and wish.direction > 0:
            if wish.kind == "limit":
                limits = islice(self._live(self._limit_index.near(words), chapter, wish.scope), _SUGGESTED_LIFTS)
                if not any(self._limits[text][-1].words == words for text in self._limit_index.within(words)):
                    wish = wish.model_copy(update={"reason": reasons.nothing_to_lift(wish)})
            elif limit := self._overruling(wish, words, chapter, wish.scope):
                limits = [limit]
                wish = wish.model_copy(update={"status": "declined", "reason": reasons.limit_first(limit)})
        yield wish
        for subject in dict.fromkeys(limit.subject for limit in limits):
            lift = wish.model_copy(update={"kind": "limit", "subject": subject, "detail": None, "status": "suggested"})
            yield lift.model_copy(update={"reason": reasons.question(lift)})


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


def _requests(event: Feedback, reading: Reading) -> Iterator[Request]:
    """What is given outright comes last, and so overrules the comment."""
    for wish in reading.wishes:
        yield Request("axis", wish.axis, wish.direction, scope=wish.scope, chapters=wish.chapters)
    yield from reading.requests
    for axis, direction in (event.wants or {}).items():
        yield Request("axis", axis, direction)
    for given in event.wishes or ():
        chapters = None if given.expiry is None else max(given.expiry - event.chapter, 0)
        yield Request(given.kind, given.subject, given.direction, given.detail, given.scope, chapters)


def _words(wish: Wish) -> Words:
    if wish.kind == "axis":
        return words_of_authors(wish.subject or "")
    if wish.kind == "pairing":
        return tuple(word for name in sorted(filter(None, (wish.subject, wish.detail))) for word in words_of(name))
    return words_of(wish.subject or wish.detail or "")


def _wish(
    event: Feedback,
    request: Request,
    status: Literal["applied", "suggested", "declined", "reported"],
    reason: str | None = None,
) -> Wish:
    """An event's own `scope` and `ttl_chapters` overrule its words."""
    wish = Wish(
        kind=request.kind,
        subject=request.subject,
        direction=request.direction,
        detail=request.detail,
        scope=event.scope or request.scope,
        expiry=min(last_chapter(event.chapter, event.ttl_chapters or request.chapters or 0), MAX_CHAPTER) or None,
        status=status,
        reason=reason,
        source=event.event_id,
    )
    worded = reasons.promise if status == "applied" else reasons.question
    return wish if reason else wish.model_copy(update={"reason": worded(wish)})
