"""A story file drafted from a manuscript, for its author to correct."""

import json
from collections.abc import Iterator, Sequence

from readerloop.checks.prose import check_prose
from readerloop.checks.prose.book import Book
from readerloop.checks.prose.discovery import MOST, cast_in
from readerloop.checks.prose.reading import read_book
from readerloop.checks.prose.records import Chapter, ProseProblem, Quote
from readerloop.checks.prose.sentences import is_english
from readerloop.core.errors import InputError
from readerloop.core.files.manuscript import Manuscript
from readerloop.core.text import printable
from readerloop.story import Character, Fact, Story

_QUOTED = 160
_HEAD = """\
# A draft, read from the chapters by rule. Correct it: what stays here is held to be true.
# Each fact has the first words that gave it. Add the people and the facts that were missed.
"""

_Facts = dict[Fact, Quote]


def draft_story(manuscript: Manuscript, id_line: str) -> str:
    """The YAML for the cast of the chapters and for what the rules learn of them."""
    chapters = [Chapter(each.number, each.text, each.path, each.line, each.heading) for each in manuscript.chapters]
    book = Book(Story(), chapters)
    cast = cast_in(book.sentences())
    if not cast:
        raise InputError(
            "found no named character in the chapters, so nothing was written",
            path=chapters[0].path,
            mend="The rules know English only. Run `readerloop init` without --from for a story file to fill in",
        )
    judge = read_book(book)
    learned = _first_of_each(judge.learned, {each.name for each in cast})
    kept = _without_new_errors(cast, learned, chapters)
    lines = [_HEAD + id_line, "characters:"]
    if foreign := [str(each.number) for each in book.all_chapters if not is_english(each.text)]:
        lines.append(f"  # Not in English, and so not read: chapter {', '.join(foreign)}.")
    if len(cast) == MOST:
        lines.append(f"  # Only the {MOST} who are named most often.")
    for character in cast:
        own = {fact: quote for fact, quote in learned.items() if fact.entity == character.name}
        lines += _entry(character, own, kept)
    return "\n".join(lines) + "\n"


def _first_of_each(learned: _Facts, names: set[str]) -> _Facts:
    first: dict[tuple[str, ...], Fact] = {}
    for fact in learned:
        if fact.entity in names:
            first.setdefault((fact.entity, fact.kind, fact.key, fact.value if fact.kind == "relation" else ""), fact)
    return {fact: learned[fact] for fact in first.values()}


def _without_new_errors(cast: list[Character], learned: _Facts, chapters: Sequence[Chapter]) -> set[Fact]:
    """A story file's facts hold from the first page, and some that a later chapter gives do not."""
    kept, known = set(learned), {error.quote for error in _errors(Story(), chapters)}
    while True:
        story = Story(characters=[_with_facts(each, [fact for fact in learned if fact in kept]) for each in cast])
        about = {error.subject for error in _errors(story, chapters) if error.quote not in known}
        doubtful = {fact for fact in kept if about & {None, fact.entity, fact.value}}
        if not doubtful:
            return kept
        kept -= {fact for fact in doubtful if fact.key == "age"} or doubtful


def _errors(story: Story, chapters: Sequence[Chapter]) -> list[ProseProblem]:
    return [problem for problem in check_prose(story, chapters).problems if problem.severity == "error"]


def _with_facts(character: Character, facts: list[Fact]) -> Character:
    own = [fact for fact in facts if fact.entity == character.name]
    relations: dict[str, list[str]] = {}
    for fact in (fact for fact in own if fact.kind == "relation"):
        relations.setdefault(fact.key, []).append(fact.value)
    end = next((fact for fact in own if fact.kind == "status"), None)
    return Character(
        character.name,
        character.aliases,
        {fact.key: fact.value for fact in own if fact.kind == "attribute"},
        {**relations},
        end.value if end else None,
        end.since if end else None,
    )


def _entry(character: Character, facts: _Facts, kept: set[Fact]) -> Iterator[str]:
    yield f"  - name: {_text(character.name)}"
    if character.aliases:
        yield f"    aliases: [{', '.join(map(_text, character.aliases))}]"
    held = [fact for fact in facts if fact in kept]
    if attributes := [fact for fact in held if fact.kind == "attribute"]:
        yield "    attributes:"
        yield from (f"      {fact.key}: {_text(fact.value)}  # {_source(facts[fact])}" for fact in attributes)
    if relations := [fact for fact in held if fact.kind == "relation"]:
        yield "    relations:"
        for key in dict.fromkeys(fact.key for fact in relations):
            yield f"      {key}:"
            yield from (f"        - {_text(f.value)}  # {_source(facts[f])}" for f in relations if f.key == key)
    for fact in (fact for fact in held if fact.kind == "status"):
        yield f"    status: {fact.value}  # {_source(facts[fact])}"
        yield f"    since: {fact.since}"
    for fact in (fact for fact in facts if fact not in kept):
        yield f"    # Left out, as it may not hold in every chapter: {fact.key}: {fact.value}, {_source(facts[fact])}"


def _text(value: str) -> str:
    """In quotes, so that YAML takes no name for a truth value or a date."""
    return value if value.isdecimal() else json.dumps(value, ensure_ascii=False)


def _source(quote: Quote) -> str:
    text = quote.text if len(quote.text) <= _QUOTED else f"{quote.text[:_QUOTED]}..."
    return f"chapter {quote.chapter}: " + "".join(each if each.isprintable() else " " for each in printable(text))
