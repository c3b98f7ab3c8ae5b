"""From a chapter's text to its sentences, with their lines, and with speech told apart from narration."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, dropwhile
from unicodedata import normalize

from readerloop.checks.prose.lexicon import FOREIGN, FUNCTION, IRREGULAR
from readerloop.checks.prose.records import SCENE_BREAK, Chapter, Quote, Sentence

SPOKEN = '""'
"""What stands in a sentence's narration for the words that a character says."""

_STRAIGHT = str.maketrans("“”„«»‘’ʼ\u2011", '"""""\'\'\'-')
_RULE = re.compile(r"(?:[-*_=~#•⁂] ?){3,}|[#⁂§]")
_BLOCK = re.compile(r"#{1,6} |[-*+] |> ?")
_MARKUP = re.compile(
    r"!?\[([^\[\]]{0,200})\]\([^()]{0,500}\)|</?[a-zA-Z][^<>]{0,80}>|[*`\\\ufeff\xad]+|(?<!\w)_+|_+(?!\w)"
)
_SPEECH = re.compile(
    r""""[^"]*(?:"|$)|^—.*|(?<![\w.,!?])'(?!(?:em|tis|twas|til|cause|\d\ds)\b)(?=[\w.])"""
    r"""(?:[\w-]+(?: [\w-]+){0,2}(?<!s)'(?!\w)|[\w-]+'(?!\w)|.*?(?:[,.!?;:—…-]'(?!\w)|$))"""
)
_END = re.compile(r"""(?<![.!?…])[.!?…]+["')\]]*(?= ["'(\[]*(\w))|[。！？]""")
_ABBREVIATION = re.compile(r"\b(?:Mrs?|Ms|Dr|St|Prof|Capt|Col|Gen|Lt|Sgt|Rev|Mt|Mme|vs|[A-HJ-Z])$")
_NOT_PROSE = re.compile(  # front matter, comments and fenced code. Bare tildes are a scene break
    r"\A\s*(?P<edge>---|\+\+\+) *\n(?=(?:#[^\n]*\n)*[\w-]+ ?[:=]).*?\n(?:(?P=edge)|\.\.\.) *$"
    r"|<!--(?:(?!<!--).)*?-->|^ {0,3}(?P<fence>`{3,9}(?!`)|~{3,9}(?=[a-z]))[^\n`]*\n"
    r"(?:[^\n]*\n){0,500}? {0,3}(?P=fence)[`~]* *$",
    re.S | re.M,
)
_ITALIC = re.compile(
    r"(?<![*_\w])(?P<mark>[*_])(?![\s*_])(?:(?!\n\n)[^*_])+(?<!\s)(?P=mark)(?![*_\w])[.!?]?"
    r"|<(?:i|em)>[^<]+</(?:i|em)>[.!?]?"
)
_PARTICLES = re.compile(r"(?<=\w )(?:(?:de|la|le|du|del|della|di|da|van|von|der|den|el) ){1,2}(?=[A-Z])")
_ENGLISH = (FUNCTION | IRREGULAR) - {"a", "i", "on", "me", "no", "as", "an", "in", "so", "was", "am", "do", "lit"}
_WIDEST_WRAP = 130
_LONGEST = 600  # characters: a longer sentence is read in pieces, so no pattern meets a long text

_Lines = list[tuple[int, str]]


def sentences_of(chapter: Chapter) -> list[Sentence]:
    """The chapter's sentences, in order and without markup.

    >>> chapter = Chapter(1, "Dr. Venn *sat*\\ndown. “Go,” he said.")
    >>> [(each.narration, each.quote.line) for each in sentences_of(chapter)]
    [('Dr. Venn sat down.', 1), ('"" he said.', 2)]
    """
    return [sentence for paragraph in paragraphs_of(chapter) for sentence in paragraph]


def statements_in(text: str) -> list[tuple[str, str]]:
    """The text and the narration of each sentence of canon, where lines and memories do not matter."""
    return [(written, narration) for _, lines in _blocks(_prose_of(text)) for _, written, narration in _split(lines)]


def paragraphs_of(chapter: Chapter) -> list[list[Sentence]]:
    from readerloop.checks.prose.frames import real_sentences  # its patterns are slow to compile

    prose = _prose_of(chapter.text)
    italics = _italics(prose)
    blocks = [(mark, list(_split(lines))) for mark, lines in _blocks(prose)]
    flags = real_sentences([(mark, [narration for _, _, narration in parts]) for mark, parts in blocks])
    return [
        [
            Sentence(
                Quote(text, chapter.path, line + chapter.line - 1, chapter.number),
                narration,
                real and text not in italics.get(line, ""),
            )
            for (line, text, narration), real in zip(parts, reals, strict=True)
        ]
        for (_, parts), reals in zip(blocks, flags, strict=True)
    ]


