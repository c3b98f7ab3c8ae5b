"""A word or a topic that the story's constraints ban. A topic is found by its name, in any inflection."""

from collections.abc import Iterator

from readerloop.checks.limits.inflections import forms_of
from readerloop.checks.prose.book import Book
from readerloop.checks.prose.book_rules import BookRule
from readerloop.checks.prose.records import ProseProblem
from readerloop.core.text import find_phrase, fold


def _check(book: Book) -> Iterator[ProseProblem]:
    limits = book.story.constraints
    bans = [("word", word, form) for word in limits.banned_words for form in _forms(word, inflect=False)]
    bans += [("topic", topic, form) for topic in limits.banned_topics for form in _forms(topic, inflect=True)]
    for chapter in book.all_chapters if bans else ():
        text = fold(chapter.text)
        present = [ban for ban in bans if all(word in text for word in ban[2].split())]
        for sentence in (each for paragraph in book.paragraphs(chapter) for each in paragraph) if present else ():
            folded = fold(sentence.quote.text)
            found = ((kind, name) for kind, name, form in present if form in folded and any(find_phrase(folded, form)))
            for kind, name in dict.fromkeys(found):
                message = f'The story bans the {kind} "{name}". Reword it.'
                confidence = 0.95 if kind == "word" else 0.7
                yield ProseProblem(f"banned-{kind}", "warning", None, message, sentence.quote, None, confidence)


def _forms(phrase: str, *, inflect: bool) -> list[str]:
    """The phrase with endings on its last word. With `inflect`, also shorter and irregular forms."""
    start, space, last = fold(phrase).rpartition(" ")
    forms = {form for form in forms_of(last) if inflect or (form.startswith(last[:-1]) and len(form) > len(last))}
    return [f"{start}{space}{form}" for form in sorted({last, *forms})] if last else []


RULE = BookRule(("banned-word", "banned-topic"), _check)
