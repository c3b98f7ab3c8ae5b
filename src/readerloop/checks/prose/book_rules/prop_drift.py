"""A thing changes its colour, its material or its make, and nobody has painted or replaced it."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass

from readerloop.checks.prose.book import Book
from readerloop.checks.prose.book_rules import BookRule
from readerloop.checks.prose.book_rules.concordance import (
    ADJECTIVE,
    DETERMINER,
    UNSURE,
    Concordance,
    Owner,
    any_of,
    concordance_of,
    is_owned,
)
from readerloop.checks.prose.book_rules.props import KEEPSAKES, MAKES, SECOND, VEHICLES
from readerloop.checks.prose.lexicon import words
from readerloop.checks.prose.records import ProseProblem

_SHADES = {"gray": "grey", "scarlet": "red", "crimson": "red", "maroon": "red", "burgundy": "red", "navy": "blue"}
_SHADES |= {"emerald": "green", "olive": "green", "cream": "white", "chestnut": "brown", "tan": "brown"}
_SHADES |= {
    "golden": "gold",
    "wooden": "wood",
    "oak": "wood",
    "woollen": "wool",
    "woolen": "wool",
    "Chevy": "Chevrolet",
}
_COLOURS = words("red blue green yellow black white grey brown orange purple pink beige")
_MATERIALS = words(
    "gold silver brass bronze copper iron steel tin pewter wood leather canvas wool silk plastic ivory bone glass"
)
_MODELS = {"Corolla": "Toyota", "Camry": "Toyota", "Prius": "Toyota", "Civic": "Honda", "Mustang": "Ford"}
_OUTFITS = words("dress gown shirt blouse sweater jumper cardigan tie suit")
_FITTINGS = words("door gate sofa armchair tent")
_NOUNS = KEEPSAKES | VEHICLES | MAKES | _OUTFITS | _FITTINGS
_QUALITY = any_of(_COLOURS | _MATERIALS | set(_SHADES))
_PROP = re.compile(
    rf"\b(?P<det>{DETERMINER}) (?:[a-z]+'s )?(?P<kind>(?:{ADJECTIVE}){{0,3}}?)"
    rf"(?:(?P<make>{any_of(MAKES)}) )?(?P<noun>{any_of(_NOUNS)})\b(?![-'])"
    rf"(?:(?: of the \w+)?(?: was| is|,)(?: an? (?:\w+ ){{1,2}}of| an?| made of| painted)?(?: (?:bright|dark|pale"
    rf"|deep|solid|plain|old|battered|faded))? (?P<after>{_QUALITY})(?=[,.;]| and| one| with))?"
)
_REPLACED = re.compile(
    r"\b(?:(?:re)?paint\w*|(?:re)?spray\w*|dyed?|bought|new|borrow\w+|rent\w+|hired|stole\w*|swap\w+|trad\w+d"
    r"|sold|replac\w+"
    r"|(?:ex)?chang\w+|another|other|spare|different|instead|the \w+ one(?! (?:thing|that|who))|lent|gave"
    rf"|gift|plated|gilded|both|two(?! (?!of )[a-z])|{SECOND}"
    rf"|(?:it|colou?r|sun|{any_of(_NOUNS).lower()})\b[^.]{{0,40}} faded|faded (?:\w+ )?(?:{any_of(_NOUNS).lower()}))\b"
)
_REACH = 300  # sentences after which "the van" may be another van
_SCENE = 25
_NEW_DAY = re.compile(r"\b(?:next|morning|evening|night|later|dressed|put on|wore|\w+day)\b")


@dataclass(frozen=True, slots=True)
class _Sighting:
    at: int
    noun: str
    words: str
    determiner: str
    owner: Owner
    qualities: dict[str, str]


def _sightings(index: Concordance) -> Iterator[_Sighting]:
    for at, text in index.told(_NOUNS):
        for found in _PROP.finditer(text):
            noun, qualities = found["noun"], dict[str, str]()
            for written in [*re.split(r"[ ,]+|-(?=\w+ )", found["kind"]), found["after"] or ""]:
                word = _SHADES.get(written, written)
                if word in _COLOURS or (word == "silver" and noun in VEHICLES | MAKES):
                    qualities["colour"] = "grey" if word == "silver" else word
                elif word in _MATERIALS and "-" not in found["kind"]:
                    qualities["material"] = word
            if make := found["make"] or (noun if noun in MAKES else ""):
                qualities["make"], noun = (_MODELS | _SHADES).get(make, make), "car"
            if qualities and not UNSURE.search(text, max(0, found.start() - 25), found.start()):
                owner = index.owner(at, found.start(), found["det"])
                yield _Sighting(at, noun, found[0], found["det"].lower(), owner, qualities)


def _is_same_thing(old: _Sighting, new: _Sighting) -> bool:
    distance = new.at - old.at
    if is_owned(new.determiner):
        return old.owner.may_be(new.owner)
    is_one_make = old.qualities.get("make") == new.qualities.get("make")
    if old.owner.may_be(new.owner):
        return distance <= (_SCENE if new.noun in _FITTINGS else _REACH)
    if is_one_make and "make" in new.qualities:  # "the Volvo" is the same car, whoever sits in it
        return distance <= _REACH
    is_unclaimed = not (old.owner.names and new.owner.names)
    return is_one_make and is_unclaimed and distance <= _SCENE


def _check(book: Book) -> Iterator[ProseProblem]:
    index = concordance_of(book)
    seen: dict[str, deque[_Sighting]] = defaultdict(lambda: deque(maxlen=20))
    for new in _sightings(index):
        earlier = [old for old in seen[new.noun] if _is_same_thing(old, new)]
        if new.noun in _OUTFITS:
            earlier = [
                old
                for old in earlier
                if new.at - old.at <= _SCENE and not index.says(_NEW_DAY, *range(old.at + 1, new.at + 1))
            ]
        known = {each for old in seen[new.noun] for each in old.qualities.items()}
        seen[new.noun].append(new)
        for quality, value in new.qualities.items() if new.determiner not in ("a", "an") else ():
            stated = [old for old in earlier if quality in old.qualities]
            if (quality, value) in known or len({old.qualities[quality] for old in stated}) != 1:
                continue
            old = stated[-1]
            subject = [new.noun, old.qualities.get("make", new.noun)]
            cause = re.compile(rf"{_REPLACED.pattern}|\btwo (?:\w+ )?(?:{any_of(subject).lower()})")
            if old.at < new.at and not index.explains(cause, subject, old.at, new.at):
                message = (
                    f'The {quality} changes from "{old.words}" to "{new.words}". Use one, or tell what changed it.'
                )
                yield index.warning("prop-drift", message, new.at, old.at, 0.6 if is_owned(new.determiner) else 0.5)
                break


RULE = BookRule(("prop-drift",), _check)
