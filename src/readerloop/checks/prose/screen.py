"""A quick look at a plan's words, to pass over the many plans in which the rules could find no error."""

import re
from collections.abc import Iterable
from string import punctuation
from unicodedata import normalize

from readerloop.checks.prose.cast import parts_of
from readerloop.checks.prose.cues import ENDINGS, SEXED, TIES, TRAITS, Cues
from readerloop.checks.prose.knowledge import Knowledge
from readerloop.checks.prose.lexicon import FUNCTION, OPPOSITES, PEOPLE, SPECIES, words
from readerloop.checks.prose.standing import KEYS
from readerloop.story.vocabulary import term

_WORD = re.compile(r"[^\W_]+")
_SPACES = str.maketrans(dict.fromkeys(punctuation + "‘’“”«»—–…", " "))
_ASCII_SPACES = bytes.maketrans(punctuation.encode(), b" " * len(punctuation))  # several times as quick
_NAME = re.compile(r" (?<=[\w,] )([^\W\d_a-z]\w*)")
_BY_KEY = {
    "age": words("twenties thirties forties fifties sixties seventies eighties elderly teenager"),
    "sex": SEXED,
    "job": PEOPLE | words("teaches teaching"),
    "species": SPECIES,
    **{key: frozenset(table) for key, table in OPPOSITES.items()},
}
_BEFORE_AGE = words("is was now only")
_BARE_AGE = re.compile(r" (?:\d|(?:\w+teen|\w+ty|five|six|seven|eight|nine|ten|eleven|twelve)\b)")


_OPENS_WITH_A_TIE = re.compile(r"(?:,| is| was) [A-Z]\w*['’]s ")  # Jack is Mara's father


class Screen:
    def __init__(self, knowledge: Knowledge) -> None:
        facts, cast = list(knowledge.revised.facts()), knowledge.cast
        keys = {term(fact.key) for fact in facts if fact.kind == "attribute"} - {"eyes", "hair"}
        self._cues = TRAITS.union(
            ENDINGS, _WORD.findall(" ".join(word for key in keys for word in _BY_KEY.get(key, [key])))
        )
        is_unusual = not keys.isdisjoint(KEYS) or not keys <= {*_BY_KEY, *knowledge.own_keys}
        is_unusual |= not keys.isdisjoint({"hometown", "birthplace", "handedness", "age group"})
        self._wider = Cues(knowledge) if is_unusual else None
        forms = {word: form.name for parts, form in cast.forms.items() for word in _WORD.findall(" ".join(parts))}
        self._names = {word: name for word, name in forms.items() if word not in FUNCTION}
        ended = [(word, end) for name, end in knowledge.ends.items() for word in _words_for(name, knowledge)]
        self._ends = sorted(ended, key=lambda each: each[1])

    def may_break(self, scenes: Iterable[tuple[int, str]]) -> bool:
        """Whether any of the scenes, given as chapter and text, is worth reading."""
        if self._wider:
            return any(self._wider.found_in(chapter, normalize("NFC", text)) for chapter, text in scenes)
        return not all(self._is_harmless(chapter, normalize("NFC", text)) for chapter, text in scenes)

    def _is_harmless(self, chapter: int, text: str) -> bool:
        lowered = text.lower()
        spaced = lowered.encode().translate(_ASCII_SPACES).decode() if text.isascii() else lowered.translate(_SPACES)
        said = set(spaced.split())
        named = {self._names[word] for word in self._names.keys() & said}
        if not named:
            return True
        if not said.isdisjoint(self._cues) or any(word in said for word, end in self._ends if end <= chapter):
            return False
        if ("," in text or not said.isdisjoint(_BEFORE_AGE)) and _BARE_AGE.search(lowered):
            return False
        if said.isdisjoint(TIES):
            return True
        others = {name.lower() for name in _NAME.findall(text)} - self._names.keys()
        return len(named) + len(others) < 2 and not _OPENS_WITH_A_TIE.search(text)


def _words_for(name: str, knowledge: Knowledge) -> set[str]:
    """The words of each form of the name, and the kin words that may stand for it."""
    forms = [parts for parts, form in knowledge.cast.forms.items() if form.name == name] or [parts_of(name)]
    return set(_WORD.findall(" ".join(word for parts in forms for word in parts))) - FUNCTION | words(
        "mother father mom mum dad husband wife parents"
    )
