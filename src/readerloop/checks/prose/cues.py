"""A wide net of words, for stories with attributes that `Screen` cannot follow. It errs towards reading."""

import re

from readerloop.checks.prose.ages import GROUPS, STAGES
from readerloop.checks.prose.cast import parts_of
from readerloop.checks.prose.knowledge import Knowledge
from readerloop.checks.prose.lexicon import BONDS, FUNCTION, JOBS, KIN, NUMBER, NUMBERS, OPPOSITES, SPECIES, words
from readerloop.checks.prose.standing import KEYS

ENDINGS = words(
    "die died dies dead deceased kills killed slain slew murdered perishes perished passed breathes breathed destroys"
    " destroyed executed"
)
TRAITS = words(
    "eyes eyed irises gaze hair haired curls locks braid braids plait plaits tresses ponytail pigtails ringlets blond"
    " blonde brunette redhead aged birthday year years turns turned born"
)
TIES = frozenset([*KIN, *BONDS, *words("married twins siblings brothers sisters cousins engaged dating never")])
SEXED = words("man woman boy girl gentleman lady himself herself head throat shoulders breath lip lips arms teeth")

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
    *(ENDINGS, TRAITS, SEXED, _LACKS, words("teaches teaching handed fists school grade")),
    (word for word, number in NUMBERS.items() if number > 3),
    (_WORD.findall(each)[-1] for each in _OTHERS),
)
_WITH_TWO_NAMES = _HOMES | words("friends neighbours neighbors") | {_WORD.findall(each)[-1] for each in TIES}


class Cues:
    """Every claim that could be an error, or lead to one in a later scene, needs one of these in its scene."""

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
