"""Who is in the story, the forms that their names take in prose, and the children, pets and ships named after them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from unicodedata import normalize

from readerloop.checks.prose.lexicon import BEASTS, FUNCTION, RANKS, SEX, TITLES, words
from readerloop.core.english import either
from readerloop.story import Character
from readerloop.story.vocabulary import DESTROYED, term

WORD = re.compile(r"\w+(?:-\w+)*(?:'(?!(?:s|d|ll|ve|re|m)\b)\w+)?")
_ARTICLE = re.compile(r"(?i)^the ")


@dataclass(frozen=True, slots=True)
class Form:
    """One way to write a name."""

    name: str
    capital: bool
    """Whether it is a name only with a capital."""
    surname: bool = False


def parts_of(name: str) -> tuple[str, ...]:
    return tuple(WORD.findall(normalize("NFC", name).replace("’", "'").lower().removeprefix("the ")))


class Cast:
    """Names and aliases, and first names and surnames that only one character has."""

    def __init__(self, characters: Sequence[Character]) -> None:
        self.sex: dict[str, str] = {}
        self.things = {each.name for each in characters if _is_thing(each)}
        self.narrator = next((each.name for each in characters if {"I", "narrator"} & _bare(each.aliases)), None)
        self.beasts = {each.name for each in characters if term(str(each.attributes.get("species"))) in BEASTS}
        self._dead = {each.name for each in characters if term(each.status or "") == "dead"}
        self._with_article = {each.name for each in characters if any(map(_ARTICLE.match, (each.name, *each.aliases)))}
        self.ranks = {
            each.name: RANKS.intersection(word for name in (each.name, *each.aliases) for word in parts_of(name)[:-1])
            for each in characters
        }
        given: dict[tuple[str, ...], set[Form]] = defaultdict(set)
        derived: dict[tuple[str, ...], set[Form]] = defaultdict(set)
        for character in characters:
            self._learn_sex(character)
            for written in _bare([character.name, *character.aliases]) - {"I"}:
                parts = parts_of(written)
                capital = written[:1].isupper() and not (character.name in self.things and len(parts) > 1)
                given[parts].add(Form(character.name, capital))
                if capital and character.name not in self.things:
                    for short, is_surname in _short_forms(parts):
                        derived[short].add(Form(character.name, True, is_surname))
        self.surnames = {parts[0] for parts, forms in derived.items() if any(form.surname for form in forms)}
        self.forms = {
            parts: min(forms, key=lambda form: (form.capital, form.surname))
            for parts, forms in (derived | given).items()
            if parts and len({form.name for form in forms}) == 1
        }
        self.words = {word for parts in (*given, *derived) for word in parts}
        self.longest: dict[str, int] = {}  # for each first word, the most words that a form has
        for parts in self.forms:
            self.longest[parts[0]] = max(len(parts), self.longest.get(parts[0], 0))

    def find(self, name: str) -> str | None:
        form = self.forms.get(parts_of(name))
        return form.name if form else None

    def named_in(self, text: str) -> set[str]:
        parts = parts_of(text)
        runs = (parts[at : at + n + 1] for at, word in enumerate(parts) for n in range(self.longest.get(word, 0)))
        return {self.forms[run].name for run in runs if run in self.forms}

    def takes_no_article(self, name: str) -> bool:
        """Whether this is a person's plain name, so that "the Margaret" is a ship or an inn."""
        return (name in self.sex or name in self._dead) and name not in self._with_article and name not in self.things

    def _learn_sex(self, character: Character) -> None:
        stated = [str(value) for key, value in character.attributes.items() if term(key) in ("sex", "gender")]
        titles = [parts[0] for name in (character.name, *character.aliases) if (parts := parts_of(name))]
        if sex := next(filter(None, map(sex_in, stated or [title for title in titles if title in TITLES])), None):
            self.sex[character.name] = sex


