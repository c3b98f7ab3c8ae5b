"""Whether two values of an attribute can both be true, and facts in plain English."""

import re

from readerloop.checks.prose import circumstances
from readerloop.checks.prose.ages import AGE_GROUP, number_in, span_of
from readerloop.checks.prose.cast import sex_in
from readerloop.checks.prose.lexicon import COLOURS, FUNCTION, JOBS, OPPOSITES, REGIONS, SPECIES
from readerloop.story import Fact
from readerloop.story.vocabulary import term

SYNONYMS = {
    **{"gender": "sex", "occupation": "job", "profession": "job", "race": "species", "hand": "handedness"},
    **{"home town": "hometown", "height": "stature"},
}
"""Keys that a story file may use, to the key that a claim has."""
AGES = ("age", AGE_GROUP)

_ANY_COLOUR = COLOURS["hair"] | COLOURS["eyes"] | {"white": frozenset(["white"])}
_TABLES = COLOURS | OPPOSITES | {"job": JOBS}


def keys_like(key: str) -> list[str]:
    """The keys under which canon may have what a claim has under this one."""
    return list(AGES) if key in AGES else [key, *(other for other, usual in SYNONYMS.items() if usual == key)]


def agrees(key: str, known: str, claimed: str) -> bool | None:
    """`None` if the rules cannot compare the two."""
    if key == "sex":
        return sex_in(known) == claimed if sex_in(known) else None
    if key in AGES:
        old, new = span_of(known), span_of(claimed)
        return old and new and old[0] <= new[1] and new[0] <= old[1] + 1  # a birthday may have passed
    if key in circumstances.KEYS:
        return known == claimed if known == circumstances.NONE else None
    one, two = (
        set(re.findall(r"[\w-]+" if key in OPPOSITES else r"\w+", term(each))) - FUNCTION for each in (known, claimed)
    )
    if one & two:
        return True
    table = _TABLES.get(key, _ANY_COLOUR)
    first, second = _classes(one, table), _classes(two, table)
    if key == "hair" and second == {"grey"}:
        return None  # hair goes grey
    if first and second:
        return bool(first & second)
    if known.isdecimal() and number_in(claimed) is not None:
        return number_in(known) == number_in(claimed)
    is_same_sort = (one | two) >= {"left", "right"} or (key == "species" and one & SPECIES)
    are_names = known[:1].isupper() and claimed[:1].isupper()
    may_contain = bool(one & REGIONS) != bool(two & REGIONS)  # born in Lyon, and in France
    return False if is_same_sort or (are_names and not may_contain) else None


def _classes(found: set[str], table: dict[str, frozenset[str]]) -> set[str]:
    named = found - {"dark"} if len(found & table.keys()) > 1 else found  # "dark blue" is blue
    return {each for word in named for each in table.get(word, ())}


_FORMS = {
    **dict.fromkeys(("eyes", "hair"), "{name} has {value} {key}"),
    **dict.fromkeys(("sex", "gender", "stature", "build", "manner", "nature", "means"), "{name} is {value}"),
    **dict.fromkeys(("species", "job", "occupation", "profession", "role"), "{name} is {article} {value}"),
    **dict.fromkeys(("birthplace", "born"), "{name} was born in {value}"),
    **dict.fromkeys(("hand", "handedness"), "{name} is {value}-handed"),
    "hometown": "{name} grew up in {value}",
}
_WITHOUT_AND_WITH = {
    "siblings": ("is an only child", "has a brother or sister"),
    "children": ("has no children", "has a child"),
    "marriage": ("is unmarried", "is married"),
    "sight": ("is blind", "sees"),
    "speech": ("cannot speak", "speaks"),
    "walking": ("cannot walk", "walks"),
    "swimming": ("cannot swim", "swims"),
    "reading": ("cannot read", "reads"),
    "driving": ("cannot drive", "drives"),
    "meat": ("eats no meat", "eats meat"),
    "alcohol": ("drinks no alcohol", "drinks alcohol"),
    "head hair": ("is bald", "has hair"),
}


def in_words(fact: Fact) -> str:
    """The fact as a clause.

    >>> in_words(Fact("Mara", "attribute", "eyes", "brown"))
    'Mara has brown eyes'
    """
    name, key, value = fact.entity, term(fact.key), fact.value
    if fact.kind == "status":
        return f"{name} is {value}"
    if fact.kind == "relation":
        return f"{value} is {name}'s {key}"
    if key in _WITHOUT_AND_WITH and value in ("none", "some"):
        return f"{name} {_WITHOUT_AND_WITH[key][value == 'some']}"
    if key == "age" and span_of(value) and "year" not in value:
        return f"{name} is {value} years old"
    article = "an" if value.lower().startswith(tuple("aeiou")) else "a"
    return _FORMS.get(key, "{name}'s {key} is {value}").format(name=name, key=key, value=value, article=article)
