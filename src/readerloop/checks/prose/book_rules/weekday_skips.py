"""A weekday that is not the one that the story has come to: Monday, and "the next morning, Thursday"."""

import re
from collections.abc import Iterator
from itertools import pairwise

from readerloop.checks.prose.book import Book
from readerloop.checks.prose.book_rules import BookRule
from readerloop.checks.prose.records import ProseProblem
from readerloop.checks.prose.time.calendar import WEEKDAY, WEEKDAYS, name_of
from readerloop.checks.prose.time.timeline import Moment, timeline_of
from readerloop.core.results import Severity

NAME = "weekday-skips"
_SMALL_HOURS = re.compile(r"midnight|small hours|\b(?:[1-5](?::\d\d)?|one|two|three|four) ?(?:a\.?m\b|in the morning)")
_REPEATS = re.compile(r"\b(?:again|still|once more|another|same)\b")
_DAY = rf"(?i:{WEEKDAY})"
_OTHER_ZONE = re.compile(
    rf"{_DAY}(?: \w+)?,? (?:in [A-Z]|(?:[A-Z]\w+|local) time)"
    rf"|\b[Ii]n (?:[A-Z]\w+,? ){{1,2}}it (?:was|is) (?:already )?{_DAY}"
    r"|(?i:date ?line|time zone)"
)
_NAMED = re.compile(rf"\b(?:named|name (?:was|is)|(?:cat|dog|horse|parrot),?(?: called)?|Mrs?\.?|Miss) ({_DAY})")
_SAME_PASSAGE = 25  # sentences


def check(book: Book) -> Iterator[ProseProblem]:
    timeline = timeline_of(book)
    named = [(each, each.stamp.weekday) for each in timeline if each.stamp.weekday is not None]
    names = {
        name.lower()
        for each in timeline
        if not each.words.isdisjoint(WEEKDAYS)
        for name in _NAMED.findall(each.quote.text)
    }
    named = [(each, day) for each, day in named if not (each.is_entry or _is_name(each, WEEKDAYS[day], names))]
    wrong = None
    for at, ((earlier, before), (later, weekday)) in enumerate(pairwise(named)):
        days = earlier.days_to(later)
        if len(days) > 5 or later.steps == earlier.steps or (earlier.stamp.date and later.stamp.date):
            continue
        if later.since_step > (_SAME_PASSAGE if days.start else 2):
            continue  # naming the day may be how the story moves on
        if at and (earlier is wrong or (earlier.stamp.moves and not earlier.text.startswith(("on ", "by ")))):
            first, origin = named[at - 1]
            if (origin + first.days_to(later).start) % 7 == weekday:
                continue  # the day between was wrong, or was no step: "The ferry ran on Thursday"
        if all((before + each) % 7 != weekday for each in days) and not _is_excused(timeline, earlier, later):
            due = "about " * (len(days) > 1) + name_of(before + days[len(days) // 2])
            message = f"Counted from {name_of(before)}, this is {due} and not {name_of(weekday)}. "
            message += "Change the weekday, or the time that passes."
            is_sure, wrong = earlier.is_surely_before(later), later
            severity: Severity = "error" if is_sure else "warning"
            yield ProseProblem(NAME, severity, None, message, later.quote, earlier.quote, 0.95 if is_sure else 0.6)


def _is_name(moment: Moment, day: str, names: set[str]) -> bool:
    return day in names and moment.label is None and not re.search(rf"\b(?:on|was|is) {day}", moment.text)


def _is_excused(timeline: list[Moment], earlier: Moment, later: Moment) -> bool:
    """Whether the day repeats, or counts from one named in passing, or from beyond midnight or the date line."""
    before, weekday = earlier.stamp.weekday or 0, later.stamp.weekday or 0
    days = earlier.days_to(later).start
    if weekday == before and any(_REPEATS.search(each.text) for each in timeline[later.index : later.index + 2]):
        return True
    is_a_day_out = (weekday - before - days) % 7 in (1, 6)
    if is_a_day_out and any(
        _OTHER_ZONE.search(each.quote.text) for each in timeline[earlier.index + 1 : later.index + 1]
    ):
        return True
    for each in timeline[earlier.index : later.index]:
        if (
            each is not earlier
            and WEEKDAYS[(weekday - each.days_to(later).start) % 7] in each.words
            and each.steps < later.steps
        ):
            return True
        if is_a_day_out and _SMALL_HOURS.search(each.text):
            return True
    return False


RULE = BookRule((NAME,), check)
