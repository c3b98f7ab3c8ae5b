"""A wound or a scar moves to the other side or to another limb, and no second injury is told."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from readerloop.checks.prose.book import Book
from readerloop.checks.prose.book_rules import BookRule
from readerloop.checks.prose.book_rules.concordance import (
    ADJECTIVE,
    DETERMINER,
    Concordance,
    Owner,
    any_of,
    concordance_of,
)
from readerloop.checks.prose.book_rules.props import SECOND
from readerloop.checks.prose.records import ProseProblem

_REGIONS = {
    "arm": "arm forearm elbow wrist hand palm thumb finger shoulder bicep collarbone",
    "leg": "leg thigh knee shin calf ankle foot hip heel",
    "head": "cheek eye eyebrow temple ear jaw forehead brow chin",
    "body": "side ribs flank",
}
_REGION = {part: region for region, parts in _REGIONS.items() for part in parts.split()}
_PART = re.compile(rf"\b(?P<det>{DETERMINER}) (?P<kind>(?:{ADJECTIVE}){{0,3}}?)(?P<part>{any_of(_REGION)})\b(?!-)")
_STATE = (
    r"wounded|injured|broken|bandaged|sprained|burn(?:ed|t)|bad|swollen|scarred|bitten|fractured|shattered"
    r"|splinted|ruined|stitched|hurt|maimed|twisted"
)
_MARK = (
    r"wound|scar|bite|burn|gash|cut|graze|bandages?|dressing|stitches|cast|plaster|splint|sling|bruise|tattoo"
    r"|birthmark|patch|bullet hole"
)
_HURT = re.compile(rf"\b(?:{_STATE})\b")
_MARKED = re.compile(
    rf"\b(?P<det>{DETERMINER}) (?:{ADJECTIVE}){{0,3}}?(?P<mark>{_MARK})(?: [\w-]+){{0,3}}? (?:on|in|across|along"
    r"|down|over|above|below|under|a?round|from|through|of) $"
)
_AILING = re.compile(
    rf",? (?:(?:was|were|is|had been|still|hung|lay|now|badly|heavily|useless) )*(?:{_STATE}|bleeding|bled"
    r"|throbbed|in (?:a sling|a cast|plaster|a splint)"
    r"|(?:bore|had|carried) an? (?:\w+ ){0,2}scar|(?:\w+ )?where the (?:\w+ ){1,2}had)\b"
)
_TENDED = re.compile(
    r"\b(?:(?:re)?bandaged|splinted|stitched|favou?r(?:ed|ing)|limp(?:ed|ing) on|had (?:broken|sprained|cut|burned)) $"
)
_STRUCK = re.compile(
    r"\b(?:broke|sprained|twisted|burned|burnt|cut|gashed|sliced|fractured|injured|hurt|(?:shot|stabbed|wounded"
    r"|bitten|bit)(?: \w+)? (?:in|on|through))(?: open)? $"
    r"|\b(?:bullet|arrow|blade|knife|dog|shrapnel|spear|sword|ball|bolt|shot|teeth|splinter"
    r"|glass|chisel|saw(?= (?:slipped|jumped|kicked))|axe|hatchet|razor|scalpel|scissors|shears|cleaver|dagger|shard"
    r"|wire|hook|claws?)(?: had)?(?: \w+ and)? (?:sliced|gashed|ripped|split"
    r"|got|took|caught|hit|struck|grazed|tore"
    r"|bit|went|gone|passed|pierced|shattered|lodged|sank|opened|slashed|entered|laid)(?: \w+){0,3} $"
    r"|\b(?:took|taken|caught) (?:an?|the) (?:bullet|arrow|ball|blade|knife|spear) (?:in|through|to) $"
)
_AGAIN = re.compile(
    rf"\b(?:another|{SECOND}|both|too|also|as well|(?:fresh|new) (?:wound|cut|injury|scar)|mirror|reflection"
    r"|matching|fell|slipped"
    r"|stabbed|was (?:shot|hit)|attack\w+|fight|crash\w*)\b"
)


@dataclass(frozen=True, slots=True)
class _Wound:
    at: int
    side: str
    part: str
    mark: str
    """A scar or a tattoo, which lasts. Empty for an injury."""
    owner: Owner
    is_new: bool

    def __str__(self) -> str:
        return f"{self.side} {self.part}".strip()


def _wounds(index: Concordance) -> Iterator[_Wound]:
    for at, text in index.told(_REGION):
        for found in _PART.finditer(text):
            before, kind = text[max(0, found.start() - 80) : found.start()], found["kind"]
            side = next((each for each in ("left", "right") if each in kind.split()), "")
            if found["part"] == "side" and (not side or text.startswith(" of", found.end())):
                continue
            marked, struck = _MARKED.search(before), _STRUCK.search(before)
            if marked or struck or _HURT.search(kind) or _AILING.match(text, found.end()) or _TENDED.search(before):
                lasting = re.search(r"scar|tattoo|birthmark", text)
                is_new = bool(marked and marked["det"].lower() in ("a", "an")) or bool(
                    struck and " had " not in struck[0]
                )
                owner = index.owner(at, found.start(), found["det"])
                yield _Wound(at, side, found["part"], lasting[0] if lasting else "", owner, is_new)


def _has_moved(old: _Wound, new: _Wound) -> bool:
    is_crossed = bool(old.side and new.side) and old.side != new.side
    if _REGION[old.part] == _REGION[new.part]:
        return is_crossed and (bool(new.mark) or not old.mark)
    return old.mark == new.mark and new.at - old.at <= 200


def _check(book: Book) -> Iterator[ProseProblem]:
    index = concordance_of(book)
    seen: deque[_Wound] = deque(maxlen=60)
    for new in _wounds(index):
        earlier = [old for old in seen if old.owner.may_be(new.owner)]
        seen.append(new)
        earlier = [old for old in earlier if _REGION[old.part] == _REGION[new.part]] or earlier
        if new.is_new or not earlier or not all(_has_moved(old, new) and old.at < new.at for old in earlier):
            continue
        old = earlier[-1]
        if not index.explains(_AGAIN, [new.part], old.at, new.at):
            message = f"The {new.mark or 'injury'} is on the {new} here, and it was on the {old}. Use one place."
            yield index.warning("wound-drift", message, new.at, old.at, 0.75 if old.part == new.part else 0.45)


RULE = BookRule(("wound-drift",), _check)