def is_english(text: str) -> bool:
    """Whether nothing shows another language: its script, its commonest words, or a page with no English ones."""
    sample = _PARTICLES.sub("", _prose_of(text)[:20_000]).translate(_STRAIGHT)
    narration = _SPEECH.sub(" ", sample)  # a character may speak French in an English book
    sample = narration if len(narration.split()) > 1 else sample
    letters = [letter for letter in sample[:2000] if letter.isalpha()]
    if sum(letter > "\u024f" for letter in letters) * 2 > len(letters):
        return False
    found = re.findall(r"[^\W\d]+", sample)
    english = sum(word.lower() in _ENGLISH or word.endswith(("ed", "ing")) for word in found)
    foreign = [word for word in found if word.lower() in FOREIGN or (word.islower() and not word.isascii())]
    if len(set(foreign)) > 1 and len(foreign) > 2 * english:
        return False
    return len(found) < 100 or english >= 0.03 * len(found)


def _prose_of(text: str) -> str:
    """The text without what a reader never sees as prose. Every line keeps its number."""
    text = re.sub(r"\r\n?", "\n", normalize("NFC", text).strip("\ufeff"))
    return _NOT_PROSE.sub(lambda hidden: "\n" * hidden[0].count("\n"), text)


def _italics(text: str) -> dict[int, str]:
    """What is in italics on each line. A whole sentence in italics is a thought, a memory or a letter."""
    spans: dict[int, list[str]] = {}
    line, position = 1, 0
    for found in _ITALIC.finditer(text):
        line, position = line + text.count("\n", position, found.start()), found.start()
        plain = " ".join(_MARKUP.sub(r"\1", found[0]).split())
        for number in range(line, line + found[0].count("\n") + 1):
            spans.setdefault(number, []).append(plain)
    return {number: "\n".join(each) for number, each in spans.items()}


def _blocks(text: str) -> Iterator[tuple[str, _Lines]]:
    """Paragraphs, each with its Markdown mark: `#`, `>`, that of a scene break, or none."""
    rows = [" ".join(row.split()) for row in text.rstrip().split("\n")]
    width, spaced = max(map(len, rows)), "" in list(dropwhile(lambda row: not row, rows))[2:]
    mark = ""
    lines: _Lines = []
    for number, row in enumerate(rows, 1):
        is_rule, opener = _RULE.fullmatch(row), _BLOCK.match(row)
        new_mark = row[0] if opener else ""
        starts = not row or is_rule or mark == "#" or (opener and not mark == new_mark == ">")
        if lines and (starts or ((not spaced or width > _WIDEST_WRAP) and _is_complete(lines[-1][1], row, width))):
            yield mark, lines
            lines = []
        if is_rule:
            yield SCENE_BREAK, []
        elif row := _MARKUP.sub(r"\1", row[opener.end() if opener else 0 :]).strip():
            mark = mark if lines else new_mark
            lines.append((number, row))
    if lines:
        yield mark, lines


def _is_complete(row: str, following: str, width: int) -> bool:
    """Whether a line ends its paragraph, where no blank line says so: it ends a sentence, and was not wrapped."""
    return row[-1] in ".!?\"”'’…" and (width > _WIDEST_WRAP or len(row) + len(following.split(" ")[0]) + 8 < width)


def _split(lines: _Lines) -> Iterator[tuple[int, str, str]]:
    """The line, text and narration of each sentence in a paragraph."""
    text = " ".join(row for _, row in lines)
    starts = list(accumulate((len(row) + 1 for _, row in lines), initial=0))
    plain = text if text.isascii() else text.translate(_STRAIGHT)
    masked = _SPEECH.sub(lambda speech: "\0" * len(speech[0]), plain)
    start = 0
    for end in _bounded(plain, [*_ends(plain), len(text)]):
        start += text[start : start + 1] == " "
        if start < end:
            narration = re.sub("\0+", SPOKEN, masked[start:end])
            yield lines[bisect_right(starts, start) - 1][0], text[start:end], narration
        start = end


def _bounded(text: str, ends: list[int]) -> Iterator[int]:
    """The ends of sentences, with more of them where a sentence is too long: at a clause if possible."""
    start = 0
    for end in ends:
        while end - start > _LONGEST:
            gaps = (text.rfind(gap, start + _LONGEST // 2, start + _LONGEST) for gap in ("; ", ", ", " "))
            start = next((at + (text[at] != " ") for at in gaps if at > 0), start + _LONGEST)
            yield start
        yield end
        start = end


def _ends(text: str) -> Iterator[int]:
    for end in _END.finditer(text):
        is_short_form = end[0] == "." and _ABBREVIATION.search(text, max(0, end.start() - 5), end.start())
        if not is_short_form and not (end[1] or "").islower():
            yield end.end()
