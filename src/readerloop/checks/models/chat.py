"""Warnings from a chat model. It only reads facts out of each text, and code compares them."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from readerloop.checks.models.conflicts import conflicts
from readerloop.checks.models.extraction import Extractor, Fact, parts_in
from readerloop.checks.models.premises import premises_of
from readerloop.checks.prose import sentences_of
from readerloop.checks.prose.cast import Cast, parts_of
from readerloop.checks.prose.knowledge import knowledge_of
from readerloop.checks.prose.records import Chapter, ProseProblem, Sentence
from readerloop.core.chat import Chat
from readerloop.core.english import STOP_WORDS
from readerloop.story import Story

_CANON_SENTENCES = 7
"""To a request. Canon is dense with facts."""


def chat_warnings(
    story: Story, chapters: Iterable[Chapter], chat: Chat, *, cache: Path | None = None
) -> tuple[list[ProseProblem], int]:
    """The conflicts, and how many facts were dropped for a quote that is not in the text. Raises `ChatError`.

    A chapter's requests hang on that chapter and the story alone, so an edit costs one chapter.
    """
    extractor, cast = Extractor(chat, cache), knowledge_of(story).cast
    premises = {Sentence(each.quote, each.quote.text, real=True): each for each in premises_of(story)}
    canon = [fact for part in parts_in(list(premises), _CANON_SENTENCES) for fact in extractor.facts_in(part, {})]
    stated: dict[int, list[Fact]] = defaultdict(list)
    for chapter in sorted(chapters, key=lambda chapter: chapter.number):
        for part in parts_in(sentences_of(chapter)):
            stated[chapter.number] += extractor.facts_in(part, _known(part, canon, cast))
    found = conflicts(cast, [(premises[fact.sentence], fact) for fact in canon], stated)
    return list(found), extractor.dropped


def _known(part: list[Sentence], canon: list[Fact], cast: Cast) -> dict[str, list[str]]:
    """Canon's properties for those in the part, so that both use the same words. Values would lead the model."""
    text = " ".join(each.quote.text for each in part)
    named, words = cast.named_in(text), set(parts_of(text)) - STOP_WORDS
    known: dict[str, set[str]] = {name: set() for name in named}
    for fact in canon:
        name = cast.find(fact.entity) or fact.entity
        if name in named or words.intersection(parts_of(name)):
            known.setdefault(name, set()).add(fact.property)
    return {name: sorted(known[name]) for name in sorted(known)}
