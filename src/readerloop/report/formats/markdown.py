"""A view as a pull-request comment: the verdict, the findings, then the main figures."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import get_args

from readerloop.core.results import Severity
from readerloop.core.text import printable
from readerloop.report.outcome import tally
from readerloop.report.parts import (
    Cell,
    Level,
    Note,
    Passages,
    PlainBlock,
    Preformatted,
    ReportTable,
    ViewSection,
    plain,
)
from readerloop.report.view import View

_FINDINGS_BYTES, _EVIDENCE_BYTES, _SECTIONS_BYTES, _LIST_BYTES = 16_000, 10_000, 26_000, 8_000
"""GitHub takes 65,536 characters in a comment. A table and its reasons are a list each, within the sections."""
_MOST_LINES, _MOST_PARAGRAPHS, _MOST_COLUMNS = 40, 80, 12
_LONGEST_TEXT = 500
_PLAIN_WORD = re.compile(r"""[("']*(?:[-+](?=\d))?(?:[^\W_]|(?<=\w)[-'’/](?=\w)|(?<=\d)[.,](?=\d))+[%)"'.,;:?!]*""")
_SIGNS = ("±", "▼", "▽", "✕")
_WORD = re.compile(r"\(?(?P<code>`[^`\s][^`]*+`)[).,;:?!]*(?!\S)|\S+")
"""What a message already has in a code span counts as one word."""


def write(view: View, details: bool) -> str:
    sections = view.sections(Level.DETAILS if details else Level.SUMMARY)
    paragraphs = [paragraph for section in sections for paragraph in _section(section)]
    setup = [_code(", ".join(facts))] if (facts := view.facts()) else []
    blocks = [
        f"## {view.outcome}: readerloop {_text(view.result.command)}",
        _paragraph(" ".join([f"{view.verdict.headline}.", *view.verdict.sentences])),
        " ".join([_text(f"{view.summary()} {tally(view.result)}."), *(f"{each}." for each in view.caveats()), *setup]),
        "\n".join(_findings(view, details)),
        *_capped(paragraphs, "parts", _SECTIONS_BYTES, _MOST_PARAGRAPHS),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _findings(view: View, details: bool) -> list[str]:
    """Evidence has room of its own, so that it never crowds out another finding."""
    ordered = sorted(view.findings(), key=lambda finding: get_args(Severity).index(finding.severity))
    cards = view.cards(ordered)
    items = [
        f"- **{each.severity}** {_code(each.rule)} in {_code(card.place)}: {_text(each.message)}"
        for each, card in zip(ordered, cards, strict=True)
    ]
    lines, room = _capped(items, "findings", _FINDINGS_BYTES), _EVIDENCE_BYTES
    for at, card in enumerate(cards[: _fitting(items, _FINDINGS_BYTES, _MOST_LINES)]):
        blocks = plain([*(card.quotes if details else ()), *(() if card.repeated else card.blocks)])
        under = "".join(f"\n\n{paragraph}" for block in blocks for paragraph in _block(block)).replace("\n", "\n  ")
        if len(under.encode()) > room:
            lines[at] += " Its evidence is in `--format json`."
        else:
            lines[at] += under
            room -= len(under.encode())
    return lines


def _section(section: ViewSection) -> list[str]:
    paragraphs = [paragraph for block in plain(section.blocks) for paragraph in _block(block)]
    heading = [section.title and f"### {_text(section.title)}", _text(section.about)]
    return list(filter(None, [*heading, *paragraphs])) if paragraphs else []


def _block(block: PlainBlock) -> Iterator[str]:
    """Its paragraphs."""
    match block:
        case ReportTable():
            yield from filter(None, _table(block.cut(len(block.rows), _MOST_COLUMNS)))
        case Passages():
            yield from (f"> “{_text(each.text)}” {_code(each.place)}" for each in block.passages)
        case Preformatted():
            code = "\n".join(map(printable, block.lines))
            fence = _fence(code, shortest=3)
            yield f"{fence}{block.language}\n{code}\n{fence}"
        case Note():
            yield _paragraph(block.text)


def _table(table: ReportTable) -> Iterator[str]:
    marks = table.footnotes("missing")
    header = [_text(table.corner), *(_text(column.label) for column in table.columns)]
    rows = [["↳ " * row.depth + _code(row.label), *(_cell(cell, marks) for cell in row.cells)] for row in table.rows]
    head, rule, *body = (
        "| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |"
        for line in (header, ["---"] * len(header), *rows)
    )
    yield table.title and f"### {_text(table.title)}"
    yield "\n".join([head, rule, *_capped(body, "rows", _LIST_BYTES)])
    yield "\n".join(_capped([f"- ({mark}) {_text(reason)}" for reason, mark in marks.items()], "reasons", _LIST_BYTES))
    yield from map(_paragraph, (table.key(), *table.notes))


def _cell(cell: Cell, marks: dict[str, int]) -> str:
    if cell.tone == "absent":
        return "-"
    if cell.tone == "missing":
        return f"not measured ({marks[cell.reason]})"
    remark = "(nothing to check)" if cell.tone == "unchecked" else cell.margin
    return f"{_text(cell.text)} {remark}".strip()


def _capped(lines: list[str], noun: str, room: int, most: int = _MOST_LINES) -> list[str]:
    count = _fitting(lines, room, most)
    if count == len(lines):
        return lines.copy()
    return [*lines[:count], "", f"And {len(lines) - count:,} more {noun}, which `--format json` has."]


def _fitting(lines: list[str], room: int, most: int) -> int:
    return sum(size <= room for size in accumulate(len(line.encode()) + 2 for line in lines[:most]))


def _paragraph(text: str) -> str:
    r"""A number that opens it must not open a list.

    >>> print(_paragraph("1. failed"))
    1\. failed
    """
    return re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", _text(text))


def _text(text: str) -> str:
    """Any word that is not plain goes in a code span. A backslash would not stop a link or a mention.

    >>> _text("Ask @ada about <b>, or run `bench --resume`.")
    'Ask `@ada` about `<b>,` or run `bench --resume`.'
    """
    words = _WORD.finditer(_clipped(text))
    return " ".join(word[0] if word["code"] or _is_plain(word[0]) else _span(word[0]) for word in words)


def _is_plain(word: str) -> bool:
    return word in _SIGNS or bool(_PLAIN_WORD.fullmatch(word))


def _code(text: str) -> str:
    return _span(_clipped(text) or " ")


def _span(text: str) -> str:
    fence = _fence(text, shortest=1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def _clipped(text: str) -> str:
    safe = printable(text[: _LONGEST_TEXT + 1])
    return safe if len(safe) <= _LONGEST_TEXT else f"{safe[:_LONGEST_TEXT]}…"
