"""How long before or after an event a sentence says that it is, and whether two sentences mean the same event."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from readerloop.checks.prose.lexicon import FUNCTION, NOT_NAMES, PEOPLE, words
from readerloop.checks.prose.time.calendar import MONTHS, SEASONS, UNITS, WEEKDAYS
from readerloop.checks.prose.time.timeline import Moment
from readerloop.core.english import NUMBERS, STOP_WORDS, noun_stem

_KINDS = {
    "die": "died dies dead death killed drowned murdered murder",
    "go": "vanished vanishes disappeared disappears disappearance missing abducted kidnapped "
    "left leaving departed departure gone fled",
    "arrive": "arrived arrives arrival landed",
    "marry": "married marriage wedding wed",
    "bury": "buried burial funeral",
    "burn": "fire burned burnt",
    "crash": "crash crashed accident",
    "sink": "sank sunk sinking wreck wrecked",
    "sail": "sail sailed sailing sea",
    "arrest": "arrest arrested custody",
    "rob": "robbery robbed theft stolen",
    "divorce": "divorce divorced",
    "war": "war",
    "flood": "flood flooded",
    **{word: word for word in ("siege", "storm", "blizzard", "strike", "fever", "trial", "coma", "quarantine")},
}
HAPPENINGS = {word: kind for kind, members in _KINDS.items() for word in members.split()}
"""Words for what happens once, each with the one word that stands for its kind."""
_FORMS = HAPPENINGS | {"saw": "see", "seen": "see", "spoke": "speak", "spoken": "speak", "came": "come"}
_FORMS |= dict.fromkeys(("began", "begun", "started"), "begin")
_DISTINCT = frozenset(["begin", "first", "other"])
_GOES = re.compile(r"last seen|ran (?:off|away)|walked out")
_EMPTY = (
    FUNCTION
    | STOP_WORDS
    | {*WEEKDAYS, *MONTHS[:3], *MONTHS[6:], *SEASONS, *NUMBERS, *UNITS, *(f"{unit}s" for unit in UNITS)}
)
_EMPTY |= {"may", "st", "nd", "rd", "th"}
_EMPTY |= words("""now already last still ever almost nearly exactly s d t went happened taken place been today
morning afternoon evening night week day next following later full whole long mr mrs ms dr miss sir
set early late many several""")
_EMPTY -= _DISTINCT
_NAME = re.compile(r"\b[A-Z][a-z]+\b")
_PRONOUN = re.compile(r"\b(?:he|she|his|her)\b")
_PLACE = re.compile(r"\b(?:reached|entered|[Ii]n|into|[Aa]t|towards?) [A-Z][a-z]+\b")
_ANTECEDENT = 4  # sentences


@dataclass(frozen=True, slots=True)
class Event:
    names: frozenset[str]
    words: frozenset[str]

    def is_part_of(self, other: "Event") -> bool:
        """Whether the other says all that this does: "in the hospital", and "checked into the hospital"."""
        return bool(self.words) and self.words <= other.words and self.names <= other.names

    def is_same(self, other: "Event") -> bool:
        if not (self.names <= other.names or other.names <= self.names):
            return False
        shared = self.words & other.words
        if self.words == other.words:
            is_known = self.names & other.names or not _KINDS.keys().isdisjoint(shared)
            return bool(shared) and bool(is_known or len(shared) > 1)
        if shared not in (self.words, other.words) or ("die" in shared and len(shared) == 1):
            return False
        if not _DISTINCT.isdisjoint(self.words ^ other.words):
            return False
        if self.names | other.names and not PEOPLE.isdisjoint(self.words ^ other.words):
            return False
        return len(shared) > 1 or (not _KINDS.keys().isdisjoint(shared) and self.names == other.names)


def event_in(clause: str, moment: Moment, timeline: Sequence[Moment]) -> Event:
    """The event that these lower-case words of a moment tell. A pronoun stands for the last subject named."""
    found = [word for word in re.findall(r"[a-z]+", _GOES.sub("gone", clause)) if word not in _EMPTY]
    capitals = set(names_in(moment.sentence.narration))
    names = {word for word in found if word in capitals and word not in _FORMS}
    rest = {
        _FORMS.get(word) or noun_stem(re.sub("(?<=...)(?:ed|ing)$", "", word)) for word in found if word not in names
    }
    if _PRONOUN.search(clause) and (name := subject_near(moment, timeline)):
        names.add(name)
    return Event(frozenset(names), frozenset(rest))


def names_in(narration: str) -> Iterator[str]:
    for name in _NAME.findall(narration):
        if (word := name.lower()) not in NOT_NAMES and word not in _EMPTY and word not in (*_DISTINCT, "born"):
            yield word


def subject_near(moment: Moment, timeline: Sequence[Moment]) -> str | None:
    """The name that opens this sentence or one of the last few."""
    for each in reversed(timeline[max(0, moment.index - _ANTECEDENT) : moment.index + 1]):
        opening = _PLACE.sub("", " ".join(each.sentence.narration.split()[:6]))
        name = next(names_in(opening), None)
        if each is not moment and not PEOPLE.isdisjoint(opening.lower().split()[1:3]):
            return None
        if name and each.label is None and not _PRONOUN.search(opening.lower().partition(name)[0]):
            return name
    return None
