"""What the story file establishes, in words."""

from dataclasses import dataclass

from readerloop.continuity import sentences_of
from readerloop.continuity.records import Chapter, Quote
from readerloop.story import Canon, Fact, Story
from readerloop.story.vocabulary import PASSING, term

_FORMS = {
    "eyes": "{name} has {value} eyes.",
    "hair": "{name} has {value} hair.",
    "age": "{name} is {value} years old.",
    "birthplace": "{name} was born in {value}.",
    **dict.fromkeys(("sex", "gender"), "{name} is {value}."),
    **dict.fromkeys(("species", "job", "occupation", "profession", "role"), "{name} is a {value}."),
}


@dataclass(frozen=True, slots=True)
class Given:
    """A sentence that no chapter from `since` to `until` may contradict."""

    quote: Quote
    since: int = 0
    until: int | None = None

    def holds_in(self, chapter: int) -> bool:
        return self.since <= chapter and (self.until is None or chapter <= self.until)


def given_by(story: Story) -> list[Given]:
    """The sentences of canon, then the characters' typed facts. What comes about in a chapter binds the next."""
    given = [
        Given(Quote(each.quote.text, story.path, story.line_of("canon", index)), entry.since + 1 if entry.since else 0)
        for index, entry in enumerate(story.canon)
        for each in sentences_of(Chapter(0, entry.statement))
    ]
    for fact in Canon.from_story(story).facts():
        if term(fact.key) not in PASSING and term(fact.value) != "alive":
            line = fact.source.rpartition(":")[2]
            quote = Quote(_in_words(fact), story.path, int(line) if line.isdecimal() else None)
            given.append(Given(quote, fact.since + 1 if fact.since else 0, fact.until))
    return given


def _in_words(fact: Fact) -> str:
    key = term(fact.key)
    if fact.kind == "status":
        return f"{fact.entity} is {fact.value}."
    if fact.kind == "relation":
        return f"{fact.value} is {fact.entity}'s {key}."
    return _FORMS.get(key, "{name}'s {key} is {value}.").format(name=fact.entity, key=key, value=fact.value)
