"""A passage that comes again word for word or nearly so, within a chapter or across chapters, and a loop.

A refrain is short, or is spoken, sung or quoted.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from readerloop.checks.prose.book import Book
from readerloop.checks.prose.book_rules import BookRule
from readerloop.checks.prose.book_rules.passages import Body, bodies_of, opening
from readerloop.checks.prose.records import ProseProblem, Sentence

_GRAM = 4  # words in a row
_PASSAGE, _ENDING, _REFRAIN = 22, 14, 60  # words
_NEAR = 4  # sentences

_Place = tuple[int, int]
"""The indices of a body, and of a sentence in it."""


@dataclass
class Repeat:
    """Sentences in a row of one body, each with the place where it first stood."""

    body: int
    sources: dict[int, _Place]


_REPEATS: WeakKeyDictionary[Book, list[Repeat]] = WeakKeyDictionary()


def repeats_in(book: Book) -> list[Repeat]:
    if book not in _REPEATS:
        repeats = _REPEATS[book] = []
        before, previous = (-1, 0), (-1, 0)
        for (body, at), source in _copies(bodies_of(book)):
            is_next = body == before[0] and at - before[1] <= 2
            if not (is_next and source[0] == previous[0] and abs(source[1] - previous[1]) <= _NEAR):
                repeats.append(Repeat(body, {}))
            repeats[-1].sources[at] = source
            before, previous = (body, at), source
    return _REPEATS[book]


def _copies(bodies: list[Body]) -> Iterator[tuple[_Place, _Place]]:
    """Each sentence that is mostly made of an earlier one, with that one."""
    seen: dict[int, _Place] = {}
    for index, body in enumerate(bodies):
        for at, words in enumerate(body.words):
            grams = list(map(hash, zip(*(words[skip:] for skip in range(_GRAM)), strict=False))) or [hash(tuple(words))]
            sources = list(filter(None, map(seen.get, grams)))
            if words and len(sources) * 2 >= len(grams):
                source, count = Counter(sources).most_common(1)[0]
                if count * 2 >= len(grams):
                    yield (index, at), source
                    continue
            seen.update(dict.fromkeys(grams, (index, at)))


def _check(book: Book) -> Iterator[ProseProblem]:
    bodies, repeats = bodies_of(book), repeats_in(book)
    returns = Counter(next(iter(repeat.sources.values())) for repeat in repeats)
    for repeat in repeats:
        body, (start, source) = bodies[repeat.body], next(iter(repeat.sources.items()))
        earlier = bodies[source[0]]
        size = sum(len(body.words[at]) for at in repeat.sources)
        most = max(Counter(repeat.sources.values()).values())
        told = sum(len(body.words[at]) for at in repeat.sources if _is_narration(body, body.sentences[at]))
        ends_both = (
            max(repeat.sources) == len(body.words) - 1 and max(repeat.sources.values())[1] == len(earlier.words) - 1
        )
        if earlier is body and most > 1 and size >= (_ENDING if told or most > 3 else _PASSAGE):
            message = "The text goes round in a loop. Cut it back, or write the chapter again."
        elif ends_both and earlier is not body and told >= (_ENDING if returns[source] == 1 else _PASSAGE):
            message = "Two chapters have one ending. Give one of them its own."
        elif size >= _REFRAIN or (size >= _PASSAGE and told * 3 >= size):
            message = f"About {size} words stand here a second time. Cut or rewrite one of the passages."
        else:
            continue
        quote, against = opening(body.sentences[start : max(repeat.sources) + 1]), earlier.sentences[source[1]].quote
        yield ProseProblem(
            "passage-repeated", "warning", None, message, quote, against, 0.9 if size >= _REFRAIN else 0.75
        )
    for body in bodies:
        stuck = (each for each, words in zip(body.sentences, body.words, strict=True) if _is_stuck(words))
        if sentence := next(stuck, None):
            message = "The same words go round in a loop. Cut it back, or write the chapter again."
            yield ProseProblem("passage-repeated", "warning", None, message, sentence.quote, None, 0.85)


def _is_narration(body: Body, sentence: Sentence) -> bool:
    return sentence.real and sentence.quote.line not in body.inset and len(sentence.narration) > 2


def _is_stuck(words: list[str]) -> bool:
    """Whether a sentence ends in the same few words, over and over."""
    return len(words) >= 20 and (len(set(words[-20:])) <= 4 or len(set(words)) * 3 < len(words))


RULE = BookRule(("passage-repeated",), _check)
