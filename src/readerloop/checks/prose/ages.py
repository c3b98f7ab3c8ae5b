"""Claims about age: in years, or as a group such as "in her thirties" and "elderly"."""

import re
from collections.abc import Iterator

from readerloop.checks.prose.claims import (
    ADJECTIVES,
    CLOSE,
    IS,
    WHO,
    WHOSE,
    Claim,
    compiled,
    is_asserted,
    is_presupposed,
)
from readerloop.checks.prose.mentions import Marked
from readerloop.core.english import NUMBER, NUMBERS, either
from readerloop.story.vocabulary import term

AGE_GROUP = "age group"
_GRADES = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
GROUPS = {
    **dict.fromkeys(("baby", "toddler", "infant"), (0, 4)),
    **dict.fromkeys(("little girl", "little boy"), (0, 13)),
    **dict.fromkeys(("young girl", "young boy"), (0, 22)),
    **dict.fromkeys(("teenager", "teenage", "teenaged", "teen", "teens", "high school student"), (12, 20)),
    **dict.fromkeys(("college student", "university student"), (16, 35)),
    "college": (16, 60),
    **{"kindergarten": (3, 7), "elementary school": (4, 12), "middle school": (10, 15), "high school": (12, 20)},
    **dict.fromkeys(("young man", "young woman", "young lady"), (13, 40)),
    **dict.fromkeys(("old man", "old woman", "old lady", "elderly"), (55, 130)),
    **{f"{word} grade": (n + 4, n + 8) for n, word in enumerate(_GRADES.split(), 1)},
    "middle-aged": (35, 68),
    **{f"{word}-something": (n, n + 10) for word, n in NUMBERS.items() if 20 <= n <= 60},
}
"""The ages that each word allows, drawn wide."""

_DECADES = {f"{word[:-1]}ies": n for word, n in NUMBERS.items() if n >= 20} | {f"{n}s": n for n in range(20, 100, 10)}
_PART_OF_DECADE = {"early": (0, 5), "mid": (2, 8), "late": (5, 10), "": (0, 10)}
_N = rf"(?P<n>{NUMBER})"
_YEARS_OLD = rf"{_N}[- ]years?[- ]old"
_IS = rf"(?:{IS}|@(?P<named>\d+),)"
_PERSON = r"(?:man|woman|boy|girl|lad|fellow|lady|gentleman|child|widow|youth)"
_AGES = [
    rf"{_IS}(?: aged?| barely| all of| now| only| (?P<rough>about|almost|around|over|past))? {_N}"
    rf"(?: years? (?:old|of age)|(?: now| this year)?{CLOSE}(?![:.,]\d)| and (?!a half))",
    rf"{_IS} (?:an?|the|@\d+'s) {ADJECTIVES}{_YEARS_OLD}",
    rf"{_IS} an? {ADJECTIVES}{_PERSON} (?:of|aged) (?P<rough>about |some |nearly )?{_N}"
    r"(?! (?:feet|foot|stone|\w+s\b(?<!years)(?<!summers)))",
    rf"(?<![\w-]){_YEARS_OLD} (?:\w+,? )?{WHO}",
    rf"{WHO}(?:, who)? (?:ha[sd] (?:just |only |recently ){{0,2}}turned|turn(?:s|ed)) {_N}"
    rf"(?:{CLOSE}| (?:today|that|this|last|in))",
    rf"^(?:at|at the age of|(?:now|only|just|barely|though only)) {_N}(?: years (?:old|of age))?, {WHO} "
    r"(?:is|was|had never|still|already|looked|moved|could)\b(?! (?:sent|taken|made|given|(?!tired)\w+ed)\b)",
    rf"{WHO} (?:is|was) (?P<rough>not yet|not quite) {_N}(?:{CLOSE}| years old)",
    rf"^(?:for all|despite|in spite of) @\d+'s {_N} years, {WHO}",
    rf"{WHOSE} {_N} years(?:{CLOSE}| sat| weighed| showed| of life)",
    (
        rf"{WHO}(?:, at|,? (?:is|was) (?:the (?:oldest|eldest|youngest),? at"
        rf"|(?:an?|@\d+'s) {ADJECTIVES}\w+, (?:aged?|an? {ADJECTIVES}{_PERSON} of))) {_N}(?: years old)?(?:{CLOSE}"
        r"| and)(?![:.]\d)"
    ),
]
_AGE_CUES = [  # for each of those, what it cannot match without
    rf"(?:\b(?:is|was|been) |@\d+,).*(?<!@){NUMBER}(?: years? o| now| this| and|{CLOSE})",
    r" (?:an?|the|@\d+'s) (?:\S+ ){0,10}\S*years?[- ]old",
    r" an? .* (?:of|aged) ",
    r"years?[- ]old \S* ?@",
    r" turn",
    r"^(?:at|now|only|just|barely|though) [^,]+, @",
    r" not (?:yet|quite) ",
    r" years, @",
    r"'s \S+(?: \S+)? years",
    r"(?:,|est) at |, age|, an? .* of ",
]
_IN_DECADE = (
    rf"{_IS}(?: (?:an?|@\d+'s))?(?: [\w-]+,?){{0,5}}? (?:in|into) @\d+'s "
    rf"(?P<group>(?:(?:early|mid|late)[- ])?{either([*_DECADES, 'teens'])})\b"
)
_AT_SCHOOL = (
    rf"{IS} (?:an? (?:student|freshman|sophomore|junior|senior) )?(?:in|at) "
    r"(?:@\d+'s \w+ year of )?"
    rf"(?P<group>kindergarten|college|(?:elementary|middle|high) school|\w+ grade)(?:{CLOSE}| and| who| with)"
)
_ORDINALS = dict(zip(_GRADES.split(), range(1, 13), strict=True)) | {
    f"{word[:-1]}ieth" if n >= 20 else f"{word}th": n for word, n in NUMBERS.items() if n > 12
}
_BIRTHDAY = (
    r"(?:\b(?:it|today|tomorrow) (?:is|was)|\bjust celebrated|\b(?:is|was) celebrating) "
    rf"{WHOSE} (?:(?P<tens>\w+ty)[- ])?(?P<nth>\w+) birthday\b(?! (?:when|that|present|gift))"
)
_WORD = re.compile(r"(?<![@\w])\w+")
STAGES = frozenset([*_DECADES, "teens"])
_SCHOOLS = frozenset(["school", "grade", "college", "kindergarten"])
_THEN = re.compile(r"\b(?:when|since|until|by the time|at the time|then)\b")
_ROUGH = re.compile(r"\b(?:nearly|roughly|approximately)\b")


