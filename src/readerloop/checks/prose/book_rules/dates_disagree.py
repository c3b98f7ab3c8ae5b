"""Two dates that do not fit their weekdays, or the days that pass between them."""

from collections.abc import Iterator
from itertools import pairwise

from readerloop.checks.prose.book import Book
from readerloop.checks.prose.book_rules import BookRule
from readerloop.checks.prose.records import ProseProblem
from readerloop.checks.prose.time.calendar import Date, name_of
from readerloop.checks.prose.time.timeline import Moment, timeline_of
from readerloop.core.results import Severity

NAME = "dates-disagree"
_SAME_YEAR = 120  # days: within these, two dates with no year are taken to share one
_A_MONTH = 31


def check(book: Book) -> Iterator[ProseProblem]:
    dated = [(each, each.stamp.date) for each in timeline_of(book) if each.stamp.date]
    for is_entry in (False, True):
        before_fault: tuple[Moment, Date] | None = None
        for (earlier, first), (later, second) in pairwise(each for each in dated if each[0].is_entry == is_entry):
            fault = _fault(earlier, later, first, second)
            if before_fault and not _fault(before_fault[0], later, before_fault[1], second):
                fault = None  # only the date between them is wrong
            before_fault = (earlier, first) if fault else None
            if fault:
                message, is_sure = fault
                severity: Severity = "error" if is_sure else "warning"
                yield ProseProblem(NAME, severity, None, message, later.quote, earlier.quote, 0.95 if is_sure else 0.65)


def _fault(earlier: Moment, later: Moment, first: Date, second: Date) -> tuple[str, bool] | None:
    return _weekdays(earlier, later, first, second) or _count(earlier, later, first, second)


def _weekdays(earlier: Moment, later: Moment, first: Date, second: Date) -> tuple[str, bool] | None:
    before, after, apart = earlier.stamp.weekday, later.stamp.weekday, first.days_to(second)
    if before is None or after is None or not apart or any((before + each) % 7 == after for each in apart):
        return None
    if not 0 <= min(apart) <= _SAME_YEAR or (second.year and not first.year):
        return None
    if not second.year and earlier.days_to(later).stop > min(apart) + 365:
        return None
    message = f"If {first} is a {name_of(before)}, {second} is a {name_of(before + min(apart))}. "
    are_headings = earlier.label is not None and later.label is not None and min(apart) <= _A_MONTH
    return message + "Change a weekday or a date.", are_headings or earlier.is_surely_before(later)


def _count(earlier: Moment, later: Moment, first: Date, second: Date) -> tuple[str, bool] | None:
    counted, apart = earlier.days_to(later), first.days_to(second)
    if later.steps == earlier.steps or len(counted) > 7 or counted.stop > _SAME_YEAR or not apart:
        return None
    if any(each in counted for each in apart):
        return None
    message = f"The story moves on by {counted.start} day{'s' * (counted.start != 1)} from {first}, "
    return f"{message}which does not come to {second}. Change the date, or the time that passes.", (
        earlier.is_surely_before(later)
    )


RULE = BookRule((NAME,), check)
