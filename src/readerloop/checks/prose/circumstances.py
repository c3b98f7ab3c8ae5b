"""Claims about someone's circumstances: the family that they have or lack, their home, and what they cannot do."""

import re
from collections.abc import Collection, Iterator

from readerloop.checks.prose.claims import (
    ABOUT,
    ADJECTIVES,
    CLOSE,
    IS,
    WHOSE,
    Claim,
    compiled,
    is_asserted,
    is_presupposed,
)
from readerloop.checks.prose.mentions import Marked

NONE, SOME = "none", "some"
FAMILY = {"siblings": "sibling", "children": "child", "marriage": "spouse"}
"""The attributes that say whether someone has any kin of a tie."""

_BE = r"(?:is|was|ha[sd] (?:always )?been)"
_NEVER = r"(?:cannot|can't|ha[sd] never (?:learned|learnt|been able) (?:how )?to|never learn(?:ed|t) (?:how )?to)"
_END = rf"(?:{CLOSE}| (?=and|but|who|since|from|with|of @))"
_DRINK = r"(?:whiske?y|beer|wine|brandy|gin|vodka|rum|ale|bourbon|scotch|champagne)"
_MEAT = r"(?:steak|bacon|beef|pork|chicken|lamb|ham|sausages?|mutton|venison|meat)"
_KIN_WORD = r"(?:(?:older|elder|younger|little|big|baby|twin|eldest|youngest|own|two|three|teenage|grown) )?"


def _is_a(noun: str) -> str:
    return rf"{_BE} (?:an? |@\d+'s (?=only))?{ADJECTIVES}(?:{noun})"


_LACKS = {  # what is said of someone who has no such kin, or cannot do such a thing
    "siblings": (
        rf"{_is_a('only child')}|(?:ha[sd] no|never had any) (?:siblings|brothers or sisters)"
        r"|ha[sd] never had (?:a brother or (?:a )?sister|(?:any )?siblings)"
    ),
    "children": rf"{_is_a('childless')}|(?:ha[sd] no|(?:ha[sd] )?never had(?: any)?) (?:children|kids)",
    "marriage": (
        rf"{_is_a('unmarried(?: [a-z]+)??|bachelor|spinster')}|(?:is|was) single|(?:ha[sd] )?never (?:been )?married"
        rf"|is (?:\S+ ){{1,8}}and an? {ADJECTIVES}bachelor"
    ),
    "sight": _is_a("blind(?: man| woman| boy| girl)?"),
    "speech": rf"{_is_a('mute')}|{_NEVER} speak",
    "walking": rf"{_NEVER} walk|(?:uses|is (?:confined to|in)) a wheelchair",
    "swimming": rf"{_NEVER} swim",
    "reading": rf"{_NEVER} read(?: or write)?|{_is_a('illiterate')}",
    "driving": rf"{_NEVER} drive",
    "meat": rf"{_is_a('vegetarian|vegan')}|(?:never eats|does not eat) meat",
    "alcohol": rf"{_is_a('teetotal(?:l?er)?')}|(?:never (?:drinks|touches)|does not drink)(?: alcohol)?",
    "head hair": _is_a("bald(?: man)?"),
}
_DEEDS = {  # what shows that they can
    "sight": r"(?:watched|glanced at|peered at|squinted at|could see (?:the|a))",
    "speech": r"(?:said|shouted|whispered|called out|sang)(?! nothing)",
    "walking": r"(?:walked|strode|jogged|sprinted|ran (?:up|down|to|across)|climbed the|(?:jumped|leapt) to)",
    "swimming": rf"(?:swam|swims|{_is_a('(?:strong|good|champion|excellent) swimmer')})",
    "reading": r"reads? (?:the|a|@\d+'s) (?:\w+ )?(?:letter|book|note|newspaper|paper|sign|novel)",
    "driving": r"drove (?:to|home|the car|@\d+'s car)",
    "meat": rf"(?:ate|eats|devoured|(?:bit|cut|tucked) into|chewed) (?:[\w@']+ ){{0,3}}{_MEAT}",
    "alcohol": rf"(?:drank|drinks|sipped|downed|drained|gulped) (?:[\w@']+ ){{0,3}}{_DRINK}",
}
_HAS = {  # what shows that they have one
    "siblings": rf"{_KIN_WORD}(?:brother|sister|sibling)s?",
    "children": rf"{_KIN_WORD}(?:son|daughter|grandson|granddaughter)s?",
    "marriage": r"(?:husband|wife)",
    "head hair": r"(?:thick|long|curly|wavy|shaggy) (?:\w+ )?hair",
}
KEYS = frozenset(_LACKS)

