"""Whether a status in an author's own words is a death, and in which chapter it comes."""

import re
from functools import lru_cache

from readerloop.core.english import NUMBER, NUMBERS

_DIED = (
    r"(?:dead|deceased|die[sd]|perishe[sd]|passed(?: away| on)|slain|late(?=$)|kia|k\.i\.a|rip|r\.i\.p|lost at sea"
    r"|no longer (?:alive|living)|not alive|(?:shot|stabbed|burned|burnt|beaten|starved|frozen|froze|bled|crushed|fell)"
    r" (?:dead|to (?:his |her |their )?death)|(?:committed )?suicide|killed (?:him|her)self|drowns|cremated)"
)
_DONE_TO = r"(?:killed|murdered|executed|drowned|hanged|beheaded|assassinated|strangled|martyred)"
_CIRCUMSTANCE = (
    r"(?:in|at|on|by|of|off|from|for|since|as|before|after|during|when|while|with|and|prior|last|long|years|young|ch"
    rf"|chapter|pre|(?!\w+thing)\w{{3,}}ing|\d{{4}}|(?:{NUMBER}|an?) (?:year|month|week|day|decade|winter|summer)s?)\b"
)
_DEATH = (
    r"(?:(?:he|she|is|was|has|been|now|long|already|recently|confirmed|found|gets)[ -])*"
    rf"(?:{_DIED}|{_DONE_TO})(?:$|[,.;:(!]| [^\w\s]| {_CIRCUMSTANCE})"
)
_NO_END = (
    r"\?|\b(?:presum|believ|suppos|alleg|apparent|rumou?r|official|fake|feign|ghost|spirit|undead|vampire|zombie"
    r"|reviv|resurrect|reanimat|surviv|return|haunt)|\b(?:or|thought|actually|really|secretly|back|alive|debt|work"
    r"|paperwork|grief|inside|self-defen[cs]e|killed for|feet)\b"
)
_UNDATED = (
    r"\b(?:(?:act|part|book|volume) (?:\d+|[ivx]+|one|two|three)|later|eventually|midpoint|midway|halfway|climax"
    r"|finale|epilogue|(?:the|story's) end(?! of (?!the (?:book|story|novel)))|(?:last|final) chapter)\b"
)
_CHAPTER = (
    rf"(?P<before>before |prior to )?\b(?:chapter|chap|ch|scene|episode|ep)\.? ?#?(?P<number>\d{{1,5}}\b|{NUMBER})"
)
_UNTIL_THEN = r"^(?:alive|living)\W+(?:(?:but|then) )?(?=.*\b(?:ch|scene|episode))"


def chapter_named(text: str) -> int | None:
    """The chapter that a phrase in lower case names.

    >>> chapter_named("died in ch. 3"), chapter_named("before chapter one"), chapter_named("died in 1987")
    (3, 0, None)
    """
    found = re.search(_CHAPTER, text)
    if not found:
        return None
    number = sum(int(word) if word.isdecimal() else NUMBERS[word] for word in re.split("[- ]", found["number"]))
    return max(0, number - bool(found["before"]))


def is_undated(text: str) -> bool:
    """Whether the phrase puts something inside the story, but in no chapter."""
    return chapter_named(text) is None and bool(re.search(_UNDATED, text))


@lru_cache(maxsize=4096)
def is_death(status: str) -> bool:
    """Whether a status in lower case says for certain that someone is dead, from the start or from a chapter.

    >>> [is_death(each) for each in ("drowned", "killed in chapter 2", "presumed dead", "killed her father")]
    [True, True, False, False]
    """
    status = re.sub(r"^until\b", "dead in", re.sub(_UNTIL_THEN, "", status))
    found = re.match(_DEATH, status)
    if not found or re.search(_NO_END, re.sub(r"^no(?:t| longer) alive", "", status)) or is_undated(status):
        return False
    return not re.match(r"dies |drowns |gets ", status) or chapter_named(status) is not None
