"""A date that the calendar does not have, or has on another weekday. A story may keep its own, so it is a warning."""

from collections.abc import Iterator
from dataclasses import replace

from readerloop.checks.prose.book import Book
from readerloop.checks.prose.book_rules import BookRule
from readerloop.checks.prose.records import ProseProblem
from readerloop.checks.prose.time.calendar import MONTHS, Date, date_in, name_of, plain
from readerloop.checks.prose.time.timeline import Moment, timeline_of

NAME = "weekday-for-date"
_GREGORIAN = 1753  # the first whole year of that calendar in Britain and its colonies
_LEAP_YEAR = 2000
_CUES = frozenset([*MONTHS, *"0123"])


def check(book: Book) -> Iterator[ProseProblem]:
    for moment in timeline_of(book):
        has_figure = moment.label is not None or not moment.words.isdisjoint(_CUES)
        dated = date_in(plain(moment.sentence.narration or moment.quote.text)) if has_figure else None
        if dated and (message := _fault(dated[0]) or _fault_in_year(moment)):
            yield ProseProblem(NAME, "warning", None, message, moment.quote, None, 0.85)


def _fault(date: Date) -> str | None:
    day = date.in_year(date.year or _LEAP_YEAR)
    if not day:
        return f"The calendar has no {date}. Change the date."
    if date.year and date.year >= _GREGORIAN and date.weekday not in (None, day.weekday()):
        return f"{date} falls on a {name_of(day.weekday())}. Change the weekday or the date."
    return None


def _fault_in_year(moment: Moment) -> str | None:
    """Where the year was given a little earlier, and may have turned since."""
    date, last = moment.stamp.date, moment.dated
    if not date or date.year or moment.is_entry or not last or not last.stamp.year or last.stamp.date:
        return None
    days = last.days_to(moment)
    faults = [_fault(replace(date, year=last.stamp.year + turn)) for turn in range(1 + (date.month < 3))]
    return faults[0] if all(faults) and len(days) < 100 and days.stop < 100 else None


RULE = BookRule((NAME,), check)
