"""Where a comment touches an axis, by one of its terms or by a word that only points to it."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from readerloop.comments import axis_words, topic_words
from readerloop.comments.clauses import Clause
from readerloop.comments.lexicon import TERMS, Entry, Lexicon, phrase_of
from readerloop.story import Story

TOPIC, HINT, IN_PHRASE = "topic", "hint", "inside"
_ENDING = re.compile(r"(?<=[a-z]{3})(?:(?<=[^s])s|ie[sd]|ings?|ed|es?|ly|y|i?er|i?ness)\b")
_DOUBLED = re.compile(r"([bdgmnpt])\1\b")
_PAST = re.compile(r"\b(?:was|were|had|did|got|felt|made|came|took|went|said|[a-z]{2,}[a-df-z]ed)\b")
_LONE_WORD = re.compile(r"(?:^|,)\s*([a-z]+)(?:\*|\([a-z|]*\|\))?(?=,|$)")


class Topic(NamedTuple):
    axis: str
    """One of the default axes, whatever the story calls it."""
    end: int
    kind: str
    """A term's tag, or `TOPIC`, `HINT` or `IN_PHRASE`."""
    start: int
    stop: int

    @property
    def is_term(self) -> bool:
        return self.kind in TERMS


class Passage(NamedTuple):
    """A clause word by word. A phrase's tag stands at its first word."""

    clause: Clause
    sentence: int
    stems: list[str]
    tags: list[str]
    topics: list[Topic]
    is_past: bool


def stems_of(text: str) -> list[str]:
    """
    >>> stems_of("stabbing stabbed stabs")
    ['stab', 'stab', 'stab']
    """
    return _DOUBLED.sub(r"\1", _ENDING.sub("", text)).split(" ")


@cache
def _pointers() -> dict[str, dict[str, tuple[int, str]]]:
    """For each stem, the axes that it points to, with the end and how surely."""
    terms = [
        (axis + key[1], " ".join(_LONE_WORD.findall(words)))
        for axis, lists in axis_words.WORDS.items()
        for key, words in lists.items()
    ]
    table: dict[str, dict[str, tuple[int, str]]] = {}
    for kind, lists in ((HINT, list(topic_words.HINTS.items())), (TOPIC, [*terms, *topic_words.TOPICS.items()])):
        for key, words in lists:
            for stem in filter(None, stems_of(" ".join(words.split()))):
                table.setdefault(stem, {})[key[:-1]] = (1 if key[-1] == "+" else -1), kind
    return table


class TopicFinder:
    """Finds the default axes that a story has. Its characters' names and its own words point to none."""

    def __init__(self, story: Story, lexicon: Lexicon) -> None:
        self._defaults = {axis: default for default, axis in lexicon.heirs.items()}
        self._axes, self._pointers = lexicon.heirs, _pointers()
        names = (name for person in story.characters for name in (person.name, *person.aliases))
        self._names = {word for name in names for word in phrase_of(name)}

    def passages(self, parsed: list[list[Clause]], entries: list[Entry], words: list[list[str]]) -> Iterator[Passage]:
        for number, clause in [(number, clause) for number, sentence in enumerate(parsed) for clause in sentence]:
            span = slice(max(clause.start - (clause.opener in "&,;"), 0), clause.stop)  # with its "if" or "but"
            text = " ".join([word for phrase in words[span] for word in phrase])
            passage = Passage(clause, number, stems_of(text), [], [], bool(_PAST.search(text)))
            for entry, phrase in zip(entries[span], words[span], strict=True):
                self._extend(passage, entry, phrase)
            yield passage

    def _extend(self, passage: Passage, entry: Entry, phrase: list[str]) -> None:
        start = len(passage.tags)
        stop = start + len(phrase)
        passage.tags.extend([entry.tag.strip("&,;:.?")] + [""] * (len(phrase) - 1))
        if entry.axis in self._defaults:
            passage.topics.append(Topic(self._defaults[entry.axis], entry.end, entry.tag, start, stop))
        elif not (entry.end or entry.scope or phrase[0] in self._names):
            is_alone = entry.tag == "x" and len(phrase) == 1
            for at in range(start, stop):
                for axis, (end, kind) in self._pointers.get(passage.stems[at], {}).items():
                    if axis in self._axes:
                        passage.topics.append(Topic(axis, end, kind if is_alone else IN_PHRASE, at, at + 1))
