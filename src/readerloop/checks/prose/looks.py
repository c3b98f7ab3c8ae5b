"""Claims about the colour of eyes and hair, and whose they are."""

import re
from collections.abc import Iterator

from readerloop.checks.prose.claims import (
    ABOUT,
    ADJECTIVES,
    ADVERBS,
    PLAIN,
    WHO,
    WHOSE,
    Claim,
    compiled,
    is_asserted,
    is_presupposed,
)
from readerloop.checks.prose.lexicon import COLOURS, FUNCTION
from readerloop.checks.prose.mentions import Marked

_HAIR = r"hair|haired|curls|locks|braids?|plaits?|tresses|ponytail|pigtails|ringlets"
_PART = re.compile(rf"\b(?:(?P<eyes>eyes|eyed|irises|gaze)|{_HAIR})\b")
_IS = rf"(?:,? who)?{ADVERBS} (?:is|was){ADVERBS}"
_BEFORE = rf"(?<![\w'@-]){ADJECTIVES}(?:[\w-]+-)?$"
_SHADE = (
    r"(?:an?|the|as|same|of|\w+ly|\w+ing|deep|pale|bright|light|clear|rich|soft|warm|cold|vivid|shade|colou?r|still"
    r"|very|long|thick|short|and|large|big|wide|brilliant|intense|beautiful|fiery|jet|icy|curly|straight|wavy|most|cut"
    r"|cropped|dull|dirty)"
)
_AFTER = (
    r"(?:,? (?:which )?(?:were|was|are|is|shone|gleamed|flashed|(?:hung|fell|tumbled) in|had always been)"
    r"|,| of| ?—| as| the(?= colou?r))"
    rf"(?: ?{_SHADE}\b,?){{0,5}} ?\b([\w-]+(?: [\w-]+)?)"
)
_OTHER_FEATURES = r"(?:[^@.;]{1,50}(?:,| and) )?"
_HEAP = r"(?:\w+ )?(?:mane|mop|shock|head|mass|tangle|pair|strand|lock|wisp|curtain|cascade)s? of "
_POSSESSOR = rf"@(?P<who>\d+)(?:'s|,? whose) (?:{_HEAP}|(?:[\w-]+,? ){{1,3}}(?:hair|eyes|skin|face) and )?$"
_OWNERS = [  # each ends where the words that describe the eyes or the hair begin
    _POSSESSOR,
    rf"{ABOUT} ha[sd] {_OTHER_FEATURES}(?:an? {_HEAP}|the |@\d+'s (?:mother|father)'s )?$",
    (  # Mara, a tall woman of thirty with
        rf"{WHO}(?:{_IS}|,)(?: (?:an?|the|@\d+'s))? (?:{PLAIN}(?:,| and)? ){{0,7}}"
        rf"(?:(?:of \S+|in @\d+'s [\w -]{{0,12}}ies),? )?(?:with|(?:who|and) ha[sd]) {_OTHER_FEATURES}(?:an? {_HEAP})?$"
    ),
    rf"^{WHO} (?:is|was) (?:{PLAIN},? |and |for @\d+'s (?=age)){{1,6}}(?<=, )with {_OTHER_FEATURES}$",
    (
        rf"(?:^|, |and ){WHO} (?:look|star|gaz|glar|peer|watch|regard|studi|fix|ey)e?[sd] "
        r"(?:\w+ ){0,2}(?:@\d+ )?(?:with|through|out of) $"
    ),
    rf"^{WHO}{ADVERBS} (?:tuck|push|brush|twirl|blew|twist|flick)\w* (?:back )?an? {_HEAP}$",
]
_ABSOLUTE = rf"^(?:\"\" )?{WHO} [^@]{{1,50}}, $"  # Mara ran, red hair flying
_WEARER = rf"{WHO}(?:{_IS}|,) (?:an? |the )?$"
_OF = r"\bthe ((?:[\w-]+ ){1,3})of @(\d+)'s $"  # the deep blue of her eyes
_FALLS_ON = (  # red hair fell across her brow
    rf" (?:fell|hung|framed|spilled|tumbled)(?: across| over| down| into)? {WHOSE} (?:forehead|brow|face|shoulders)"
)
_COLOURED = (
    rf"{WHO}(?:{_IS}|(?=, an? ),) (?:an? )?{ADJECTIVES}(?P<colour>blonde?|brunette|redhead)(?= ?[,.]| with| and| who)"
)
_PASSING = r" (?:with|from|in the|under the|against the) (?!(?:morning|sun)\b)|-rimmed|-ringed| circles"
_LIT = r"^(?:in|under|by|beneath) the (?:[\w-]+ ){0,2}(?:\w*light|glow|glare|neon|lamps?)\b"
_ALTERED = (
    r"\b(?:dye[sd]?|dyeing|wig|henna\w*|(?:box|bottle) of bleach|peroxide|(?:from|of|hair) (?:the )?salon|walnut juice"
    r"|(?:went|gone|going) blonde?|(?P<eyes>lenses|contacts))\b"
    r"|\b(?:rubb|comb|work)\w+ (?:soot|ash|ink|mud|\w+black) (?:into|through) \S+ (?:hair|braids?|curls)"
    r"|\b(?:bleach|tint|stain|darken|blacken|powder|colou?red"
    r"|(?:turned|gone|went) (?:grey|gray|white))\w* (?:\S+ )?hair"
    r"|\bhair (?:\w+ ){0,2}(?:bleached|tinted|turned|gone|went)\b"
)


