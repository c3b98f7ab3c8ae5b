"""CSV and its kin. A regular file goes straight to polars, and any other is tidied first."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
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
        schema = pl.Schema({str(place): pl.String for place in range(len(layout.names))})
        if is_regular(file, layout):
            frame = pl.scan_csv(
                file,
                separator=layout.separator,
                skip_lines=layout.above,
                new_columns=list(schema),
                infer_schema=False,
                glob=False,
            ).with_row_index(ROW, layout.above + 2)
        else:
            tidy(file, layout, scratch / "tidy", account)
            schema = pl.Schema([(ROW, pl.UInt32()), *schema.items()])
            frame = pl.scan_csv(scratch / "tidy", schema=schema, glob=False)
    return Table.of("tsv" if layout.separator == "\t" else "csv", layout.names, frame)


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
