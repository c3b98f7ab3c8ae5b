"""What a sentence says of someone, and the pieces of pattern that all kinds of claim share.

Patterns read a `Marked` sentence: lower case, `@0` for a name or a pronoun, and `""` for speech.
"""

import re
from dataclasses import dataclass
from functools import cache
from typing import Literal

from readerloop.checks.prose.lexicon import FUNCTION
from readerloop.checks.prose.mentions import PersonMention
from readerloop.core.english import CLAUSE_NEGATIONS, either

WHO = r"@(?P<who>\d+)(?![\d'])"
WHOSE = r"@(?P<who>\d+)'s"
CLOSE = r"(?= ?(?:[,.;:!?—)]|--|$))"
ADVERBS = r"(?: (?:\w+ly|then|now|still|just|also|soon|again|already|only|first|even|too|@\d+(?= \w+ed\b))){0,3}"
ASIDE = r"(?:(?:,[^,;\"]{1,70}){1,2}?,| \([^()]{1,70}\)| ?—[^—]{1,70}—)?"
PLAIN = rf"(?!{either(FUNCTION - {'long', 'very', 'once'})}\b(?!-))[\w-]+"
"""A word that carries meaning: no article, preposition or pronoun."""
ADJECTIVES = rf"(?:{PLAIN}(?:,| and)? ){{0,4}}"
_LINK = r"(?:of|to|for|with|by|from|in|at|on|like|an?|the|that)"
ABOUT = (
    rf"{WHO}(?:,[^,;]{{1,70}},)??(?:,? who"
    r"|(?<=, @\d),"  # her brother, Tom,
    rf"|(?:,? is|,? was|,)(?: an?| the| @\d+'s)(?: (?!{_LINK}\b)[\w-]+,?){{1,8}}(?: in @\d+'s [\w -]{{3,16}})? who"
    r"| (?:is|was|has) (?:[^@.;]|@\d+'s){1,80}? (?:and|but)"  # Mara is Tom's sister and
    r"|(?<=^@0)(?: (?!(?:is|was|were|that|who|had|with)\b)(?:[\w-]+|@\d+'s),?){1,10}? and"  # Mara sat down and
    rf")??{ADVERBS}"
)
"""A subject, and whatever may stand between it and a verb of its own."""
IS = rf"{ABOUT} (?:is|was|ha[sd] always been){ADVERBS}"

_SUPPOSED = r"if|unless|whether|as though|wish\w*|mist(?:ook|aken?)|disguis\w+|(?:pos|pass)(?:ed|es|ing) (?:as|for)"
_UNSURE = r"would|could(?! see)|might|should|perhaps|maybe|suppos\w+|hop(?:e[sd]?|ing)|expect\w*"
_HEARSAY = (
    r"believ\w+|thought|thinks?|fear(?:s|ed)|wonder\w*|claim\w*|lie[sd]|lying|insist\w+|suspect\w*|assum\w+"
    r"|(?:said|says|told|tells|heard|swore|wrote)(?= (?:@|that|every|them))"
)
_DOUBT = re.compile(rf"\b(?:{_SUPPOSED}|{_UNSURE}|{_HEARSAY})\b|'d\b")
_PRETENCE = re.compile(rf"\b(?:{_SUPPOSED}|claim\w*|lie[sd]|suppos\w+|so-called)\b")
_NEGATION = re.compile(rf"\b{either(CLAUSE_NEGATIONS)}\b|n't\b")
_NEW_CLAUSE = re.compile(r"[;:]|, (?:and|but|yet|so) |\bbut\b|\buntil\b|^(?:before|though|although) [^,]+, ")
_PAST_NEGATION = re.compile(r"\b(?:when|while|because|as(?= $))\b")


@dataclass(frozen=True, slots=True)
class Claim:
    """For a relation, `other` is `who`'s `key`. An act with a `key` is that of `who`'s parent or spouse."""

    kind: Literal["acts", "status", "attribute", "relation"]
    who: PersonMention
    key: str = ""
    value: str = ""
    other: PersonMention | None = None
    confidence: float = 0.9
    is_certain: bool = True
    """False where the words may be about another time, so that a break is only a warning."""


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """For long patterns that many stories never need: compiling them all at import takes half a second."""
    return re.compile(pattern)


def is_asserted(text: str, position: int) -> bool:
    """Whether the clause up to here is free of negation, doubt and hearsay, and the sentence is no question."""
    clause = _NEW_CLAUSE.split(text[:position])[-1]
    if _DOUBT.search(clause) or _NEGATION.search(_PAST_NEGATION.split(clause)[-1]):
        return False
    return not text.endswith("?") and not text.startswith(("if ", "had ", "what if"))


def is_presupposed(text: str, position: int) -> bool:
    """Whether a phrase such as "her brother Tom" is meant. It is in "She did not call her brother Tom"."""
    return not _PRETENCE.search(text, 0, position) and not text.endswith(("not ", "n't "), 0, position)
