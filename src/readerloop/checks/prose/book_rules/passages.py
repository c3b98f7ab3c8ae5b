"""What the rules about damaged chapters share: a chapter's body without its headings, and the quote of a passage."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from readerloop.checks.prose.book import Book
from readerloop.checks.prose.records import Chapter, Quote, Sentence

_HEADING = re.compile(
    r"#{1,6} |[*_]*(?i:chapter|ch\.|prologue|epilogue|interlude)(?: [\w-]+)?(?:[*_.]*$| ?[:.—–-] .*[^.!?\"”]$)"
)
_WORD = re.compile(r"\w+(?:['’]\w+)?")
_QUOTED = 240


@dataclass(frozen=True)
class Body:
    chapter: Chapter
    headings: list[str]
    paragraphs: list[list[Sentence]]
    """Without headings and scene breaks."""
    inset: set[int | None]
    """The lines of block quotes."""
    sentences: list[Sentence]
    words: list[list[str]]
    """Those of each sentence, in lower case."""


_BODIES: WeakKeyDictionary[Book, list[Body]] = WeakKeyDictionary()


def bodies_of(book: Book) -> list[Body]:
    """Of the English chapters."""
    if book not in _BODIES:
        _BODIES[book] = [_body(chapter, book.paragraphs(chapter)) for chapter in book.chapters]
    return _BODIES[book]


def opening(sentences: Iterable[Sentence]) -> Quote:
    """The first sentences of a passage, as one quote."""
    rest = iter(sentences)
    first = next(rest).quote
    text = first.text
    for sentence in rest:
        if len(text) >= _QUOTED:
            break
        text += f" {sentence.quote.text}"
    return replace(first, text=text)


def _body(chapter: Chapter, blocks: list[list[Sentence]]) -> Body:
    lines = dict(
        enumerate(map(str.strip, re.sub(r"\r\n?", "\n", chapter.text).lstrip("\ufeff").split("\n")), chapter.line)
    )
    headings, paragraphs = [chapter.title] if chapter.title else [], []
    for block in filter(None, blocks):
        line = lines.get(block[0].quote.line or 0, "")
        if _HEADING.match(line) and len(text := " ".join(each.quote.text for each in block)) <= len(line):
            headings.append(text)
        else:
            paragraphs.append(block)
    sentences = [sentence for paragraph in paragraphs for sentence in paragraph]
    words = [_WORD.findall(sentence.quote.text.lower()) for sentence in sentences]
    return Body(chapter, headings, paragraphs, {at for at, line in lines.items() if line[:1] == ">"}, sentences, words)
