"""Narration that turns from the past tense to the present, or for a whole chapter from the present to the past.

Only what people do counts: a place may be described, and a narrator may reflect, in the present.
"""

import re
from collections.abc import Iterator
from itertools import groupby

from readerloop.checks.prose.book import Book
from readerloop.checks.prose.book_rules import BookRule
from readerloop.checks.prose.book_rules.passages import Body, bodies_of
from readerloop.checks.prose.book_rules.voice import Stretch, narrated, slips
from readerloop.checks.prose.lexicon import FUNCTION, IRREGULAR, words
from readerloop.checks.prose.records import ProseProblem

_CLAUSE = re.compile(r"(?:\b([Ss]he|[Hh]e|I|[Ww]e|[Tt]hey)|(?:^|\" |, )([A-Z][a-z]+)) (?:[a-z]+ly )?([a-z]+)\b")
_EITHER = words("beat burst cut hit let put read set shut spread thrust hurt")
_PAST = (
    IRREGULAR | words("was were had did didn could couldn knew thought left lay fell grew began became lost")
) - _EITHER
_REFLECTING = words("""think know remember recall suppose believe say tell write mean hope wish confess admit doubt
    fear imagine see understand wonder will may cannot don won wouldn haven hadn wasn weren need ought""")
_FEWEST = 3  # sentences
_LONG = 15


def _check(book: Book) -> Iterator[ProseProblem]:
    stretches = [stretch for body in bodies_of(book) for stretch in _stretches(body)]
    for before, after, quote, against in slips(book, stretches):
        message = f"The narration turns from the {before} tense to the {after}. Keep to one, or mark the change."
        yield ProseProblem("tense-switch", "warning", None, message, quote, against, 0.65)


def _stretches(body: Body) -> Iterator[Stretch]:
    told = narrated(body)
    votes = [(tense, each) for each in told if (tense := _tense(each.narration))]
    present = sum(tense == "present" for tense, _ in votes)
    for tense, count in (("present", present), ("past", len(votes) - present)):
        if count >= _FEWEST and count >= 0.8 * len(votes) and votes[0][0] == tense == votes[-1][0]:
            yield Stretch(tense, body, told[0])
            if tense == "present" or present < _LONG:
                return
    before = None
    for tense, group in groupby(votes, lambda vote: vote[0]):
        run = [sentence for _, sentence in group]
        is_long = len(run) >= _LONG or (len(run) >= _FEWEST and len(run) * 5 >= len(votes))
        if is_long and before not in (tense, "present"):  # a story in the present may look back
            yield Stretch(tense, body, run[0])
            before = tense


def _tense(narration: str) -> str | None:
    for pronoun, name, verb in _CLAUSE.findall(narration):
        if name.lower() in FUNCTION:
            continue
        if verb in _PAST or (verb.endswith("ed") and not verb.endswith("eed")):
            return "past"
        if name or pronoun.lower() in ("he", "she"):
            is_present = (
                verb.endswith("s")
                and not verb.endswith("ss")
                and (verb not in FUNCTION or (pronoun and verb in ("is", "has", "does")))
            )
            is_present = is_present and (pronoun or (_PAST.isdisjoint(narration.split()) and "ed " not in narration))
        else:
            is_present = not (verb in FUNCTION or verb in _REFLECTING or verb in _EITHER)
        if is_present:
            return "present"
    return None


RULE = BookRule(("tense-switch",), _check)
