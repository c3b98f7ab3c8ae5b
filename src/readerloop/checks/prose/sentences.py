"""From a chapter's text to its sentences, with their lines, and with speech told apart from narration."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, dropwhile
from unicodedata import normalize

from readerloop.checks.prose.lexicon import FOREIGN, FUNCTION, IRREGULAR
from readerloop.checks.prose.records import SCENE_BREAK, Chapter, Quote, Sentence
from readerloop.core.files.unseen import without_unseen

SPOKEN = '""'
"""What stands in a sentence's narration for the words that a character says."""

_STRAIGHT = str.maketrans("“”„«»‘’ʼ\u2011", '"""""\'\'\'-')
_RULE = re.compile(r"(?:[-*_=~#•⁂] ?){3,}|[#⁂§]")
_BLOCK = re.compile(r"#{1,6} |[-*+] |> ?")
_MARKUP = re.compile(
    r"!?\[([^\[\]]{0,200})\]\([^()]{0,500}\)|</?[a-zA-Z][^<>]{0,80}>|[*`\\\ufeff\xad]+|(?<!\w)_+|_+(?!\w)"
)
_DOUBLE_QUOTED = re.compile(  # a mark after a digit is for inches, unless nothing else would close the speech
    r'"(?:(?<!\S")|(?<!\d")(?=\S))[^"]*(?:(?<=\d)"(?=[^"]*(?<![\s\d(—])"(?!\w))[^"]*)*(?:"|(?P<open>$))'
)
_TAGGED = re.compile(r"[,?!] (?:s?he|[A-Z]\w+) (?:said|asked)\.$")
_SPEECH = re.compile(
    rf"{_DOUBLE_QUOTED.pattern}|^—.*|"
    r"""(?<![\w.,!?])'(?!(?:em|tis|twas|til|cause|\d\ds)\b)(?=[\w.])"""
    r"""(?:[\w-]+(?: [\w-]+){0,2}(?<!s)'(?!\w)|[\w-]+'(?!\w)|.*?(?:[,.!?;:—…-]'(?!\w)|(?P<single>$)))"""
)
_END = re.compile(r"""(?<![.!?…])[.!?…]+["')\]]*(?= ["'(\[]*(\w))|[。！？]""")
_ABBREVIATION = re.compile(r"\b(?:Mrs?|Ms|Dr|St|Prof|Capt|Col|Gen|Lt|Sgt|Rev|Mt|Mme|vs|[A-HJ-Z])$")
_ITALIC = re.compile(
    r"(?<![*_\w])(?P<mark>[*_])(?![\s*_])(?:(?!\n\n)[^*_])+(?<!\s)(?P=mark)(?![*_\w])[.!?]?"
    r"|<(?:i|em)>[^<]+</(?:i|em)>[.!?]?"
)
_PARTICLES = re.compile(r"(?<=\w )(?:(?:de|la|le|du|del|della|di|da|van|von|der|den|el) ){1,2}(?=[A-Z])")
_ENGLISH = (FUNCTION | IRREGULAR) - {"a", "i", "on", "me", "no", "as", "an", "in", "so", "was", "am", "do", "lit"}
_LABEL = re.compile(r"^(?!(?i:then|before|(?:the )?past)\b)(?:\w+\.? )?[\w-]+ ?[.:–—] ")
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
    return [(written, narration) for _, parts in _paragraphs(_prose_of(text)) for _, written, narration in parts]


def paragraphs_of(chapter: Chapter) -> list[list[Sentence]]:
    from readerloop.checks.prose.frames import real_sentences  # its patterns are slow to compile

    prose = _prose_of(chapter.text)
    italics = _italics(prose)
    blocks = list(_paragraphs(prose))
    title = [("#", [_LABEL.sub("", chapter.title)])] if chapter.title else []  # it may open a flashback
    narrations = [(mark, [narration for _, _, narration in parts]) for mark, parts in blocks]
    flags = list(real_sentences([*title, *narrations]))[len(title) :]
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
    return without_unseen(text)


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


def _paragraphs(text: str) -> Iterator[tuple[str, list[tuple[int, str, str]]]]:
    """Each paragraph's mark and sentences. A speech of several paragraphs opens each, and closes only the last."""
    blocks = list(_blocks(text))
    openers = [lines[0][1][0].translate(_STRAIGHT) if lines else "" for _, lines in blocks]
    ran_on = False
    for (mark, lines), opener, following in zip(blocks, openers, [*openers[1:], ""], strict=False):
        written = " ".join(row for _, row in lines)
        plain = written if written.isascii() else written.translate(_STRAIGHT)
        masked = _masked(plain, opener + following if ran_on else following)
        ran_on = masked.endswith("\0") and not plain.endswith(('"', "'"))
        yield mark, list(_split(lines, written, plain, masked))


def _masked(plain: str, running_on: str) -> str:
    """With speech as NULs. A quote that is never closed ends with its sentence, unless its mark is `running_on`."""
    pattern, is_odd = _SPEECH, plain.count('"') % 2
    kept, position = [], 0
    while speech := pattern.search(plain, position):
        start, end = speech.span()
        opens_another = is_odd and speech[0].endswith(' "') and plain[end : end + 1].isalpha()
        if speech.lastgroup or opens_another:
            first = next(_ends(speech[0]), len(speech[0]) - bool(opens_another))
            if opens_another or plain[start] not in running_on or _TAGGED.search(speech[0], 0, first):
                end = start + first
                pattern = _DOUBLE_QUOTED if speech.lastgroup == "single" else pattern
        kept += [plain[position:start], "\0" * (end - start)]
        position = end
    return "".join([*kept, plain[position:]])


def _split(lines: _Lines, text: str, plain: str, masked: str) -> Iterator[tuple[int, str, str]]:
    """The line, text and narration of each sentence in a paragraph."""
    starts = list(accumulate((len(row) + 1 for _, row in lines), initial=0))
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
