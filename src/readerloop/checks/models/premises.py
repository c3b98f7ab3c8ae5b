"""What the story file establishes, as sentences that a model can hold a chapter against."""

from dataclasses import dataclass, replace

from readerloop.checks.prose import sentences_of
from readerloop.checks.prose.attributes import in_words
from readerloop.checks.prose.knowledge import chapter_in, knowledge_of
from readerloop.checks.prose.records import Chapter, Quote
from readerloop.story import Story
from readerloop.story.vocabulary import PASSING, term


@dataclass(frozen=True, slots=True)
class Premise:
    """A sentence that no chapter from `since` to `until` may contradict."""

    quote: Quote
    since: int = 0
    until: int | None = None

    def holds_in(self, chapter: int) -> bool:
        return self.since <= chapter and (self.until is None or chapter <= self.until)


def premises_of(story: Story) -> list[Premise]:
    """The sentences of canon, then the typed facts of the characters and the outline.

    What comes about in a chapter binds the next, and a sentence binds until one of its facts is revised.
    """
    sentences = [
        (Quote(each.quote.text, story.path, story.line_of("canon", index)), chapter_in(each.quote.text) or entry.since)
        for index, entry in enumerate(story.canon)
        for each in sentences_of(Chapter(0, entry.statement))
    ]
    knowledge, typed = knowledge_of(story), []
    ends: dict[Quote, list[int]] = {quote: [] for quote, _ in sentences}
    for fact in knowledge.revised.facts():
        quote = knowledge.quotes.get(replace(fact, until=None)) or Quote("", story.path)
        if quote in ends:
            ends[quote] += [] if fact.until is None else [fact.until]
        elif term(fact.key) not in PASSING and term(fact.value) != "alive":
            typed.append(Premise(replace(quote, text=f"{in_words(fact)}."), _next(fact.since), fact.until))
    return [*(Premise(quote, _next(since), min(ends[quote], default=None)) for quote, since in sentences), *typed]


def _next(since: int | None) -> int:
    return since + 1 if since else 0
