"""A thing is in use again after it was burned, sunk, lost, sold or given away, and nothing has brought it back."""

import re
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
    any_of,
    concordance_of,
    is_owned,
)
from readerloop.checks.prose.book_rules.numerals import ORDINALS
from readerloop.checks.prose.book_rules.props import KEEPSAKES, PAPERS, VEHICLES
from readerloop.checks.prose.frames import is_recollection
from readerloop.checks.prose.records import ProseProblem

_NOUNS = (KEEPSAKES | PAPERS | VEHICLES) - {"chest", "staff", "case", "bow", "dog", "cat"}
_PROP = re.compile(
    rf"\b(?P<det>{DETERMINER}) (?:\w+'s )?(?P<kind>(?:{ADJECTIVE}){{0,2}}?)(?P<noun>{any_of(_NOUNS)})\b(?![-'])"
)
_DEPTHS = (
    r"(?:overboard|over the (?:side|rail|cliff)|off the (?:\w+ of the )?(?:bridge|pier|cliff)|(?:into|in|onto|on"
    r"|to|down) the (?:\w+ )?"
    r"(?:fire|flames?|stove|furnace|grate|coals|sea|river|lake|harbou?r|canal|ocean|well|waves|water|gorge|ravine"
    r"|drain))\b"
)
_THROWN = r"(?:threw|thrown|flung|tossed|hurled|dropped|fed|cast|pitched|let)"
_ENDS = {  # with @ for the thing
    "destroyed": r"\b(?:burned|burnt|destroyed|shredded|smashed|sank|scuttled|melted down|tore up|torn up"
    r"|set fire to) @"
    rf"|\b{_THROWN} @ (?:\w+ ){{0,3}}{_DEPTHS}|\b(?:tore|ripped) @ (?:up|(?:in)?to (?:\w+ )?(?:pieces|shreds))"
    r"|\b(?:held|put|touched) @ (?:to|in|over) the (?:candle|flame|match|lighter)|\b(?:match|lighter) to @"
    r"|@ went (?:down with|up in)"
    r"|@ (?:\w+ ){1,4}and (?:sank|shattered|burned)|\bwatched @ (?:burn|sink|curl|blacken)|@ (?:was"
    r"|had been) (?:burned|burnt|destroyed|smashed|sunk|wrecked)"
    r"|@ (?:had )?(?:sank|sunk|shattered|(?:burned|burnt|crumbled|turned) to (?:ash|nothing)|(?:fell"
    rf"|slipped) (?:\w+ ){{0,4}}{_DEPTHS})",
    "broken": r"@ (?:had )?(?:snapped|broke) in (?:two|half)|\b(?:snapped|broke) @ (?:in (?:two|half)|over|across)",
    "lost": r"\blost @|@ (?:was|had been) (?:lost|stolen|gone|swept away)",
    "sold": r"\b(?:sold|pawned|traded) @|@ (?:was|had been) (?:sold|pawned)",
    "given away": r"\b(?:gave|given) (?:away @|@ (?:away|to)\b|(?:him|her|[A-Z]\w+|the \w+) @ to keep)",
}
_ENDED = {fate: re.compile(pattern) for fate, pattern in _ENDS.items()}
_USED = re.compile(
    r"\b(?:took|drew|pulled|slid|slipped|(?:un)?folded|opened|(?:re)?read|held|wore|wearing|put|tucked|checked"
    r"|consulted"
    r"|twisted|turned|touched|fingered|wound|drove|rode|rowed|parked|started|(?:un)?locked|played|raised|lifted|handed"
    r"|showed|spread|smoothed|studied|(?:un)?sheathed|gripped|aimed|fired|used|laid|carried|clutched|buttoned|saddled"
    r"|mounted|boarded|picked|glanced at|looked at|(?:climbed|got) into|sat (?:down )?at|drank from|swung"
    r"|wrote in|with)(?: out| up| on| off)? @"
    r"|@ (?:still )?(?:lay|hung|sat|glinted|gleamed|ticked|rang|buzzed|was (?:still )?(?:in|on) (?:his|her|my))\b"
)
_REGAINED = re.compile(
    r"\b(?:found|recover\w+|retriev\w+|redeem\w+|return\w+ (?:it|the|his|her)|(?:it|gave \w+|bought|got \w+) back"
    r"|brought|fished"
    r"|rescued|snatched|salvag\w+|repair\w+|mended|taped|glued|pieced|cop(?:y|ies|ied)|duplicate|replac\w+|new|spare"
    r"|another|second|other|borrow\w+|lent|out of (?:pawn|hock)|reclaim\w+|reforg\w+|handed (?:it|\w+ back)"
    r"|pulled it (?:out|from)|turned up|washed up|charred|scorched|dived|before (?:s?he|the|it))\b"
)
_SOURCE = re.compile(
    r" (?:from|of) (?:the |his |her |my |(?=[A-Z]))(?!(?:\w+ )?(?:pocket|drawer|bag|coat|desk|shelf|sleeve|box))(\w+)"
)
_PICTURES = ("photograph", "photo", "painting")  # a sentence with one is taken to tell what it shows
_READS = re.compile(r"(?:\w+ ){1,2}read (?:\w+ ){0,2}(?:letter|diary|journal)")  # and so is this one
_REACH = 400  # sentences after which "the letter" may be another letter


