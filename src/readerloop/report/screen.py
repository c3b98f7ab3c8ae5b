"""Lines and tables for a terminal of some width, with or without colour.

This is plain string work, because `check` must start fast and print thousands of rows. All text passes through
`printable` here, so nothing in a result can steer the terminal.
"""

import os
import shutil
import sys
import textwrap
import unicodedata
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, Self

from readerloop.core.text import printable

Style = Literal["bold", "dim", "red", "green", "yellow"]
Row = Sequence[str]
_CODES = {"bold": "1", "dim": "2", "red": "1;31", "green": "1;32", "yellow": "33"}
_GAP = "  "
_NARROWEST = 40
_LONGEST_PROSE = 100


@dataclass(frozen=True)
class Screen:
    width: int = 80
    colour: bool = False

    @classmethod
    def detect(cls) -> Self:
        """Standard output as it is now."""
        colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        return cls(max(shutil.get_terminal_size((100, 24)).columns, _NARROWEST), colour)

    def text(self, text: str, style: Style | None = None) -> str:
        """One line, however long."""
        safe = printable(text)
        return f"\x1b[{_CODES[style]}m{safe}\x1b[0m" if style and self.colour else safe

    def prose(self, text: str, style: Style | None = None, *, lead: str = "") -> list[str]:
        """A wrapped paragraph, hanging under `lead`."""
        lines = textwrap.wrap(
            printable(text),
            max(min(self.width, _LONGEST_PROSE), len(lead) + 20),
            initial_indent=lead,
            subsequent_indent=" " * len(lead),
            break_long_words=False,
            break_on_hyphens=False,
        )
        return [self.text(line, style) for line in lines]

    def table(self, header: Row, rows: Sequence[Row], *, left: Container[int] = (0,), split: bool = True) -> list[str]:
        """Columns aligned right, but for those in `left`.

        With `split`, columns that do not fit continue in another table below, which repeats the first column.
        """
        columns = [[printable(cell) for cell in column] for column in zip(header, *rows, strict=True)]
        # A last column of paths needs no padding, and one long path must not stretch every line.
        widths = [max(map(_width, column)) for column in columns]
        if not split and len(columns) - 1 in left:
            widths[-1] = _width(columns[-1][0])
        padded = [[_pad(cell, widths[at], at in left) for cell in column] for at, column in enumerate(columns)]
        lines: list[str] = []
        for part in self._parts(widths) if split else [list(range(len(columns)))]:
            head, *body = (_GAP.join(cells).rstrip() for cells in zip(*(padded[at] for at in part), strict=True))
            rule = _GAP.join("-" * widths[at] for at in part)
            lines += ["", self.text(head, "bold"), self.text(rule, "dim"), *body]
        return lines[1:]

    def _parts(self, widths: list[int]) -> Iterator[list[int]]:
        part = [0]
        for at in range(1, len(widths)):
            if len(part) > 1 and sum(widths[taken] + len(_GAP) for taken in part) + widths[at] > self.width:
                yield part
                part = [0]
            part.append(at)
        yield part


def page(*blocks: list[str]) -> str:
    """The blocks that have lines, with a blank line between them."""
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def _pad(cell: str, width: int, left: bool) -> str:
    space = " " * (width - _width(cell))
    return cell + space if left else space + cell


def _width(text: str) -> int:
    """Terminal cells: two for a wide character, none for a combining one."""
    if text.isascii():
        return len(text)
    spacing = (char for char in text if unicodedata.category(char) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in spacing)
