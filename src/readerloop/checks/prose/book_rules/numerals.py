"""Small numbers as prose writes them, and the nouns that measure and do not count."""

from readerloop.checks.prose.book_rules.concordance import any_of
from readerloop.checks.prose.lexicon import words
from readerloop.core import english

_ONES = [word for word, n in english.NUMBERS.items() if 0 < n < 10]
NUMBERS = {word: n for word, n in english.NUMBERS.items() if n} | {str(n): n for n in range(1, 100)}
ORDINALS = {"ground": 0} | {word: n for word, n in english.ORDINALS.items() if n <= 20}
NUMBER = rf"(?<![\w,.:-])(?ai:(?:{any_of(english.TENS)})-(?:{any_of(_ONES)})|{any_of(NUMBERS)})\b"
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
