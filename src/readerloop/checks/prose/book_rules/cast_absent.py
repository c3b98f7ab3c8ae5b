"""A chapter about strangers, with none of the cast in it. It may belong to another story.

The cast is the story's, and whoever appears beside them. With no cast given, it is those whom all other chapters name.
"""

import re
from collections import Counter
from collections.abc import Iterator

from readerloop.checks.prose.book import Book
from readerloop.checks.prose.book_rules import BookRule
from readerloop.checks.prose.book_rules.passages import Body, bodies_of, opening
from readerloop.checks.prose.book_rules.voice import narrated
from readerloop.checks.prose.lexicon import FUNCTION, TITLES
from readerloop.checks.prose.records import ProseProblem, Sentence

_CAPITAL = re.compile(r"[A-Z][a-z]+")
_ACTOR = re.compile(r"(?<![Tt]he )(?<!of )(?<!in )\b([A-Z][a-z]+) (?:[a-z]+ed|[a-z]+s|said|was|had|told|took|went)\b")
_FEWEST_WORDS = 25


def _check(book: Book) -> Iterator[ProseProblem]:
    bodies, cast = bodies_of(book), book.knowledge.cast
    capitals = [{word.lower() for word in _CAPITAL.findall(body.chapter.text)} - FUNCTION - TITLES for body in bodies]
    spread = Counter(name for names in capitals for name in names)
    given = cast.words - FUNCTION - TITLES
    named = [
        any(not given.isdisjoint(words) for words in body.words) or bool(given & names)
        for body, names in zip(bodies, capitals, strict=True)
    ]
    if not book.story.characters and len(bodies) > 2:
        given = {name for name, count in spread.items() if count == len(bodies) - 1 and name != "chapter"}
        named = [not given.isdisjoint(names) for names in capitals]
    if (
        not given
        or (len(bodies) > 1 and sum(named) * 2 < len(bodies))
        or not (any(named) or len(book.story.characters) > 1)
    ):
        return
    known = set().union(*(names for names, is_named in zip(capitals, named, strict=True) if is_named))
    for body, is_named in zip(bodies, named, strict=True):
        if is_named or sum(map(len, body.words)) < _FEWEST_WORDS:
            continue
        told = narrated(body)
        strangers = _people(body, told)
        if (
            strangers
            and known.isdisjoint(map(str.lower, strangers))
            and not any("I " in each.narration for each in told)
        ):
            message = (
                f"None of the cast is in this chapter, which names {', '.join(strangers[:3])}. Is it of this story?"
            )
            confidence = 0.6 if book.story.characters else 0.4
            yield ProseProblem("cast-absent", "warning", None, message, opening(body.sentences), None, confidence)


def _people(body: Body, told: list[Sentence]) -> list[str]:
    """Names that act, and that come twice or in the middle of a sentence."""
    counts = Counter(_CAPITAL.findall(body.chapter.text))
    common = FUNCTION | TITLES | set(re.findall(r"\b[a-z]+", body.chapter.text))
    found = (actor for each in told for actor in _ACTOR.finditer(each.narration))
    names = (actor[1] for actor in found if counts[actor[1]] > 1 or actor.start() > 3)
    return [name for name in dict.fromkeys(names) if name.lower() not in common]


RULE = BookRule(("cast-absent",), _check)
