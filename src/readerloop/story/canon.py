"""The typed canon: what is true of whom, in which chapters, and who says so."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal, Self

from readerloop.core.records import StoryEvent
from readerloop.core.text import fold
from readerloop.story.deaths import chapter_named, is_death
from readerloop.story.model import Story
from readerloop.story.outline import scene_events
from readerloop.story.parts import CanonEntry, Character
from readerloop.story.vocabulary import CONVERSE, DEAD, KINSHIP, is_gone, term

FactKind = Literal["status", "attribute", "relation"]
Slot = tuple[str, str, str]  # entity, kind and key, each in its compared form
_TIE = "tie"  # the kind of the slots that hold how two entities are kin, whichever of them said so
_UNSPACED = r"\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_WORDS = rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+"  # slow to compile, so left until a text needs it
_NEGATION = re.compile(r"\b(?:not|no|never|cannot)\b|n't\b")


@dataclass(frozen=True, slots=True)
class Fact:
    """`entity`'s `key` is `value` from chapter `since` (0 is before the story) to `until`, inclusive."""

    entity: str
    kind: FactKind
    key: str
    value: str
    since: int = 0
    until: int | None = None
    source: str = "the story"
    authored: bool = False  # given by the story file, not by a chapter

    @property
    def claim(self) -> str:
        """The fact in words, without its chapters and source."""
        return (
            f"{self.entity} is {self.value}"
            if self.kind == "status"
            else f"{self.entity} has {self.key} = {self.value}"
        )

    def holds_in(self, chapter: int) -> bool:
        return self.since <= chapter and (self.until is None or chapter <= self.until)

    def __str__(self) -> str:
        dated = f" as of chapter {self.since}" if self.since and self.authored else ""
        return f"{self.claim}{dated} ({self.source})"


def _spaced(text: str) -> str:
    """The words of `text`, each between spaces. In scripts without spaces, a character is a word."""
    found = re.findall(r"\w+" if text.isascii() else _WORDS, text)
    return f" {' '.join(found)} "


class _SentenceIndex:
    """An index from each word to the sentences that hold it, so that a look-up does not read all of canon."""

    def __init__(self, entries: Iterable[CanonEntry]) -> None:
        self._by_word: dict[str, list[tuple[str, int, bool]]] = defaultdict(list)
        for entry in entries:
            folded = fold(entry.statement)
            sentence = (_spaced(folded), entry.since or 0, bool(_NEGATION.search(folded)))
            for word in set(sentence[0].split()):
                self._by_word[word].append(sentence)

    def mention(self, name: str) -> bool:
        """Whether any sentence has this folded name."""
        return any(True for _ in self._holding([name]))

    def affirm(self, phrases: list[str], chapter: int) -> bool:
        """Whether one sentence that holds by `chapter` has all these folded phrases, and no negation."""
        return any(since <= chapter and not negated for since, negated in self._holding(phrases))

    def _holding(self, phrases: list[str]) -> Iterable[tuple[int, bool]]:
        wanted = [_spaced(phrase) for phrase in phrases]
        lists = (self._by_word.get(word, []) for phrase in wanted for word in phrase.split())
        for text, since, negated in min(lists, key=len, default=[]):
            if all(phrase in text for phrase in wanted):
                yield since, negated


@dataclass(slots=True)
class _Ground:
    """What the story file gives. All the canons that grow from one story share it."""

    statements: _SentenceIndex
    names: dict[str, str] = field(default_factory=dict)  # folded name to name
    aliases: dict[str, set[str]] = field(default_factory=dict)  # folded alias to folded names
    spellings: dict[str, list[str]] = field(default_factory=dict)  # folded name to itself and its aliases
    slots: dict[Slot, tuple[Fact, ...]] = field(default_factory=dict)
    cast: set[str] = field(default_factory=set)  # all whom the characters or the outline name
    planned: dict[tuple[Slot, str], int] = field(default_factory=dict)  # to the first chapter that has it