_LACK = {key: rf"{ABOUT} (?:{pattern}){_END}" for key, pattern in _LACKS.items()}
_LACK_WORDS = {  # for each of those, what it cannot match without
    "siblings": "only child|siblings|brother",
    "children": "child|kids",
    "marriage": "married|bachelor|spinster|single",
    "sight": "blind",
    "speech": "mute|speak",
    "walking": "walk|wheelchair",
    "swimming": "swim",
    "reading": "read|illiterate",
    "driving": "drive",
    "meat": "veg|meat",
    "alcohol": "teetotal|drink|touches",
    "head hair": "bald",
}
_LACK_CUE = re.compile(
    r"\b(?:no|never|cannot|can't|only child|does not|childless|unmarried|bachelor|spinster|single|blind|mute"
    r"|wheelchair|illiterate|vegetarian|vegan|teetotal\w*|bald)\b"
)
_SIGNS = {key: rf"{ABOUT} {pattern}\b" for key, pattern in _DEEDS.items()} | {
    key: rf"{WHOSE} {pattern}\b(?![-']| in )" for key, pattern in _HAS.items()
}
_HAVING = {
    "siblings": rf"ha[sd] (?:an?|one|two|three|four) {_HAS['siblings']}",
    "children": (
        rf"ha[sd] (?:an?|one|two|three|four) (?:{_HAS['children']}|children)"
        rf"|{_is_a('(?:father|mother) of (?:two|three|four|five)')}"
    ),
    "marriage": rf"ha[sd] a (?:husband|wife)|{_is_a('married (?:man|woman)')}",
}
_SIGNS |= {
    key: rf"{_SIGNS[key]}|{ABOUT.replace('<who>', '<owner>')} (?:{has})\b(?![-']| in spirit)"
    for key, has in _HAVING.items()
}
_LOSS_CUE = re.compile("orphan|widow|lost|died|passed away|dead|killed")
_IS_ALSO = rf"{IS}(?: @\d+'s {ADJECTIVES}\w+,)?"  # Jun is her father, a widower
_SPOUSE: dict[str | None, tuple[str, ...]] = {"male": ("wife",), "female": ("husband",)}
_BEREAVED = [
    (rf"{IS} (?:an? )?{ADJECTIVES}orphan(?:ed)?\b", ("mother", "father")),
    (rf"{_IS_ALSO} an? {ADJECTIVES}widow\b", ("husband",)),
    (rf"{IS} (?:(?:an?|@\d+'s) )?{ADJECTIVES}widowed\b", ("husband", "wife")),
    (rf"{ABOUT} lost (?:both (?:of )?)?@\d+'s parents", ("mother", "father")),
    (rf"{ABOUT} lost @\d+'s wife(?= to (?!an?\b|@)| in | \w+ years)", ("wife",)),
    (rf"{ABOUT} lost @\d+'s husband(?= to (?!an?\b|@)| in | \w+ years)", ("husband",)),
    (rf"{_IS_ALSO} an? {ADJECTIVES}widower\b", ("wife",)),
    *(
        (rf"{WHOSE} {word} (?:both )?(?:died|passed away|(?:is|are) dead|(?:was|were) killed)", keys)
        for word, keys in {"parents": ("mother", "father"), "mother": ("mother",), "father": ("father",)}.items()
    ),
]
_TOWN = r"(?:(?:the|a) (?:\w+ ){0,2}(?:town|city|village) (?:of|called|named) )?@(?P<place>\d+)(?![\d'])"
_HOMES = [
    (rf"{ABOUT} (?:was|had been) born (?:and \w+ )?in (?:(?P<year>\d{{4}})|{_TOWN})", "birthplace"),
    (rf"^born (?:and \w+ )?in {_TOWN}, @(?P<who>\d+)(?![\d'])", "birthplace"),
    (rf"{_TOWN}, (?:the \w+ )?where @(?P<who>\d+) (?:was|had been) born", "birthplace"),
    *(
        (pattern, "hometown")
        for pattern in (
            rf"{ABOUT} (?:grew up|ha[sd] grown up|(?:was|had been) (?:born and )?(?:raised|brought up)) in {_TOWN}",
            rf"{ABOUT} (?:(?:is|was)(?: an? {ADJECTIVES}\w+| originally)? from|hail(?:s|ed) from|comes from) {_TOWN}",
            rf"{ABOUT} ha[sd] lived in {_TOWN} (?:all @\d+'s|@\d+'s (?:whole|entire)) life",
            rf"^@(?P<who>\d+)(?:,| is| was)(?:[^@;]|@\d+'s){{1,80}}, born and raised in {_TOWN}",
            rf"{IS} a native of {_TOWN}",
            rf"{WHOSE} (?:home ?town(?: of|,| is| was)|native) {_TOWN}",
            rf"{_TOWN}, (?:the \w+ )?where @(?P<who>\d+) (?:grew|had grown) up",
        )
    ),
]
_HOME_CUE = re.compile(r"born|grew|grown|raised|brought up|from (?:@|the \w+ )|lived in|native|home ?town")


