"""What a statement is about, so that only statements about the same thing are held against each other."""

import re

from readerloop.checks.prose.lexicon import BONDS, FUNCTION, JOBS, KIN, NUMBER, either, words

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
