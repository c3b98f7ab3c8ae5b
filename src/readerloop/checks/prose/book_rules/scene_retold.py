"""A scene told twice in other words: two passages that share most of their nouns and verbs.

A memory, a character's report of what happened, and what is said to happen again are no second telling.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

from readerloop.checks.prose.book import Book
from readerloop.checks.prose.book_rules import BookRule
from readerloop.checks.prose.book_rules.passages import Body, bodies_of, opening
from readerloop.checks.prose.book_rules.repeated_passage import repeats_in
from readerloop.checks.prose.lexicon import FUNCTION, SPEECH
from readerloop.checks.prose.records import ProseProblem, Quote

_WIDTH, _STEP, _NARROWEST = 26, 12, 10  # stems in a window, between two windows, and in the last of a chapter
_RECENT = 12
"""How many earlier windows a stem leads to, so that time is linear."""
_SHARED, _SHARE = 9, 0.38
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|ly|e|(?<!s)s)$")
_AGAIN = re.compile(
    r"(?i)\b(?:(?:once|yet) (?:again|more)|again[,.]|this time|as (?:before|usual|always)|the (?:next|following) \w+"
    r"|(?:second|third) (?:time|day|night|morning)|every (?:day|night|morning|evening)|remember\w*|recall\w*|the same)"
)


@dataclass(frozen=True, slots=True)
class _Window:
    body: int
    start: int
    end: int
    stems: frozenset[str]


def _check(book: Book) -> Iterator[ProseProblem]:
    bodies = bodies_of(book)
    copied = {(repeat.body, at) for repeat in repeats_in(book) if len(repeat.sources) > 1 for at in repeat.sources}
    windows: list[_Window] = []
    index: dict[str, list[int]] = {}
    reported: set[tuple[int, int]] = set()
    for number, body in enumerate(bodies):
        stems = [
            set() if (number, at) in copied or not sentence.real else set(filter(None, map(_stem, words)))
            for at, (sentence, words) in enumerate(zip(body.sentences, body.words, strict=True))
        ]
        indexed = len(windows)
        for window in chain(_windows(number, stems), [_Window(number, len(stems), len(stems), frozenset())]):
            while indexed < len(windows) and windows[indexed].end <= window.start:
                for stem in windows[indexed].stems:
                    index[stem] = [*index.get(stem, ())[1 - _RECENT :], indexed]
                indexed += 1
            votes = Counter(chain.from_iterable(filter(None, map(index.get, window.stems))))
            for earlier in [windows[at] for at in sorted(at for at, count in votes.items() if count >= 5)]:
                if (number, earlier.body) not in reported and _is_retold(book, window, earlier):
                    reported.add((number, earlier.body))
                    shared = window.stems & earlier.stems
                    message = "This seems to tell that scene again. Cut one telling, or show that it is a new time."
                    quote, against = _quote(body, window, shared), _quote(bodies[earlier.body], earlier, shared)
                    yield ProseProblem("scene-retold", "warning", None, message, quote, against, 0.55)
            windows.append(window)


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    word = word.replace("’", "'").removesuffix("'s")
    return "" if word in FUNCTION or word in SPEECH or len(word) < 3 or "'" in word else _ENDING.sub("", word)


def _windows(body: int, stems: list[set[str]]) -> Iterator[_Window]:
    passed = _STEP
    for start, own in enumerate(stems):
        if own and passed >= _STEP:
            passed, end, held = 0, start, set[str]()
            while end < min(len(stems), start + _WIDTH) and len(held) < _WIDTH:
                held |= stems[end]
                end += 1
            if len(held) >= _NARROWEST:
                yield _Window(body, start, end, frozenset(held))
        passed += len(own)


def _is_retold(book: Book, later: _Window, earlier: _Window) -> bool:
    shared = len(later.stems & earlier.stems)
    if shared < _SHARED or shared < _SHARE * min(len(later.stems), len(earlier.stems)):
        return False
    second, first = (bodies_of(book)[each.body].sentences[each.start : each.end] for each in (later, earlier))
    text, first_text = (" ".join(each.quote.text for each in telling) for telling in (second, first))
    if {*_AGAIN.findall(text)} - {*_AGAIN.findall(first_text)} or text.count(" had ") > first_text.count(" had ") + 2:
        return False
    said_twice = {each.quote.text for each in first} & {each.quote.text for each in second}
    refrain = {_stem(word) for each in said_twice for word in re.findall(r"\w+", each.lower())}
    if len((later.stems & earlier.stems) - refrain) < _SHARED - 2:
        return False
    narration = [sum(len(each.narration) for each in telling) for telling in (second, first)]
    return abs(narration[0] / len(text) - narration[1] / len(first_text)) < 0.55


def _quote(body: Body, window: _Window, shared: frozenset[str]) -> Quote:
    places = range(window.start, window.end)
    start = next((at for at in places if len(shared.intersection(map(_stem, body.words[at]))) > 1), window.start)
    return opening(body.sentences[max(0, start - 1) if start <= 1 else start : window.end])


RULE = BookRule(("scene-retold",), _check)
