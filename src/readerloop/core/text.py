"""Comparing and showing text in any script. The functions on words take text that `fold` has folded."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, pairwise
from math import ceil
from typing import Literal
from unicodedata import category, normalize

from readerloop.core.english import STOP_WORDS

_APOSTROPHES = "\u2018\u2019\u201b\u02bc\u2032"
_ACUTE = "\u00b4"  # typed for an apostrophe on many keyboards; NFKC would make it a space and a mark


def fold(text: str) -> str:
    """`text` after NFKC and case folding, with single spaces and straight apostrophes. Accents stay.

    >>> fold("  L’ÉTÉ\\n de  Ｍara ")
    "l'été de mara"
    """
    if text.isascii():
        is_tidy = text.isprintable() and "  " not in text
        return text.lower().strip() if is_tidy else " ".join(text.lower().split())
    # Case folding can take a composed letter apart, so the text is normalised on both sides of it.
    text = normalize("NFKC", normalize("NFKC", text.replace(_ACUTE, "'")).casefold())
    for apostrophe in _APOSTROPHES:
        text = text.replace(apostrophe, "'")
    return " ".join(text.split())


_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    r"""`text` on one line, with whatever could steer a terminal spelled out.

    >>> print(printable("red\x1b[31m\n"))
    red\x1b[31m\n
    """
    return _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def tokens_in(text: str) -> int:
    """A high estimate that needs no tokenizer: 3.4 ASCII characters to a token, and 1.5 bytes of any other script."""
    plain = len(text.encode("ascii", "ignore"))
    return ceil(plain / 3.4 + (len(text.encode("utf-8", "replace")) - plain) / 1.5)


ENDINGS = ("", "s", "es")
"""What may follow a word that is matched whole."""

_ASCII_KEYWORD = re.compile("[a-z]{3,}")
_WITHOUT_SPACES = (  # slow to compile, so left until a text needs it
    "["
    "\u0e00-\u0fff"  # Thai, Lao, Tibetan
    "\u1000-\u109f\ua9e0-\ua9ff\uaa60-\uaa7f"  # Myanmar
    "\u1780-\u17ff\u1950-\u19df\u1a20-\u1aaf"  # Khmer, Tai
    "\u1b00-\u1b7f\ua980-\ua9df\ua000-\ua48f"  # Balinese, Javanese, Yi
    "\u3005-\u312f\u31a0-\u31ff"  # kana, Bopomofo and the marks that repeat a character
    "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"  # Han
    "]"
)
_VARIATION_SELECTOR = re.compile("[\ufe00-\ufe0f\U000e0100-\U000e01ef]")


@lru_cache(maxsize=1 << 15)
def _kind(character: str) -> Literal["letter", "unspaced", "digit", "other"]:
    """Marks count as letters: Devanagari and Thai write vowels with them, and `\\w` would cut their words apart."""
    is_mark = category(character) in ("Mn", "Mc") and not _VARIATION_SELECTOR.match(character)
    if character.isalpha() or is_mark:
        return "unspaced" if not character.isascii() and re.match(_WITHOUT_SPACES, character) else "letter"
    return "digit" if character.isdecimal() else "other"


def keywords(text: str) -> set[str]:
    """Runs of more than 2 letters, less function words. In scripts without spaces, pairs of adjacent characters.

    >>> sorted(keywords("l'été des fantômes")), sorted(keywords("用魔法"))
    (['fantômes', 'été'], ['用魔', '魔法'])
    """
    if text.isascii():
        return set(_ASCII_KEYWORD.findall(text)) - STOP_WORDS
    found: set[str] = set()
    for kind, run in groupby(text, _kind):
        if kind == "unspaced":
            found.update(first + second for first, second in pairwise(run))
        elif kind == "letter" and len(word := "".join(run)) > 2:
            found.add(word)
    return found - STOP_WORDS


def runs_in(text: str) -> Iterator[tuple[int, int, bool]]:
    """The start and end of each run of letters or of digits, and whether it is in a script without spaces."""
    start = 0
    for kind, run in groupby(text, _kind):
        end = start + sum(1 for _ in run)
        if kind != "other":
            yield start, end, kind == "unspaced"
        start = end


def letters_at(text: str, start: int, limit: int) -> str:
    """The run of letters that begins at `start`, cut off at `limit` of them. Scripts without spaces end it."""
    end, stop = start, min(len(text), start + limit)
    while end < stop and _kind(text[end]) == "letter":
        end += 1
    return text[start:end]


def is_boundary(text: str, index: int) -> bool:
    """Whether a word can begin or end just before `text[index]`. In scripts without spaces it can anywhere."""
    if not 0 < index < len(text):
        return True
    return _kind(text[index - 1]) in ("other", "unspaced") or _kind(text[index]) in ("other", "unspaced")


def find_phrase(text: str, phrase: str, *, whole: bool = True) -> Iterator[tuple[int, int]]:
    """The start and end of each place where `phrase` stands: as whole words with one of `ENDINGS`, or just anywhere.

    >>> list(find_phrase("toward two wars", "war")), list(find_phrase("toward", "war", whole=False))
    ([(11, 15)], [(2, 5)])
    """
    start = text.find(phrase)
    while start >= 0:
        end = start + len(phrase)
        if not whole:
            yield start, end
        elif is_boundary(text, start):
            for ending in ENDINGS:
                if text.startswith(ending, end) and is_boundary(text, end + len(ending)):
                    yield start, end + len(ending)
                    break
        start = text.find(phrase, start + 1)
