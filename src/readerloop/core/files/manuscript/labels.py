"""What a heading, or the name of a file or folder, says of its place in the book."""

import re
from dataclasses import dataclass

from readerloop.core.english import NUMERAL, ORDINALS, TENS, as_matched, either, value_of
from readerloop.core.files.manuscript.records import Kind

_IRREGULAR = {"first": "one", "second": "two", "third": "three", "fifth": "five", "eighth": "eight"}
_IRREGULAR |= {"ninth": "nine", "twelfth": "twelve"}
_ORDINAL = rf"{either(TENS)}[- ]{either(word for word, n in ORDINALS.items() if n < 10)}|{either(ORDINALS)}"
_WORDS = rf"(?:(?:one|two|three|four|five) hundred(?: (?:and )?{NUMERAL}\b)?|{_ORDINAL}|{NUMERAL})(?![^\W\d_]|['’])"
_NUMBER = rf"(?:[\W_]{{0,3}}(?=\d)|[\W_]{{1,3}}(?:the )?)(\d{{1,6}}(?!\d)(?:st|nd|rd|th)?|{_WORDS})"
_CHAPTER = re.compile(rf"(?<![a-z])(?:chapters?|chap|chpt|ch|episode|ep|chapitre|kapitel|cap[ií]tulo){_NUMBER}", re.I)
_PART = re.compile(rf"(?<![a-z])(?:part|pt|book|bk|volume|vol|act|arc|season|series){_NUMBER}", re.I)
_SCENE = re.compile(rf"(?<![a-z])(?:scene|sc|section){_NUMBER}", re.I)
_REVERSED = re.compile(
    rf"(?:the )?({_ORDINAL}|\d{{1,3}}(?:st|nd|rd|th)) (chapter|part|book|volume)(?= *$| ?[.:–—-])", re.I
)
_CODE = re.compile(r"(?<![a-z\d])(?:[sv](\d{1,3})[\W_]?(?:ep?|c)|(\d{1,2})x)(\d{1,4})(?!\d)", re.I)
_BEFORE_LABEL = re.compile(
    r"\W+(?=[a-z])|[^:–—|]{1,60}(?:[:–—|,]| -) ?(?=(?:chapter|episode) [\w-]+(?:$| ?[:–—|-]))", re.I
)
_UNSEPARATED = re.compile(  # "3 Rain", unlike a date, an hour or a span
    r"(\d{1,3}) (?=[A-Z])(?!(?i:(?:second|minute|hour|day|week|month|year)s?|[ap]\.?m|jan(?:uary)?|feb(?:ruary)?"
    r"|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sept?(?:ember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)\b)"
)
_BARE = re.compile(rf"[-–—~§#\[( ]*(\d{{1,3}}|{_WORDS})(?:[-–—~\]). ]*$|[.:)] | ?[–—|·] ?(?=\D)| - )", re.I)
_SUBNUMBER = re.compile(r"([a-h])(?![a-z])|[-_. ]s?(\d{1,3})(?:$|(?=[-_. ]))", re.I)
_VERSION = re.compile(r"(?<![a-z])(?:draft|v|ver|version|rev|copy|backup|final)[\W_]?\d+(?:\.\d+)*|\(\d+\)", re.I)
_TITLED = r"(?: *$| ?[.:,(–—|-]| (?:\d+|[ivx]+|one|two|three|after \w+)\b)"
_UNNUMBERED: dict[Kind, re.Pattern[str]] = {
    "prologue": re.compile(rf"(?:the )?(?:prologue|prolog|prelude){_TITLED}", re.I),
    "epilogue": re.compile(rf"(?:the )?(?:epilogue|epilog|coda|postlude|chapter the last){_TITLED}", re.I),
    "interlude": re.compile(rf"(?:(?:an|the|{_ORDINAL}) )?(?:interlude|intermission|intermezzo){_TITLED}", re.I),
    "matter": re.compile(
        r"(?:(?:table of )?contents|toc|(?:front|back) ?matter|title ?page|copyright|dedication|epigraph|foreword"
        r"|preface|afterword|acknowledge?ments?|about the author|also by .*|glossary|appendix(?: \w\b.*)?|colophon"
        r"|dramatis personae|(?:cast|list) of characters|synopsis)[.:]?$",
        re.I,
    ),
}


@dataclass(frozen=True)
class Label:
    kind: Kind
    number: int | None = None
    is_bare: bool = False
    """Whether no word such as `chapter` says what the number counts."""
    volume: tuple[int, ...] = ()
    scene: int | None = None
    rest: str = ""
    is_episode: bool = False


