"""Extracted facts, each held against what the story file or earlier text gave for the same entity and property."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence

from readerloop.checks.models.extraction import Fact
from readerloop.checks.models.premises import Premise
from readerloop.checks.prose.cast import Cast, parts_of
from readerloop.checks.prose.lexicon import TITLES, words
from readerloop.checks.prose.records import ProseProblem
from readerloop.core.english import DENIALS, FILLERS, NUMBER, noun_stem, value_of
from readerloop.story.vocabulary import KINSHIP, ONE_ONLY, PASSING, POWERS, is_gone, term

_NOBODY = words("i me we you he him she her it they them someone somebody narrator man woman boy girl stranger unknown")
_NOT_COMPARED = PASSING | POWERS | (KINSHIP.keys() - ONE_ONLY)
"""Properties that pass, or of which one may have many."""
_NO_VALUE = frozenset(["", "unknown", "unspecified", "not stated", "n/a"])
_SYNONYMS = dict.fromkeys([*DENIALS, "false"], "no") | {"true": "yes", "color": "colour", "job": "occupation"}
_SYNONYMS |= {"profession": "occupation", "gender": "sex", "relationship": "relation", "drowned": "dead"}
_CONFIDENCE, _IN_DOUBT = 0.6, 0.3

_Key = tuple[str, frozenset[str]]


class Entities:
    """One name for each entity: the story's, or else the only full name of which it is the first or last word."""

    def __init__(self, cast: Cast, names: Iterable[str]) -> None:
        self._cast = cast
        self._full: dict[str, set[str]] = defaultdict(set)
        for name in set(names):
            if len(parts := _untitled(name)) > 1 and name.istitle():
                for word in (parts[0], parts[-1]):
                    self._full[word].add(self.named(name))

    def named(self, name: str) -> str:
        if found := self._cast.find(name):
            return found
        if len(parts := _untitled(name)) > 1:
            return " ".join(parts)
        plain = " ".join(parts_of(name))  # with its title, as Mr Venn is not Mrs Venn
        full = self._full.get(plain, set()) if name[:1].isupper() else set()
        return min(full) if len(full) == 1 else plain


def conflicts(
    cast: Cast, canon: Sequence[tuple[Premise, Fact]], chapters: Mapping[int, Sequence[Fact]]
) -> Iterator[ProseProblem]:
    """A warning for each lasting fact that differs from the one in force, where nothing tells of a change."""
    everything = [*(fact for _, fact in canon), *(fact for facts in chapters.values() for fact in facts)]
    entities = Entities(cast, (fact.entity for fact in everything))
    dated: dict[int, dict[_Key, list[Fact]]] = defaultdict(lambda: defaultdict(list))
    for premise, fact in canon:
        if (key := _key(fact, entities)) and (_lasts(fact) or fact.changed):
            dated[premise.since][key].append(fact)
    premises = {fact: premise for premise, fact in canon}
    coming = deque(sorted(dated))
    held: dict[_Key, list[Fact]] = {}
    for number in sorted(chapters):
        while coming and coming[0] <= number:
            held |= {key: list(filter(_lasts, facts)) for key, facts in dated[coming.popleft()].items()}
        stated = [(key, fact) for fact in chapters[number] if fact.sentence.real and (key := _key(fact, entities))]
        # Values that need no warning in this chapter: changes that it tells or the story declares, and those reported.
        excused = defaultdict(list, {key: list(facts) for key, facts in dated.get(number + 1, {}).items()})
        for key, fact in stated:
            excused[key] += [fact] if fact.changed else []
        for key, fact in stated:
            in_force = [each for each in held.get(key, []) if each not in premises or premises[each].holds_in(number)]
            if fact.changed:
                held[key] = [fact] if _lasts(fact) else []
            elif not _lasts(fact):
                continue
            elif not in_force or _follows(in_force[0], fact) or _confirms(in_force[0], fact):
                held[key] = [fact]
            elif not any(_agree(each, fact) or each.quote == fact.quote for each in (*in_force, *excused[key])):
                excused[key].append(fact)
                yield _warning(fact, in_force[0])


def _untitled(name: str) -> list[str]:
    return [part for part in parts_of(name) if part not in TITLES]


def _key(fact: Fact, entities: Entities) -> _Key | None:
    """What the fact is about. It has no key if there is nothing that it could be compared with."""
    entity, name = entities.named(fact.entity), term(fact.property)
    if not (entity and _words(name)) or entity in _NOBODY or name in _NOT_COMPARED or term(fact.value) in _NO_VALUE:
        return None
    if other := re.fullmatch(r"(?i)relation(?:ship)?[ _](?:to|with)[ _](.+)", fact.property):
        name = f"relation {entities.named(other[1])}"
    return entity, _words(name)


def _words(text: str) -> frozenset[str]:
    """In the form in which they are compared.

    >>> sorted(_words("Twenty-one gray gulls"))
    ['21', 'grey', 'gull']
    """
    text = re.sub(r"(?<=\d),(?=\d{3})", "", term(text).replace("n't", " not"))
    text = re.sub(rf"\b{NUMBER}", lambda number: str(value_of(number[0])), text)
    found = ("dead" if is_gone(word) else term(word) for word in re.findall(r"\w+", text) if word not in FILLERS)
    return frozenset(noun_stem(_SYNONYMS.get(word, word)) for word in found)


def _lasts(fact: Fact) -> bool:
    return fact.lasting or term(fact.property) == "status"


def _agree(one: Fact, other: Fact) -> bool:
    """Whether one value is the other, perhaps with more detail: "brown" and "dark brown"."""
    first, second = _words(one.value), _words(other.value)
    if term(one.property) == "status":
        return ("dead" in first) == ("dead" in second)
    if ("no" in first) != ("no" in second):
        return False
    if term(one.property) == "age":  # "old" and "67" cannot be compared
        return _numbers(one) <= _numbers(other) or _numbers(other) <= _numbers(one)
    first, second = (each - _words(one.property) - {"yes"} for each in (first, second))
    return first <= second or second <= first


def _numbers(fact: Fact) -> set[int]:
    return {int(word) for word in _words(fact.value) if word.isdecimal()}


def _follows(earlier: Fact, later: Fact) -> bool:
    """Whether time alone explains the change: people age, and die."""
    if term(later.property) == "age":
        return max(_numbers(later), default=0) > max(_numbers(earlier), default=0)
    return term(later.property) == "status" and "dead" in _words(later.value) - _words(earlier.value)


def _confirms(earlier: Fact, later: Fact) -> bool:
    """Whether the narrator bears out what only a character had said."""
    return earlier.spoken and not later.spoken and _agree(earlier, later)


def _warning(fact: Fact, against: Fact) -> ProseProblem:
    message = (
        f'A chat model reads "{fact.property}" of {fact.entity} as "{fact.value}" here, and as "{against.value}" there.'
        " Change one of the two, tell of the change, or waive it."
    )
    is_doubtful = fact.spoken or against.spoken or fact.entity.islower()
    confidence = _IN_DOUBT if is_doubtful else _CONFIDENCE
    return ProseProblem("chat-conflict", "warning", None, message, fact.quote, against.quote, confidence)