def colours_in(sentence: Marked) -> Iterator[Claim]:
    text = sentence.text
    for part in _PART.finditer(text):
        key, start = "eyes" if part["eyes"] else "hair", part.start()
        lead, rest = text[max(0, start - 160) : start], text[part.end() :]
        if COLOURS[key].keys().isdisjoint(re.findall(r"\w+", f"{lead[-60:]} {rest[:80]}")) or altered_in(text):
            continue
        for owner, described, is_given in _readings(part[0], lead, rest):
            colours = [word for word in re.findall(r"\w+", described) if word in COLOURS[key]]
            is_passing = key == "eyes" and ("red" in colours or (part[0] == "gaze" and colours == ["dark"]))
            is_passing = is_passing or (not is_given and bool(compiled(_LIT).match(text)))
            if colours and not is_passing and not re.search("once|rimmed|ringed|shadowed", described):
                if (is_presupposed if is_given else is_asserted)(text, start):
                    yield Claim("attribute", sentence.mentions[int(owner)], key, " ".join(colours))
                break
    found = compiled(_COLOURED).search(text) if re.search("blond|brunette|redhead", text) else None
    if found and is_asserted(text, found.start()) and not altered_in(text):
        yield Claim("attribute", sentence.mentions[int(found["who"])], "hair", found["colour"].removesuffix("head"))


def altered_in(text: str) -> str | None:
    """Which of `eyes` and `hair` the sentence changes, as by dye or lenses."""
    found = compiled(_ALTERED).search(text)
    return found and ("eyes" if found["eyes"] else "hair")


def _readings(part: str, lead: str, rest: str) -> Iterator[tuple[str, str, bool]]:
    """Who may own these eyes or this hair, the words that describe them, and whether those are taken as given."""
    before = compiled(_BEFORE).search(lead)
    start = before.start() if before else len(lead)
    if part in ("eyed", "haired"):
        if owner := re.match(rf",? {ADJECTIVES}{WHO}", rest) or compiled(_WEARER).search(lead[:start]):
            yield owner["who"], lead.rsplit(" ", 1)[-1], False
        return
    if owner := re.match(rf" of {WHO}", rest):
        yield owner["who"], lead[start:], False
        return
    if (owner := compiled(_FALLS_ON).match(rest)) and "@" not in lead:
        yield owner["who"], lead[start:], False
    if of := compiled(_OF).search(lead):
        yield of[2], of[1], True
    patterns = [*_OWNERS, _ABSOLUTE] if re.match(r" \w+ing\b", rest) else _OWNERS
    for cut in (start, *(start + gap.end() for gap in re.finditer(" ", lead[start:]))):
        if owner := next(filter(None, (compiled(pattern).search(lead[:cut]) for pattern in patterns)), None):
            described = re.split(r"\b(?:hair|eyes|skin|face|beard|coat|dress)\b", lead[cut:])[-1]
            yield owner["who"], described, owner.re.pattern == _POSSESSOR
            after = compiled(_AFTER).match(rest)
            if after and not compiled(_PASSING).search(rest, after.start(1), after.end() + 12):
                yield owner["who"], _predicate(after[1], is_aside=not re.match(r",? (?:wh?[aei]|is|are)", rest)), False
            return


def _predicate(text: str, *, is_aside: bool) -> str:
    """In "her eyes, blue as ice" the colour is of the eyes, and in "her eyes, black hair falling" it is not."""
    first, _, second = text.partition(" ")
    if first in FUNCTION or first in ("turning", "going"):
        return ""
    if second in COLOURS["eyes"] or second in COLOURS["hair"]:
        return text if not is_aside or first in ("dark", *COLOURS["eyes"]) else ""
    has_own_noun = (
        second and second not in FUNCTION | {"waves", "curls", "ringlets"} and (is_aside or second.endswith("s"))
    )
    return "" if has_own_noun or first == "dark" else first
