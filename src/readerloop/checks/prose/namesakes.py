"""Children, animals, ships and inns that have a character's name."""

import re

from readerloop.checks.prose.lexicon import either, words

_PETS = words("""dog puppy pup hound terrier spaniel cat kitten horse mare stallion gelding pony mule donkey goat parrot
    goldfish hamster rabbit hawk falcon boat ship schooner brig sloop""")
_PET = either(_PETS)
_NAMESAKE = (
    r"\b(?:(?:named|christened|called) (?:the|their|her|his|my|our) (?:\w+ )?(?:baby|child|boy|girl|son|daughter"
    rf"|{_PET})"
    r"|(?:named|christened) (?:him|her|it)|namesake,?) ([A-Z]\w+)"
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
