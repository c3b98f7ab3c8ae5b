"""The phrases that one story's comments are searched for, and the tag of each."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from readerloop.comments import axis_words, operator_words, voice_words
from readerloop.comments.reading import MILD, STRONG
from readerloop.comments.tokens import DURATION, tokenise
from readerloop.story import Story

Phrase = tuple[str, ...]
TERMS = frozenset("TUPQFCIW")
"""The tags of words that name an end of an axis."""


class Entry(NamedTuple):
    """What a phrase means. One with no tag takes no part in the grammar."""

    tag: str = ""
    axis: str = ""
    end: int = 0
    strength: float = 0.0
    scope: str | None = None
    chapters: int | None = None
    irony: float = 0.0
    role: str = ""
    """Its role in `voice`, where that is not its tag."""
    use: str = ""
    """For a term: "idiom" for a fault of several words, or the list of `voice_words` that has it."""


_UNKNOWN, _SILENT, _UP, _DOWN = Entry("x"), Entry(), Entry("u"), Entry("y")
_NAME = Entry("x", role="S")
_CHOICE = re.compile(r"\(([^()]*\|[^()]*)\)")
_PLACES = ("at", "in", "during", "on", "for", "around", "inside", "within", "when at", "when in")
_STRETCHES = ("chapter", "chapters", "scene", "scenes", "parts", "sections", "bits", "arc", "episodes", "ones")
_OPERATOR_ENDS = {"m": 1, "a": 1, "k": 1, "w": 1, "l": -1, "t": -1, "Z": -1, "c": -1, "o": -1}


def phrases(listing: str) -> Iterator[Phrase]:
    """Every phrase of a word list. A backslash stands for a comma.

    >>> sorted(phrases("slow (it|) down, joke*"))
    [('joke',), ('jokes',), ('slow', 'down'), ('slow', 'it', 'down')]
    """
    pending = listing.replace("*", "(s|)").split(",")
    while pending:
        text = pending.pop()
        if choice := _CHOICE.search(text):
            pending += [text[: choice.start()] + option + text[choice.end() :] for option in choice[1].split("|")]
        elif words := text.replace("\\", ",").split():
            yield tuple(words) if text.isascii() else tuple(tokenise(text))


@cache
def _operators() -> dict[Phrase, Entry]:
    lists = [
        (operator_words.SILENT, _SILENT),
        (operator_words.MILD_WORDS, Entry(strength=MILD)),
        (operator_words.STRONG_WORDS, Entry(strength=STRONG)),
        *((words, Entry(tag)) for tag, words in operator_words.OPERATORS.items()),
        *((words, Entry(tag, strength=STRONG)) for tag, words in operator_words.STRONG_OPERATORS.items()),
    ]
    table = {phrase: entry for words, entry in lists for phrase in phrases(words)}
    for irony, words in operator_words.IRONY.items():
        for phrase in phrases(words):
            table[phrase] = Entry("p" if phrase[0] == "oh" else "", irony=irony)
    for role, words in voice_words.ROLES.items():
        for phrase in phrases(words):
            table[phrase] = table.get(phrase, _UNKNOWN)._replace(role=role)
    return table


@cache
def _uses() -> dict[Phrase, str]:
    lists = {
        "everyday": voice_words.EVERYDAY,
        "cheer": voice_words.CHEERS,
        "moving": voice_words.MOVING,
        "mood": voice_words.MOODS,
    }
    return {phrase: use for use, words in lists.items() for phrase in phrases(words)}


@cache
def _terms(default_axis: str, axis: str) -> dict[Phrase, Entry]:
    entries = [
        (words, Entry(key[0], axis, 1 if key[1] == "+" else -1))
        for key, words in axis_words.WORDS[default_axis].items()
    ]
    table = {phrase: entry for words, entry in entries for phrase in phrases(words)}
    idioms = {phrase: "idiom" for phrase, entry in table.items() if entry.tag == "F" and len(phrase) > 1}
    return table | {
        phrase: table[phrase]._replace(use=use) for phrase, use in (idioms | _uses()).items() if phrase in table
    }


def phrase_of(text: str) -> Phrase:
    """An author's name or words as they would stand in a comment."""
    return tuple(token for token in tokenise(text) if token not in ("the", ".", "!", "?"))


def _inflected(phrase: Phrase) -> set[Phrase]:
    *head, last = phrase
    forms = {last, last + "s", last + "es"}
    if len(last) > 3:
        forms |= {last.removesuffix("s"), re.sub("y$", "ies", last), re.sub("ies$", "y", last)}
    return {(*head, form) for form in forms} | {("".join(phrase),)}


