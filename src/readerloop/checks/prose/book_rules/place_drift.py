"""Someone's floor, room number or address changes, and nobody has moved."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator

from readerloop.checks.prose.book import Book
from readerloop.checks.prose.book_rules import BookRule
from readerloop.checks.prose.book_rules.concordance import (
    DETERMINER,
    Concordance,
    Owner,
    any_of,
    concordance_of,
    is_owned,
)
from readerloop.checks.prose.book_rules.numerals import NUMBER, ORDINALS, value_of
from readerloop.checks.prose.lexicon import words
from readerloop.checks.prose.records import ProseProblem

_ROOMS = words("room flat apartment office suite cabin bedroom studio cell ward lab laboratory study")
_STREETS = words("Street Road Lane Avenue Row Terrace Drive Close Crescent Square Place Way Court Gardens Boulevard")
_PLACE = re.compile(
    rf"\b(?P<det>{DETERMINER}) (?:[\w-]+ ){{0,3}}?(?P<noun>{any_of(_ROOMS)})\b|\b(?:lived|lives|lodged)\b"
)
_FLOOR = re.compile(rf"\b({any_of(ORDINALS)}|\d+(?=st|nd|rd|th))(?:st|nd|rd|th)?[ -](?:floor|stor(?:e?y))\b")
_NUMBERED = re.compile(
    r"\b(?P<noun>(?i:room|flat|apartment|suite|cabin|cell))(?:,| was)? (?:number |No\. )?(?P<number>\d+[A-Z]?\b"
    rf"|{NUMBER}(?! (?:\w+s|of)\b))"
)
_STREET = rf"(?P<street>(?:[A-Z][a-z']+ ){{1,2}}(?:{any_of(_STREETS)}))\b"
_ADDRESS = re.compile(rf"(?:(?P<number>\b\d{{1,4}}[A-Za-z]?|(?<=[Nn]umber ){NUMBER}),? )?{_STREET}")
_HOME = re.compile(
    r"(?:\b(?:lived|lives|lodged|home|address was)|\b(?P<det>[Hh]is|[Hh]er|[Mm]y|[Tt]heir"
    r"|[A-Z]\w+'s) (?:\w+ ){0,2}(?:house|flat|apartment|home|door|lodgings))"
    r"(?: \w+){0,2}? (?:(?:at|on|in|to) )?(?:[Nn]umber )?$"
)
_OWN_ROOM = re.compile(
    r"\b(?:key|checked into|booked|given|gave|put|staying|stayed|back (?:up )?(?:to|in)|returned|slept|awake|woke"
    r"|bed|unlocked|(?:him|her|my)self into|his|her|my)\b"
)
_TAKEN = re.compile(r"\b(?:had|took|taken|rented|given|gave \w+) $")
_ERRAND = re.compile(r"\b(?:parcel|deliver\w+|call\w+|visit\w+|past|passed)\b")
_MOVED = re.compile(
    r"\b(?:mov(?:e|ed|ing)|relocat\w+|transferr\w+|new|another|other|chang\w+|switch\w+|swap\w+|upgrad\w+"
    r"|evict\w+|renumber\w+"
    r"|next door|neighbou?r\w*|wrong|used to|old|former\w*|across the|opposite|knock\w+)\b"
)
_SAME = {"apartment": "flat", "laboratory": "lab"}

_Claim = tuple[str, str, Owner]
"""What is told, such as the floor of a flat, with its value and whose it is."""


def _number(written: str) -> str:
    return written.upper() if written[0].isdigit() else str(value_of(written))


def _claims(index: Concordance, at: int, text: str) -> Iterator[_Claim]:
    floors = list(_FLOOR.finditer(text))
    if len(floors) == 1 and (places := list(_PLACE.finditer(text))):
        place = min(places, key=lambda each: abs(each.end() - floors[0].start()))
        noun, det = place["noun"] or "flat", place["det"] or ""
        owner = index.owner(at, place.start(), det)
        if not is_owned(det) and noun in ("office", "lab", "laboratory", "studio", "study", "flat", "apartment"):
            owner = owner if owner.names else Owner(frozenset([noun]))
        if is_owned(det) or noun not in ("room", "bedroom") or _TAKEN.search(text, 0, place.start()):
            yield f"floor of the {_SAME.get(noun, noun)}", str(ORDINALS.get(floors[0][1], floors[0][1])), owner
    rooms = list(_NUMBERED.finditer(text))
    if len(rooms) == 1 and (_OWN_ROOM.search(text) or "'s " in text[: rooms[0].start()][-4:]):
        noun, before = rooms[0]["noun"].lower(), text[: rooms[0].start()].split()[-1:]
        det = before[0] if before and re.fullmatch(DETERMINER, before[0]) else ""
        yield (
            f"number of the {_SAME.get(noun, noun)}",
            _number(rooms[0]["number"]),
            index.owner(at, rooms[0].start(), det),
        )
    for found in _ADDRESS.finditer(text):
        home = _HOME.search(text[: found.start()])
        owner = index.owner(at, (home or found).start(), (home and home["det"]) or "")
        if found["number"] and (home or not _ERRAND.search(text)):
            yield f"number in {found['street']}", _number(found["number"]), owner
        if home:
            yield "street", found["street"], owner


def _check(book: Book) -> Iterator[ProseProblem]:
    index = concordance_of(book)
    seen: dict[str, deque[tuple[int, str, Owner]]] = defaultdict(lambda: deque(maxlen=20))
    for at, text in index.told(_ROOMS | _STREETS | {"floor"}):
        for what, value, owner in _claims(index, at, text):
            earlier = {old: since for since, old, whose in seen[what] if whose.may_be(owner)}
            is_known = any(old == value for _, old, _ in seen[what])
            seen[what].append((at, value, owner))
            if len(earlier) == 1 and not is_known:
                [(old, since)] = earlier.items()
                if since < at and not index.explains(_MOVED, [what.split()[-1], "house", "moved"], since, at):
                    message = f"The {what} is {value} here, and it was {old}. Use one, or tell of the move."
                    yield index.warning("place-drift", message, at, since, 0.55)


RULE = BookRule(("place-drift",), _check)
