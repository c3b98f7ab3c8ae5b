"""Whether an age is one that someone had once, as in "the summer he was six"."""

import re
from collections.abc import Sequence

from readerloop.checks.prose.mentions import Marked

LONG_AGO = 10
"""The years from which a lower age is more often a memory than a slip."""

_TIME = r"(?:summer|winter|spring|autumn|fall|year|christmas|easter|day|night|morning|evening|week|month|time)"
_DATED = re.compile(
    rf"\bthe (?:\w+ )?{_TIME} (?:that |before |after )?@\d+ (?:was|turned|had turned)\b"
    rf"|@\d+ (?:was|turned) (?:[\w-]+ ){{1,4}}(?:the (?:\w+ )?{_TIME} (?:@|the|that|they|it|of|we)"
    r"|that (?:summer|winter|spring|autumn|year)|in (?:1\d|20)\d\d|again\b|when\b|back then)"
    r"|^the (?:first|last) time .* @\d+ was |@\d+ was [\w-]+ years old (?:in that|that|then)\b"
    r"|@\d+ was (?:three|four|five|six|seven|eight|nine|ten|eleven|twelve),? and @\d+'s \w+ was \w+ing\b"
    r"|-old @\d+ (?:had|would)\b"
)
_EARLIER = re.compile(
    r"\b(?:once|ago|back then|(?:1\d|20)\d\d"
    r"|childhood|as a (?:boy|girl)"
    r"|(?:that|those) (?:year|summer|winter|time|day|night)s?|first time|the year|it happened|years (?:later|since)"
    r"|(?:came|went|took @\d+|brought it(?: all)?) back)\b"
)
_HAD = re.compile(r"\bhad (?:\w+ )?(?:been|\w+ed|\w+en|\w+wn)\b|'d been\b")
_BARE = re.compile(r"@\d+ (?:was|is|turned) (?:only |just |barely )?[\w-]+(?: years old)?(?:[,.;:]| and)|^at [\w-]+, @")


def is_dated(sentence: Marked) -> bool:
    return bool(_DATED.search(sentence.text))


def is_bare(sentence: Marked) -> bool:
    """As in "He was eight", with which a memory may open."""
    return bool(_BARE.search(sentence.text))


def looks_back(scene: Sequence[Marked], at: int) -> bool:
    """The past perfect leads into a memory, and so counts only up to the sentence itself."""
    texts = [each.text for each in scene[max(0, at - 2) : at + 1]]
    following = [each.text for each in scene[at + 1 : at + 2]]
    return any(map(_HAD.search, texts)) or any(map(_EARLIER.search, texts + following))
