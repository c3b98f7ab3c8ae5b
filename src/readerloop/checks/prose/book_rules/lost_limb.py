"""Someone uses an arm, a hand, a leg or an eye that they have lost, and has no artificial one."""

import re
from collections import deque
from collections.abc import Iterator

from readerloop.checks.prose.book import Book
from readerloop.checks.prose.book_rules import BookRule
from readerloop.checks.prose.book_rules.concordance import DETERMINER, POSSESSIVE, UNSURE, Owner, concordance_of
from readerloop.checks.prose.records import ProseProblem

_GOES_WITH = {
    "arm": "arm|hand|wrist|fist|palm|thumb",
    "hand": "hand|fist|palm|thumb",
    "leg": "leg|foot|feet|ankle",
    "foot": "foot|feet",
    "eye": "eye",
}
_LIMB = rf"(?P<det>{DETERMINER}) (?:(?P<side>left|right) )?(?P<limb>arm|hand|leg|foot|eye)\b"
_LOSSES = [
    re.compile(
        r"\b(?:lost|losing|amputated|severed|took off|cut off|sawed off|stump of|loss of|missing"
        rf"|cost \w+) {_LIMB}(?! (?:for|in marriage))"
    ),
    re.compile(
        rf"\b{_LIMB},? (?:(?:had been|was) (?:amputated|severed|(?:taken|cut|blown|torn) off|gone|missing|lost)"
        r"|ended (?:at|in|above|below))"
    ),
    re.compile(
        rf"\b(?:surgeons?|doctors?|war|shell|mine|saw)(?: had)? (?:took|taken|removed) {_LIMB} (?:off|at the|below"
        r"|above)"
    ),
    re.compile(
        r"\b(?:had only|had but|has only|with only) (?P<det>)(?P<side>)one (?P<limb>arm|leg|eye)\b(?! (?:free|in"
        r"|on|open))"
    ),
]
_ARTIFICIAL = re.compile(
    r"\b(?:prosthe\w+|artificial|wooden|mechanical|metal|bionic|cybernetic|false|glass eye|hook|peg|phantom"
    r"|regr[eo]w\w*|grew back|new (?:arm|hand|leg))\b"
)
_ABSENT = re.compile(r"\b(?:stump|missing|lost|empty|gone|had been|once|where|ach\w+|itch\w*|remember\w*)\b")
_WORDS = [
    "arm",
    "arms",
    "hand",
    "hands",
    "wrist",
    "fist",
    "fists",
    "palm",
    "palms",
    "thumb",
    "leg",
    "legs",
    "foot",
    "feet",
    "ankle",
    "eye",
    "eyes",
]


def _use(text: str, limb: str, side: str) -> re.Match[str] | None:
    parts = _GOES_WITH[limb]
    one = rf"\b(?P<det>(?i:his|her|my)|{POSSESSIVE}) (?:{side or '@'} (?:{parts})\b|two (?:{parts})s?\b)"
    pair = r"|\b(?:clapped|rubbed|wrung) (?:his|her|my) hands" if "hand" in parts else ""
    return re.search(rf"{one}|\b[Bb]oth (?:(?:of )?(?:his|her|my) )?(?:{parts})s?\b{pair}", text)


def _check(book: Book) -> Iterator[ProseProblem]:
    index = concordance_of(book)
    losses: deque[tuple[int, str, str, Owner]] = deque(maxlen=10)
    for at, text in index.told(_WORDS):
        if found := next(filter(None, (pattern.search(text) for pattern in _LOSSES)), None):
            if not UNSURE.search(text, max(0, found.start() - 30), found.start()):
                losses.append(
                    (at, found["limb"], found["side"] or "", index.owner(at, found.start("det"), found["det"]))
                )
            continue
        for loss in list(losses):
            since, limb, side, owner = loss
            use = _use(text, limb, side)
            if not use or _ABSENT.search(text) or UNSURE.search(text, 0, use.start()):
                continue
            if owner.may_be(index.owner(at, use.start(), use["det"] or "")):
                losses.remove(loss)
                if not index.explains(_ARTIFICIAL, [limb], since - 1, at):
                    lost = f"{side} {limb}".strip()
                    message = f'"{use[0]}" needs the {lost} that was lost. Change one passage.'
                    yield index.warning("lost-limb", message, at, since, 0.7)


RULE = BookRule(("lost-limb",), _check)
