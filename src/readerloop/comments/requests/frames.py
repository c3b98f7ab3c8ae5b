"""The notation in which ways of asking are written, and how they are found in a sentence.

Frames are separated by `;`, and are made of words as `sentences` spells them, and of:

    (a|b c|)  a choice, here an optional one     joke*  with or without "s"      kill~  any regular form of the verb
    _         any one word                       ...    up to six words of the same clause
    ^  $      the start and the end of a clause  !(a|b) what may not come next
    >  <      the thing that is meant starts, or ends, here
    @         a name       §  a quotation        #  a number                     =  an arrow

A frame is tried, and compiled, only for a sentence that has the words which it cannot do without.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from typing import NamedTuple, Protocol

from readerloop.core.english import STOP_WORDS

OPENERS = (",", "and", "but", "so", "please", "author", "or", "now", "then", "though", "because")
"""A clause can start after these."""
_CLOSERS = (",", "and", "but", "so", "please", "author", "though", "because", "if", "already", "for", "now", "again")
_ANY = "[^ ,]+ "
_SIGNS = {
    "_": _ANY,
    "...": f"(?:(?!but ){_ANY}){{0,6}}?",
    "^": f"(?:{'|'.join(f'(?<= {word} )' for word in OPENERS)})",
    "$": f"(?=(?:{'|'.join(_CLOSERS)}) )",
    ">": "(?P<after>)",
    "<": "(?P<before>)",
}
_PIECE = re.compile(r"!?\(|[)|]|[^\s()|]+")
_UNMARKED = str.maketrans("()|*~;!", "       ")
_NEEDS = 4
_COMMON = STOP_WORDS | {",", "a", "an", "i", "it", "is", "to", "of", "in", "on", "be", "me", "we", "so", "please"}
_COMMON |= {"no", "not", "never", "dont", "more", "too", "you", "want", "the", "@"}

VOCABULARY: set[str] = set()
"""The words of all frames. One of them is no name, even with a capital."""


class Line(Protocol):
    line: str
    """Words with a space on each side."""
    possible: int
    """From `search_of`."""
    hits: dict[int, list["Hit"]]
    """What has been found so far."""


class Hit(NamedTuple):
    """Where a frame matched, and where it has `>` and `<`, as places among the sentence's words."""

    start: int
    stop: int
    after: int | None = None
    before: int | None = None


def words_of(listing: str) -> frozenset[str]:
    """A list of single words, which may end as in a frame.

    >>> sorted(words_of("joke* drop~"))
    ['drop', 'dropped', 'dropping', 'drops', 'joke', 'jokes']
    """
    words = frozenset(form for word in listing.split() for form in _forms(word))
    VOCABULARY.update(words)
    return words


def any_of(listing: str) -> str:
    """The choice of any word of a list, to stand in a frame."""
    return f"({'|'.join(listing.split())})"


@cache
def _forms(word: str) -> list[str]:
    base = word[:-1]
    if word[-1] not in "*~":
        return [word]
    ends_in_y = base[-1] == "y" and base[-2] not in "aeou"
    stem = base[:-1] + "i" if ends_in_y else base
    forms = [base, stem + ("es" if ends_in_y or base.endswith(("s", "x", "ch", "sh")) else "s")]
    if word[-1] == "~":
        doubled = base[-1] if re.fullmatch("[^aeiou]*[aeiou][^aeiouwxy]", base) else ""
        forms += [stem.removesuffix("e") + doubled + "ed", base.removesuffix("e") + doubled + "ing"]
    return forms


def _choice(pieces: Iterator[str]) -> tuple[str, list[frozenset[str]]]:
    """The pattern up to the closing bracket, and sets of words of which a match has one each."""
    patterns = [""]
    needs: list[list[frozenset[str]]] = [[]]
    for piece in pieces:
        if piece == ")":
            break
        if piece == "|":
            patterns.append("")
            needs.append([])
        elif piece in _SIGNS:
            patterns[-1] += _SIGNS[piece]
        elif piece == "!(":
            patterns[-1] += f"(?!{_choice(pieces)[0]})"
        elif piece == "(":
            inner, needed = _choice(pieces)
            patterns[-1] += f"(?:{inner})"
            needs[-1] += needed
        else:
            forms = _forms(piece)
            patterns[-1] += f"(?:{'|'.join(forms)}) " if len(forms) > 1 else f"{piece} "
            needs[-1].append(frozenset(forms))
    if len(needs) == 1:
        return patterns[0], needs[0]
    return "|".join(patterns), [frozenset().union(*map(_rarest, needs))] if all(needs) else []


