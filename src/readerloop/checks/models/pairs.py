"""Choosing what to ask an inference model: statements about the same character and, best, the same trait."""

import heapq
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from readerloop.checks.models.coreference import Coreference
from readerloop.checks.models.premises import Premise, premises_of
from readerloop.checks.models.statements import clauses_of, stems_of, topics_of
from readerloop.checks.prose import sentences_of
from readerloop.checks.prose.records import Chapter
from readerloop.story import Story

MAX_PAIRS = 120
_MAX_LEARNED = 40
"""How many statements from chapters are kept for each character: the latest."""
_LONGEST_LEARNED = 80
_STATE = re.compile(
    r"^[\w-]+(?:'s(?: \w+){1,2})? "
    r"(?:is|are|was|were|has|had(?! (?:\w+ed|said|seen|gone|come|made)\b)"
    r"|live[sd]|work(?:s|ed)|never|can|cannot|could)\b(?! \w+ing\b)"
)
_UNASSERTED = re.compile(
    r"\?|\b(?:if|wish(?:ed|es)?|pretend\w*|imagin\w+|as though|used to|no longer)\b", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class Statement:
    """A small thing said of `names[0]`, with the sentence that it came from."""

    text: str
    names: tuple[str, ...]
    topics: frozenset[str]
    stems: frozenset[str]
    is_state: bool
    source: Premise


@dataclass(frozen=True, slots=True)
class StatementPair:
    fact: Statement
    claim: Statement
    closeness: float
    """From 0 to 1: how surely the two speak of the same trait of the same character."""


def pairs_by_chapter(story: Story, chapters: Iterable[Chapter]) -> Iterator[list[StatementPair]]:
    """Each chapter's closest pairs. They depend on no later chapter."""
    coreference = Coreference(story.characters)
    given = premises_of(story)
    authored: dict[str, list[Statement]] = defaultdict(list)
    for fact in _statements(coreference, [(entry.quote.text, entry) for entry in given]):
        for name in fact.names:
            authored[name].append(fact)
    learned: dict[str, dict[str, Statement]] = defaultdict(dict)
    for chapter in sorted(chapters, key=lambda chapter: chapter.number):
        told = [(each.narration, Premise(each.quote, chapter.number)) for each in sentences_of(chapter) if each.real]
        claims = [claim for claim in _statements(coreference, told) if not _UNASSERTED.search(claim.text)]
        facts = {
            name: [*_current(authored[name], chapter.number), *learned[name].values()]
            for name in {name for claim in claims for name in claim.names}
        }
        yield heapq.nlargest(MAX_PAIRS, _pairs(facts, claims), key=lambda pair: pair.closeness)
        for claim in claims:
            if claim.is_state and claim.topics and len(claim.text) <= _LONGEST_LEARNED:
                known = learned[claim.names[0]]
                known.setdefault(claim.text, claim)
                if len(known) > _MAX_LEARNED:
                    del known[next(iter(known))]


def _statements(coreference: Coreference, sentences: list[tuple[str, Premise]]) -> Iterator[Statement]:
    texts = [" ".join(text.replace("’", "'").replace('""', "").split()) for text, _ in sentences]
    coreference.learn(texts)
    for text, (_, source) in zip(texts, sentences, strict=True):
        named = coreference.named(text)
        for clause in clauses_of(named, coreference.within(named)):
            if names := coreference.within(clause):
                is_state = clause.startswith(names[0]) and bool(_STATE.match(clause))
                yield Statement(clause, names, topics_of(clause), stems_of(clause, names), is_state, source)


def _current(facts: list[Statement], chapter: int) -> list[Statement]:
    """Those that bind this chapter. A dated fact ends earlier ones on the same trait, from the chapter it is in."""
    revised = {
        (fact.names[0], topic): fact.source.since
        for fact in sorted(facts, key=lambda fact: fact.source.since)
        if fact.source.since <= chapter + 1
        for topic in fact.topics
    }
    return [
        fact
        for fact in facts
        if fact.source.holds_in(chapter)
        and all(revised[fact.names[0], topic] <= fact.source.since for topic in fact.topics)
    ]


def _pairs(facts: dict[str, list[Statement]], claims: list[Statement]) -> Iterator[StatementPair]:
    seen = set()
    for claim in claims:
        for fact in (fact for name in claim.names for fact in facts[name]):
            texts = (fact.text, claim.text)
            if fact.text != claim.text and texts not in seen and (closeness := _closeness(fact, claim)):
                seen.add(texts)
                yield StatementPair(fact, claim, closeness)


def _closeness(fact: Statement, claim: Statement) -> float:
    both_named = len(fact.names) > 1 and set(fact.names) <= set(claim.names)
    if fact.names[0] != claim.names[0] and not both_named:
        return 0.0
    shared = fact.topics & claim.topics
    if not both_named and len(fact.names) > 1 and len(claim.names) > 1:
        return 0.0  # a tie to one character says little of a tie to another
    if not both_named:
        shared -= {"tie"}
    if shared:
        return 1.0 if claim.is_state else 0.7
    if fact.source.quote.chapter is not None:
        return 0.0
    if fact.stems & claim.stems:
        return 0.8 if claim.is_state else 0.6
    return 0.4 if claim.is_state or "life" in fact.topics else 0.3
