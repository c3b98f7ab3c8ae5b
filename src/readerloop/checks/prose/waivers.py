"""Problems that the story has excused."""

from readerloop.checks.prose.cast import Cast, parts_of
from readerloop.checks.prose.knowledge import knowledge_of
from readerloop.checks.prose.records import Problem
from readerloop.core.text import fold
from readerloop.story import Story, Waiver

WAIVABLE = (
    *("acts-against-status", "canon-contradicted", "undeclared-retcon", "unsupported-major-fact", "unknown-entity"),
    *("nli-conflict", "chat-conflict"),
    *("canon-negated", "banned-word", "banned-topic"),
)
"""The rules of prose, of the models, and of `check`, which all share the story's waivers."""


def waiver_for(story: Story, problem: Problem) -> Waiver | None:
    """The first waiver of the rule whose text stands in the quote, unless that text is about someone else in it."""
    quote = problem.quote.text
    for waiver in story.waivers:
        if fold(waiver.rule) == problem.rule and fold(waiver.match) in fold(quote):
            cast = knowledge_of(story).cast
            named = _named(waiver.match, cast)
            if not named or problem.subject not in _named(quote, cast) - named:
                return waiver
    return None


def _named(text: str, cast: Cast) -> set[str]:
    words = parts_of(text)
    runs = (words[at : at + n + 1] for at, word in enumerate(words) for n in range(cast.longest.get(word, 0)))
    return {cast.forms[run].name for run in runs if run in cast.forms}
