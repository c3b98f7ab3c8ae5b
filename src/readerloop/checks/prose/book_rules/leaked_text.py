"""Text that is not story: a refusal, reasoning, an assistant's remark, a note, a placeholder or a template's token."""

from collections.abc import Iterator

from readerloop.checks.prose.book import Book
from readerloop.checks.prose.book_rules import BookRule
from readerloop.checks.prose.records import ProseProblem
from readerloop.core.results import Severity

_KINDS: dict[str, tuple[Severity, float, str]] = {
    "refusal": ("error", 0.98, "The model declined to write this. Write the chapter again."),
    "leaked-reasoning": ("error", 0.98, "This is the model's reasoning, and was not read as story. Delete it."),
    "template-token": ("warning", 0.95, "This is a token of the model's chat template. Delete it."),
    "assistant-remark": ("warning", 0.9, "This is a remark about the chapter, and was not read as story. Delete it."),
    "placeholder": ("warning", 0.85, "This is a placeholder. Write what belongs here."),
    "author-note": (
        "warning",
        0.8,
        "This is a note, and was not read as story. Delete it, or waive it if it is meant.",
    ),
}


def _check(book: Book) -> Iterator[ProseProblem]:
    for leak in book.leaks:
        severity, confidence, message = _KINDS[leak.rule]
        yield ProseProblem(leak.rule, severity, None, message, leak.quote, None, confidence)


RULE = BookRule(tuple(_KINDS), _check)
