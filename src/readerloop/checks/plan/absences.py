"""What canon says is not there. A plan that negates the same thing agrees with it.

"They sail without Mara" agrees with "Mara is dead", and "She has no compass" with "Mara does not own a compass".
"""

import re
from collections.abc import Iterable, Iterator

from readerloop.core.english import DENIALS, either
from readerloop.core.text import fold, keywords
from readerloop.story import Story
from readerloop.story.vocabulary import DEAD, DESTROYED, term

_GONE = "|".join(
    [
        *sorted(DEAD | DESTROYED),
        "gone|missing|absent|away|lost|left|leaves|departed|fled|flees|vanished|vanishes|disappeared|disappears",
        "drowned|drowns|perished|hanged|assassinated|exiled|banished|imprisoned|in exile|in prison|in jail",
        "captured|kidnapped|abducted|marooned|stranded|deserted|abandoned|(?:stays|stayed|remains|remained) behind",
        "stolen|sold|broken|shattered|burned|burnt|razed|ruined|collapsed|wrecked|sunk|sank|sinks|extinct",
        "banned|forbidden|outlawed|abolished|impossible|run out|ran out|dried up|no more",
    ]
)
_THERE = "exists?|existed|alive|living|lives|here|there|aboard|present|returns?|returned|survived?|c[oa]mes? back"
_NOT = rf"(?:\b{either(DENIALS)}\b|n't\b)"
_TAKEN = (
    r"\b(?:lost|loses|lacks?|lacked|killed|kills|murdered|slew|destroyed|destroys|burned|burnt|broke|sank|sold|stole"
    r"|abandoned|banned|bans|forbids|forbade|outlawed|exiled|banished|gave away|gave up|out of|(?:death|loss) of"
    r"|the late|the dead)\b"
)
_PHRASE_END = r"\b(?:in|on|at|to|from|with|by|for|since|until|after|before|during|when|who|which|that|and|is|was)\b"
_CIRCUMSTANCE = (
    r"\b(?:and|now|already|again|forever|long|last|yesterday|there|here|down|away|up|overboard|under|near|beneath|off"
    r"|into|as|through|across|over|without|somewhere|anymore|(?:[\w-]+ ){1,3}(?:ago|earlier|before)|\w+ly)\b"
)
_OBJECT = rf" (?!{_PHRASE_END}|{_CIRCUMSTANCE})\w"
"""After "lost" or "sold", an object is what is gone, and the subject is not."""
_LEFT_PLACE = (
    r"(?:left|leaves|fled|flees|deserted|abandoned) (?:the |her |his |their )?"
    r"(?:city|town|village|home|country|kingdom|island|ship|crew|camp|court|castle|company|party|group)\b"
)

_CLAUSE_END = re.compile(r"[.;:!?]|\b(?:but|because|although|though|while|so)\b")
_NEGATION = re.compile(_NOT)
_IS_GONE = re.compile(rf"\b(?:(?:{_GONE})\b(?!{_OBJECT})|{_LEFT_PLACE})|{_NOT}(?: \w+)? (?:{_THERE})\b")
_DENIED = re.compile(rf"(?:{_NOT}|{_TAKEN})(?: to\b)?(?=(.*?)(?:,|{_PHRASE_END}|$))")
_OWNER = re.compile(r"\w+'s\b")
_LONGEST_CLAUSE = 400
_PRESENT = {"", "alive", "active", "well", "present"}


def denied_words(statement: str) -> set[str]:
    """The keywords that a folded sentence negates, or says are gone.

    >>> sorted(denied_words("the bridge was burned in winter")), sorted(denied_words("mara does not own a compass"))
    (['bridge'], ['compass'])
    """
    denied = [found[1] for clause in _clauses(statement) for found in _DENIED.finditer(clause)]
    return _heads([*denied, *_gone(statement)])


def absent_names(story: Story) -> set[str]:
    """The keywords that name someone dead or away. To be without them goes against no entry at all."""
    names: set[str] = set()
    for entry in story.canon:
        capitalised = (fold(word) for word in re.findall(r"\w+", entry.statement) if word[0].isupper())
        names |= _heads(_gone(fold(entry.statement))).intersection(capitalised)
    for character in story.characters:
        known_as = keywords(fold(" ".join([character.name, *character.aliases])))
        if term(character.status or "") not in _PRESENT or keywords(fold(character.name)) <= names:
            names |= known_as
    return names


def _gone(statement: str) -> Iterator[str]:
    """The subject of each clause that says it is gone."""
    for clause in _clauses(statement):
        found = _IS_GONE.search(clause)
        if found and not _NEGATION.search(clause, 0, found.start()):
            yield clause[: found.start()]


def _clauses(statement: str) -> list[str]:
    return [clause[:_LONGEST_CLAUSE] for clause in _CLAUSE_END.split(statement)]


def _heads(phrases: Iterable[str]) -> set[str]:
    """Without owners: that Mara's father is dead says nothing of Mara."""
    return {word for phrase in phrases for word in keywords(_OWNER.sub(" ", phrase))}
