"""Lines and tables for a terminal of some width, with or without colour.

All text passes through `printable` here, and none is read as markup, so nothing in a result can steer the terminal.
"""

import shutil
import textwrap
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.style import Style
from rich.table import Table
from rich.text import Text

from readerloop.core.text import printable

_GAP = 2
_NARROWEST = 40
_LONGEST_PROSE = 100


@dataclass(frozen=True)
class Terminal:
    width: int = 80
    colour: bool = False

    @classmethod
    def detect(cls) -> Self:
        """Standard output as it is now."""
        console = Console()
        width = max(shutil.get_terminal_size((_LONGEST_PROSE, 24)).columns, _NARROWEST)
        return cls(width, colour=bool(console.color_system) and not console.no_color)

    def text(self, text: str, style: str = "") -> str:
        """One line, however long, in one of rich's styles."""
        return Style.parse(style).render(printable(text)) if style and self.colour else printable(text)

    def prose(self, text: str, style: str = "", *, lead: str = "") -> list[str]:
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

    def table(self, lines: Sequence[Sequence[str]], *, left: Container[int] = (0,), split: bool = False) -> list[str]:
        """The first line is the header. Columns align right, but for those in `left`. No cell is wrapped or cut.

        With `split`, columns that do not fit continue in another table below, which repeats the first column.
        """
        columns = [[printable(cell) for cell in column] for column in zip(*lines, strict=True)]
        widths = [max(map(cell_len, column)) + _GAP for column in columns]
        console = Console(width=sum(widths) + _GAP, height=len(lines), color_system=None)
        drawn: list[str] = []
        for part in self._parts(widths) if split else [list(range(len(columns)))]:
            table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
            for at in part:
                table.add_column(Text(columns[at][0]), justify="left" if at in left else "right", no_wrap=True)
            for row in zip(*(columns[at][1:] for at in part), strict=True):
                table.add_row(*map(Text, row))
            head, rule, *body = ("".join(each.text for each in line).rstrip() for line in console.render_lines(table))
            drawn += ["", self.text(head, "bold"), self.text(rule, "dim"), *body]
        return drawn[1:]

    def _parts(self, widths: list[int]) -> Iterator[list[int]]:
        part = [0]
        for at in range(1, len(widths)):
            if len(part) > 1 and sum(widths[taken] for taken in part) + widths[at] - _GAP > self.width:
                yield part
                part = [0]
            part.append(at)
        yield part


def page(*blocks: list[str]) -> str:
    """The blocks that have lines, with a blank line between them."""
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"
