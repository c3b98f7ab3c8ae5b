"""Splitting a sentence into small statements, and what each is about.

An inference model judges small statements far better than long ones, and only those about the same thing are held
against each other.
"""

import re

from readerloop.checks.prose.lexicon import BONDS, FUNCTION, JOBS, KIN, words
from readerloop.core.english import NUMBER, either

_KIN = rf"(?:step)?{either([*KIN, 'parent', 'child', 'sibling', 'twin'])}"
TIES = f"{_KIN}|{either(BONDS | words('boss colleague partner apprentice teacher rival enemy'))}"
_TOPICS = {
    "family": rf"{_KIN}s?|children|kids|orphan\w*",
    "tie": rf"(?:{TIES})s?|strangers?|never (?:met|seen)|(?:married|engaged) to|dating",
    "marriage": r"husband|wife|married|marry|unmarried|single|widow\w*|divorced|bachelor|wedding|engaged|fianc\w+",
    "age": rf"years?[- ]old|aged?|birthday|teen\w*|young|elderly|old (?:man|woman|lady)|little (?:boy|girl)|toddler"
    rf"|(?:twen|thir|for|fif|six|seven|eigh|nine)ties|(?:is|was|turned) (?:only |just )?{NUMBER}(?=\W*$)",
    "hair": r"hair\w*|blonde?|brunette|redhead|bald\w*|curls|braids?|ponytail",
    "beard": r"beard\w*|clean-shaven|m(?:o?u)stache",
    "eyes": r"(?:blue|green|brown|gr[ae]y|hazel|black|dark|amber|violet)[- ]eye[sd]|eyes (?:are|were|is)",
    "build": r"tall\w*|short(?:est)?(?! \w* ?hair)|thin|slim|slender|skinny|fat|stout|plump|petite"
    r"|tiny|towered|muscular",
    "sex": r"(?:is|was) (?:an? )?(?:[\w-]+ ){0,3}(?:man|woman|boy|girl|male|female)",
    "life": r"dead|died|dies|death|killed|alive|drowned|funeral|buried|grave|passed away",
    "home": r"live[sd]? (?:in|on|at|with|alone|above|by)|born|grew up|raised in|native|hometown|(?:comes?|is|was) from",
    "work": r"works?|worked|job|career|profession|trade|retired|unemployed|student|school|college|occupation|living as"
    rf"|{either(JOBS)}|police|\w*smith|\w{{3,}}(?:ian|ist|keeper)",
    "sight": r"blind|sight\w*|watched|reads?|reading|illiterate",
    "speech": r"mute|deaf|speaks?|spoke|spoken|fluent\w*|language",
    "limbs": r"wheelchair|walks?|ran|runs?|limps?|lame|legs?|paraly[sz]ed|climbed",
    "hand": r"(?:left|right)[- ](?:hand(?:ed)?|arm)|both (?:hands|arms)",
    "means": r"rich\w*|wealth\w*|poor\w*|penniless|fortune|debts?",
    "diet": r"vegetarian|vegan|meat|steak|allergic|eats?|ate|drinks?|drank|alcohol|wine|beer|whiske?y",
    "water": r"swims?|swam|swimm\w+|swum",
}
_PATTERNS = {name: re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE) for name, pattern in _TOPICS.items()}


def topics_of(text: str) -> frozenset[str]:
    """The lasting traits that a text touches on.

    >>> sorted(topics_of("Mara was a tall redhead."))
    ['build', 'hair']
    """
    return frozenset(name for name, pattern in _PATTERNS.items() if pattern.search(text))


def stems_of(text: str, names: tuple[str, ...]) -> frozenset[str]:
    """The rough stems of a text's content words, less these names."""
    content = (
        word.lower() for word in re.findall(r"\w{3,}", text) if word not in names and word.lower() not in FUNCTION
    )
    return frozenset(re.sub(r"(?<=...)(?:ing|ed|es|s|e)$", "", word)[:6] for word in content)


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
