"""How far a sentence moves the story on: "the next morning", "three days later", "weeks passed"."""

import re
from dataclasses import dataclass

from readerloop.checks.prose.time.calendar import COUNT, MONTH, ORDINAL, PART, SEASON, UNIT, UNITS, WEEKDAY, count_of
from readerloop.checks.prose.time.tense import is_present

AN_AGE = 40_000
"""The days in a gap that may be of any length."""

_ROUGH = r"(?:about|nearly|almost|some|over|than|or|barely|perhaps|roughly|around|half)"
_STEP = re.compile(
    rf"\b(?:(?P<next>(?:(?:the )?(?:very )?next|the following) (?:day|dawn|{PART})\b(?! or)"
    rf"|the (?:day|morning) after(?: that)?(?=,| (?:he|she|they|i|we|was)\b)|on the morrow|^(?:by|in the|come) morning"
    r"|^(?:when )?morning came)"
    rf"|(?P<same>(?:that|the) (?:very )?same (?:day|{PART})|later that (?:day|{PART})|that {PART}"
    rf"|(?:{COUNT}|a few|some|half an) (?:minute|hour|moment)s? later)\b"
    rf"|(?:(?P<rough>{_ROUGH}) )?(?P<n>{COUNT}) (?:more |whole |full )?(?P<unit>{UNIT})s? "
    r"(?:later|afterwards?|after that(?=,| (?:he|she|they|i|we|the)\b)|on(?=,)|passed|went by)\b"
    rf"|^after (?P<n2>{COUNT}) (?P<unit2>{UNIT})s?(?=,))"
)
_LENGTH = re.compile(
    rf"\b(?:(?P<n>{COUNT}) (?:\w+ )?)?(?P<unit>(?:day|night|morning)(?=s)|week|fortnight|month|year|decade"
    r"|(?:summer|winter)(?=s))s?\b"
    r"(?![- ](?:old|young|too |overdue|ago|since|earlier|before|until|till|left|away|off|remain|to go|of age))"
)
_SOME_DAY = re.compile(
    rf"\b(?:(?:one|every|each|another|{ORDINAL}|last|final) (?:\w+ )?(?:day|{PART})|(?:day|{PART}) (?:after|of|before)"
    r"|(?:some ?time|long|much) (?:later|after\w*)|time (?:passed|went)|weekend|eventually|christmas|easter"
    rf"|(?:until|till|through|into) (?:{WEEKDAY}|(?:the )?(?:{ORDINAL}|\d\d? {MONTH}))"
    rf"|{WEEKDAY} (?:passed|went|slipped|dragged|became|turned))\b"
)
_SOME_SEASON = re.compile(
    r"\b(?:(?:by|in|until|till|that|next|following|all|through|into) (?:the )?(?:(?:early|late|end of|middle of) "
    r"|mid-?)?"
    rf"(?:{SEASON}|{MONTH})(?! (?:{PART}|day|sun\w*|heat|snow|light|air|rain|wind|cold|dark\w*))"
    rf"|(?:{SEASON}|{MONTH}) (?:came|arrived|passed|turned|gave way|brought|became|ended|went|wore))\b"
)
_NEW_DAY = re.compile(r"\b(?:a?woke|wakes|awakened|dawn\w*|daybreak|sunrise|morning|breakfast|first light|overnight)\b")
_ELSEWHEN = re.compile(rf"^\W*(?:meanwhile|(?:[\w-]+ ){{0,3}}(?P<unit>{UNIT})s? (?:earlier|before|previously)\b)")


@dataclass(frozen=True, slots=True)
class Step:
    least: int
    most: int
    place: tuple[int, int] | None = None
    """Where the words stand, if they count from the time told last. Other steps are only allowed for."""


def step_in(text: str) -> Step | None:
    """A step that the sentence takes in so many words.

    >>> step_in("he came two days later."), step_in("he would come two days later.")
    (Step(least=2, most=2, place=(8, 22)), None)
    """
    found = _STEP.search(text)
    if not found or not is_present(text, *found.span()):
        return None
    if found["next"] or found["same"]:
        return Step(int(not found["same"]), int(not found["same"]), found.span())
    unit = UNITS[found["unit"] or found["unit2"]]
    days = count_of(found["n"] or found["n2"]) * unit
    slack = unit if found["rough"] else 0 if unit < 30 else unit // 2
    slack = max(slack, 2 * (unit in (7, 14)))
    if "exactly" in text or "to the day" in text:
        slack = min(slack, days // 30)
    return Step(days - slack, days + slack, found.span())


def gap_in(text: str, *, is_morning: bool) -> Step | None:
    """The days that may pass in a sentence which takes no clear step."""
    if found := _ELSEWHEN.match(text):
        days = 7 if UNITS.get(found["unit"], 1) == 1 else 400
        return None if " had " in text or "'d " in text else Step(-days, days)
    most = 0
    for found in _LENGTH.finditer(text):
        has_passed = text.startswith((" passed", " had passed", " had gone"), found.end())
        if (has_passed or is_present(text, *found.span())) and " since " not in text[found.end() : found.end() + 20]:
            is_several = found[0].endswith("s") and found["n"] in (None, "a", "an")
            unit = UNITS[found["unit"]]
            most += unit * ((100 if unit >= 365 else 20) if is_several else count_of(found["n"] or "a") + 1)
    for pattern, days in ((_SOME_SEASON, 365), (_SOME_DAY, 14), (_STEP, 7), (_NEW_DAY, int(not is_morning))):
        if (found := pattern.search(text)) and is_present(text, *found.span()):
            most += 0 if found.groupdict().get("same") else days
    return Step(0, most) if most else None