def _rarest(needs: list[frozenset[str]]) -> frozenset[str]:
    return needs[0] if len(needs) == 1 else min(needs, key=lambda words: len(words & _COMMON))


class _Frame:
    def __init__(self, text: str) -> None:
        self._source, needs = _choice(iter(_PIECE.findall(text)))
        self.needs = sorted(needs, key=lambda words: len(words & _COMMON))[:_NEEDS]

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(f" (?=({self._source}))")


class _Index:
    """Which frames a set of words may hold. Each frame has one bit in each of `_NEEDS` stretches of an integer."""

    def __init__(self, listings: list[str]) -> None:
        self.frames = [_Frame(listing) for listing in listings]
        self._met: dict[str, int] = {}
        self._needless = 0
        for number, frame in enumerate(self.frames):
            for need in range(_NEEDS):
                bit = 1 << (need * len(listings) + number)
                self._needless |= 0 if need < len(frame.needs) else bit
                for word in frame.needs[need] if need < len(frame.needs) else ():
                    self._met[word] = self._met.get(word, 0) | bit

    def possible(self, words: Iterable[str]) -> int:
        met, width = self._needless, len(self.frames)
        for word in words:
            met |= self._met.get(word, 0)
        possible = met
        for need in range(1, _NEEDS):
            possible &= met >> need * width
        return possible


_LISTINGS: list[str] = []


@lru_cache(maxsize=1)
def _index(count: int) -> _Index:
    return _Index(_LISTINGS[:count])


Search = tuple[int, dict[int, list[Hit]]]


def search_of(line: str) -> Search:
    """A bit for each frame that has the words it needs in this line, and a place for what they find."""
    return _index(len(_LISTINGS)).possible(line.split(" ")), {}


class Frames:
    """Ways of saying one thing."""

    def __init__(self, listing: str) -> None:
        own = [text for text in listing.split(";") if text.strip()]
        self._bits = ((1 << len(own)) - 1) << len(_LISTINGS)
        _LISTINGS.extend(own)
        VOCABULARY.update(listing.translate(_UNMARKED).split())

    def find(self, sentence: Line) -> Sequence[Hit]:
        """Every match, from left to right and the longest first."""
        if not (bits := sentence.possible & self._bits):
            return ()
        if (hits := sentence.hits.get(bits)) is None:
            hits = sentence.hits[bits] = _hits(sentence.line, bits)
        return hits

    def within(self, sentence: Line, start: int, stop: int) -> bool:
        """Whether a match starts among these words."""
        return any(start <= hit.start < stop for hit in self.find(sentence))


def _hits(line: str, bits: int) -> list[Hit]:
    frames = _index(len(_LISTINGS)).frames
    hits: set[Hit] = set()
    while bits:
        number = bits.bit_length() - 1
        bits ^= 1 << number
        pattern = frames[number].pattern
        match = pattern.search(line)
        while match:
            hits.add(_hit(match))
            match = pattern.search(line, match.end())
    if len(hits) < 2:
        return list(hits)
    return sorted(hits, key=lambda hit: (hit.start, -hit.stop, -(hit.after or 0), -(hit.before or 0)))


def _hit(match: re.Match[str]) -> Hit:
    count, groups = match.string.count, match.re.groupindex
    start, stop = match.span(1)
    after = match.start("after") if "after" in groups else -1
    before = match.start("before") if "before" in groups else -1
    return Hit(
        count(" ", 1, start),
        count(" ", 1, stop),
        count(" ", 1, after) if after >= 0 else None,
        count(" ", 1, before) if before >= 0 else None,
    )
