"""Narration that turns from the third person to the first or second, or the other way."""

import re
from collections import Counter
from collections.abc import Iterator

from readerloop.checks.prose.book import Book
from readerloop.checks.prose.book_rules import BookRule
from readerloop.checks.prose.book_rules.passages import Body, bodies_of
from readerloop.checks.prose.book_rules.voice import Stretch, narrated, slips
from readerloop.checks.prose.lexicon import FUNCTION
from readerloop.checks.prose.records import ProseProblem, Sentence

_FIRST = re.compile(r"\b(?:I|[Mm]y|me|myself|[Ww]e|[Oo]ur)\b")
_SECOND = re.compile(r"\b[Yy]our?\b")
_THIRD = re.compile(r"\b(?:[Ss]he|[Hh]e|[Hh]is|[Hh]er)\b|^(?!(?:The|It|An?|There|This|That)\b)[A-Z][a-z]+ [a-z]+ed\b")
_NAME = re.compile(r"\b[A-Z][a-z]+\b")
_FEWEST = 3  # sentences


def _check(book: Book) -> Iterator[ProseProblem]:
    stretches = [stretch for body in bodies_of(book) for stretch in _stretches(body)]
    for before, after, quote, against in slips(book, stretches):
        message = f"The narration turns from the {before} person to the {after}. Keep to one, or mark the change."
        yield ProseProblem("person-switch", "warning", None, message, quote, against, 0.7)


def _stretches(body: Body) -> Iterator[Stretch]:
    told = narrated(body)
    own = [at for at, each in enumerate(told) if _FIRST.search(each.narration)]
    if len(own) * 100 <= len(told):
        second = sum(bool(_SECOND.search(each.narration)) for each in told)
        if second >= _FEWEST and second * 2 > len(told):
            yield Stretch("second", body, told[0])
        elif _is_third(told):
            yield Stretch("third", body, told[0])
        return
    before, within, after = told[: own[0]], told[own[0] : own[-1] + 1], told[own[-1] + 1 :]
    if len(own) < _FEWEST or len(own) * 8 < len(within) or (len(within) * 5 < len(told) and len(own) < 8):
        return
    if _is_about_another(before, within, len(told)):
        yield Stretch("third", body, before[0])
    yield Stretch("first", body, within[0])
    if _is_about_another(after, within, len(told)):
        yield Stretch("third", body, after[0])


def _is_third(sentences: list[Sentence]) -> bool:
    return sum(bool(_THIRD.search(each.narration)) for each in sentences[:60]) >= _FEWEST


def _is_about_another(part: list[Sentence], own: list[Sentence], total: int) -> bool:
    """Whether a long part of a chapter follows someone who is never named where it says "I", as the narrator is not."""
    if len(part) * 4 < total or not _is_third(part):
        return False
    names = Counter(name for each in part for name in _NAME.findall(each.narration) if name.lower() not in FUNCTION)
    return any(all(name not in each.narration for each in own) for name, _ in names.most_common(1))


RULE = BookRule(("person-switch",), _check)
