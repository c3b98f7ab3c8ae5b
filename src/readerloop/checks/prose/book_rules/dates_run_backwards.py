"""A dated heading, entry or sentence that is earlier than the one before it, in a book that otherwise runs forwards.

Another year, place or viewpoint in the heading, or a word such as "earlier", shows that it is meant.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from readerloop.checks.prose.book import Book
from readerloop.checks.prose.book_rules import BookRule
from readerloop.checks.prose.records import ProseProblem
from readerloop.checks.prose.time.timeline import Moment, timeline_of

NAME = "dates-run-backwards"
_MEANT = re.compile(r"\b(?:earlier|before|ago|previously|meanwhile|back|remember\w*)\b")
_OPENS = ("on ", "it was ", "by ")
_FARTHEST = 90  # days: a date further back is as likely to be in the next year


def check(book: Book) -> Iterator[ProseProblem]:
    timeline = timeline_of(book)
    dated = [each for each in timeline if each.stamp.date and (each.label is not None or each.text.startswith(_OPENS))]
    pairs = [pair for kind in (False, True) for pair in pairwise(each for each in dated if each.is_entry == kind)]
    backwards = [(earlier, later) for earlier, later in pairs if _goes_back(earlier, later)]
    if len(backwards) > 1 + len(pairs) // 5:
        return
    for earlier, later in backwards:
        opening = timeline[max(earlier.index + 1, later.index - later.is_entry * 2) : later.index + 2]
        if not any(_MEANT.search(each.text) for each in opening):
            message = (
                f"{later.stamp.date} comes before {earlier.stamp.date}. Change it, or say that the story goes back."
            )
            yield ProseProblem(NAME, "warning", None, message, later.quote, earlier.quote, 0.6)


def _goes_back(earlier: Moment, later: Moment) -> bool:
    first, second, counted = earlier.stamp.date, later.stamp.date, earlier.days_to(later)
    if not first or not second or earlier.label != later.label:
        return False
    if (later.steps > earlier.steps and len(counted) <= 7) or (counted.stop > 365 and not second.year):
        return False  # counted days are for dates-disagree
    return any(-_FARTHEST <= days < 0 for days in first.days_to(second))


RULE = BookRule((NAME,), check)
