"""The rules, run over chapters or over the descriptions in a plan."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from weakref import WeakKeyDictionary

from readerloop.checks.prose.cast import WORD
from readerloop.checks.prose.knowledge import Knowledge, knowledge_of
from readerloop.checks.prose.prefilter import Prefilter
from readerloop.checks.prose.records import Chapter, ProseCheck, ProseProblem
from readerloop.checks.prose.sentences import paragraphs_of
from readerloop.checks.waivers import covering, waivers_of
from readerloop.core.text import fold
from readerloop.story import Fact, Story, Waiver

_PREFILTERS: WeakKeyDictionary[Knowledge, Prefilter] = WeakKeyDictionary()


def check_prose(story: Story, chapters: Sequence[Chapter]) -> ProseCheck:
    """Hold each chapter against the story file and the chapters before it.

    >>> story = Story(characters=[{"name": "Mara", "status": "dead", "since": 3}])
    >>> [each.rule for each in check_prose(story, [Chapter(6, "Mara opened the door.")]).problems]
    ['acts-against-status']
    """
    from readerloop.checks.prose.book import Book
    from readerloop.checks.prose.book_rules import book_rules
    from readerloop.checks.prose.reading import read_book

    book = Book(story, chapters)
    judge, english = read_book(book), {chapter.number for chapter in book.chapters}
    return ProseCheck(
        problems=[*judge.problems, *(problem for rule in book_rules() for problem in rule.check(book))],
        claims=judge.claims,
        facts=book.knowledge.fact_count + len(judge.learned),
        unread_canon=list(book.knowledge.unread),
        foreign=[chapter.number for chapter in book.all_chapters if chapter.number not in english],
    )


def claims_in(story: Story, chapters: Sequence[Chapter]) -> dict[str, int]:
    """The `claims` that `check_prose` would give, without the rules that count none."""
    from readerloop.checks.prose.book import Book
    from readerloop.checks.prose.reading import read_book

    return read_book(Book(story, chapters)).claims


def facts_in(story: Story, chapters: Sequence[Chapter]) -> list[Fact]:
    """What the chapters add to the story file, in their order. Of two facts on one point, only the later."""
    from readerloop.checks.prose.book import Book
    from readerloop.checks.prose.reading import read_book

    learned = read_book(Book(story, chapters)).learned
    return list({(each.entity, each.key, each.kind == "relation" and each.value): each for each in learned}.values())


def check_passages(story: Story, passages: Sequence[tuple[int, str]]) -> list[tuple[int, ProseProblem]]:
    """The errors in a plan's descriptions, given as chapter and text, each with the index of its passage.

    The passages of a chapter are read as the paragraphs of one text.
    """
    knowledge = knowledge_of(story)
    if not knowledge.fact_count:
        return []
    scenes: dict[int, list[int]] = {}
    for index, (chapter, _) in enumerate(passages):
        scenes.setdefault(chapter, []).append(index)
    if knowledge not in _PREFILTERS:
        _PREFILTERS[knowledge] = Prefilter(knowledge)
    joined = ((chapter, "\n\n".join(passages[index][1] for index in indices)) for chapter, indices in scenes.items())
    if not _PREFILTERS[knowledge].may_break(joined):
        return []
    from readerloop.checks.prose.reading import ChapterReader  # slow to import, and most plans never need it

    reader, found = ChapterReader(knowledge, errors_only=True), []
    for chapter, indices in sorted(scenes.items()):
        texts = [passages[index][1].replace("\r", "") for index in indices]
        if knowledge.cast.longest.keys().isdisjoint(_words(text := "\n\n".join(texts))):
            continue
        scene = Chapter(chapter, text)
        reader.read(scene, paragraphs_of(scene))
        for problem in reader.judge.problems:
            if problem.severity == "error":
                starts = list(accumulate((each.count("\n") + 2 for each in texts[:-1]), initial=1))
                found.append((indices[bisect_right(starts, problem.quote.line or 1) - 1], problem))
        reader.judge.problems.clear()
    return found


def waiver_for(story: Story, problem: ProseProblem) -> Waiver | None:
    """The first waiver of the rule whose text stands in the quote, unless that text is about someone else in it."""
    quote = problem.quote.text
    for waiver in covering(waivers_of(story, problem.rule), fold(quote)):
        cast = knowledge_of(story).cast
        named = cast.named_in(waiver.match)
        if not named or problem.subject not in cast.named_in(quote) - named:
            return waiver
    return None


def _words(text: str) -> list[str]:
    return WORD.findall(text.lower().replace("’", "'").replace("_", " "))
