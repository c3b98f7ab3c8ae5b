"""The number of a party, of someone's children, of rooms or of bullets changes, and nothing is told that changes it."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass

from readerloop.checks.prose.book import Book
from readerloop.checks.prose.book_rules import BookRule
from readerloop.checks.prose.book_rules.concordance import (
    ADJECTIVE,
    DETERMINER,
    UNSURE,
    Concordance,
    Owner,
    concordance_of,
    is_owned,
)
from readerloop.checks.prose.book_rules.numerals import MEASURES, NUMBER, NUMBERS, is_countable, value_of
from readerloop.checks.prose.book_rules.props import SECOND
from readerloop.checks.prose.lexicon import FUNCTION, words
from readerloop.checks.prose.records import ProseProblem

_COUNT = re.compile(
    rf"(?:\b(?P<det>[Aa]ll|{DETERMINER}) )?(?P<number>{NUMBER})"
    rf"(?: (?P<party>of (?:them|us))| (?:of (?P<whose>{DETERMINER}) )?(?P<kind>(?:{ADJECTIVE}){{0,2}}?)"
    r"(?P<noun>[a-z]{2,}(?:s|men)|men|children|people|sheep|cattle|child|son|daughter|bullet|round|cartridge|arrow)"
    r"|-(?P<part>room|bedroom|storey|story))\b"
)
_GROUP = re.compile(
    rf"\b(?P<det>{DETERMINER}) (?P<noun>party|crew|team|company|squad|family) (?:of|numbered) ({NUMBER})(?! \w+s\b)"
)
_KIN = words("children sons daughters brothers sisters siblings grandchildren")
_FIXED = words("rooms bedrooms storeys")
_SAME = {"kids": "children", "child": "children", "storys": "storeys", "stories": "storeys"} | dict.fromkeys(
    ("rounds", "cartridges", "shells"), "bullets"
)
_POSTS = words("guards sentries soldiers men women windows doors chairs candles lamps")
_VAGUE = words("men women people figures things others ones boys girls friends")
_LOOSE = re.compile(
    r"(?i)\b(?:or|about|some|nearly|least|than|other|another|first|last|next|these|those) (?:\w+'s |the |his "
    r"|her |their )?$"
)
_SUBSET = re.compile(
    r" (?:who|that|which|nearest|closest|with|behind|ahead|at the|in front|on (?:the (?:left|right)|watch|guard)"
    r"|s?he|I)\b"
)
_PICKED = re.compile(r"\b(?:other|more|young\w+|old\w+|eld\w+|remaining|surviving|new|extra|\w+est|lead\w*|rear)\b")
_HAS = re.compile(
    r"\b(?:had|has|have|raised|owned|counted|held|father of|mother of|[Tt]here (?:were|are)) (?:only |just |exactly )?$"
)
_SETS_OUT = re.compile(r" (?:had )?(?:set (?:out|off|sail)|started|left|boarded|sailed)\b")
_ONLY_CHILD = re.compile(r"\b(?:was|is|been) an only child\b")
_POSTED = re.compile(r"\b(?:[Ii]n|[Aa]t|[Oo]n|[Bb]y) the (\w+)")
_LEFT = re.compile(r" (?:left(?! (?:the|at|for|[A-Z]))|remain\w+|in all)\b")
_GAIN = re.compile(
    r"\b(?:(?:re)?join\w*|met|born|birth|baby|adopt\w+|bought|found|(?:re)?load\w*|added|built|convert\w+|another|more"
    r"|hired|recruit\w*|picked up|caught up|fell in|took on|newcomers?|brought|gave|handed|came (?:with|along|too)"
    rf"|arrived|stole|spare|extra|new|{SECOND}|different|(?<!the )other|the other(?! {NUMBER})"
    r"|years (?:later|passed)|made (?:them|it|us))\b"
)
_LOSS = re.compile(
    r"\b(?:died?|dead|death|kill\w+|drown\w+|buried|lost|los\w+|fell|fallen|left (?:\w+ )?(?:behind|with|them|him|her)"
    r"|(?:had|\w+s) left(?! the)|stay\w+|turn\w+ back|went (?:back|home|ahead|off)|sent|sold|gave|ate|eaten|used"
    r"|spent|fir\w+d|shots?|loosed"
    r"|split|parted|desert\w+|quit|gone|missing|vanish\w+|stole\w*|taken|broke\w*|lame|bolted|ran off|dropped|swept"
    r"|burn\w+|sank|surviv\w+|remaining|the rest|others?|abroad|away|went down (?:alone|again)|(?:fever|sea|war"
    r"|river|plague) took|carried (?:off|down)|gave up|abandon\w+|withdr\w+"
    r"|slaughter\w+|escap\w+|arrest\w+|stray\w+|got off|disembark\w+|unloaded \w+ of|married|knocked"
    r"|remained (?:behind|at|with))\b"
)
_REACH = 150  # sentences after which "the climbers" may be other climbers


@dataclass(frozen=True, slots=True)
class _Count:
    at: int
    noun: str
    number: int
    kind: str
    owner: Owner | None
    is_whole: bool
    """Whether it claims to be all of a group that is already known."""


def _counts(index: Concordance) -> Iterator[_Count]:
    for at, text in index.told([*NUMBERS, "child"]):
        if found := _ONLY_CHILD.search(text):
            for noun in ("brothers", "sisters", "siblings"):
                yield _Count(at, noun, 0, "", index.owner(at, found.start(), ""), False)
        for found in _GROUP.finditer(text):
            yield _Count(at, "people", value_of(found[3]), "", None, found["det"].lower() != "a")
        for found in _COUNT.finditer(text):
            det, before, kind = found["det"] or "", text[: found.start()], found["kind"] or ""
            written = found["noun"] or found["part"] or "people"
            noun = _SAME.get(written) or (written if is_countable(written) or written in MEASURES else f"{written}s")
            noun, number = _SAME.get(noun, noun), value_of(found["number"])
            has, is_all = bool(_HAS.search(before[-30:])), det.lower() == "all" or before.lower().endswith("all ")
            is_stock = bool(_LEFT.match(text, found.end())) or (has and noun in _KIN | _FIXED | {"bullets", "arrows"})
            if not is_countable(noun) or written in FUNCTION or written.endswith(("ss", "us")) or _PICKED.search(kind):
                continue
            if (
                (number == 1 and not is_stock)
                or (not det and before.endswith((" of ", " to ")))
                or _LOOSE.search(before[-30:])
                or UNSURE.search(before[-30:])
            ):
                continue
            if (found["whose"] and not is_all) or (
                found["party"] and not (det or has or _SETS_OUT.match(text, found.end()))
            ):
                continue
            if _SUBSET.match(text, found.end()) and not (is_all or is_stock):
                continue
            det = found["whose"] or det
            is_all |= before.endswith(("unloaded ", "counted ", "recounted "))
            owner = index.owner(at, found.start(), det) if is_owned(det) or noun in _KIN else None
            is_pair = number == 2 and not is_owned(det) and (noun in _VAGUE or not is_stock)
            is_whole = is_all or is_stock or (det.lower() not in ("", "a", "an") and not is_pair)
            if not (is_pair and found["party"]):
                yield _Count(at, noun, number, kind, owner, is_whole or (has and bool(found["party"])))


def _is_same_group(old: _Count, new: _Count) -> bool:
    if old.kind and new.kind and old.kind != new.kind:
        return False
    if old.owner and new.owner:
        return old.owner.may_be(new.owner) and (new.noun in _KIN or new.at - old.at <= 4 * _REACH)
    return new.at - old.at <= (_REACH // 5 if new.noun in _VAGUE else _REACH)


def _is_elsewhere(index: Concordance, old: _Count, new: _Count) -> bool:
    """Whether each group is placed somewhere, as the guards at the gate and those in the tower are."""
    posts = [set(_POSTED.findall(index.text(each.at))) for each in (old, new)]
    return new.noun in _POSTS and all(posts) and posts[0].isdisjoint(posts[1])


def _check(book: Book) -> Iterator[ProseProblem]:
    index = concordance_of(book)
    seen: dict[str, deque[_Count]] = defaultdict(lambda: deque(maxlen=12))
    for new in _counts(index):
        earlier = [old for old in seen[new.noun] if _is_same_group(old, new)]
        seen[new.noun].append(new)
        numbers = {old.number for old in earlier}
        if not new.is_whole or len(numbers) != 1 or new.number in numbers or earlier[-1].at == new.at:
            continue
        old = earlier[-1]
        if _is_elsewhere(index, old, new):
            continue
        cause = _GAIN if new.number > old.number else _LOSS
        if not index.explains(cause, (new.noun, new.noun.removesuffix("s")), old.at, new.at):
            message = f"The {new.noun} were {old.number} and are {new.number} here. Use one number, or tell why."
            yield index.warning("count-drift", message, new.at, old.at, 0.6 if new.owner else 0.5)


RULE = BookRule(("count-drift",), _check)
