"""The time of day that a sentence gives, by the clock or by the light."""

import re
from dataclasses import dataclass

from readerloop.checks.prose.time.calendar import COUNT, WEEKDAY, count_of
from readerloop.checks.prose.time.tense import is_present
from readerloop.core.english import NUMBER, NUMBERS, either

_PARTS = {
    **dict.fromkeys(("dawn", "sunrise", "daybreak"), (4, 8)),
    **dict.fromkeys(("noon", "midday", "noonday"), (11.5, 13)),
    **dict.fromkeys(("dusk", "sunset", "twilight", "sundown", "setting"), (16, 22)),
    **{"morning": (4, 11.9), "afternoon": (12.1, 18), "evening": (17, 23), "night": (18.5, 28), "midnight": (23, 25)},
}
_HOURS = either(word for word, n in NUMBERS.items() if 0 < n < 13)
_IS = r"it (?:was|is) (?:(?:now|already|still|only|just|nearly|almost|about|barely|well|past|after|gone|exactly) ){0,3}"
_SHOWS = (
    r"(?:clock|watch|phone|bells?|display)\b[^.,]{0,30}? (?:said|says|read|reads|showed|shows|struck|strikes|chimed"
    r"|tolled|stood at) |(?:clock|watch|phone|time)[:,] (?=\d)"
)
_CLOCK = re.compile(
    rf"\b(?:(?P<read>{_IS}|{_SHOWS})|(?:at|by) (?:(?:about|nearly|exactly|around) )?)"
    rf"(?:(?:a )?(?P<by>half|quarter|{NUMBER})(?: minutes)?[ -](?P<way>past|after|to) )?"
    rf"(?:(?P<hour>\d\d?|{_HOURS})\b"
    r"|(?P<hour2>\d\d?)(?=[ap]m))"
    r"(?:[:.](?P<minute>[0-5]\d)|[ -](?P<words>fifteen|thirty|forty-five|twenty|forty|fifty|ten)\b)?(?P<sure> o'clock)?"
    r"(?: ?(?P<half>[ap])\.?m\b\.?| (?:in the|(?:that|the) same|that|at) (?P<part>morning|afternoon|evening|night))?"
)
_LIGHT = re.compile(
    rf"\b(?:(?:{_IS}(?:early |late |mid-?(?!night|day))?|(?P<moves>at |by |that |(?:next|following|{WEEKDAY}) ))"
    rf"(?P<part>{either(_PARTS.keys() - {'setting'})})\b(?<!at night)"
    r"|the (?:\w+[ -])?(?P<light>morning|noon|midday|noonday|afternoon|evening|setting) (?:sun|sunlight|sunshine"
    r"|light|heat|glare)\b"
    r"|(?P<fell>night|dusk|twilight|evening) (?:had )?(?:fell|fallen|was falling|settled)"
    r"|(?P<set>the sun (?:had set|set|was setting|went down|had gone down|sank))|clock struck (?P<struck>midnight"
    r"|noon))"
)
_LATER = re.compile(rf"\b(?:(?P<half>half an hour)|(?P<n>{COUNT}|a few) (?P<unit>minute|hour|moment)s?) later\b")
_ENDS = re.compile(r"\s*(?:[.,;—]|$|when\b|and\b|by\b|before\b|as\b)")
_WRONG = re.compile(
    r"\b(?:(?:clock|watch).*(?:stopped|slow|fast|broken|wrong|unwound)"
    r"|time zone|\w+ time\b(?<!the time)|it was \S+ in)\b"
)


@dataclass(frozen=True, slots=True)
class Hour:
    earliest: float
    latest: float
    is_either: bool = False
    """Whether it may as well be twelve hours later."""
    moves: bool = False
    """Whether the words skip to that time, as "at noon" does, or only observe it."""


def hour_in(text: str) -> Hour | None:
    """
    >>> hour_in("it was half past four in the afternoon.").earliest, hour_in("it was one of those days.")
    (16.5, None)
    """
    if _WRONG.search(text):
        return None
    for found in _CLOCK.finditer(text):
        is_marked = any(found[name] for name in ("minute", "sure", "half", "part")) or found["way"] == "past"
        is_marked = is_marked or found["by"] == "quarter"
        if not found["read"] and found.start() and text.startswith(("the ", "a ", "his ", "her ")):
            continue  # "The train left at 9:15" may be a timetable
        if (is_marked or (found["read"] and _ENDS.match(text, found.end()))) and is_present(text, *found.span()):
            return _on_clock(found)
    if (light := _LIGHT.search(text)) and is_present(text, *light.span()):
        part = light["part"] or light["light"] or light["fell"] or light["struck"] or "sunset"
        earliest, latest = _PARTS[part]
        earliest = (earliest + latest) / 2 if f"late {part}" in light[0] and part != "night" else earliest
        return Hour(earliest, latest, moves=bool(light["moves"]))
    return None


def hours_later(text: str) -> float | None:
    """The length of a step such as "twenty minutes later"."""
    if not (found := _LATER.search(text)) or not is_present(text, *found.span()):
        return None
    if found["half"]:
        return 0.5
    if found["n"] == "a few":
        return None if found["unit"] == "hour" else 0.1
    return count_of(found["n"]) / (1 if found["unit"] == "hour" else 60)


def _on_clock(found: re.Match[str]) -> Hour | None:
    written = found["hour"] or found["hour2"]
    hour = count_of(written)
    if hour > 23:
        return None
    minutes = count_of(found["minute"] or found["words"] or "0")
    if by := found["by"]:
        minutes = ({"half": 30, "quarter": 15}.get(by) or count_of(by)) * (-1 if found["way"] == "to" else 1)
    is_either = not (found["half"] or found["part"] or hour > 12 or written[0] == "0")
    if found["part"] == "night":
        hour = hour % 12 + (24 if hour % 12 < 5 else 12)
    elif hour <= 12:
        hour = hour % 12 + 12 * (found["half"] == "p" or found["part"] in ("afternoon", "evening"))
    return Hour(hour + minutes / 60, hour + minutes / 60, is_either, not found["read"] and " same " not in found[0])
