"""A story's waivers, which excuse findings about plans and about prose alike."""

from collections.abc import Iterable, Iterator

from readerloop.core.errors import InputError, unknown_name
from readerloop.core.text import fold
from readerloop.story import Story, Waiver

WAIVABLE = (
    *("acts-against-status", "canon-contradicted", "undeclared-retcon", "unsupported-major-fact", "unknown-entity"),
    *("nli-conflict", "chat-conflict"),
    *("canon-negated", "banned-word", "banned-topic"),
)
"""The rules of prose, of the models, and of plans."""


def waivers_of(story: Story, rule: str) -> list[Waiver]:
    return [waiver for waiver in story.waivers if fold(waiver.rule) == rule]


def covering(waivers: Iterable[Waiver], folded: str, span: tuple[int, int] | None = None) -> Iterator[Waiver]:
    """The waivers whose text stands in `folded`, and takes in all of `span`. A longer text thus waives fewer places."""
    for waiver in waivers:
        text = fold(waiver.match)
        start, end = (max(0, span[1] - len(text)), span[0] + len(text)) if span else (0, len(folded))
        if folded.find(text, start, end) >= 0:
            yield waiver


def excuse(waiver: Waiver) -> tuple[str, dict[str, object]]:
    """What a waived finding says in place of its mend, and what it adds to its evidence. It is then only a note."""
    return f"Waived: {waiver.reason}", {"waived": True, "reason": waiver.reason}


def unknown_rules(story: Story) -> Iterator[tuple[int, Waiver, InputError]]:
    """Each waiver that names no rule, with its index in the story file and what is wrong."""
    for index, waiver in enumerate(story.waivers):
        if fold(waiver.rule) not in WAIVABLE and fold(waiver.rule) not in (names := _all_names()):
            yield index, waiver, unknown_name("rule", waiver.rule, names)


def _all_names() -> list[str]:
    from readerloop.checks.prose.book_rules import book_rules  # slow to import

    return [*WAIVABLE, *(name for rule in book_rules() for name in rule.names)]
