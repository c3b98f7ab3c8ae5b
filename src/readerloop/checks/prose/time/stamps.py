"""What a sentence or a heading says of the present: its weekday, date, month or season, and year."""

import re
from dataclasses import dataclass

from readerloop.checks.prose.time.calendar import (
    MONTH,
    ORDINAL,
    PART,
    SEASON,
    WEEKDAY,
    WEEKDAYS,
    YEAR,
    Date,
    count_of,
    date_in,
)
from readerloop.checks.prose.time.steps import Step
from readerloop.checks.prose.time.tense import is_present

_ADJECTIVES = r"(?:(?!(?:of|for|to|in|on|at|by|as|last|next|previous|before|after|until|from|than)\b)[\w-]+,? ){0,3}?"
_WEEKDAY = re.compile(
    rf"\b(?:(?P<states>(?:it|today|this|the day) (?:was|is|being) (?!(?:the|his|her) ){_ADJECTIVES}|that |this "
    rf"|^(?:the )?(?={WEEKDAY} (?:{PART} )?(?:traffic|crowds?|rush|sun|light|shoppers)\b))"
    r"|^(?:the|\w+) (?:days?|morning) after [^,]+, an? "
    rf"|(?P<shift>tomorrow (?:was|is|would be) (?:an? )?|yesterday (?:was|had been) (?:an? )?)"
    rf"|(?:on|by|come) (?:the (?:following |next )?|an? {_ADJECTIVES})?|^(?:early |late |when |the following )?"
    rf"|(?:^the (?={WEEKDAY} (?:{PART} )?(?:market|traffic|crowds?|rush) (?:was|were) \w+ing)))"
    rf"(?P<name>{WEEKDAY})(?!'s| (?:before|last|next|week|after next))(?: {PART})?(?P<until> (?:before|when|by the))?"
)
_ANY_WEEKDAY = re.compile(rf"\b{WEEKDAY}")
_BESIDE = re.compile(
    rf"(?: {PART})?[ ,—–(-]*(?:(?:which |it )?(?:was|is|being) )?(?:on |to )?(?:an? {_ADJECTIVES}|the )?"
)
_LINKED = re.compile(r"\b(?:was|is|being|on|to)\b")
_STANDS_ALONE = re.compile(
    rf"(?: {PART})?(?: *(?:[^\w\s]|$)| (?:dawned|came|arrived|began|broke|the|and|at|in|as|he|she|they|i|we|it)\b)"
)
_BEFORE_DATE = re.compile(
    rf"(?:^\W*|\b(?:(?P<states>(?:it|today|the date) (?:was|is) (?:now )?)|on |by )(?:the {PART} of )?)$"
)
_OUTDOORS = (
    r"(?:sun|sunlight|sunshine|heat|heatwave|snow|frost|cold|chill|wind|rain|air|sky|light|dusk|dark|darkness|fog|mist"
    rf"|drizzle|sleet|breeze|gale|storm|blizzard|leaves|blossom|slush|ice|drought|day|dawn|twilight|{PART})\b"
)
_SEASON = re.compile(
    rf"\b(?:it (?:was|is) {_ADJECTIVES}(?:(?:middle|end|height|depths?|dead|start|beginning|week|day) of )?(?:mid-?)?"
    rf"(?P<is>{MONTH}|{SEASON})(?!'s| who| (?:that|which) (?:he|she|they|i)\b)(?<!the fall)(?<!a fall)(?<!a spring)"
    rf"|(?:the|that|this|^an?|(?:on|into) an?) {_ADJECTIVES}(?:mid-?)?(?P<outdoors>{MONTH}|{SEASON}) {_OUTDOORS}"
    rf"|^(?:the (?:\w+ ){{1,2}}of )?(?P<opens>{MONTH}|{SEASON}) (?:{_OUTDOORS}|lay|hung|pressed|brought|came|arrived"
    r"|had (?:come|arrived|settled|set in|stripped|turned|brought))"
    rf"|(?:{PART}|day|{WEEKDAY}|heat|cold|depths?|dead|height) (?:in|of) (?:early |late |mid-?)?(?P<in>{MONTH}"
    rf"|{SEASON})"
    rf"|(?:with|through|in|under|into) (?P<bare>{MONTH}) {_OUTDOORS}|that (?P<that>{MONTH}|{SEASON})(?=[,.]| (?:the"
    r"|he|she|was))"
    rf"|(?:^|(?:came|arrived|began|moved|reached|returned) (?:\w+ ){{0,4}})(?:in|by) (?:early |late |mid-?)?"
    rf"(?P<moved>{MONTH}))"
)
_ANY_SEASON = re.compile(rf"\b(?:{MONTH}|{SEASON})")
_YEAR = re.compile(
    rf"(?:\b(?:it|the year) (?:was|is) (?:now )?|^(?:now,? )?(?:in|by) |\bnow,? in |\bthat )(?:the year )?"
    rf"(?:(?:the )?(?:\w+ )?(?:{SEASON}|{MONTH}),? (?:of )?)?(?P<year>{YEAR})"
)
_DAY = re.compile(rf"\b(?P<weekday>{WEEKDAY},? )?the (?P<day>{ORDINAL})(?=[,.]|$)")
_ANY_YEAR = re.compile(rf"\b{YEAR}")


