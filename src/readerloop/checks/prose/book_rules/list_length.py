"""A list is longer or shorter than the number that announces it: "three of them: Ann, Bo, Cy and Di"."""

import re
from collections.abc import Iterator

from readerloop.checks.prose.book import Book
from readerloop.checks.prose.book_rules import BookRule
from readerloop.checks.prose.book_rules.concordance import ADJECTIVE, Concordance, concordance_of
from readerloop.checks.prose.book_rules.numerals import NUMBER, NUMBERS, is_countable, value_of
from readerloop.checks.prose.lexicon import FUNCTION, IRREGULAR
from readerloop.checks.prose.records import ProseProblem

_HEAD = re.compile(
    rf"(?P<number>{NUMBER}) (?P<what>of (?:them|us)|(?:{ADJECTIVE}){{0,2}}?[a-z]*(?:s|men|children|people))\b"
    r"(?P<between>[^:—–(,.;]{0,50}?)(?P<mark>: | ?[—–] ?| ?-- ?| \(|, (?:named |called )?|\. | named | called )"
    r"(?P<list>(?:(?:Mrs?|Ms|Dr|St)\.|[^:—–().;!?\"”])+)"
)
_PERSON = r"(?:(?:old|young|little) )?[A-Z][\w'-]+\.?(?: [A-Z][\w'-]+){0,2}|I|me|myself|h(?:im|er)self"
_NAMES = re.compile(
    rf"(?:(?:{_PERSON}), )*(?:{_PERSON}),? and (?:{_PERSON}|(?:the|his|her|my)(?: [a-z]+){{1,2}}$)(?![\w'])"
)
_SUMMED = re.compile(
    rf"^(?P<list>{_NAMES.pattern})(?:[a-z ]{{0,40}},(?: and)? |,? ?[—–:] ?)(?:the"
    rf"|all) (?P<number>{NUMBER}) of (?:them|us)\b"
)
_PART = re.compile(r"(?i)\b(?:including|among|such as|led by|besides|except|other|more|of the|or|about|some|least)\b")
_THING = re.compile(r"(?:(?:an?|the|his|her|my|their) (?:[\w'-]+ ){0,2}|[\w-]+ )?[\w-]+(?: of [\w-]+)?")
_COMMA = re.compile(r",? and |, ")


def _items(found: re.Match[str]) -> list[str]:
    """Empty where the words are no plain list."""
    listed, mark = found["list"].strip(), found["mark"].strip()
    if names := _NAMES.match(listed):
        rest = listed[names.end() :]
        is_whole = not rest or (mark != "." and rest[0] == "," and " and " not in rest)
        is_whole &= mark != "," or not found["between"]
        return _COMMA.split(names[0]) if is_whole else []
    items = _COMMA.split(listed)
    if mark[0] in ",." or listed.count(" and ") != 1 or "," in listed.partition(" and ")[2] or len(items) < 3:
        return []
    firsts = [item.split()[0] for item in items if item]
    is_plain = all(_THING.fullmatch(item) and not item[0].isupper() for item in items)
    has_verb = any(word in IRREGULAR or word.endswith(("ed", "ing")) for word in firsts)
    is_plural = any(is_countable(item.split()[-1]) and " of " not in item for item in items if item)
    has_articles = all(word in FUNCTION and word not in NUMBERS for word in firsts)
    is_bare = FUNCTION.isdisjoint(firsts) and found["what"][:3] != "of " and mark == ":" and not found["between"]
    is_of_kinds = is_plural and not found["what"].endswith(("things", "items", "objects"))
    return items if is_plain and not has_verb and not is_of_kinds and (has_articles or is_bare) else []


def _problem(index: Concordance, at: int, said: int, listed: int) -> ProseProblem:
    message = f"The text counts {said} and lists {listed}. Change the number or the list."
    return index.warning("list-length", message, at, None, 0.8)


def _check(book: Book) -> Iterator[ProseProblem]:
    index = concordance_of(book)
    for at in index.having(NUMBERS.keys() - {"one", "1"}):
        text = index.text(at)
        if summed := _SUMMED.match(text):
            if (said := value_of(summed["number"])) < (listed := len(_COMMA.split(summed["list"]))) and said > 2:
                yield _problem(index, at, said, listed)
            continue
        both = f"{text} {index.text(at + 1)}"
        found = _HEAD.search(both) if " and " in both else None
        if (
            not found
            or found.start() >= len(text)
            or _PART.search(both, max(0, found.start() - 12), found.end("between"))
        ):
            continue
        what, said, items = found["what"], value_of(found["number"]), _items(found)
        is_counted = what.startswith("of ") or is_countable(what.split()[-1])
        leaves_out_teller = what == "of us" and said == len(items) + 1 and {"I", "me", "myself"}.isdisjoint(items)
        if items and is_counted and said != len(items) and said <= len(items) + 3 and not leaves_out_teller:
            yield _problem(index, at, said, len(items))


RULE = BookRule(("list-length",), _check)