class Lexicon:
    """The built-in words, with the story's own laid over them."""

    def __init__(self, story: Story) -> None:
        self._table = dict(_operators())
        names = {phrase_of(axis): axis for axis in story.axis_specs}
        for default, others in axis_words.OTHER_NAMES.items():
            heirs = [names[name] for name in [(default,), *sorted(phrases(others))] if name in names]
            self._table |= _terms(default, heirs[0] if heirs else "")
        for person in story.characters:
            for called in (person.name, *person.aliases):
                self._learn_name(phrase_of(called))
        for name, axis in names.items():
            if name and self._table.get(name, _SILENT).axis != axis:
                self._add(name, Entry("T", axis, 1))
        for axis, spec in story.axis_specs.items():
            for end, listed in ((1, spec.more), (-1, spec.less)):
                for words in listed:
                    self._learn(phrase_of(words), axis, end)
        for context in story.contexts:
            self._learn_context(context)
        self._longest = _longest_by_start(self._table)
        self.words = {
            word for phrase, entry in self._table.items() if entry.tag != "x" or not entry.role for word in phrase
        }
        self._singles = {phrase[0]: entry for phrase, entry in self._table.items() if len(phrase) == 1}

    def entries(self, tokens: list[str]) -> list[Entry]:
        """The meaning of each phrase of `tokens`, taking the longest at each place."""
        tokens = [token for token in tokens if token != "the"]
        found, index, count = [], 0, len(tokens)
        tokens.append("")
        while index < count:
            token, entry = tokens[index], None
            length = self._longest.get((token, tokens[index + 1]), 1)
            while length > 1 and not (entry := self._table.get(tuple(tokens[index : index + length]))):
                length -= 1
            found.append(entry or self._singles.get(token) or _unlisted(token))
            index += length
        return found

    def _add(self, phrase: Phrase, entry: Entry) -> None:
        for form in _inflected(phrase):
            if form == phrase or _operators().get(form, _UNKNOWN).tag == "x":
                self._table[form] = entry

    def _learn(self, phrase: Phrase, axis: str, end: int) -> None:
        """Take in a word for one end of an axis ("gory"), or a request or complaint ("more jokes", "too jokey")."""
        if not phrase:
            return
        known = self._table.get(phrase, _SILENT)
        if known.axis == axis and (known.end == end or known.tag == "F"):
            return
        if known.tag in TERMS:
            self._add(phrase, Entry("W" if known.tag in "TUP" and known.axis == axis else known.tag, axis, end))
            return
        for length in range(min(len(phrase) - 1, 3), 0, -1):
            lead = phrase[:length]
            sign = 1 if lead == ("not", "enough") else _OPERATOR_ENDS.get(self._table.get(lead, _SILENT).tag)
            if sign:
                core = phrase[length:]
                usual = self._table.get(core, _SILENT)
                if (usual.axis, usual.end) == (axis, end * sign):
                    return
                if usual.tag not in ("", "x", *TERMS):
                    break
                self._add(core, Entry(usual.tag if usual.tag in TERMS else "T", axis, end * sign))
                return
        self._add(phrase, Entry("W", axis, end))

    def _learn_name(self, name: Phrase) -> None:
        """A character called Hope, or Hope Adair, is no axis. "Too grim" is about one even if somebody is Grim."""
        known = self._table.get(name, _SILENT)
        if known.tag in ("Q", "F"):
            self._table["too", *name] = known._replace(tag="F", use="")
        if name and (known.tag in TERMS or name not in self._table):
            self._table[name] = _NAME
        if name and self._table.get(name[:1], _UNKNOWN).tag in ("T", "U", "x"):
            self._table[name[:1]] = _NAME

    def _learn_context(self, context: str) -> None:
        if not (name := phrase_of(context)):
            return
        entry = Entry(scope=context, role="D")
        for form in _inflected(name):
            placed = [(*place.split(), *form) for place in _PLACES]
            # A context that is also a word of an axis, such as "battle", is a scope only after "in" and the like.
            for start in placed if self._table.get(form, _UNKNOWN).tag != "x" else [form, *placed]:
                self._table[start] = entry
                self._table |= {(*start, stretch): entry for stretch in _STRETCHES}


def _longest_by_start(table: Mapping[Phrase, Entry]) -> dict[Phrase, int]:
    return {phrase[:2]: len(phrase) for phrase in sorted(table, key=len) if len(phrase) > 1}


def _unlisted(token: str) -> Entry:
    first = token[0]
    if first == DURATION:
        return Entry(chapters=int(token[1:]))
    if first in "+-" and token.strip("+-0."):
        return _UP if first == "+" else _DOWN
    return _SILENT if len(token) == 1 and not token.isdigit() else _UNKNOWN
