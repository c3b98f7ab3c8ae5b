"""Notes that say what was read from the story as a fact, and what was not."""

from collections.abc import Iterator

from readerloop.checks.prose.knowledge import reading_of
from readerloop.checks.prose.records import Quote
from readerloop.core.results import ALL, Finding
from readerloop.story import Story

_SHOWN = 12
_LONGEST = 60


def reading_notes(story: Story) -> Iterator[Finding]:
    """Facts that stand under `attributes`, `relations` and `status` are read as written, and need no note."""
    reading = reading_of(story)
    if story.is_interpreted and reading.facts:
        yield _note("facts-read", "Read as facts", reading.facts, story)
    if reading.unread_keys:
        yield _note("keys-unread", "Not read as facts", reading.unread_keys, story)


def _note(rule: str, lead: str, quotes: list[Quote], story: Story) -> Finding:
    texts = [each.text if len(each.text) <= _LONGEST else f"{each.text[:_LONGEST]}..." for each in quotes[:_SHOWN]]
    more = f"; and {len(quotes) - _SHOWN:,} more, which --format json lists" if len(quotes) > _SHOWN else ""
    return Finding(
        subject=ALL,
        rule=rule,
        severity="note",
        message=f"{lead}: {'; '.join(texts)}{more}.",
        path=story.path,
        evidence={"entries": [each.text for each in quotes], "lines": [each.line for each in quotes]},
    )