def lacks_in(sentence: Marked, *, is_canon: bool) -> Iterator[Claim]:
    """Prose is held only to the lack of kin, since anyone may lose their sight or give up meat."""
    text, mentions = sentence.text, sentence.mentions
    keys = KEYS if is_canon else FAMILY.keys()
    for key in sorted(keys) if _LACK_CUE.search(text) else ():
        if not compiled(_LACK_WORDS[key]).search(text):
            continue
        found = compiled(_LACK[key]).search(text)
        if found and is_asserted(text, found.start()) and not text.endswith(("when ", "while "), 0, found.start()):
            yield Claim("attribute", mentions[int(found["who"])], key, NONE, confidence=0.8)
    for pattern, lost in _BEREAVED if is_canon and _LOSS_CUE.search(text) else ():
        if (found := compiled(pattern).search(text)) and is_asserted(text, found.start()):
            who = mentions[int(found["who"])]
            lost = _SPOUSE.get(who.sex, lost) if lost == ("husband", "wife") else lost
            yield from (Claim("attribute", who, key, "dead") for key in lost)


def signs_in(sentence: Marked, keys: Collection[str]) -> Iterator[Claim]:
    """What shows that someone has or can do what, by one of these keys, somebody in the story lacks."""
    for key, pattern in _SIGNS.items():
        for found in compiled(pattern).finditer(sentence.text) if key in keys else ():
            if is_asserted(sentence.text, found.start()) and is_presupposed(sentence.text, found.start()):
                yield Claim(
                    "attribute", sentence.mentions[int(found["who"] or found["owner"])], key, SOME, confidence=0.75
                )


def homes_in(sentence: Marked) -> Iterator[Claim]:
    text, mentions = sentence.text, sentence.mentions
    for pattern, key in _HOMES if _HOME_CUE.search(text) else ():
        if (found := compiled(pattern).search(text)) and is_asserted(text, found.start()):
            who = mentions[int(found["who"])]
            if not found["place"]:
                yield Claim("attribute", who, "born", found["year"], confidence=0.8)
            elif (place := mentions[int(found["place"])]).name and not place.pronoun:
                yield Claim("attribute", who, key, place.name, confidence=0.8)
