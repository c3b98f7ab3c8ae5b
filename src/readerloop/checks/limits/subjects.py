"""From the subject of a limit to the words that would show it."""

import re
from collections.abc import Iterator
from unicodedata import normalize

from readerloop.checks.limits.inflections import forms_of
from readerloop.core.english import FILLERS
from readerloop.core.text import fold, runs_in

Term = frozenset[str]
"""The forms of one word."""

_PREPOSITIONS = frozenset({"of", "to", "in", "on", "at", "by", "for", "from", "with", "against", "about", "toward"})
_PREPOSITIONS |= {"towards", "involving", "regarding", "between"}
_LINKS = FILLERS | _PREPOSITIONS | {"his", "her", "their", "its", "my", "is", "are", "being", "getting", "that"}
_FRAMING = frozenset(
    """graphic graphically explicit explicitly detailed gratuitous excessive vivid overt onscreen more scene scenes
    mention mentions mentioning description descriptions depiction depictions portrayal portrayals reference references
    content stuff anything theme themes topic topics related storyline storylines subplot subplots""".split()  # noqa: SIM905
)
_LEAD_IN = re.compile(
    r"^(?:no |(?:(?:the )?(?:use of|using|saying) )?the (?:word|phrase|term)s? |use of )"
    r"|\b(?:(?:kind|sort|type|form)s? of|on[- ](?:page|screen)|(?:of )?any (?:kind|sort)|please|thanks)\b|\([^()]*\)"
)
_OR = re.compile(r"\s(?:and/or|and|or|nor|&)\s|[,;/、]")
_MODIFIERS = frozenset({"child", "animal", "pet", "sexual", "domestic", "physical", "emotional", "verbal", "drug"})
"""Before "or", each shares the noun that follows: "child or animal abuse"."""
_INVISIBLE = re.compile("[\xad\u200b-\u200d\u2060\ufe00-\ufe0f\ufeff]")
_CLITIC = re.compile(r"(?<=\w)'(?:s|d|ll|re|ve|m)\b")
_ACCENT = re.compile("[\u0300-\u036f]")
_LIGATURES = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "ł": "l"})
_BRITISH = re.compile(r"(?<=\w{3})our(?=(?:s|ed|ing)?$)")


def plain(text: str) -> str:
    """Folded, with no invisible characters and no possessives. "Won't" stays whole, so that nobody has won."""
    return _CLITIC.sub("", fold(_INVISIBLE.sub("", text))).replace("n't", "nt")


def spelling(word: str) -> str:
    """One spelling for "fiancée" and "fiancee". In a short word the accent is too much of it: "thé" is not "the"."""
    if len(word) > 3 and not word.isascii():
        word = normalize("NFC", _ACCENT.sub("", normalize("NFD", word))).translate(_LIGATURES)
    return _BRITISH.sub("or", word)


def patterns_of(subject: str) -> Iterator[tuple[Term, ...]]:
    """Each set of words that shows the subject, if they stand together."""
    for words in _alternatives(plain(subject)):
        core = _core(words)
        yield tuple(forms_of(word) if word.isascii() else frozenset([word, f"{word}s"]) for word in core)
        if len(core) == 2 and core == words:  # "spider webs" and "spiderwebs"
            yield (forms_of("".join(core)),)


def _words(text: str) -> list[str]:
    return [text[start:end] if unspaced else spelling(text[start:end]) for start, end, unspaced in runs_in(text)]


def _alternatives(subject: str) -> Iterator[list[str]]:
    """Each of a list, with the words that it shares with its neighbours: "harm to children or animals"."""
    parts = [words for part in _OR.split(_LEAD_IN.sub(" ", subject)) if (words := _words(part))]
    shared: list[str] = []
    for words in parts or filter(None, [_words(subject)]):
        if links := [index for index, word in enumerate(words) if word in _PREPOSITIONS]:
            shared = words[: links[-1] + 1]
            yield words
        elif len(words) == 1 and words[0] in _MODIFIERS and len(parts[-1]) > 1 and parts[-1][0] in _MODIFIERS:
            yield words + parts[-1][1:]
        else:
            yield shared + words


def _core(words: list[str]) -> list[str]:
    """Less links and framing, while something is left. A last link is part of the meaning: "hitting on"."""
    content = [word for word in words if word not in _LINKS]
    if not content:
        return words
    core = [word for word in content if word not in _FRAMING] or content
    return [*core, words[-1]] if words[-1] in _PREPOSITIONS else core
