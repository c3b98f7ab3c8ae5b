"""A month or a season that the time passed cannot reach: July, and the next morning January."""

import re
from collections.abc import Iterator
from itertools import pairwise

from readerloop.checks.prose.book import Book
from readerloop.checks.prose.book_rules import BookRule
from readerloop.checks.prose.records import ProseProblem
from readerloop.checks.prose.time.calendar import MONTHS, SEASONS
from readerloop.checks.prose.time.timeline import timeline_of

NAME = "season-jumps"
_SOUTH = re.compile(
    r"Australia|Sydney|Melbourne|Perth|Brisbane|Adelaide|Tasmania|Zealand|Auckland|Argentin|Buenos Aires|Chile|Brazil"
    r"|South Africa|Cape Town|Johannesburg|Antarctic|Patagonia|emisphere"
)
_UNSEASONABLE = re.compile(
    r"\b(?:felt|seemed|unseason\w+|as if|though|although|painted|picture|magic\w*|spell|came back|returned for"
    r"|linger\w+|last of)\b"
)
_MOST_DOUBT = 45  # days


def check(book: Book) -> Iterator[ProseProblem]:
    named = [
        (each, name)
        for each in timeline_of(book)
        if (name := MONTHS[each.stamp.date.month - 1] if each.stamp.date else each.stamp.season)
        and not (each.is_entry or name in book.knowledge.cast.words or _UNSEASONABLE.search(each.text))
    ]
    may_be_south = bool(named) and any(_SOUTH.search(chapter.text) for chapter in book.chapters)
    for (earlier, before), (later, name) in pairwise(named):
        days = earlier.days_to(later)
        if len(days) > _MOST_DOUBT or days.start < 0 or (earlier.stamp.date and later.stamp.date):
            continue
        is_mixed = (before in MONTHS) != (name in MONTHS)
        if is_mixed and (may_be_south or later.steps == earlier.steps):
            continue
        if later.steps == earlier.steps and later.text.startswith(("it was", "it is", name)):
            continue  # those words may be the step
        if not _reaches(before, name, days, int(is_mixed)):
            message = f"It was {_shown(before)}, and too little or too much time has passed for {_shown(name)}. "
            message += "Change one, or the time that passes."
            yield ProseProblem(NAME, "warning", None, message, later.quote, earlier.quote, 0.6 if is_mixed else 0.75)


def _reaches(before: str, after: str, days: range, slack: int) -> bool:
    (first, last), (start, end) = _months(before), _months(after)
    reached = range(first + days.start // 31 - slack, last + max(1, (days.stop + 26) // 28) + 1)
    return not {month % 12 for month in reached}.isdisjoint(month % 12 for month in range(start, end + 1))


def _months(name: str) -> tuple[int, int]:
    if name in MONTHS:
        return MONTHS.index(name) + 1, MONTHS.index(name) + 1
    return SEASONS[name]


def _shown(name: str) -> str:
    return name.title() if name in MONTHS else name


RULE = BookRule((NAME,), check)
