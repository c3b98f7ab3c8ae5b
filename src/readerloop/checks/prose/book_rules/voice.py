"""What the rules of person and tense share: which sentences are the narrator's own, and where a change is a slip."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from readerloop.checks.prose.book import Book
from readerloop.checks.prose.book_rules.passages import Body, opening
from readerloop.checks.prose.records import Quote, Sentence

_PAPERS = (
    r"letters?|diary|diaries|journals?|log(?:book)?|notebook|testimony|statement|confession|transcript|e-?mail|memoir"
)
_SET_APART = re.compile(
    rf"(?i)\b(?:{_PAPERS}|prologue|epilogue|interlude|foreword|afterword|preface|extract|report|narrative|account"
    r"|dream|earlier|ago|\d{4})\b|(?:^|[:.—–-] )(?:then|now|before|after|present day|today)$"
)
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
_DOCUMENT = re.compile(
    r"(?:My )?[Dd]ear(?:est)? \w|My (?:darling|love)\b|(?:To|From|Subject): |From the \w+ of |[A-Z]\w+(?: \w+)?[,—]$"
    rf"|(?:\w+day,? (?:the )?)?(?:\d\w* (?:of )?{_MONTH}|{_MONTH}\.? \d\w*)(?:,? \d{{4}})?(?:[.:—]|$)"
    r"|(?:Day|Entry) \w+(?:[.:]|$)|\w+day(?: \w+)?(?:[.:]|$)"
)
_LEADS_IN = re.compile(
    rf"(?i)\b(?:{_PAPERS}|wrote|write|written|handwriting|note|page|entry|envelope|recording|tape|(?:to|and|s?he"
    rf"|it) read"
    r"|dream\w*|(?:his|her) (?:story|tale))\b|:$"
)
_THOUGHT = re.compile(
    r", (?:s?he|[A-Z]\w+) (?:th(?:ought|inks)|wr(?:ote|ites)|prayed|wondered|told h\w+self|said|typed)\b"
)


class Stretch(NamedTuple):
    """Sentences in a row that are told in one way."""

    voice: str
    body: Body
    first: Sentence


def narrated(body: Body) -> list[Sentence]:
    """Without letters, diaries, thoughts, memories, and chapters whose heading sets them apart."""
    if is_set_apart(body):
        return []
    sentences: list[Sentence] = []
    for paragraph in body.paragraphs:
        if _DOCUMENT.match(paragraph[0].quote.text):
            break
        is_thought = any(", " in each.narration and _THOUGHT.search(each.narration) for each in paragraph)
        if paragraph[0].quote.line not in body.inset and not is_thought:
            sentences += [each for each in paragraph if each.real]
    return sentences


def is_set_apart(body: Body) -> bool:
    return any(map(_SET_APART.search, body.headings))


def slips(book: Book, stretches: list[Stretch]) -> Iterator[tuple[str, str, Quote, Quote]]:
    """The voice before and after each change, and the quotes of the later passage and the earlier.

    A book that leaves its first voice twice alternates on purpose, and coming back to that voice is no slip.
    """
    runs = [
        list(run)
        for _, run in groupby((each for each in stretches if not _is_introduced(each)), lambda each: each.voice)
    ]
    if len(runs) > 3:
        return
    for before, after in pairwise(runs[:2]):
        if not _is_named_for_its_teller(book, after[0].body):
            yield before[0].voice, after[0].voice, opening(_from(after[0])), opening(_from(before[-1]))


def _start(stretch: Stretch) -> int:
    """The paragraph in which it starts."""
    paragraphs = stretch.body.paragraphs
    return next(at for at, paragraph in enumerate(paragraphs) if any(each is stretch.first for each in paragraph))


def _from(stretch: Stretch) -> list[Sentence]:
    sentences, paragraph = stretch.body.sentences, stretch.body.paragraphs[_start(stretch)]
    return sentences[sentences.index(paragraph[max(0, paragraph.index(stretch.first) - 1)]) :]


def _is_introduced(stretch: Stretch) -> bool:
    at = stretch.body.sentences.index(stretch.first)
    return any(_LEADS_IN.search(each.quote.text) for each in stretch.body.sentences[max(0, at - 2) : at])


def _is_named_for_its_teller(book: Book, body: Body) -> bool:
    """Whether a heading is a name alone: one of the cast, or a word that other chapters use as one."""
    lines = [*body.headings, body.sentences[0].quote.text]
    for name in (re.split(r"[:.—–] ?| - ", line)[-1].strip() for line in lines):
        if book.knowledge.cast.find(name):
            return True
        if name.isalpha() and any(f"{name.title()} " in chapter.text for chapter in book.chapters):
            return True
    return False
