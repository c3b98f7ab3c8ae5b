"""CSV and its kin. A regular file goes straight to polars, and any other is tidied first."""

import csv
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import polars as pl

from readerloop.logs.reading.account import Account
from readerloop.logs.reading.lines import MAX_LINE
from readerloop.logs.reading.names import squashed
from readerloop.logs.reading.regular import is_regular
from readerloop.logs.reading.table import ROW, Table, check_width
from readerloop.logs.reading.tidying import Layout, tidy

_SEPARATORS = ",\t;|"


def delimited_table(file: Path, head: list[str], expected: Sequence[str], scratch: Path, account: Account) -> Table:
    with _long_cells():
        layout = _layout(head, {squashed(name) for name in expected})
        check_width(len(layout.names))
        account.skip("title row", sum(bool(line.strip()) for line in head[: layout.above]), " above the header")
        if is_regular(file, layout):
            parsed = partial(_regular, file, layout)
        else:
            tidy(file, layout, scratch / "tidy", account)
            parsed = partial(_tidied, scratch / "tidy", layout)
    return replace(Table.of("tsv" if layout.separator == "\t" else "csv", layout.names, parsed({})), parsed=parsed)


def _regular(file: Path, layout: Layout, types: Mapping[str, pl.DataType]) -> pl.LazyFrame:
    schema = _schema(layout, types)
    frame = pl.scan_csv(
        file, separator=layout.separator, skip_lines=layout.above + 1, has_header=False, schema=schema, glob=False
    )
    return frame.with_row_index(ROW, layout.above + 2)


def _tidied(file: Path, layout: Layout, types: Mapping[str, pl.DataType]) -> pl.LazyFrame:
    return pl.scan_csv(file, schema={ROW: pl.UInt32(), **_schema(layout, types)}, glob=False)


def _schema(layout: Layout, types: Mapping[str, pl.DataType]) -> dict[str, pl.DataType]:
    return {place: types.get(place, pl.String()) for place in map(str, range(len(layout.names)))}


@contextmanager
def _long_cells() -> Iterator[None]:
    before = csv.field_size_limit(2 * MAX_LINE)
    try:
        yield
    finally:
        csv.field_size_limit(before)


def _layout(head: list[str], expected: set[str]) -> Layout:
    """The header is the first line with the most expected names, or failing that with the most cells."""
    declared = re.match(r'\W?sep=([^\w"\n])', head[0], re.IGNORECASE)
    separators = declared[1] if declared and declared[1].isascii() else _SEPARATORS
    layouts = [
        Layout(separator, above, [name.strip(" \t\ufeff") for name in cells])
        for above, line in enumerate(head)
        for separator in separators
        for cells in csv.reader([line.strip("\n\ufeff")], delimiter=separator, skipinitialspace=True)
    ]

    def merit(layout: Layout) -> tuple[int, int]:
        known = len(expected.intersection(map(squashed, layout.names)))
        return (known, 0) if known > 1 else (0, sum(map(bool, layout.names)))

    return max(layouts, key=merit)