class Canon:
    """Facts over time. A canon never changes: `check_events` gives a new one, which shares the story's facts."""

    __slots__ = ("_ground", "_later")

    def __init__(self, ground: _Ground, later: dict[Slot, tuple[Fact, ...]]) -> None:
        self._ground = ground
        self._later = later

    @classmethod
    def from_story(cls, story: Story, others: Iterable[Character] = ()) -> Self:
        """The canon before chapter 1. The outline's events are not yet facts, but they support a plan's.

        `others` gives the names and aliases of those who are not among the story's characters.
        """
        ground = _Ground(_SentenceIndex(story.canon))
        _learn_names(ground, [*story.characters, *others])
        draft = Draft(ground, {})
        facts = [fact for index in range(len(story.characters)) for fact in _facts_of(story, index)]
        for fact in sorted(facts, key=lambda fact: fact.since):
            draft.add(fact, replacing=fact.kind == "status")
            ground.cast.update([draft.identify(fact.value)] if fact.kind == "relation" else [])
        ground.slots = draft._later
        for chapter in range(story.scene_count, 0, -1):
            for event in scene_events(story.scene(chapter) or {}):
                draft.note_planned(event, chapter)
        return cls(ground, {})

    def identify(self, name: str) -> str:
        """The one folded form of a name and its aliases. An alias that two characters share stands for neither."""
        folded = _folded_name(name)
        owners = self._ground.aliases.get(folded)
        return next(iter(owners)) if owners and len(owners) == 1 and folded not in self._ground.names else folded

    def resolve(self, name: str) -> str | None:
        """The name of the character with this name or alias."""
        return self._ground.names.get(self.identify(name))

    def knows(self, name: str) -> bool:
        """Whether the characters, their relations, the plain canon or the outline's events name this entity."""
        entity, ground = self.identify(name), self._ground
        return entity in ground.cast or entity in ground.aliases or ground.statements.mention(entity)

    def facts(self, chapter: int | None = None) -> list[Fact]:
        """The facts that hold in `chapter`, or all there have been."""
        slots = self._ground.slots | self._later
        facts = (fact for slot, history in slots.items() if slot[1] != _TIE for fact in history)
        return [fact for fact in facts if chapter is None or fact.holds_in(chapter)]

    def history(self, entity: str, kind: FactKind, key: str = "status") -> tuple[Fact, ...]:
        """Every value that this key has had or is set to have."""
        return self._at((self.identify(entity), kind, term(key)))

    def gone(self, entity: str, chapter: int) -> Fact | None:
        """The fact that keeps this entity from acting. Whoever dies in chapter 3 may act in 3, but not from 4."""
        for fact in self.history(entity, "status"):
            if fact.since < chapter and fact.holds_in(chapter) and is_gone(term(fact.value)):
                return fact
        return None

    def tie(self, entity: str, other: str, chapter: int) -> tuple[str, Fact] | None:
        """What kin `other` is to `entity`, such as `parent`, and the fact that says so."""
        one, two = self.identify(entity), self.identify(other)
        for fact in self._at((one, _TIE, two)):
            if fact.holds_in(chapter):
                tie = KINSHIP[term(fact.key)]
                return (tie if self.identify(fact.entity) == one else CONVERSE[tie]), fact
        return None

    def compared(self, fact: Fact) -> str:
        """The fact's value in the form in which two values are the same."""
        if fact.kind == "relation":
            return self.identify(fact.value)
        value = term(fact.value)
        return "dead" if fact.kind == "status" and is_gone(value) else value

    def supports(self, fact: Fact) -> bool:
        """Whether the outline has this fact by its chapter, or one plain sentence of canon names all its parts."""
        if self._ground.planned.get(self._claim(fact), fact.since + 1) <= fact.since:
            return True
        return any(self._ground.statements.affirm(phrases, fact.since) for phrases in self._wordings(fact))

    def draft(self) -> "Draft":
        """A copy that facts can be added to."""
        return Draft(self._ground, dict(self._later))

    def _at(self, slot: Slot) -> tuple[Fact, ...]:
        return self._later[slot] if slot in self._later else self._ground.slots.get(slot, ())

    def _wordings(self, fact: Fact) -> list[list[str]]:
        """The sets of phrases by which a sentence could state `fact`."""
        names, value = self._spellings(fact.entity), term(fact.value)
        if fact.kind == "relation":
            return [[name, term(fact.key), other] for name in names for other in self._spellings(fact.value)]
        if fact.kind == "attribute":
            return [[name, value] for name in names]
        endings = ("is dead", "died", "was killed") if value in DEAD else (f"is {value}", f"was {value}")
        return [[f"{name} {ending}"] for name in names for ending in endings]  # "Mara mourns the dead" kills nobody

    def _spellings(self, name: str) -> list[str]:
        return self._ground.spellings.get(self.identify(name)) or [self.identify(name)]

    def _claim(self, fact: Fact) -> tuple[Slot, str]:
        entity, key, value = self.identify(fact.entity), term(fact.key), self.compared(fact)
        if fact.kind == "relation" and key in KINSHIP:  # the same claim, from whichever side it is made
            tie = KINSHIP[key]
            return min(((entity, _TIE, value), tie), ((value, _TIE, entity), CONVERSE[tie]))
        return (entity, fact.kind, key), value


