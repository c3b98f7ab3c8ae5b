"""A chapter with no story in it: nothing at all, or only headings, marks and leaked text."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from readerloop.checks.prose.book import Book
from readerloop.checks.prose.book_rules import BookRule
from readerloop.checks.prose.book_rules.passages import bodies_of
from readerloop.checks.prose.records import ProseProblem, Quote

_DIVIDER = re.compile(r"(?i)(?:part|book|volume|act) \w+")


def _check(book: Book) -> Iterator[ProseProblem]:
    refused = {leak.quote.chapter for leak in book.leaks if leak.rule == "refusal"}
    for body in bodies_of(book):
        chapter = body.chapter
        is_divider = bool(body.headings) and all(map(_DIVIDER.match, body.headings))
        if any(body.words) or is_divider or chapter.number in refused or "![" in chapter.text:
            continue
        name = f"Chapter {chapter.number}"
        quote = Quote(PurePath(chapter.path).name if chapter.path else name, chapter.path, chapter.line, chapter.number)
        yield ProseProblem(
            "chapter-empty", "error", None, f"{name} holds no story. Write it, or remove it.", quote, None, 1
        )


RULE = BookRule(("chapter-empty",), _check)
