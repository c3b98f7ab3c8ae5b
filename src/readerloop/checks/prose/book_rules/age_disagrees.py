"""An age that does not fit a year of birth and the story's year, or an earlier age and the years that have passed."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from readerloop.checks.prose.book import Book
from readerloop.checks.prose.book_rules import BookRule
from readerloop.checks.prose.records import ProseProblem, Quote
from readerloop.checks.prose.time.calendar import ORDINAL, YEAR, count_of
from readerloop.checks.prose.time.events import names_in, subject_near
from readerloop.checks.prose.time.timeline import Moment, timeline_of
from readerloop.core.english import NUMBER, NUMBERS
from readerloop.story import Story

NAME = "age-disagrees"
_WHO = r"(?P<who>[a-z]+)"
_N = rf"(?P<n>{NUMBER})"
_ENDS = r"(?: years old| years of age|(?= *(?:[,.;—](?!\d)|$|(?:and|now|that|this|but|in \d{4})\b)))"
_AGES = [
    re.compile(pattern)
    for pattern in (
        rf"\b{_WHO}(?:,? (?:who )?(?:was|is|am|turned|had (?:just )?turned)|,(?= (?:now|aged|at) ))"
        rf"(?: (?:now|only|just|already|aged|(?<=, )at))* {_N}{_ENDS}",
        rf"\b{_WHO}, {_N}(?: years old| now)?,",
        rf"(?:^|, )(?:now |at |aged |at the age of ){_N}(?: years old)?, {_WHO}\b(?! had)",
        rf"\b{_N}-year-old {_WHO}",
        rf"\b{_WHO} \w+ed (?:\w+ ){{0,4}}{YEAR}, (?:aged|at the age of) {_N}",
        rf"\b{_WHO}(?:'s| (?:celebrated|marked|spent) (?:his|her|my)) (?P<n>{ORDINAL}) birthday",
        rf"\b{_WHO} (?:was|is) (?:now )?an? (?:\w+ )?(?:man|woman|boy|girl|widow) of {_N}{_ENDS}",
    )
]
_AGE_THEN = re.compile(rf"\b{_WHO} (?:had been|was) (?:only |just )?{_N}(?: years old)?(?: when| then|,)")
_YEARS_AGO = re.compile(rf"(?:^|, |that was ){_N} years ago")
_BORN = re.compile(
    rf"\b(?:{_WHO},? (?:who )?(?:was |had been )?)?born\b[^.;]{{0,50}}?\b(?P<year>{YEAR})(?:[^,.]{{0,30}},"
    r" (?P<next>[a-z]+))?"
)
_THEN = re.compile(r"\b(?:when|then|until|by the time|at the time|would|if|said|told|claimed|looked|pretend\w*)\b")
_IN_YEAR = re.compile(rf"\bin (?:\w+ ){{0,3}}({YEAR})")
_CUES = frozenset(["birthday", *NUMBERS, *"0123456789"])


class _Age(NamedTuple):
    moment: Moment
    years: int
    ago: int = 0


def check(book: Book) -> Iterator[ProseProblem]:
    timeline = timeline_of(book)
    births = dict(_births_in(book.story))
    ages: dict[str, _Age] = {}
    for moment in timeline:
        if _CUES.isdisjoint(moment.words):
            continue
        born = _BORN.search(moment.text) if "born" in moment.words else None
        if born and (who := _person(born["who"] or born["next"], moment, timeline, book)):
            births[who] = moment.quote, int(born["year"])
        found = next(filter(None, (pattern.search(moment.text) for pattern in _AGES)), None)
        if not found or not moment.sentence.real or _THEN.search(moment.text):
            ages |= _age_since(moment, timeline, book)
            continue
        if (who := _person(found["who"], moment, timeline, book)) and (age := count_of(found["n"])) > 3:
            if problem := _by_birth(moment, age, births.get(who), timeline) or _by_years(moment, age, ages.get(who)):
                births.pop(who, None)
                yield problem
            if not _IN_YEAR.search(moment.text) or moment.stamp.year:
                ages[who] = _Age(moment, age)


def _births_in(story: Story) -> Iterator[tuple[str, tuple[Quote, int]]]:
    for character in story.characters:
        for key, value in character.attributes.items():
            if re.search("born|birth(?!mark|place)|^dob$", key.lower()) and (year := re.search(YEAR, str(value))):
                yield character.name, (Quote(f"{character.name}, {key}: {value}", story.path), int(year[0]))


def _person(word: str | None, moment: Moment, timeline: list[Moment], book: Book) -> str | None:
    if word in ("he", "she"):
        word = subject_near(moment, timeline)
    elif word != "i" and word not in set(names_in(moment.sentence.narration)):
        return None
    return word and (book.knowledge.cast.find(word) or _first_name(word, moment))


def _age_since(moment: Moment, timeline: list[Moment], book: Book) -> dict[str, _Age]:
    """From "She had been nineteen when she left, ten years ago"."""
    then = _AGE_THEN.search(moment.text) if "been" in moment.words or "when" in moment.words else None
    if not then or not (who := _person(then["who"], moment, timeline, book)):
        return {}
    following = [
        each.text for each in timeline[moment.index + 1 : moment.index + 2] if each.text.startswith("that was")
    ]
    ago = _YEARS_AGO.search(" ".join([moment.text, *following]))
    return (
        {who: _Age(moment, count_of(then["n"]), count_of(ago["n"]))}
        if ago
        else _age_before_step(who, moment, count_of(then["n"]), timeline)
    )


def _age_before_step(who: str, moment: Moment, age: int, timeline: list[Moment]) -> dict[str, _Age]:
    """From "She was seven when the war began. Five years later..."."""
    following = timeline[moment.index + 1 : moment.index + 2]
    return {who: _Age(moment, age)} if any(each.step and each.step.least > 180 for each in following) else {}


def _first_name(word: str, moment: Moment) -> str:
    full = re.search(rf"\b([A-Z][a-z]+) {word.title()}\b", moment.sentence.narration)
    return next(names_in(full[1]), word) if full else word


def _by_birth(moment: Moment, age: int, birth: tuple[Quote, int] | None, timeline: list[Moment]) -> ProseProblem | None:
    named = None if "born" in moment.words else _IN_YEAR.search(moment.text)
    years = [int(named[1])] if named else moment.years
    if not birth or not years:
        return None
    first, last = years[0], years[-1]
    if first - birth[1] - 1 <= age <= last - birth[1] or first < birth[1]:
        return None
    if (
        not named
        and age < first - birth[1]
        and any(map(_looks_back, timeline[max(0, moment.index - 2) : moment.index]))
    ):
        return None
    message = (
        f"Someone born in {birth[1]} turns {first - birth[1]} in {first}, and is not {age}. Change the age or a year."
    )
    return ProseProblem(NAME, "warning", None, message, moment.quote, birth[0], 0.75)


def _looks_back(moment: Moment) -> bool:
    return moment.label is None and (not moment.sentence.real or moment.stamp.year not in (None, *moment.years[:1]))


def _by_years(moment: Moment, age: int, told: _Age | None) -> ProseProblem | None:
    if not told:
        return None
    earlier, before, ago = told
    days = earlier.days_to(moment)
    least, most = max(0, days.start) // 365 if days.start > -365 else -100, days.stop // 365 + 1
    if earlier.years and moment.years and earlier.dated is not moment.dated:
        least, most = moment.years[0] - earlier.years[-1] - 1, moment.years[-1] - earlier.years[0] + 1
    elif moment.dated is not earlier.dated:
        return None
    least, most = least + max(0, ago - 1), most + ago
    if least < 1 or least <= age - before <= most:
        return None
    message = f"The age was {before}, and about {least + 1} years have passed, so it is not {age}. Change one."
    return ProseProblem(NAME, "warning", None, message, moment.quote, earlier.quote, 0.65)


RULE = BookRule((NAME,), check)
