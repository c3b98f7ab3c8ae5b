"""A CSV file as a person saved it, written again as a regular one in which each row keeps its number."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from readerloop.logs.reading.account import Account, counted
from readerloop.logs.reading.lines import lines
from readerloop.logs.reading.table import ROW
from readerloop.records.errors import InputError, shown

FOOTER_ROWS = 10
_TOTAL = re.compile(r"(grand |sub)?(totals?|sum|summe|gesamt|average|mean|count)( ?[:(].*)?", re.IGNORECASE)
_QUOTE_IT = "Put double quotes around a cell that holds the separator or a quote, and double each quote within it"

Row = tuple[int, list[str]]


@dataclass(frozen=True)
class Layout:
    separator: str
    above: int
    """How many lines come before the header."""
    names: list[str]


def is_footer(cells: list[str]) -> bool:
    """A row of totals, or a lone remark such as `Exported on 4 May`."""
    filled = [cell.strip() for cell in cells if cell.strip()]
    if not filled:
        return False
    remark = len(filled) == 1 and re.search(r"\s|^[#=*-]|^(end|eof)$", filled[0], re.IGNORECASE)
    return bool(remark or _TOTAL.fullmatch(filled[0]))


def tidy(file: Path, layout: Layout, target: Path, account: Account) -> None:
    width = len(layout.names)
    named = max((place + 1 for place, name in enumerate(layout.names) if name), default=0)
    short, first_short, number = 0, 0, 0
    with target.open("w", encoding="utf-8", newline="") as out:
        writer = csv.writer(out, lineterminator="\n")
        writer.writerow([ROW, *range(width)])
        for number, cells in _without_footer(_body(file, layout, account), account):
            if len(cells) > named and "".join(cells[named:]).strip():
                raise InputError(f"row {number} has more cells than the header's {named}", mend=_QUOTE_IT)
            if len(cells) < named:
                short, first_short = short + 1, first_short or number
            writer.writerow([number, *cells[:width], *[""] * (width - len(cells))])
    if short and first_short == number:
        cause = f"row {number}, the last, has fewer cells than the header, so the file may be cut off"
        raise InputError(cause, mend="Export it again, or complete or remove that row")
    if short:
        account.facts["short_rows"] = short
        message = f"The header has more cells than {counted(short, 'row')}, first row {first_short}."
        account.warn("log-short-rows", f"{message} Their last columns were read as blank. Check that none is shifted.")


def _rows(file: Path, layout: Layout) -> Iterator[Row]:
    number = layout.above + 1
    below = islice(lines(file), number, None)
    try:
        for cells in csv.reader(below, delimiter=layout.separator, skipinitialspace=True, strict=True):
            number += 1
            yield number, cells
    except csv.Error:
        raise InputError(f"row {number + 1} has a quote that does not close its cell", mend=_QUOTE_IT) from None


def _body(file: Path, layout: Layout, account: Account) -> Iterator[Row]:
    empty = headers = remarks = 0
    names = [name for name in layout.names if name]
    for number, cells in _rows(file, layout):
        whole = "".join(cells).strip(" \t\xa0\x1a")
        if not whole:
            empty += 1
        elif names[-1] in whole and [name for cell in cells if (name := cell.strip(' \ufeff"'))] == names:
            headers += 1
        elif whole.startswith(("#", "```")) and len(cells) == 1:
            remarks += 1
        else:
            yield number, cells
    account.skip("empty row", empty)
    account.skip("repeated header", headers)
    account.skip("remark", remarks, " beginning with # or ```")


def _without_footer(rows: Iterator[Row], account: Account) -> Iterator[Row]:
    held: deque[Row] = deque()
    for row in rows:
        held.append(row)
        if len(held) > FOOTER_ROWS:
            yield held.popleft()
    footer = []
    while held and is_footer(held[-1][1]):
        footer.append(held.pop())
    if footer:
        number, cells = footer[-1]
        account.skip("footer row", len(footer), f", from row {number}: {shown(' '.join(cells).strip())}")
    yield from held
