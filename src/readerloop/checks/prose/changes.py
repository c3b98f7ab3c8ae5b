"""Changes that excuse a difference: those that dated canon declares, and those that prose tells of."""

import math
import re

from readerloop.checks.prose.cast import parts_of
from readerloop.checks.prose.claims import ADVERBS, WHO, compiled, is_asserted
from readerloop.checks.prose.lexicon import FUNCTION
from readerloop.checks.prose.mentions import Marked
from readerloop.core.english import NUMBER, NUMBERS, either
from readerloop.story import Fact

_RETURN = (
    rf"{WHO}{ADVERBS} (?:(?:is|was|has been|turns out|proves|comes back)(?: \w+){{0,3}} (?:alive|rebuilt|survived)"
    r"|(?:has |had )?surviv(?:ed|es)|(?:has )?return(?:s|ed)(?! (?:the|an?|in (?:a |@\S+ )?(?:dream|memor))\b| @))",
    rf"\b(?:rebuil[dt]s?|revive[sd]?|resurrect(?:s|ed)?) {WHO}",
    rf"\b(?:finds?|found) {WHO} alive",
)
_BECOMES = r"(?:is|becomes?|became|turns?|turned|grows|grew|(?:\w+ ){1,3}(?:as|into|to be))"
_PASSAGE = (
    rf"\b(?:(?P<n>{NUMBER}|a) )?(?P<unit>years?|decades?|winters|summers) "
    r"(?:later|after|(?:had )?(?:passed|went by|gone by))"
)
_LOOKS = r"@(\d+)'s (?:[\w-]+,? ){0,3}(?:hair|eyes|curls|locks|braids?)\b"
_ALTERS = r"\b(?:dye|wig|henna|lenses|contacts|bleach|tint|colou?red)"


def declares(sentence: Marked, fact: Fact) -> bool:
    """Whether a sentence of canon states the change, in words from which the rules may take no fact."""
    text = sentence.text
    patterns: tuple[str, ...]
    if fact.kind == "status":
        patterns = _RETURN if fact.value == "alive" else ()
    elif fact.kind == "relation":
        names = {mention.name for mention in sentence.mentions}
        found = re.search(rf"\b{re.escape(fact.key)}s?\b", text)
        return bool(found and {fact.entity, fact.value} <= names and is_asserted(text, found.start()))
    elif said := set(parts_of(fact.value)) - FUNCTION:
        value, key = either(map(re.escape, said)), re.escape(fact.key)
        patterns = (
            rf"@(?P<who>\d+)\b[^@]*\b(?:{value} (?:\w+ )?{key}|{key} (?:\w+ ){{0,3}}{value})\b",
            rf"{WHO}{ADVERBS} {_BECOMES} (?:an? |the )?(?:\w+ )?{value}\b",
        )[: 1 if fact.key in ("eyes", "hair") else 2]
    else:
        return False
    return any(
        sentence.mentions[int(found["who"])].name == fact.entity and is_asserted(text, found.end())
        for pattern in patterns
        for found in re.finditer(pattern, text)
    )


def years_in(narration: str) -> float:
    """How many years the sentence lets pass. With no number, any may have.

    >>> years_in("Twenty-two years later she left."), years_in("Years passed."), years_in("She left.")
    (22, inf, 0)
    """
    text = narration.lower()
    has_unit = "year" in text or "decade" in text or "winters" in text or "summers" in text
    if not has_unit or not (found := compiled(_PASSAGE).search(text)):
        return 0
    if not found["n"] and found["unit"].endswith("s"):
        return math.inf
    count = sum(int(part) if part.isdecimal() else NUMBERS.get(part, 1) for part in re.split("[- ]", found["n"] or "a"))
    return count * (10 if found["unit"].startswith("decade") else 1)


def altered(sentence: Marked) -> list[str]:
    """Whose looks a sentence about dye or lenses changes: their owner's, or else those of whoever uses it."""
    text, mentions = sentence.text, sentence.mentions
    owners = [mentions[int(index)].name for index in compiled(_LOOKS).findall(text)]
    if owners and all(owners):
        return list(filter(None, owners))
    cue = compiled(_ALTERS).search(text)
    before = [mentions[int(index)].name for index in re.findall(r"@(\d+)", text[: cue.start()] if cue else "")]
    return list(filter(None, before))[-1:] or [mention.name for mention in mentions if mention.name]