@dataclass(frozen=True, slots=True)
class _End:
    at: int
    fate: str
    kind: str
    source: str
    owner: Owner


def _told(pattern: re.Pattern[str], text: str) -> bool:
    found = pattern.search(text)
    return found is not None and not UNSURE.search(text, max(0, found.start() - 30), found.end())


def _fate(index: Concordance, at: int, marked: str) -> str | None:
    """What becomes of the thing marked @, which may go on as "it" until another thing is named."""
    before, _, after = marked.partition("@")
    following = index.sentences[at + 1].narration if at + 1 < len(index.sentences) else ""
    text = before + "@" + re.sub(r"\b[Ii]t\b", "@", _PROP.split(f"{after} {following}", maxsplit=1)[0])
    return next((fate for fate, pattern in _ENDED.items() if _told(pattern, text)), None)


def _happens(index: Concordance, at: int, noun: str, marked: str) -> bool:
    """Whether the sentence bears on the present, as a burning does even in a memory."""
    sentence = index.sentences[at]
    if sentence.real or noun in _PICTURES:
        return True
    if _READS.match(sentence.narration):
        return at > 0 and index.sentences[at - 1].real
    lead = " ".join(index.text(near) for near in range(at - 5, at + 1))
    return _fate(index, at, marked) == "destroyed" and is_recollection(lead.replace(noun, ""))


def _source(found: re.Match[str]) -> str:
    """What tells the letter from the bank from another letter."""
    source = _SOURCE.match(found.string, found.end())
    return source[1] if source else ""


def _is_same_thing(end: _End, at: int, found: re.Match[str], user: Owner) -> bool:
    if end.source and _source(found) not in ("", end.source):
        return False
    if end.kind.strip() in ORDINALS and found["kind"] != end.kind:  # it was one of several
        return False
    if found["kind"] and found["kind"] != end.kind and (end.kind or not is_owned(found["det"])):
        return False
    if is_owned(found["det"]):
        return end.owner.may_be(user)
    return at - end.at <= _REACH and (
        end.fate in ("destroyed", "broken") or (end.owner.may_be(user) and len(user.names) == 1)
    )


def _check(book: Book) -> Iterator[ProseProblem]:
    index = concordance_of(book)
    gone: dict[str, _End] = {}
    for at in index.having(_NOUNS):
        text = index.sentences[at].narration
        for found in _PROP.finditer(text):
            noun, det = found["noun"], found["det"]
            marked = f"{text[: found.start()]}@{text[found.end() :]}"
            if not _happens(index, at, noun, marked):
                continue
            if fate := _fate(index, at, marked):
                actor = re.split(r"\b(?:gave|given|sold)\b", text[: found.start()])[0]
                gone[noun] = _End(
                    at,
                    fate,
                    found["kind"].removeprefix("only "),
                    _source(found),
                    index.owner(at, found.start() if det.endswith("'s") else len(actor), det),
                )
            elif det.lower() in ("a", "an"):
                gone.pop(noun, None)
            elif (end := gone.get(noun)) and end.at < at and _told(_USED, marked):
                is_memory = re.search(r"\b(?:had|remember\w+|recall\w+)\b", text[: found.start()])
                if not is_memory and _is_same_thing(end, at, found, index.owner(at, found.start(), det)):
                    del gone[noun]
                    cause = re.compile(rf"(?!{re.escape(end.kind)}{noun}){_REGAINED.pattern}")  # "the second letter"
                    if not index.explains(cause, [noun], end.at, at):
                        message = f"The {noun} was {end.fate}, and here it is again. Tell how it came back."
                        yield index.warning(
                            "prop-returns", message, at, end.at, 0.6 if end.fate == "destroyed" else 0.5
                        )


RULE = BookRule(("prop-returns",), _check)