@dataclass(frozen=True, slots=True)
class Stamp:
    weekday: int | None = None
    date: Date | None = None
    season: str | None = None
    """The name of a month or of a season."""
    year: int | None = None
    moves: bool = False
    """Whether the words skip to that day, as "On Friday" does, or only name the day that it is."""
    day: int | None = None
    """Of a month that is not named."""


def stamp_in(text: str, step: Step | None) -> Stamp:
    """
    >>> stamp_in("it was a wet friday in march.", None)
    Stamp(weekday=4, date=None, season='march', year=None, moves=False, day=None)
    """
    season, year = _SEASON.search(text), _YEAR.search(text)
    name = season[season.lastgroup or 0] if season and is_present(text, *season.span()) else None
    number = int(year["year"]) if year and is_present(text, *year.span()) else None
    if dated := date_in(text):
        date, found = dated
        lead = _BEFORE_DATE.search(text, 0, found.start())
        if _is_beside(text, step, found):
            return Stamp(date.weekday, date, None, date.year)
        if lead and not step and is_present(text, lead.start(), found.end()):
            return Stamp(date.weekday, date, None, date.year, not lead["states"])
        return Stamp()
    weekday, moves = _weekday_in(text, step)
    moves = moves or (number is not None and text.startswith("in ") and " now" not in text)
    day = _DAY.search(text)
    is_today = day and (_is_beside(text, step, day) or (day["weekday"] and weekday is not None))
    return Stamp(weekday, None, name, number, moves, count_of(day["day"]) if day and is_today else None)


def stamp_of_heading(text: str) -> Stamp:
    year, weekday, season = _ANY_YEAR.search(text), _ANY_WEEKDAY.search(text), _ANY_SEASON.search(text)
    dated = date_in(text)
    return Stamp(
        WEEKDAYS.index(weekday[0]) if weekday else None,
        dated[0] if dated else None,
        season[0] if season and not dated else None,
        int(year[0]) if year else None,
        day=count_of(day["day"]) if not dated and (day := _DAY.search(text)) and day["weekday"] else None,
    )


def _weekday_in(text: str, step: Step | None) -> tuple[int | None, bool]:
    if not (named := _ANY_WEEKDAY.search(text)):
        return None, False
    if _is_beside(text, step, named) and _is_the_day(text, step, named):
        return WEEKDAYS.index(named[0]), False
    found = _WEEKDAY.search(text)
    if not found or not (found["shift"] or is_present(text, *found.span())):
        return None, False
    if re.fullmatch(rf"on {WEEKDAY}[,:] (?:the )?\w+\.", text):
        return None, False  # an item in a plan
    shift = 0 if not found["shift"] else -1 if found["shift"].startswith("tomorrow") else 1
    moves = (found["states"] is None and not found["shift"]) or bool(found["until"])
    moves = moves or (not step and bool(re.search(r"\b(?:still|already|now)\b", text)))
    if moves and len(set(_ANY_WEEKDAY.findall(text))) > 1 and found.start() == 0 and text.startswith(found["name"]):
        return None, False  # "Tuesday and Wednesday went by"
    return (None, False) if step and moves else ((WEEKDAYS.index(found["name"]) + shift) % 7, moves)


def _is_the_day(text: str, step: Step | None, named: re.Match[str]) -> bool:
    """Whether a weekday beside a step is no owner ("Friday's deadline"), kind ("the Sunday papers") or name."""
    if text.startswith(("'s", "’s"), named.end()):
        return False
    step_end = step.place[1] if step and step.place else 0
    is_linked = step_end > named.start() or _LINKED.search(text, step_end, named.start())
    return bool(is_linked or _STANDS_ALONE.match(text, named.end()))


def _is_beside(text: str, step: Step | None, found: re.Match[str]) -> bool:
    """Whether the words name the day that a step comes to: "Three days later, on Tuesday"."""
    if not step or not step.place:
        return False
    start, end = step.place
    return bool(_BESIDE.fullmatch(text, *((end, found.start()) if end <= found.start() else (found.end(), start))))
