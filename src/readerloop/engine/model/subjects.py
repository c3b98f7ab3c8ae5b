"""When two wishes are about the same thing, and when a limit takes in something else."""

import re
from collections.abc import Iterator
from functools import lru_cache

from readerloop.core.english import FILLERS, noun_stem
from readerloop.core.text import fold

Words = tuple[str, ...]


def words_of(phrase: str) -> Words:
    """What two wordings of one subject share. The order counts: who hits whom is not the same.

    >>> words_of("Animal deaths") == words_of("the death of an animal") != words_of("deaths")
    True
    """
    turned = " ".join(reversed(fold(phrase).replace("'s ", " ").split(" of ")))
    words = re.split(r"[\s,.;:!?\"“”()/_-]+", turned)
    return tuple(noun_stem(word) for word in words if word and word not in FILLERS) or tuple(words)


words_of_authors = lru_cache(maxsize=8192)(words_of)
"""For the story's own text. A reader's words are never cached."""


class SubjectIndex:
    """Subjects by their words, so that a look-up does not grow with their number."""

    def __init__(self) -> None:
        self._by_word: dict[str, dict[tuple[str, frozenset[str]], None]] = {}

    def add(self, words: Words, subject: str) -> None:
        for word in words:
            self._by_word.setdefault(word, {})[subject, frozenset(words)] = None

    def within(self, words: Words) -> Iterator[str]:
        """Those whose words are all among these, as "spiders" in "giant spiders"."""
        return (subject for subject, own in self._sharing(words) if own.issubset(words))

    def near(self, words: Words) -> Iterator[str]:
        """Those too that have all of these words, and more."""
        return (subject for subject, own in self._sharing(words) if own.issubset(words) or own.issuperset(words))

    def _sharing(self, words: Words) -> Iterator[tuple[str, frozenset[str]]]:
        return (entry for word in words for entry in self._by_word.get(word, {}))
