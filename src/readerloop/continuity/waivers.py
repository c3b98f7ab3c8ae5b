"""Problems that the story has excused."""

from readerloop.story import Story, Waiver
from readerloop.text import fold

WAIVABLE = (
    *("acts-against-status", "canon-contradicted", "undeclared-retcon", "unsupported-major-fact", "unknown-entity"),
    *("nli-conflict", "chat-conflict"),
    *("canon-negated", "banned-word", "banned-topic"),
)
"""The rules of prose, of the models, and of `check`, which all share the story's waivers."""


def waiver_for(story: Story, rule: str, quote: str) -> Waiver | None:
    """The first waiver of this rule whose text stands in the quote."""
    return next((each for each in story.waivers if fold(each.rule) == rule and fold(each.match) in fold(quote)), None)
