"""The labels of a character sheet, and how to find them in a line of text."""

import re

from readerloop.story.vocabulary import KINSHIP, LASTING, PASSING, POWERS, term


def _set(text: str) -> frozenset[str]:
    return frozenset(word.strip() for word in text.split(","))


NAMES = _set("name, full name, character, character name, real name")
ALIASES = _set("alias, aliases, aka, a.k.a, nickname, nicknames, known as, also known as, goes by, other names")
DEAD_FLAGS = _set("dead, is dead, deceased, is deceased")
ALIVE_FLAGS = _set("alive, is alive")
DEATHS = _set(
    """died, dies, death, died in, dies in, died in chapter, dies in chapter, death chapter, died chapter, dead since,
    dead from, chapter of death, killed, killed in, date of death, death date, year of death, death year, died on"""
)
STATUSES = _set("status, current status, life status, vital status")
DATES = _set("since, chapter, as of, as of chapter, since chapter, from chapter, status since")
FAMILY = _set("family, relationships, relationship, relations, relatives, kin, key relationships")
PROSE = _set(
    """description, desc, appearance, physical description, physical appearance, physical, physical traits, looks, bio,
    biography, background, backstory, history, summary, about, profile, personality, traits, features, facts, details,
    distinguishing features, notes, note, body, persona, overview, basics, basic info, basic information, attributes,
    key facts, demographics, identity, stats"""
)
"""What is under these is read as sentences about the character, or as more labels."""
NO_FACTS = _set(
    """id, uid, tags, image, avatar, portrait, arc, character arc, story arc, plot, secret, secrets, motivation,
    motivations, goals, conflict, flaw, flaws, voice, quote, quotes, dialogue, speech, pov, first appearance, todo,
    fate, ending, likes, dislikes, fears, strengths, weaknesses"""
)
"""What is under these is about the telling, or is yet to happen."""
TRAITS = LASTING | _set(
    "job, occupation, profession, role, race, build, stature, skin, hometown, pronouns, title, rank"
)
PERSONAL = (TRAITS - {"title", "height"}) | ALIASES | DEAD_FLAGS | ALIVE_FLAGS | DEATHS | frozenset(KINSHIP)
"""A section with one of these is about a person."""
KNOWN = PERSONAL | TRAITS | NAMES | STATUSES | FAMILY | PROSE | NO_FACTS | PASSING | POWERS

_SPELLINGS = {"eye": "eyes", "years old": "age", "current age": "age", "place of birth": "birthplace"}
_BETWEEN_FIELDS = re.compile(r" ?[|·•] ?|[;,.] (?=[A-Za-z]+(?: [A-Za-z]+)?: )|(?<=\))(?:[,;] | (?=[A-Za-z]+\())")
_FIELD = re.compile(r"([^\W\d][\w ./'’-]{0,40}?) ?(?:[:=](?: |$)(.*)|(?<! )\((.*)\)$)")
_PARTICLES = _set("de, del, della, di, da, du, la, le, van, von, der, den, of, the, al, el, bin, ibn")
_OF_A_PERSON = re.compile(
    r"(?i)\b(?:s?he|his|her|him|eyes|eyed|hair|haired|died|dead|deceased|killed|drowned|aged?|years?.old)\b"
)


def label_of(key: object) -> str:
    """
    >>> label_of("eyeColor"), label_of("Death-Chapter")
    ('eyes', 'death chapter')
    """
    label = term(re.sub(r"(?<=[a-z])(?=[A-Z])|-", " ", str(key)).replace("(s)", "s").rstrip(":?"))
    return _SPELLINGS.get(label, label)


def fields_in(line: str) -> list[tuple[str, str]]:
    """The parts of a line, each as its label, which may be empty, and its text.

    >>> fields_in('Age: 14 | Eyes("green" + "wide") | Shy')
    [('Age', '14'), ('Eyes', 'green, wide'), ('', 'Shy')]
    """
    fields = []
    for part in filter(None, _BETWEEN_FIELDS.split(" ".join(line.split()).strip("[]{}; "))):
        found = _FIELD.fullmatch(part)
        if found and len(found[1].split()) <= 4:
            fields.append((found[1], found[2] or (found[3] or "").replace('"', "").replace(" + ", ", ")))
        else:
            fields.append(("", part))
    return fields


def is_name(text: str) -> bool:
    """Whether this is written as a name is: a few words, each with a capital."""
    words = text.split()
    return (
        0 < len(words) <= 5
        and len(text) <= 60
        and not text[0].islower()
        and bool(re.fullmatch(r"[^\W\d_][\w .'’-]*", text))
        and all(word in _PARTICLES or not re.sub(r"^(?:d['’]|al-|el-)", "", word)[:1].islower() for word in words)
        and term(text) not in ("none", "unknown", "tbd", "no", "yes", "dead", "deceased", "alive", "unnamed")
    )


def tells_of_a_person(text: str) -> bool:
    return bool(_OF_A_PERSON.search(text))
