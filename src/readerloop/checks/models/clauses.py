"""Splitting a sentence into small statements, which an inference model judges far better than long ones."""

import re

from readerloop.checks.models.topics import TIES
from readerloop.checks.prose.lexicon import NUMBER

_NAME = r"[A-ZÀ-ÖØ-Þ][\w-]*"
_VERB = r"(?:is|was|has|had|can|cannot|could|never|does|lives|works|loves|hates|speaks|owns|keeps|wears|\w{2,}ed)\b"
_BREAK = re.compile(rf"\s*[;:—]\s*|,? (?:and|but|while|because|though|although|so) (?={_NAME}(?:'s \w+)? {_VERB})")
_MORE = re.compile(rf",? (?:and|but|who) (?={_VERB}(?! (?:man|woman|boy|girl)))")
_WITH = re.compile(r"(.+? (?:is|was) (?:an? |tall|short)[^.]*?),? with (.+)")
_ASIDE = re.compile(rf"({_NAME}), (?:who (?=\w+ )|(?=(?:an?|the|{_NAME}'s) ))([^,]+)(?:,|$)")
_TIE = rf"(?:(?:older|younger|elder|little|big|best|twin|only|new) )?(?:{TIES})"
_LOOK = (
    r"(?:long|short|curly|straight|thick|dark|pale|light|bright"
    r"|blue|green|brown|gr[ae]y|hazel|black|blonde?|red|white|auburn|silver|golden)"
)
_IMPLIED = (
    (re.compile(rf"({_NAME})'s ({_TIE}),? ({_NAME})(?![\w'])"), r"\3 is \1's \2"),
    (re.compile(rf"({_NAME})'s ((?:{_LOOK},? )+(?:hair|eyes))"), r"\1 has \2"),
    (re.compile(rf"({_NAME}) (?:is|was) an? ({NUMBER})[- ]year[- ]old"), r"\1 is \2 years old"),
    (re.compile(rf"(?i:({NUMBER}))-year-old ({_NAME})"), r"\2 is \1 years old"),
    (re.compile(rf"^At (?:the age of )?({NUMBER}), ({_NAME})"), r"\2 is \1 years old"),
)
_STRANGER = re.compile(
    r"(?<! is)(?<! was) (?:an?|the) (?:(?:[a-z-]+,? ){1,2})?(?:man|woman|boy|girl|stranger) with [^,]*"
)
_LONGEST = 400


def clauses_of(sentence: str, names: tuple[str, ...]) -> list[str]:
    """What a sentence says, where `names` are the characters in it.

    >>> clauses_of("Mara is a pilot with red hair and grey eyes.", ("Mara",))
    ['Mara is a pilot.', 'Mara has red hair.', 'Mara has grey eyes.']
    >>> clauses_of("Mara hugged Mara's brother Tam.", ("Mara", "Tam"))
    ["Mara hugged Mara's brother Tam.", "Tam is Mara's brother."]
    """
    text = sentence[:_LONGEST].strip(" .!,")
    asides = []
    if (aside := _ASIDE.search(text)) and aside[1] in names:
        asides = [f"{aside[1]} {'' if ', who ' in aside[0] else 'is '}{aside[2]}"]
        text = text[: aside.end(1)] + text[aside.end() :]
    text = _STRANGER.sub(" someone", text)  # their looks would be taken for the character's
    parts = [small for part in (*_BREAK.split(text), *asides) for small in _predicates(part, names)]
    parts += [match.expand(form) for part in parts for pattern, form in _IMPLIED for match in pattern.finditer(part)]
    return list(dict.fromkeys(f"{part.strip(' ,')}." for part in parts if " " in part.strip()))


def _predicates(clause: str, names: tuple[str, ...]) -> list[str]:
    """One statement for each thing said of the character who opens the clause."""
    subject = clause.partition(" ")[0]
    if subject not in names:
        return [clause]
    if " who " in clause and not re.match(r"\S+ (?:is|was) ", clause):
        return [clause]
    first, *others = _MORE.split(clause)
    parts = []
    for part in (first, *(f"{subject} {other}" for other in others)):
        parts += [match[1], f"{subject} has {match[2]}"] if (match := _WITH.fullmatch(part)) else [part]
    return [small for part in parts for small in _features(part)]


def _features(clause: str) -> list[str]:
    if match := re.fullmatch(r"(\S+ ha[sd]) (.*\b(?:hair|eyes|beard|skin))(?:,? and |, )(.+)", clause):
        return [*_features(f"{match[1]} {match[2]}"), f"{match[1]} {match[3]}"]
    return [clause]
