"""Small numbers as prose writes them, and the nouns that measure and do not count."""

from readerloop.checks.prose.book_rules.concordance import any_of
from readerloop.checks.prose.lexicon import words

_SMALL = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen twenty"""
_TENS = {
    word: 10 * at
    for at, word in enumerate(["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"], 2)
}
_ORDINALS = """ground first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
    fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
NUMBERS = {word: at for at, word in enumerate(_SMALL.split(), 1)} | _TENS | {str(n): n for n in range(1, 100)}
ORDINALS = {word: at for at, word in enumerate(_ORDINALS.split())}
NUMBER = rf"(?<![\w,.:-])(?ai:(?:{any_of(_TENS)})-(?:{any_of(_SMALL.split()[:9])})|{any_of(NUMBERS)})\b"
MEASURES = words("""seconds minutes hours days nights weeks months years decades centuries times mornings evenings
    summers winters seasons inches feet yards miles metres meters kilometres paces steps strides blocks pounds dollars
    euros cents shillings degrees hundreds thousands points words lines ways sides ends halves hands fingers eyes
    legs arms cups glasses drinks""")


def value_of(number: str) -> int:
    """
    >>> value_of("Twenty-one"), value_of("12")
    (21, 12)
    """
    return sum(NUMBERS[part] for part in number.lower().split("-"))


def is_countable(noun: str) -> bool:
    is_regular = len(noun) > 3 and noun[-1] == "s" and noun[-2:] not in ("ss", "us")
    return (is_regular or noun.endswith(("men", "children", "people", "sheep", "cattle"))) and noun not in MEASURES