def ages_in(sentence: Marked) -> Iterator[Claim]:
    text = sentence.text
    if " birthday" in text:
        yield from _birthdays(sentence)
    for found in (found for pattern in _patterns_for(text) for found in compiled(pattern).finditer(text)):
        parts = found.groupdict()
        if not is_asserted(text, found.start()) or _THEN.search(text, 0, found.end() + 12):
            continue
        who, age = sentence.mentions[int(parts["who"] or parts["named"])], number_in(parts.get("n", "")) or 0
        if "group" in parts:
            yield Claim("attribute", who, AGE_GROUP, parts["group"])
        elif age > 3 or "year" in found[0]:  # "They were two"
            is_rough = parts.get("rough") or _ROUGH.search(found[0])
            yield Claim("attribute", who, *((AGE_GROUP, f"about {age}") if is_rough else ("age", str(age))))


def _birthdays(sentence: Marked) -> Iterator[Claim]:
    for found in compiled(_BIRTHDAY).finditer(sentence.text):
        nth = _ORDINALS.get(found["nth"]) or number_in(found["nth"][:-2])
        if nth and is_presupposed(sentence.text, found.start()) and not _THEN.search(sentence.text):
            age = NUMBERS.get(found["tens"], 0) + nth
            yield Claim("attribute", sentence.mentions[int(found["who"])], "age", str(age), confidence=0.8)


def _patterns_for(text: str) -> list[str]:
    """Those that could match, so that the others need not be compiled."""
    found = _WORD.findall(text)
    patterns = []
    if not NUMBERS.keys().isdisjoint(found) or any(map(str.isdecimal, found)):
        patterns = [pattern for pattern, cue in zip(_AGES, _AGE_CUES, strict=True) if compiled(cue).search(text)]
    return (
        patterns + [_IN_DECADE] * bool(STAGES.intersection(found)) + [_AT_SCHOOL] * bool(_SCHOOLS.intersection(found))
    )


def number_in(text: str) -> int | None:
    found = re.fullmatch(rf"({NUMBER})(?: years?(?: old)?)?", term(text))
    if not found:
        return None
    return sum(NUMBERS[part] if part in NUMBERS else int(part) for part in re.split("[- ]", found[1]))


def span_of(value: str) -> tuple[int, int] | None:
    """The least and the greatest age that a value allows.

    >>> span_of("thirty-one"), span_of("late twenties"), span_of("unknown")
    ((31, 31), (25, 30), None)
    """
    value = term(value)
    if (age := number_in(value.removeprefix("about "))) is not None:
        slack = 2 + age // 7 if value.startswith("about ") else 0
        return age - slack, age + slack
    part, _, last = value.replace("-", " ").rpartition(" ")
    if last in _DECADES and part in _PART_OF_DECADE:
        low, high = _PART_OF_DECADE[part]
        return _DECADES[last] + low, _DECADES[last] + high
    return GROUPS.get(value) or GROUPS.get(last)
