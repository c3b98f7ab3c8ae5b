"""Facts in plain English."""

from readerloop.checks.prose.ages import span_of
from readerloop.story import Fact
from readerloop.story.vocabulary import term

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
