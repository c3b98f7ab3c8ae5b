"""A quick look at a plan's words, to pass over the many plans in which the rules could find no error."""

import re
from collections.abc import Iterable
from string import punctuation
from unicodedata import normalize

from readerloop.checks.prose.ages import GROUPS, STAGES
from readerloop.checks.prose.cast import parts_of
from readerloop.checks.prose.circumstances import KEYS
from readerloop.checks.prose.knowledge import Knowledge
from readerloop.checks.prose.lexicon import BONDS, FUNCTION, JOBS, KIN, OPPOSITES, PEOPLE, SPECIES, words
from readerloop.core.english import NUMBER, NUMBERS
from readerloop.story.vocabulary import term

_ENDINGS = words(
    "die died dies dead deceased kills killed slain slew murdered perishes perished passed breathes breathed destroys"
    " destroyed executed"
)
_TRAITS = words(
    "eyes eyed irises gaze hair haired curls locks braid braids plait plaits tresses ponytail pigtails ringlets blond"
    " blonde brunette redhead aged birthday year years turns turned born"
)
_TIES = frozenset([*KIN, *BONDS, *words("married twins siblings brothers sisters cousins engaged dating never")])
_SEXED = words("man woman boy girl gentleman lady himself herself head throat shoulders breath lip lips arms teeth")

_WORD = re.compile(r"\w+")
_MARKUP = re.compile("[*_`\\\\<[\r\xad\ufeffʼ]")  # taking it out may join two halves of a word
_NUMBER_OR_PARENT = re.compile(r"\d|(?:mother|father|mom|mum|dad|husband|wife|parents)\b(?!['’])")
_SPAN = re.compile(rf" (?:in|for|at|after|within) {NUMBER} years(?: old(?=\.|\n\n|\Z)|\b(?!\W+(?:old|of)\b))")
"""Years that are nobody's age now: "due in ten years", "she left at nine years old"."""
_LACKS = words("child childless children kids siblings brothers unmarried bachelor spinster single married")
_HOMES = words("grew grown raised brought from lived native town hometown")
_UNNAMED = words("i my me their")
_OTHERS = [*JOBS, *SPECIES, *GROUPS, *STAGES, *(word for table in OPPOSITES.values() for word in table)]
_ALONE = frozenset().union(
    *(_ENDINGS, _TRAITS, _SEXED, _LACKS, words("teaches teaching handed fists school grade")),
    (word for word, number in NUMBERS.items() if number > 3),
    (_WORD.findall(each)[-1] for each in _OTHERS),
)
_WITH_TWO_NAMES = _HOMES | words("friends neighbours neighbors") | {_WORD.findall(each)[-1] for each in _TIES}


class Cues:
    """A wide net of words, for stories with attributes that `Prefilter` cannot follow. It errs towards reading.

    Every claim that could be an error, or lead to one in a later scene, needs one of these in its scene.
    """

    def __init__(self, knowledge: Knowledge) -> None:
        cast = knowledge.cast
        self._always = not knowledge.own_keys.isdisjoint(KEYS) or cast.narrator in knowledge.ends
        self._keys = [key.partition(" ")[0] for key in knowledge.own_keys]
        self._names = _UNNAMED | {word for first in cast.longest for word in _WORD.findall(first)}
        forms = [(parts[0], form.name) for parts, form in cast.forms.items()]
        forms += [(word, name) for name in knowledge.ends for word in set(parts_of(name)) - FUNCTION]
        self._ends = [(_WORD.findall(word)[0], knowledge.ends[name]) for word, name in forms if name in knowledge.ends]

    def found_in(self, chapter: int, text: str) -> bool:
        lowered = _SPAN.sub(" ", text.lower())
        if self._always or _MARKUP.search(text) or _NUMBER_OR_PARENT.search(lowered):
            return True
        said = set(_WORD.findall(lowered))
        if not said.isdisjoint(_ALONE) or any(key in text.lower() for key in self._keys):
            return True
        if any(word in said for word, end in self._ends if end <= chapter):
            return True
        if said.isdisjoint(_WITH_TWO_NAMES):
            return False
        capitals = {word.lower() for word in _WORD.findall(text) if not word.islower()} - FUNCTION
        return len(capitals | (said & self._names)) > 1


_LETTERS = re.compile(r"[^\W_]+")
_SPACES = str.maketrans(dict.fromkeys(punctuation + "‘’“”«»—–…", " "))
_ASCII_SPACES = bytes.maketrans(punctuation.encode(), b" " * len(punctuation))  # several times as quick
_NAME = re.compile(r" (?<=[\w,] )([^\W\d_a-z]\w*)")
_BY_KEY = {
    "age": words("twenties thirties forties fifties sixties seventies eighties elderly teenager"),
    "sex": _SEXED,
    "job": PEOPLE | words("teaches teaching"),
    "species": SPECIES,
    **{key: frozenset(table) for key, table in OPPOSITES.items()},
}
_BEFORE_AGE = words("is was now only")
_BARE_AGE = re.compile(r" (?:\d|(?:\w+teen|\w+ty|five|six|seven|eight|nine|ten|eleven|twelve)\b)")


_OPENS_WITH_A_TIE = re.compile(r"(?:,| is| was) [A-Z]\w*['’]s ")  # Jack is Mara's father


class Prefilter:
    def __init__(self, knowledge: Knowledge) -> None:
        facts, cast = list(knowledge.revised.facts()), knowledge.cast
        keys = {term(fact.key) for fact in facts if fact.kind == "attribute"} - {"eyes", "hair"}
        self._cues = _TRAITS.union(
            _ENDINGS, _LETTERS.findall(" ".join(word for key in keys for word in _BY_KEY.get(key, [key])))
        )
        is_unusual = not keys.isdisjoint(KEYS) or not keys <= {*_BY_KEY, *knowledge.own_keys}
        is_unusual |= not keys.isdisjoint({"hometown", "birthplace", "handedness", "age group"})
        self._wider = Cues(knowledge) if is_unusual else None
        forms = {word: form.name for parts, form in cast.forms.items() for word in _LETTERS.findall(" ".join(parts))}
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
        if said.isdisjoint(_TIES):
            return True
        others = {name.lower() for name in _NAME.findall(text)} - self._names.keys()
        return len(named) + len(others) < 2 and not _OPENS_WITH_A_TIE.search(text)


def _words_for(name: str, knowledge: Knowledge) -> set[str]:
    """The words of each form of the name, and the kin words that may stand for it."""
    forms = [parts for parts, form in knowledge.cast.forms.items() if form.name == name] or [parts_of(name)]
    return set(_LETTERS.findall(" ".join(word for parts in forms for word in parts))) - FUNCTION | words(
        "mother father mom mum dad husband wife parents"
    )
