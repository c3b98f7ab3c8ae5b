"""A clock or a time of day that goes back within one scene, or does not fit "ten minutes later"."""

import re
from collections.abc import Iterator

from readerloop.checks.prose.book import Book
from readerloop.checks.prose.book_rules import BookRule
from readerloop.checks.prose.lexicon import words
from readerloop.checks.prose.records import ProseProblem
from readerloop.checks.prose.time.hours import Hour, hour_in, hours_later
from readerloop.checks.prose.time.timeline import Moment, timeline_of

NAME = "time-runs-backwards"
_CUES = words("""clock watch phone bell bells past quarter dawn sunrise daybreak noon midday noonday dusk sunset
twilight sundown sun morning afternoon evening night midnight it 0 1 2 3 4 5 6 7 8 9""")
_PASSES = words("""slept sleep asleep bed woke awoke wakes dozed hours tomorrow next following days meanwhile earlier
flight plane stopped slow backwards tape footage camera log report statement""")
_ALL_DAY = re.compile(r"\b(?:all|through the|the whole) (?:day|night)\b")
_ZONE = re.compile(
    r"\b[Ii]n ([A-Z]\w+)(?: [A-Z]\w+)?,? (?:it (?:was|is)|the (?:clocks?|time|sun))\b"
    r"|(?:\d|[AaPp]\.?[Mm]\.?|o'clock|noon|night|morning|evening|dawn|dusk) in ([A-Z]\w+)\b(?!'s)"
    r"|\b([ECMP][SD]T|GMT|BST|CET|UTC)\b"
)
_NEAR = 60  # sentences


def check(book: Book) -> Iterator[ProseProblem]:
    last: tuple[Moment, Hour] | None = None
    for moment in timeline_of(book):
        step = hours_later(moment.text) if "later" in moment.words else None
        if last and _loses_track(last[0], moment, step):
            last = None
        if not moment.sentence.real or _CUES.isdisjoint(moment.words) or not (hour := hour_in(moment.text)):
            continue
        if last and _zone(last[0]) == _zone(moment):
            is_timed = step is not None and moment.steps - last[0].steps == 1 and moment.index - last[0].index < 8
            if _misses(last[1], hour, step) if is_timed and step is not None else _goes_back(last[1], hour):
                message = "This time of day cannot follow the one before it. Change one, or show that time has passed."
                yield ProseProblem(NAME, "warning", None, message, moment.quote, last[0].quote, 0.6)
        last = moment, hour


def _zone(moment: Moment) -> str | None:
    """The place whose time it gives: "In Seattle it was noon"."""
    found = _ZONE.search(moment.sentence.narration)
    return found[found.lastindex or 0] if found else None


def _loses_track(last: Moment, moment: Moment, step: float | None) -> bool:
    is_linked = moment.scene == last.scene or moment.steps > last.steps
    if not is_linked or moment.index - last.index > _NEAR or moment.least != last.least or moment.most > last.most + 1:
        return True
    return step is None and not (_PASSES.isdisjoint(moment.words) and not _ALL_DAY.search(moment.text))


def _goes_back(before: Hour, after: Hour) -> bool:
    if before.is_either or after.is_either:
        are_clocks = before.earliest == before.latest and after.earliest == after.latest
        return are_clocks and 0.05 < (before.earliest - after.latest) % 12 <= (1.5 if after.moves else 3)
    if after.latest >= before.earliest:
        return False
    is_next_day = before.latest >= 18.5 and (after.earliest < 11 or after.moves)
    return before.earliest - after.latest <= 3 if is_next_day and after.earliest > 14 else not is_next_day


def _misses(before: Hour, after: Hour, step: float) -> bool:
    turn, slack = 12 if before.is_either or after.is_either else 24, 0.5 + step / 2
    width = before.latest - before.earliest + after.latest - after.earliest
    return (after.latest - before.earliest - step + slack) % turn > width + 2 * slack


RULE = BookRule((NAME,), check)
