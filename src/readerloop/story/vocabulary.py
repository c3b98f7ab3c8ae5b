"""What kind of fact a key or a status names. All words here are in the form that `term` gives."""

from functools import lru_cache

from readerloop.core.text import fold
from readerloop.story.deaths import is_death

DEAD = frozenset(["dead", "deceased", "died", "dies", "killed", "slain", "murdered", "executed", "buried"])
DESTROYED = frozenset(["destroyed", "annihilated", "obliterated"])

POWERS = frozenset(["power", "powers", "ability", "abilities", "magic", "superpower", "superpowers"])
"""Attributes that are major facts, and of which one may have many."""

LASTING = frozenset(
    ["eyes", "hair", "sex", "gender", "species", "age", "height", "birthplace", "born", "birthday", "handedness"]
)
"""Attributes that stay as they are even where the story file does not give them."""

PASSING = frozenset(
    [
        *("location", "place", "whereabouts", "mood", "emotion", "feeling", "health", "condition", "goal"),
        *("clothes", "clothing", "outfit", "wearing", "wears", "carrying", "carries", "holding", "holds"),
        *("knows", "wants", "money", "wealth", "owner", "holder", "owns", "trusts", "suspects", "loves", "owes"),
        *("friend", "friends", "ally", "allies", "enemy", "enemies", "rival", "rivals", "lover", "companion"),
    ]
)
"""Attributes and relations that change in the ordinary course of a story, even where the story file gives them."""

_TIES = {
    "parent": ("father", "mother", "parent", "parents"),
    "child": ("son", "sons", "daughter", "daughters", "child", "children"),
    "sibling": ("brother", "brothers", "sister", "sisters", "sibling", "siblings", "twin"),
    "spouse": ("husband", "wife", "spouse"),
    "grandparent": ("grandfather", "grandmother", "grandparent", "grandparents"),
    "grandchild": ("grandson", "granddaughter", "grandchild", "grandchildren"),
    "uncle or aunt": ("uncle", "aunt"),
    "nephew or niece": ("nephew", "niece"),
    "cousin": ("cousin", "cousins"),
}
KINSHIP = {word: tie for tie, words in _TIES.items() for word in words}
"""A relation's key to its tie, whatever the sex and number."""

_OPPOSITES = {"parent": "child", "grandparent": "grandchild", "uncle or aunt": "nephew or niece"}
CONVERSE = {tie: tie for tie in _TIES} | _OPPOSITES | {younger: elder for elder, younger in _OPPOSITES.items()}

ONE_ONLY = frozenset(["father", "mother", "husband", "wife", "spouse"])

_SPELLINGS = {
    "gray": "grey",
    "blonde": "blond",
    "eye colour": "eyes",
    "eye color": "eyes",
    "hair colour": "hair",
    "hair color": "hair",
    "living": "alive",
}


@lru_cache(maxsize=4096)
def term(text: str) -> str:
    """A key or a value in the one form in which they are compared.

    >>> term("Eye_Color"), term("GRAY")
    ('eyes', 'grey')
    """
    folded = fold(text.replace("_", " ")).rstrip(". ").lstrip()
    return _SPELLINGS.get(folded, folded)


def is_dead(status: str) -> bool:
    return status in DEAD or is_death(status)


def is_gone(status: str) -> bool:
    """Whether something with this status, given as a `term`, can no longer act."""
    return is_dead(status) or status in DESTROYED
