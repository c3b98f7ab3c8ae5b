"""Closed lists of English words, which every part that reads prose shares."""

import re
from collections.abc import Iterable


def either(options: Iterable[str]) -> str:
    """A pattern for any of these, the longest first."""
    return f"(?:{'|'.join(sorted(options, key=lambda option: (-len(option), option)))})"


_ENGLISH = """
about above after again against all also and any are because been before being below between both but can cannot
could did does doing down during each few for from further had has have having her here hers herself him himself his
how into its itself just may might more most must myself never nor not off once only onto other our ours ourselves
out over own same shall she should some such than that the their theirs them themselves then there these they this
those through too under until upon very was were what when where which while who whom whose why will with within
without would you your yours yourself
"""

_FRENCH = """
afin ainsi alors après aussi aux avaient avait avant avec avoir ceci cela celle celles celui ces cet cette ceux
chaque chez comme contre dans depuis des donc dont elle elles entre est étaient était être eux ils jamais les leur
leurs lorsque lui mais même mes moi mon nos notre nous ont par parce pas pendant plus pour puis quand que quel
quelle qui quoi sans ses soi sont sous sur tes toi tous tout toute toutes très une vers vos votre vous
"""

STOP_WORDS = frozenset((_ENGLISH + _FRENCH).split())
"""Short on purpose: the large published lists drop words like `keys`. A change here changes `theme_fidelity`."""

NEGATIONS = ("not", "no", "never", "without", "impossible")
"""Those that deny the word after them. They are part of the formula of `canon_respect`."""
DENIALS = (
    *NEGATIONS,
    "cannot",
    "neither",
    "nor",
    "nobody",
    "none",
    "nothing",
    "unable",
    "refuse",
    "refuses",
    "refused",
)
"""Every word by which a sentence says that something is not so."""
_NOT_OR_NOBODY = ("not", "never", "nobody", "no one")
VERB_NEGATIONS = (*_NOT_OR_NOBODY, "cannot")
"""Those that a later "without" turns round: "They will not leave without her"."""
CLAUSE_NEGATIONS = (*_NOT_OR_NOBODY, "neither", "nor", "no longer")
"""Those after which the rest of a clause asserts nothing."""

_ONES = "one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBERS = dict(zip(f"zero {_ONES} {_TEENS} {_TENS}".split(), [*range(20), *range(20, 100, 10)], strict=True))
_FIRST_TWELVE = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
ORDINALS: dict[str, int] = {word: n for n, word in enumerate(_FIRST_TWELVE.split(), 1)}
ORDINALS |= {f"{word}th" if n < 20 else f"{word[:-1]}ieth": n for word, n in NUMBERS.items() if n > 12}
TENS: dict[str, int] = {word: n for word, n in NUMBERS.items() if n >= 20}
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}

_ONE_TO_NINE = either(_ONES.split())
_TWENTY_TO_NINETY = either(_TENS.split())
_ONE_TO_NINETEEN = either(f"{_ONES} {_TEENS}".split())
NUMBER = rf"(?:\d{{1,3}}|{_TWENTY_TO_NINETY}(?:[- ]{_ONE_TO_NINE})?|{_ONE_TO_NINETEEN}|zero)\b"
"""A pattern for a count or an age in lower-case prose."""
NUMERAL = (
    rf"(?:{_TWENTY_TO_NINETY}(?:[-_ ]{_ONE_TO_NINE})?|{_ONE_TO_NINETEEN}"
    r"|(?=[ivxlc])c{0,3}(?:x[cl]|l?x{0,3})(?:i[xv]|v?i{0,3})(?<=[ivxlc]))"
)
"""A pattern for the number of a chapter, to be matched without regard to case."""


def as_matched(text: str) -> str:
    """In lower case, with the letters that a pattern reads when it ignores case.

    >>> as_matched("SİX"), as_matched("ſıx")
    ('six', 'six')
    """
    return text.replace("İ", "i").replace("ı", "i").casefold()


def value_of(numeral: str) -> int:
    """The value of digits, or of what `NUMERAL` matched.

    >>> value_of("007"), value_of("Forty-two"), value_of("XIV")
    (7, 42, 14)
    """
    if numeral.isdecimal():
        return int(numeral)
    words = re.split("[-_ ]", as_matched(numeral))
    if words[0] in NUMBERS:
        return sum(NUMBERS[word] for word in words)
    values = [_ROMAN[letter] for letter in words[0]]
    return sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True))


_PLURALS = {"children": "child", "men": "man", "women": "woman", "mice": "mouse", "teeth": "tooth", "feet": "foot"}
_PLURALS |= {"geese": "goose", "people": "person", "lice": "louse", "knives": "knife", "wives": "wife", "lives": "life"}


def noun_stem(word: str) -> str:
    """What the singular and the plural of a lower-case noun share. It is for comparing, and need not be a word.

    >>> [noun_stem(each) for each in ("zombie", "zombies", "wolf", "wolves", "corpse", "corpses")]
    ['zombi', 'zombi', 'wolf', 'wolf', 'corp', 'corp']
    """
    word = _PLURALS.get(word, word)
    if len(word) > 3:
        word = re.sub("(?<=[^aeiou])(?:ies?|y)$", "i", re.sub("(?<=[lra])ves?$", "f", word))
        word = re.sub("(?:(?<=[sxzo])|(?<=[cs]h))es?$", "", word)
    return re.sub("(?<=..[^s])s$", "", word) if len(word) > 3 else word


FILLERS = frozenset(["a", "an", "the", "of", "to", "any", "all", "some"])
"""Words without which a short phrase means the same."""
