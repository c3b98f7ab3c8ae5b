"""Markdown as sections of plain lines, for story bibles and outlines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from unicodedata import normalize

if TYPE_CHECKING:
    from markdown_it.token import Token

SUFFIXES = (".md", ".markdown", ".txt")
_DATA = re.compile(
    r"\A\s*[{\[]\s*[\"{]|^```(?:json|ya?ml)|^\{|^(?:characters|canon|axes|intent|arcs|scenes|chapters):|<think|(?i:^arcs:|\"arcs\")",
    re.MULTILINE,
)
_STRUCTURE = re.compile(r"^ {0,3}(?:#{1,6} |\||\*\*|[-*+] |\d+[.)] |===|-+ ?\|)|^(?i:name|chapter \w+):", re.MULTILINE)
_FRONT_MATTER = re.compile(r"\A---\n(.*?\n)---$", re.DOTALL | re.MULTILINE)


@dataclass
class Line:
    text: str
    number: int
    depth: int = 0
    """How many lists it is in."""
    is_bold: bool = False
    """Whether it starts in bold."""
    ordinal: int | None = None
    """Its number, if it starts an item of a numbered list that is in no other."""
    cells: list[tuple[str, str]] = field(default_factory=list)
    """In a row of a table, each column's heading and text."""


@dataclass
class Section:
    """A heading and what stands between it and the next. What precedes the first has level 0."""

    title: str
    level: int
    number: int
    lines: list[Line] = field(default_factory=list)


def is_markdown(text: str) -> bool:
    """Whether text that could not be read as data was meant as Markdown."""
    return bool(_STRUCTURE.search(text)) and not _DATA.search(text)


def sections_in(text: str) -> list[Section]:
    from markdown_it import MarkdownIt  # slow to import, and YAML does not need it

    text = normalize("NFC", text).replace("\xa0", " ")
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(_FRONT_MATTER.sub(r"\n\1", text))
    sections, depth, columns, cells = [Section("", 0, 1)], 0, list[str](), list[str]()
    for index, token in enumerate(tokens):
        number = token.map[0] + 1 if token.map else 0
        opener = tokens[index - 1]
        if token.type.startswith("list_item"):
            depth += token.nesting
        elif token.type == "table_open":
            columns = []
        elif token.type == "tr_open":
            cells, row = [], number
        elif token.type == "tr_close" and not columns:
            columns = cells
        elif token.type == "tr_close":
            sections[-1].lines.append(Line(" | ".join(cells), row, cells=list(zip(columns, cells, strict=False))))
        elif token.type in ("fence", "code_block", "html_block"):
            lines = enumerate(
                re.sub(r"</?\w[^<>\n]*>", "", token.content).split("\n"), number + (token.type == "fence")
            )
            if not token.content.startswith("<!--"):
                sections[-1].lines += [Line(line.strip(), at, depth) for at, line in lines if line.strip()]
        elif token.type == "inline" and opener.type in ("th_open", "td_open"):
            cells.append(" ".join(line.text for line in _lines_of(token, number, depth)))
        elif token.type == "inline":
            _add_text(sections, _lines_of(token, number, depth), opener, tokens[index - 2])
    return sections


def _add_text(sections: list[Section], lines: list[Line], opener: "Token", outer: "Token") -> None:
    if opener.type == "heading_open" and len(lines) == 1:
        sections.append(Section(lines[0].text, int(opener.tag[1]), lines[0].number))
        return
    if lines and lines[0].depth == 1 and outer.type == "list_item_open" and outer.info:
        lines[0].ordinal = int(outer.info)
    sections[-1].lines += lines


def _lines_of(inline: "Token", number: int, depth: int) -> list[Line]:
    """A sentence that was wrapped is one line. Each bold label after the first gets a bar before it."""
    lines, is_struck = [Line("", number, depth)], False
    children = inline.children or []
    for index, child in enumerate(children):
        line = lines[-1]
        if child.type in ("softbreak", "hardbreak"):
            number += 1
            lines.append(Line("", number, depth))
        elif child.type in ("s_open", "s_close"):
            is_struck = child.type == "s_open"
        elif child.type == "strong_open":
            label, _, after = [*(each.content for each in children[index + 1 : index + 4]), "", ""][:3]
            line.is_bold = line.is_bold or not line.text.strip()
            if ":" in line.text and (label.endswith(":") or after.startswith(":")):
                line.text = line.text.rstrip(" |·•,;/–—-") + " | "
        elif child.type in ("text", "code_inline") and not is_struck:
            line.text += child.content
        elif child.content.startswith("<br"):
            line.text += " | "
    return list(_unwrapped(lines))


def _unwrapped(lines: list[Line]) -> Iterator[Line]:
    last = None
    for line in lines:
        line.text = " ".join(line.text.split())
        is_wrapped = last and (line.text[:1].islower() or (len(last.text) > 60 and last.text[-1] not in ".!?"))
        if last and is_wrapped and not line.is_bold and ":" not in line.text[:30]:
            last.text += f" {line.text}"
        elif line.text:
            if last:
                yield last
            last = line
    if last:
        yield last
