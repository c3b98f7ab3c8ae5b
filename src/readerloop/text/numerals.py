"""Small numbers in English words and in Roman numerals."""

import re

_ONES = "one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = dict(zip(f"{_ONES} {_TEENS} {_TENS}".split(), [*range(1, 20), *range(20, 100, 10)], strict=True))
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}

NUMERAL = (
    rf"(?:(?:{_TENS.replace(' ', '|')})(?:[-_ ](?:{_ONES.replace(' ', '|')}))?|{_TEENS.replace(' ', '|')}"
    rf"|{_ONES.replace(' ', '|')}|(?=[ivxlc])c{{0,3}}(?:x[cl]|l?x{{0,3}})(?:i[xv]|v?i{{0,3}})(?<=[ivxlc]))"
)
"""A pattern, to be matched without regard to case."""


def value_of(numeral: str) -> int:
    """The value of digits, or of what `NUMERAL` matched.

    >>> value_of("007"), value_of("Forty-two"), value_of("XIV")
    (7, 42, 14)
    """
    if numeral.isdecimal():
        return int(numeral)
    words = re.split("[-_ ]", numeral.lower())
    if words[0] in _WORDS:
        return sum(_WORDS[word] for word in words)
    values = [_ROMAN[letter] for letter in words[0]]
    return sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True))
