"""A count of the days left that does not fit an earlier count, or the weekday that it counts to."""

import re
from collections.abc import Iterator

from readerloop.checks.prose.book import Book
from readerloop.checks.prose.book_rules import BookRule
from readerloop.checks.prose.records import ProseProblem
from readerloop.checks.prose.time.calendar import COUNT, WEEKDAY, WEEKDAYS, count_of, name_of
from readerloop.checks.prose.time.elapsed import may_be_apart, weekday_of
from readerloop.checks.prose.time.timeline import Moment, timeline_of

NAME = "countdown-disagrees"
_LENGTH = rf"(?P<n>{COUNT}) (?:more |whole |full )?(?P<unit>day|week)s?"
_WHAT = r"(?:the|his|her|their|my|our) (?:\w+ )??(?P<what>\w+)"
_ENDS = r"(?= *(?:[,.;—]|$|(?:and|but|when|was|began|opened|came|he|she|they)\b))"
_COUNTS = [
    re.compile(pattern)
    for pattern in (
        rf"\b{_LENGTH} (?:(?:left|remained|remaining|to go) (?:until|till|before|to)|until|till) {_WHAT}{_ENDS}",
        rf"\b{_WHAT}(?: (?:was|is) (?:on|set for|due on) {WEEKDAY},| (?:was|is))(?: (?:now|still|only|just))* "
        rf"(?:(?:due )?in (?=\S+ \S+{_ENDS})|(?=\S+ \S+ (?:away|off)\b)){_LENGTH}",
        rf"\b{_LENGTH} (?:left|remained|remaining|to go)\b",
        rf"\b(?:had|has|have|(?:gave|given|give) \w+)(?: (?:now|still|only|just))* {_LENGTH} to (?P<task>\w+)",
        rf"\b{WEEKDAY}(?:,| was| is)(?: (?:now|still|only|just))* {_LENGTH} (?:away|off)\b",
    )
]
_TO_WEEKDAY = re.compile(
    rf"\b({WEEKDAY})(?:,| was| is)(?: (?:now|still|only|just))* \S+ days (?:away|off)\b|days \D{{0,8}}(?:until"
    rf"|till) ({WEEKDAY})"
)
_CHANGED = re.compile(r"postpon|extend|extension|delay|forward|resched|put (?:back|off)|moved|adjourn|reprieve|shorten")
_SUPPLIES = re.compile(r"\b(?:food|water|rations|fuel|air|supplies|ride|walk|march|journey|if|would)\b")
_TOMORROW = " was tomorrow", " was one day away"
_ANY = "the deadline"


def check(book: Book) -> Iterator[ProseProblem]:
    timeline = timeline_of(book)
    counts: dict[str, tuple[Moment, int, int]] = {}
    for moment in timeline:
        if counts and _CHANGED.search(moment.quote.text.lower()):
            counts.clear()
        text = moment.quote.text.lower().replace(*_TOMORROW)
        if ("day" not in text and "week" not in text) or not moment.sentence.real or _SUPPLIES.search(text):
            continue
        if not (found := next(filter(None, (pattern.search(text) for pattern in _COUNTS)), None)):
            continue
        unit = 1 if found["unit"] == "day" else 7
        task = found.groupdict().get("task")
        days, what = count_of(found["n"]) * unit, found.groupdict().get("what") or task or _ANY
        if found[0] in moment.text.replace(*_TOMORROW):  # speech may set a deadline, but may be wrong about one
            yield from _against_weekday(moment, days, timeline)
            if what in counts:
                earlier, before, slack = counts[what]
                is_near = what not in (_ANY, task) or len(earlier.days_to(moment)) < 45
                if is_near and not may_be_apart(timeline, earlier, moment, before - days, max(slack, unit // 2, 1)):
                    message = f"There were {before} days to go, and the time since does not leave {days}. Change one."
                    yield ProseProblem(NAME, "warning", None, message, moment.quote, earlier.quote, 0.6)
        elif what in counts:
            del counts[what]
            continue
        counts |= dict.fromkeys([what, _ANY] if task else [what], (moment, days, unit // 2))


def _against_weekday(moment: Moment, days: int, timeline: list[Moment]) -> Iterator[ProseProblem]:
    found, today = _TO_WEEKDAY.search(moment.text), weekday_of(timeline, moment)
    if found and today is not None and (today + days - WEEKDAYS.index(found[1] or found[2])) % 7 > 1:
        message = (
            f"It is {name_of(today)}, so that many days come to {name_of(today + days)}. Change the count or the day."
        )
        yield ProseProblem(NAME, "warning", None, message, moment.quote, None, 0.6)


RULE = BookRule((NAME,), check)
