"""A chapter that stops in the middle of a sentence or of a speech.

It is an error where no sentence could end so: on a comma, or on a word such as "the". A dash, an ellipsis, verse, a
list, a signature and "The End" are endings.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from readerloop.checks.prose.book import Book
from readerloop.checks.prose.book_rules import BookRule
from readerloop.checks.prose.book_rules.passages import Body, bodies_of
from readerloop.checks.prose.lexicon import words
from readerloop.checks.prose.records import ProseProblem, Sentence
from readerloop.core.results import Severity

_DANGLING = words(
    "the a an and but or nor of my your their our its whose because although than into onto toward towards"
)
_ENDED = re.compile(r"[.!?…—–。！？~-][\W\d]{0,6}$|[\"”»)\]|]$|[^\w\s,;:'’\"“‘(]$")
_CLOSING = re.compile(
    r"(?i)\W*(?:the end|end\b|fin(?:is)?$|to be continued|continued|yours\b|love,|signed\b|next\b.{0,12}:|[—–~]"
    r"|(?:your|ever|with|all my|much) (?:\w+ ){0,2}(?:love|yours|regards|wishes|affection|friend|servant)\b.{0,20}$"
    r"|your (?:own|loving|devoted|affectionate)\b.{0,30}$|(?:sincerely|regards)\b)"
)
_LISTED = re.compile(r"\s*(?:[-*+>|] |\d+[.)] |[*_].*[*_]\s*$|[*_]*[\w ]{1,20}[*_]*:[*_]* [^\"“]{0,40}$)")
_VERSE = 55  # characters in a line
_QUOTED = 240


def _check(book: Book) -> Iterator[ProseProblem]:
    for body in bodies_of(book):
        if any(body.words) and (confidence := _confidence(body)):
            text = " ".join(each.quote.text for each in body.paragraphs[-1])
            end = text if len(text) <= _QUOTED else text[-_QUOTED:].partition(" ")[2]
            quote = replace(body.sentences[-1].quote, text=end)
            message = "The chapter stops here, unfinished. Finish it, or write it again with room for more tokens."
            severity: Severity = "error" if confidence > 0.9 else "warning"
            yield ProseProblem("chapter-cut-off", severity, None, message, quote, None, confidence)


def _confidence(body: Body) -> float:
    paragraph = body.paragraphs[-1]
    text = " ".join(each.quote.text for each in paragraph)
    tail = text[-_QUOTED:]
    opens_speech = _leaves_speech_open(paragraph)
    if _ENDED.search(tail) and not (opens_speech and tail.endswith('"')):
        is_a_long_tale = any(map(_leaves_speech_open, body.paragraphs[-4:-1]))
        return 0.6 if opens_speech and tail[-1] in ".!?" and not is_a_long_tale else 0
    lines = body.chapter.text.rstrip(" \t\r\n-=").splitlines()
    is_verse = len(lines) > 1 and all(0 < len(line.strip()) < _VERSE for line in lines[-2:])
    is_verse = is_verse and not lines[-2].rstrip().endswith((".", '"', "”")) and not lines[-2].startswith("#")
    if (
        _CLOSING.match(paragraph[-1].quote.text)
        or _LISTED.match(lines[-1])
        or is_verse
        or re.search(r"[,.!?]['’]$", tail)
    ):
        return 0
    last = tail.split()[-1]
    is_sentence = len(paragraph) > 1 or len(text.split()) > 7
    if last in _DANGLING or (last[-1] in ',;(“"' and is_sentence):
        return 0.95
    is_signed = (
        len(paragraph) > 1 and len(name := paragraph[-1].quote.text.split()) < 4 and len(lines[-1].split()) <= len(name)
    )
    if is_signed or (len(lines[-1].split()) < 4 and lines[-1].istitle()):
        return 0
    return 0.8 if is_sentence or opens_speech or (last[0].islower() and " " in text) else 0


def _leaves_speech_open(paragraph: list[Sentence]) -> bool:
    text = " ".join(each.quote.text for each in paragraph)
    is_odd = text.count('"') % 2 == 1 and f" {text}".rpartition('"')[0].endswith(" ")
    return is_odd or text.rfind("“") > text.rfind("”")


RULE = BookRule(("chapter-cut-off",), _check)