def plain_title(heading: str) -> str:
    return " ".join(re.sub(r"\{#[^{}]*\}|<[^<>]*>|[*_\\]", " ", heading).strip("#= \t").split())


def heading_label(heading: str) -> Label:
    """What a heading is.

    >>> [heading_label(each).number for each in ("Ch. 1", "Chapter the Second", "THREE", "4. Rain", "Five Keys")]
    [1, 2, 3, 4, None]
    """
    text = plain_title(heading[:300]).lstrip("-–—~[ ")
    if (before := _BEFORE_LABEL.match(text)) and not (_PART.match(text) or _CHAPTER.match(text) or text[0] in "\"“'‘>"):
        text = text[before.end() :]
    if code := _CODE.match(text):
        return _episode(code, text)
    if turned := _REVERSED.match(text):
        return Label("chapter" if turned[2].lower() == "chapter" else "part", _value(turned[1]))
    part = _PART.match(text)
    if chapter := _CHAPTER.match(text, len(text) - len(text[part.end() :].lstrip(" ,.:–—-")) if part else 0):
        rest = text[chapter.end() :]
        if re.match(r"\.5\b", rest):
            return Label("interlude", rest=rest)
        return Label("chapter", _value(chapter[1]), volume=(_value(part[1]),) if part else (), rest=rest)
    if found := part or _SCENE.match(text):
        return Label("part" if part else "scene", _value(found[1]), rest=text[found.end() :])
    if (bare := _BARE.match(text) or _UNSEPARATED.match(text)) and not re.fullmatch(
        "[IVXLC][ivxlc]+", bare[1]
    ):  # Liv is a name
        return Label("chapter", _value(bare[1]), is_bare=True, rest=text[bare.end() :])
    return Label(_unnumbered(text))


def name_label(name: str) -> Label:
    """What the name of a folder, or of a file without its suffix, says.

    >>> name_label("S02E06").volume, name_label("book2-ch010_scene3").scene, name_label("03 The 7 keys").number
    ((2,), 3, 3)
    """
    if code := _CODE.search(name):
        return _episode(code, name)
    if chapter := _CHAPTER.search(name) or re.match(r"[Ee](\d{1,4})(?!\d)", name):
        volume = tuple(_value(each) for each in _PART.findall(name[: chapter.start()]))
        return Label("chapter", _value(chapter[1]), volume=volume, scene=_scene(name[chapter.end() :]))
    name = _VERSION.sub("", name).strip(" _-")
    leading = re.match(r"\d{1,9}", name)
    words = re.sub(r"[\W_]+", " ", name[leading.end() if leading else 0 :]).strip()
    volume = tuple(_value(each) for each in _PART.findall(name))
    if (kind := _unnumbered(_PART.sub("", words).strip())) != "title":
        return Label(kind, int(leading[0]) if leading else None, volume=volume)
    if leading and not _PART.match(words):
        return Label("chapter", int(leading[0]), is_bare=True, scene=_scene(name[leading.end() :]))
    if lettered := re.fullmatch(r"(?i)scene[\W_]([a-h])", name):
        return Label("scene", _scene(lettered[1]))
    if scene := _SCENE.search(name):
        return Label("scene", _value(scene[1]), volume=volume)
    if volume:
        return Label("part", volume[-1], volume=(*volume, int(leading[0])) if leading else volume)
    if bare := re.search(r"\d{1,9}", name) or re.fullmatch(_WORDS, name, re.I):
        return Label("chapter", _value(bare[0]), is_bare=True)
    return Label("title")


def _episode(code: re.Match[str], text: str) -> Label:
    rest = text[code.end() :]
    season = (int(code[1] or code[2]),)
    return Label("chapter", int(code[3]), volume=season, scene=_scene(rest), rest=rest, is_episode=True)


def _unnumbered(text: str) -> Kind:
    return next((kind for kind, pattern in _UNNUMBERED.items() if pattern.match(text)), "title")


def _scene(rest: str) -> int | None:
    if named := _SCENE.search(rest) or _PART.search(rest):
        return _value(named[1])
    if found := _SUBNUMBER.match(rest):
        return int(found[2]) if found[2] else ord(found[1].lower()) - ord("a") + 1
    return None


def _value(number: str) -> int:
    if digits := re.match(r"\d+", number):
        return int(digits[0])
    hundreds, _, rest = as_matched(number).rpartition(" hundred")
    rest = re.sub("[a-z]+", lambda word: _IRREGULAR.get(word[0], word[0]), rest.strip().removeprefix("and "))
    rest = re.sub("ieth$", "y", rest).removesuffix("th")
    return (100 * value_of(hundreds) if hundreds else 0) + (value_of(rest) if rest else 0)
