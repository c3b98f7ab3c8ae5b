"""Weekdays, dates, seasons and lengths of time, as lower-case prose writes them."""

import re
from dataclasses import dataclass
from datetime import date

from readerloop.core.english import NUMBER, ORDINALS, TENS, either, value_of

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS: tuple[str, ...] = ("january", "february", "march", "april", "may", "june")
MONTHS += ("july", "august", "september", "october", "november", "december")
SEASONS = {"spring": (3, 5), "summer": (6, 8), "autumn": (9, 11), "fall": (9, 11), "winter": (12, 14)}
"""The first and last month of each in the north. Month 13 is the next January."""
UNITS = {"day": 1, "night": 1, "morning": 1, "week": 7, "fortnight": 14, "month": 30}
UNITS |= {"year": 365, "summer": 365, "winter": 365, "decade": 3650}


WEEKDAY = rf"{either(WEEKDAYS)}\b"
MONTH = rf"{either(MONTHS)}\b"
SEASON = rf"{either(SEASONS)}\b"
YEAR = r"(?:1[5-9]|2[0-4])\d\d\b"
COUNT = rf"(?:{NUMBER}|an?\b)"
UNIT = either(UNITS)
ORDINAL = rf"(?:\d\d?(?:st|nd|rd|th)|(?:{either(TENS)}-)?{either(ORDINALS)})\b"
PART = r"(?:morning|afternoon|evening|night)"

_DAY = rf"(?:{ORDINAL}|\d\d?\b(?!:))"
_MONTH = rf"(?:{MONTH}|(?:jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\b\.?)"
_DATE = re.compile(
    rf"\b(?:(?P<weekday>{WEEKDAY})(?: {PART})?[ ,—–-]+)?(?:the )?"
    rf"(?:(?P<day>{_DAY}) (?:day )?(?:of )?(?P<month>{_MONTH})|(?P<month2>{_MONTH}) (?:the )?(?P<day2>{_DAY}))"
    rf"(?:,? (?:of |in )?(?P<year>{YEAR}))?"
    rf"(?:(?:,| \(| [—–-]|,? (?:which )?(?:was|fell on)) ?(?:an? (?:\w+ ){{0,2}})?(?P<weekday2>{WEEKDAY}))?"
)
_SHORT_WEEKDAY = re.compile(r"\b(Mon|Tue|Wed|Thu|Fri|Sat|Sun)(?:r?s|r)?\b\.?(?=,? (?:[A-Z][a-z]+\.? )?\d)")
_ISO = re.compile(rf"\b({YEAR})-(0[1-9]|1[0-2])-(\d\d)\b")
_LEAP_YEAR = 2000


@dataclass(frozen=True, slots=True)
class Date:
    month: int
    day: int
    year: int | None = None
    weekday: int | None = None
    """As written beside it. Monday is 0."""

    def __str__(self) -> str:
        return f"{self.day} {MONTHS[self.month - 1].title()} {self.year or ''}".strip()

    def in_year(self, year: int) -> date | None:
        try:
            return date(year, self.month, self.day)
        except ValueError:
            return None

    def days_to(self, later: "Date") -> set[int]:
        """The nearest way, which may be backwards. With no year, February may have either length.

        >>> Date(12, 30).days_to(Date(1, 2)), Date(5, 9).days_to(Date(5, 3)), sorted(Date(2, 28).days_to(Date(3, 1)))
        ({3}, {-6}, [1, 2])
        """
        found = set()
        for year in [self.year] if self.year else range(_LEAP_YEAR - 1, _LEAP_YEAR + 2):
            years = [later.year] if self.year and later.year else [year - 1, year, year + 1]
            start, ends = self.in_year(year), [end for each in years if (end := later.in_year(each))]
            if start and ends:
                found.add(min(((end - start).days for end in ends), key=abs))
        return {days for days in found if abs(days) < 185 or (self.year and later.year)}


def plain(text: str) -> str:
    """In lower case, where "may" and "march" are only ever months."""
    text = _SHORT_WEEKDAY.sub(lambda short: next(day for day in WEEKDAYS if day[:3] == short[1].lower()), text)
    text = re.sub(r"\b(?:may\b|march\b|august\b)", lambda word: "might" if word[0] == "may" else "_", text).lower()
    return _ISO.sub(lambda iso: f"{int(iso[3])} {MONTHS[int(iso[2]) - 1]} {iso[1]}", text)


def date_in(text: str) -> tuple[Date, re.Match[str]] | None:
    """The first date, and where it stands.

    >>> date_in("on friday, the twenty-first of june, 1963")[0]
    Date(month=6, day=21, year=1963, weekday=4)
    """
    if not (found := _DATE.search(text)):
        return None
    month = [name[:3] for name in MONTHS].index((found["month"] or found["month2"])[:3]) + 1
    weekday = found["weekday"] or found["weekday2"]
    year = int(found["year"]) if found["year"] else None
    day = count_of(found["day"] or found["day2"])
    return (Date(month, day, year, WEEKDAYS.index(weekday) if weekday else None), found) if 0 < day < 32 else None


def count_of(words: str) -> int:
    """The value of a `COUNT` or an `ORDINAL`."""
    if words in ("a", "an"):
        return 1
    tens, _, last = words.rpartition("-")
    if last in ORDINALS:
        return TENS.get(tens, 0) + ORDINALS[last]
    return value_of(words.rstrip("stndrh") if words[0].isdigit() else words)


def name_of(weekday: int) -> str:
    return WEEKDAYS[weekday % 7].title()
