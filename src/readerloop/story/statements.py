"""Looking up names in the plain sentences of canon."""

import re
from collections import defaultdict
from collections.abc import Iterable

from readerloop.core.text import fold
from readerloop.story.parts import CanonEntry

_UNSPACED = r"\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_WORDS = rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+"  # slow to compile, so left until a text needs it
_NEGATION = re.compile(r"\b(?:not|no|never|cannot)\b|n't\b")


def _spaced(text: str) -> str:
    """The words of `text`, each between spaces. In scripts without spaces, a character is a word."""
    found = re.findall(r"\w+" if text.isascii() else _WORDS, text)
    return f" {' '.join(found)} "


class Statements:
    """An index from each word to the sentences that hold it, so that a look-up does not read all of canon."""

    def __init__(self, entries: Iterable[CanonEntry]) -> None:
        self._by_word: dict[str, list[tuple[str, int, bool]]] = defaultdict(list)
        for entry in entries:
            folded = fold(entry.statement)
            sentence = (_spaced(folded), entry.since or 0, bool(_NEGATION.search(folded)))
            for word in set(sentence[0].split()):
                self._by_word[word].append(sentence)

    def mention(self, name: str) -> bool:
        """Whether any sentence has this folded name."""
        return any(True for _ in self._holding([name]))

    def affirm(self, phrases: list[str], chapter: int) -> bool:
        """Whether one sentence that holds by `chapter` has all these folded phrases, and no negation."""
        return any(since <= chapter and not negated for since, negated in self._holding(phrases))

    def _holding(self, phrases: list[str]) -> Iterable[tuple[int, bool]]:
        wanted = [_spaced(phrase) for phrase in phrases]
        lists = (self._by_word.get(word, []) for phrase in wanted for word in phrase.split())
        for text, since, negated in min(lists, key=len, default=[]):
            if all(phrase in text for phrase in wanted):
                yield since, negated
