"""A length of time since an event that does not fit when it happened, or an earlier length since the same event.

"Missing for five days" two days after he vanished; "nine years since she left" after "left six years ago".
"""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass

from readerloop.checks.prose.book import Book
from readerloop.checks.prose.book_rules import BookRule
from readerloop.checks.prose.records import ProseProblem
from readerloop.checks.prose.time.calendar import COUNT, UNIT, UNITS, WEEKDAY, WEEKDAYS, YEAR, count_of
from readerloop.checks.prose.time.elapsed import days_by_dates, may_be_apart, weekday_of
from readerloop.checks.prose.time.events import HAPPENINGS, Event, event_in
from readerloop.checks.prose.time.tense import is_present
from readerloop.checks.prose.time.timeline import Moment, timeline_of

NAME = "span-disagrees"
_SPAN = re.compile(
    rf"\b(?P<rough>(?:about|nearly|almost|some|over|than|or|perhaps|least|half|hundred and) )?(?P<n>{COUNT}) "
    rf"(?:(?:long|whole|full) )?(?P<unit>{UNIT})s?\b(?![- ]old| and a half| or )"
)
_SINCE = re.compile(r"(?: now| (?:had|have|has) (?:now )?(?:passed|gone by|elapsed))?,? since | after (?=the \w+,)")
_AGO = re.compile(r" (?:ago|earlier|before|previously)\b(?= *(?:[,.;—]|$|and\b|now\b|in\b|when\b))| ago\b")
_STATE = re.compile(
    r"\b(?:had|has|have|'d) (?:\w+ )?(?:been|lived|worked|known|kept|owned|run|served|taught)\b|had(?: not|n't) "
)
_EDGE = re.compile(r'[,;:—."]| (?:and|but|when|so|who|which|that|because|with|after|while) ')
_DAY_AFTER = re.compile(r"(?:^|, )the (?:day|morning) after ([^,.]+)")
_UNSURE = re.compile(r"\b(?:if|would|said|told|claimed|lied|thought|believed|another|again|felt|seemed|then|time)\b")
_ON_WEEKDAY = re.compile(rf"\b(?:on|since) ({WEEKDAY})")
_CUES = frozenset([*UNITS, *(f"{unit}s" for unit in UNITS)])
_COMINGS = frozenset(["go", "arrive"])
_PAST = frozenset(["left", "sank", "fled", "began", "started", "went", "set", "broke", "struck"])
_KEPT = 8  # of the spans that share a word


@dataclass(frozen=True)
class _Span:
    moment: Moment
    event: Event
    days: int
    unit: int = 1
    year: int | None = None


def check(book: Book) -> Iterator[ProseProblem]:
    timeline = timeline_of(book)
    told: dict[str, deque[_Span]] = defaultdict(lambda: deque(maxlen=_KEPT))
    for moment in timeline:
        span = None if _CUES.isdisjoint(moment.words) else _span_in(moment, timeline)
        if span:
            same = (each for word in sorted(span.event.words) for each in told[word] if _is_about(span, each))
            earlier = max(same, key=lambda each: each.moment.index, default=None)
            if earlier and not _fits(earlier, span, timeline):
                message = (
                    "This length of time does not fit the earlier passage and the time that has passed. Change one."
                )
                yield ProseProblem(NAME, "warning", None, message, moment.quote, earlier.moment.quote, 0.65)
        elif moment.sentence.real and (_is_dated(moment) or not HAPPENINGS.keys().isdisjoint(moment.words)):
            span = _happening_in(moment, timeline)
        if span:
            for word in span.event.words:
                told[word].append(span)


def _fits(earlier: _Span, later: _Span, timeline: list[Moment]) -> bool:
    unit = max(earlier.unit, later.unit)
    if earlier.year:
        years = later.moment.years
        return not years or unit < 365 or years[0] - 1 <= earlier.year + later.days // 365 <= years[-1] + 1
    if unit > 14 and not earlier.days and earlier.moment.days_to(later.moment).start < 14:
        return True  # the event may have been told as history
    if not (
        earlier.days
        or _is_dated(earlier.moment)
        or earlier.event == later.event
        or _COMINGS.isdisjoint(earlier.event.words)
    ):
        return True  # people come and go all the time
    is_adrift = len(earlier.moment.days_to(later.moment)) > 400 and unit < 365
    if is_adrift and not (earlier.days and days_by_dates(timeline, earlier.moment, later.moment)):
        return True
    slack = unit if unit in (1, 30, 365) else unit * 2 // 3
    then, now = earlier.moment.years, later.moment.years
    if unit >= 365 and earlier.moment.dated is not later.moment.dated:
        passed = (later.days - earlier.days) // 365
        return not then or not now or now[0] - then[-1] - 1 <= passed <= now[-1] - then[0] + 1
    return may_be_apart(timeline, earlier.moment, later.moment, later.days - earlier.days, slack)


def _span_in(moment: Moment, timeline: list[Moment]) -> _Span | None:
    text = moment.text
    if after_one := _DAY_AFTER.search(text):
        return _Span(moment, event_in(after_one[1], moment, timeline), 1) if _is_dated(moment) else None
    for found in _SPAN.finditer(text):
        before, after = _EDGE.split(text[: found.start()])[-1], text[found.end() :]
        if found["rough"] or _UNSURE.search(text, 0, found.start()) or "hundred" in before:
            continue
        if since := _SINCE.match(after):
            clause = _EDGE.split(after[since.end() :])[0]
        elif ago := _AGO.match(after):
            clause = before if len(before.split()) > 1 else _EDGE.split(after[ago.end() :].lstrip(", "))[0]
        elif (
            _STATE.search(before) and moment.sentence.real and not re.match(r",? (?:before|when|until|by|after)", after)
        ):
            clause = before
        elif before.strip() in ("for", "") and _STATE.search(rest := _EDGE.split(after.lstrip(", "))[0]):
            clause = rest
        else:
            continue
        unit = UNITS[found["unit"]]
        return _Span(moment, event_in(clause, moment, timeline), count_of(found["n"]) * unit, unit)
    return None


def _happening_in(moment: Moment, timeline: list[Moment]) -> _Span | None:
    """An event as it happens, on a weekday just past, or in a given year."""
    for clause in _EDGE.split(moment.text):
        said = re.findall("[a-z]+", clause)
        verb = next((word for word in said if word in HAPPENINGS), "")
        is_told = verb.endswith("ed") or (verb and _PAST.intersection(said))
        if not (is_told or (_is_dated(moment) and len(said) > 3)) or " when " in moment.text:
            continue
        event = event_in(clause, moment, timeline)
        event = Event(event.names, event.words - {"begin"})
        start, weekday = moment.text.find(verb or clause), _ON_WEEKDAY.search(clause)
        if year := re.search(rf"\bin (?:\w+ ){{0,3}}({YEAR})", clause):
            return _Span(moment, event, 0, year=int(year[1]))
        if is_present(moment.text, start, start):
            return _Span(moment, event, 0)
        if weekday and " had " in clause and (today := weekday_of(timeline, moment)) is not None:
            return _Span(moment, event, (today - WEEKDAYS.index(weekday[1])) % 7)
    return None


def _is_dated(moment: Moment) -> bool:
    return moment.stamp.weekday is not None or moment.stamp.date is not None


def _is_about(span: _Span, earlier: _Span) -> bool:
    is_start = not earlier.days and _is_dated(earlier.moment) and span.unit < 30
    return earlier.event.is_same(span.event) or (is_start and span.event.is_part_of(earlier.event))


RULE = BookRule((NAME,), check)