def sex_in(word: str) -> str | None:
    return SEX.get(term(word)) or {"m": "male", "f": "female"}.get(term(word))


def _bare(names: Iterable[str]) -> set[str]:
    return {_ARTICLE.sub("", name.strip()) for name in names}


def _is_thing(character: Character) -> bool:
    is_described = character.name.lower().startswith("the ") or character.name[:1].islower()
    is_person = character.relations or {"sex", "gender", "eyes", "hair", "age"} & set(map(term, character.attributes))
    return term(character.status or "") in DESTROYED or (is_described and not is_person)


def _short_forms(parts: tuple[str, ...]) -> list[tuple[tuple[str, ...], bool]]:
    """Shorter forms of a name, each with whether it is the surname."""
    titles = tuple(word for word in parts[:-1] if word in TITLES)
    names = parts[len(titles) :]
    if len(parts) < 2 or FUNCTION & set(names):
        return [(names[:1], False)] if len(names) > 2 and names[0] not in FUNCTION else []
    if len(names) == 1:
        return [(names, titles != ("sir",)), *([(parts[1:], False)] if len(titles) > 1 else [])]
    return [(names, False), (names[:1], False), (names[-1:], True), ((names[0], names[-1]), False)]


_PETS = words("""dog puppy pup hound terrier spaniel cat kitten horse mare stallion gelding pony mule donkey goat parrot
    goldfish hamster rabbit hawk falcon boat ship schooner brig sloop""")
_PET = either(_PETS)
_NAMESAKE = (
    r"\b(?:(?:named|christened|called) (?:the|their|her|his|my|our) (?:\w+ )?(?:baby|child|boy|girl|son|daughter"
    rf"|{_PET})"
    r"|(?:named|christened) (?:him|her|it)|namesake,?"
    r"|(?:baby|child|boy|girl|son|daughter|nephew|niece|grand\w+),? (?:was |is )?(?:also (?:called|named)"
    r"|(?:called|named)(?= \w+,? (?:too|as well|after|for)\b))) ([A-Z]\w+)"
    r"|\b([A-Z]\w+),? (?:who )?(?:was )?named (?:for|after)"
)
_CALLED = (
    rf"\b{_PET},? (?:(?:\w+ ){{0,3}}(?:named|called|christened) )([A-Z]\w+)"
    rf"|(?:^\w+|\b(?:the|his|her|my|our|their)|'s) (?:\w+ )?{_PET},? ([A-Z]\w+)(?=[,.])"
    rf"|\b([A-Z]\w+), (?:the|his|her|my|our|their|\w+'s) (?:[\w']+ )?{_PET}[,.]"
)
_STYLES = words("lady lord princess prince count countess duke duchess baron reverend widow old young little poor")
_OF_A_THING = re.compile(
    r"\b(?:its|anchor\w*|moor(?:ed|ings)|aboard|harbou?r|sail(?:s|ed)?|decks?|hull|inn|tavern|ale)\b"
)
_WORD = re.compile("[a-z]+")


def namesakes_in(text: str) -> list[str]:
    """The names, in lower case, that the sentence gives to somebody new."""
    if "name" not in text and "christened" not in text and "called" not in text:
        return []
    return [(found[1] or found[2]).lower() for found in re.finditer(_NAMESAKE, text)]


def pets_in(text: str) -> list[str]:
    """The names, in lower case, that the sentence shows to be those of animals or boats.

    >>> pets_in("Wren whistled for her mare, Ysolde."), pets_in("Patting the mare, Ysolde smiled.")
    (['ysolde'], [])
    """
    if _PETS.isdisjoint(_WORD.findall(text)):
        return []
    return [(found[1] or found[2] or found[3]).lower() for found in re.finditer(_CALLED, text)]


def is_a_thing(name: list[str], text: str) -> bool:
    """Whether a person's name after "the" is a thing's. "The Lady Margaret" may be the lady herself."""
    return name[0] not in _STYLES or bool(_OF_A_THING.search(text))
