"""A chapter's raw paragraphs, each with its place in the text."""

import re
from functools import lru_cache
from typing import NamedTuple

Span = tuple[int, int]

CRAFT = re.compile(
    r"\b(?:chapters?|scenes?|story|storyline|narrative|plot|draft|prose|dialogue|pacing|tone|pov|point of view|prompt"
    r"|outline|cliffhanger|word count|\d+ words|continuation|instal?lment|rewrite|revision|version|protagonist"
    r"|characters?|episode|next part|passage|role-?play|third[- ]person|first[- ]person|(?:past|present) tense)\b"
)
"""Words in which one talks about writing."""
_LINE = re.compile(r"\S.*")
_ALONE = re.compile(r"#{1,6} |(?:[-*_=~] ?){3,}$|\W*(?i:chapter) \w+(?:[:.—–-].{0,60}[^.:!?])?\W*$")
_TOLD = re.compile(
    r"\b(?:s?he|they|it|the \w+|(?!you\b|i\b|as\b|that\b|what\b)\w+) (?:said|says|replied|answered|typed|wrote"
    r"|whispered|thought|muttered)(?:[,.:]|$)"
)
_LONGEST = 2000
_WIDEST_WRAP = 130


class Block(NamedTuple):
    start: int
    end: int
    words: str
    """Its start, in lower case, on one line, with straight quotes and no emphasis."""
    is_mark: bool
    """Whether it is a heading or a scene break."""

    @property
    def is_told(self) -> bool:
        """Whether somebody in the story says, writes or thinks it."""
        return self.words.startswith(('"', "'", "—", "«", ">")) or bool(_TOLD.search(self.words))


@lru_cache(maxsize=1)
def blocks_of(text: str) -> list[Block]:
    """Lines, joined where a paragraph was wrapped or is a list."""
    spans: list[Span] = []
    for line in _LINE.finditer(text):
        start, end = line.span()
        if spans and text.count("\n", spans[-1][1], start) == 1:
            before = text[text.rfind("\n", 0, spans[-1][1]) + 1 : spans[-1][1]].strip()
            is_wrapped = 50 < len(before) < _WIDEST_WRAP and before[-1] not in '.!?:"”*_)]'
            if line[0][0].islower() or (is_wrapped and not _ALONE.match(before) and not _ALONE.match(line[0])):
                start = spans.pop()[0]
        spans.append((start, end))
    return [_block(text[start : min(end, start + _LONGEST)], start, end) for start, end in spans]


def _block(raw: str, start: int, end: int) -> Block:
    words = raw.lower().replace("\n", " ").replace("*", "").replace("’", "'").replace("‘", "'")
    return Block(start, end, words.replace("“", '"').replace("”", '"').strip("_# \t"), bool(_ALONE.match(raw)))
