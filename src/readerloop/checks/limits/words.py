"""The check by words: a limit is broken where its words, in any form and order, stand close together in a sentence."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from readerloop.checks.limits.records import QUOTED, Breach
from readerloop.checks.limits.subjects import Term, patterns_of, plain, spelling
from readerloop.core.english import STOP_WORDS
from readerloop.core.text import runs_in

_BETWEEN, _CONTENT_BETWEEN = 7, 2
"""How many other words may stand among a subject's words, and how many of those may be more than function words."""
_SENTENCE_END = re.compile(
    r"""(?<!\bMr)(?<!\bMrs)(?<!\bMs)(?<!\bDr)(?<!\bSt)[.!?;]["'”’»)*_]{0,4}\s|[。！？]|\n[ \t\r]*\n"""
)
_HYPHEN = re.compile("[-\u2010] ?")
_HANGUL = re.compile("[\uac00-\ud7a3]")  # Korean joins its particles to the noun
_GAP = re.compile(r"(?<=[^\x00-\u0dff]) (?=[^\x00-\u0dff])")


class _Word(NamedTuple):
    offset: int
    is_content: bool
    terms: set[Term]


def breaches_by_words(text: str, limits: Iterable[str]) -> list[Breach]:
    """One for each limit and sentence, in the order of the text.

    >>> [each.limit for each in breaches_by_words("Rather late, the car crashed.", ["rats", "car crashes"])]
    ['car crashes']
    """
    index, breaches, line = _Index(limits), [], 1
    for start, end in pairwise([0, *(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]):
        sentence = text[start:end]
        folded = plain(sentence)
        for limit, offset in index.found_in(folded).items():
            first, last = _passage(sentence, offset * len(sentence) // len(folded))
            breaches.append(Breach(limit, sentence[first:last].rstrip(), line + sentence.count("\n", 0, first)))
        line += sentence.count("\n")
    return breaches


def _passage(sentence: str, near: int) -> tuple[int, int]:
    first = 0 if len(sentence) <= QUOTED else max(0, near - QUOTED // 3)
    shown = sentence[first : first + QUOTED]
    return first + len(shown) - len(shown.lstrip()), first + QUOTED


class _Index:
    """The limits by their words, so that a word of the text costs one look-up however many limits there are."""

    def __init__(self, limits: Iterable[str]) -> None:
        patterns = {limit: list(patterns_of(limit)) for limit in limits}
        self._signs = {limit: plain(limit) for limit, found in patterns.items() if not found and plain(limit)}
        """Subjects with no word in them, such as an emoji."""
        uses = Counter(term for found in patterns.values() for pattern in found for term in pattern)
        self._terms: dict[str, set[Term]] = defaultdict(set)
        for term in uses:
            for form in term:
                self._terms[form].add(term)
        self._by_rarest: dict[Term, list[tuple[str, tuple[Term, ...]]]] = defaultdict(list)
        for limit, found in patterns.items():
            for pattern in found:
                self._by_rarest[min(pattern, key=uses.__getitem__)].append((limit, pattern))
        self._lengths = {len(form) for form in self._terms if not form.isascii()}

    def found_in(self, sentence: str) -> dict[str, int]:
        """Each limit that a plain sentence breaks, and where."""
        found = {limit: sentence.find(sign) for limit, sign in self._signs.items() if sign in sentence}
        words = list(self._words(sentence))
        for place, word in enumerate(words):
            for term in word.terms:
                for limit, pattern in self._by_rarest.get(term, ()):
                    if limit not in found and _stands_around(pattern, words, place):
                        found[limit] = word.offset
        return dict(sorted(found.items(), key=lambda pair: (pair[1], pair[0])))

    def _words(self, sentence: str) -> Iterator[_Word]:
        before, ended = "", 0
        for start, end, unspaced in runs_in(sentence):
            if unspaced or _HANGUL.match(sentence, start):
                yield from self._characters(sentence, start, end)
                continue
            word = sentence[start:end]
            forms = [word, before + word] if _HYPHEN.fullmatch(sentence, ended, start) else [word]
            terms = {term for form in forms for term in self._terms.get(spelling(form), ())}
            yield _Word(start, len(word) > 2 and word not in STOP_WORDS, terms)
            before, ended = word, end

    def _characters(self, sentence: str, start: int, end: int) -> Iterator[_Word]:
        """Without spaces a word may begin anywhere, and may run on over a line break."""
        longest = max(self._lengths, default=0)
        for offset in range(start, end):
            ahead = _GAP.sub("", sentence[offset : offset + 2 * longest])
            terms = {term for length in self._lengths for term in self._terms.get(ahead[:length], ())}
            yield _Word(offset, False, terms)


def _stands_around(pattern: tuple[Term, ...], words: list[_Word], place: int) -> bool:
    reach = len(pattern) + _BETWEEN
    starts = range(max(0, place - reach + 1), place + 1)
    return any(_opens(pattern, words[start : start + reach]) for start in starts if words[start].terms)


def _opens(pattern: tuple[Term, ...], words: list[_Word]) -> bool:
    missing, others = list(pattern), 0
    for word in words:
        if term := next((term for term in missing if term in word.terms), None):
            missing.remove(term)
        else:
            others += word.is_content
        if not missing or others > _CONTENT_BETWEEN:
            break
    return not missing