class Draft(Canon):
    """A canon in the making."""

    __slots__ = ()

    def add(self, fact: Fact, *, replacing: bool) -> None:
        """Make `fact` hold, beside the key's other values or in their place."""
        entity, key = self.identify(fact.entity), term(fact.key)
        history = self._at((entity, fact.kind, key))
        if replacing:
            for old in history:
                if old.holds_in(fact.since):
                    self.end(old, fact.since)
            following = [old.since for old in history if old.since > fact.since]
            fact = replace(fact, until=min(following) - 1) if following else fact
        for slot in self._slots_of(fact):
            self._later[slot] = (*self._at(slot), fact)

    def end(self, fact: Fact, chapter: int) -> None:
        """Make `fact` hold no more from `chapter` on. One that had yet to hold is dropped."""
        ended = (replace(fact, until=chapter - 1),) if fact.since < chapter else ()
        for slot in self._slots_of(fact):
            self._later[slot] = (*(old for old in self._at(slot) if old != fact), *ended)

    def note_planned(self, event: StoryEvent, chapter: int) -> None:
        self._ground.cast.add(self.identify(event.entity))
        if fact := fact_in(event, chapter):
            self._ground.planned[self._claim(fact)] = chapter
            self._ground.cast.update([self.identify(fact.value)] if fact.kind == "relation" else [])

    def finished(self) -> Canon:
        return Canon(self._ground, self._later)

    def settled(self) -> Canon:
        """The canon with its facts as part of the story's, so that its drafts do not copy them."""
        return Canon(replace(self._ground, slots=self._ground.slots | self._later), {})

    def _slots_of(self, fact: Fact) -> list[Slot]:
        entity, key = self.identify(fact.entity), term(fact.key)
        slots: list[Slot] = [(entity, fact.kind, key)]
        if fact.kind == "relation" and key in KINSHIP:
            other = self.identify(fact.value)
            slots += {(entity, _TIE, other), (other, _TIE, entity)}
        return slots


def fact_in(event: StoryEvent, chapter: int) -> Fact | None:
    """What an event would make true, or `None` if it states nothing."""
    if event.kind == "acts" or event.value is None or not str(event.value).strip():
        return None
    value, source = _written(event.value), f"chapter {chapter}"
    if event.kind == "status" or term(event.key or "") == "status":
        return Fact(event.entity, "status", "status", value, chapter, source=source)
    return Fact(event.entity, event.kind, event.key, value, chapter, source=source) if event.key else None


def _written(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


@lru_cache(maxsize=4096)
def _folded_name(name: str) -> str:
    return fold(name).strip().removeprefix("the ")


def _learn_names(ground: _Ground, characters: Iterable[Character]) -> None:
    for character in characters:
        name = _folded_name(character.name)
        ground.names.setdefault(name, character.name)
        ground.cast.add(name)
        spellings = ground.spellings.setdefault(name, [name])
        for alias in map(_folded_name, character.aliases):
            ground.aliases.setdefault(alias, set()).add(name)
            spellings.append(alias)


def _facts_of(story: Story, index: int) -> Iterator[Fact]:
    character = story.characters[index]

    def source(*keys: str) -> str:
        line = story.line_of("characters", index, *keys)
        return f"{story.path}:{line}" if line else f"characters[{index}] of the story"

    def dated(fact: Fact) -> Fact:
        """A status such as "drowned in chapter 3" is a death, and has its own date."""
        status = term(fact.value)
        if status in DEAD or not is_death(status):
            return replace(fact, since=character.since or 0)
        return replace(fact, value="dead", since=character.since or chapter_named(status) or 0)

    if character.status:
        yield dated(Fact(character.name, "status", "status", character.status, 0, None, source("status"), True))
    kinds: tuple[FactKind, ...] = ("attribute", "relation")
    for kind in kinds:
        for key, values in getattr(character, f"{kind}s").items():
            for value in values if isinstance(values, list) else [values]:
                fact = Fact(character.name, kind, key, _written(value), 0, None, source(f"{kind}s", key), True)
                if term(key) != "status":
                    yield fact
                elif not character.status:
                    yield dated(replace(fact, kind="status"))
