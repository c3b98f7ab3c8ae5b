"""A file's columns under the file's own names, and the cells of one of them."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from readerloop.core.errors import InputError, shown
from readerloop.metrics.sums import blocks

ROW = "#row"
MAX_COLUMNS = 2000
BATCH = 50_000
SAMPLE = 1000
BLANKS = ["", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "(null)", "none", "nil", "-", "--", "–", "—", "\\n"]

Scan = Callable[[Sequence[int]], pl.LazyFrame]


@dataclass(frozen=True)
class SourceTable:
    format: str
    names: list[str]
    scan: Scan
    """`ROW` and the columns at these places, each named by its place, since a file's names may be blank or repeat."""
    unit: str = "row"
    parsed: Callable[[Mapping[str, pl.DataType]], pl.LazyFrame] | None = None
    """For a file of text, every column with some parsed as these types. Collecting fails on a cell that is not."""
    unread: list[str] = field(default_factory=list)
    """Nested properties of which only the name was kept."""

    @classmethod
    def of(cls, form: str, names: list[str], frame: pl.LazyFrame, unit: str = "row") -> "SourceTable":
        return cls(form, names, lambda places: frame.select(ROW, *map(str, places)), unit)


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"too many columns: over {MAX_COLUMNS:,}", mend="Export only the columns that are needed")


def distinct(categories: pl.Series) -> pl.Series:
    """Like `unique` without the null, but by the categories' codes, which is several times as quick."""
    categories = categories.drop_nulls()
    codes = categories.to_physical().to_numpy()
    used = np.zeros(codes.max(initial=0) + 1, np.bool_)
    for (some,) in blocks(codes):
        used[some.astype(np.intp)] = True
    return pl.Series(categories.name, np.flatnonzero(used).astype(codes.dtype)).cat.to(categories.dtype)


@dataclass(frozen=True)
class ColumnCells:
    """One column, with what a message needs to point at a cell of it."""

    name: str
    values: pl.Series
    rows: pl.Series
    unit: str = "row"

    def text(self) -> pl.Series:
        """Trimmed, in lower case, and null for each way of writing a blank."""
        text = self.values.cast(pl.String)
        if (text.str.len_bytes() != text.str.len_chars()).any():
            text = text.str.replace_many(list("０１２３４５６７８９．，％：−"), list("0123456789.,%:-"))
        text = text.str.strip_chars().str.to_lowercase()
        return text.set(text.is_in(BLANKS).fill_null(False), None)

    def first(self, where: pl.Series) -> str:
        index = where.arg_true()[0]
        value = self.values[index]
        if isinstance(value, float):
            value = int(value) if value.is_integer() and abs(value) < 1e19 else float(f"{value:.7g}")
        return f"{self.unit} {self.rows[index]} {'is blank' if value is None else f'has {shown(value)}'}"

    def refuse(self, bad: pl.Series, cause: str, mend: str) -> None:
        if bad.any():
            others = int(bad.sum()) - 1
            more = f" (and {others:,} more)" if others else ""
            raise InputError(f"column {shown(self.name)}, {self.first(bad)}{more}: {cause}", mend=mend)


def remade(rows: pl.DataFrame, names: Sequence[str], change: Callable[[pl.Series], pl.Series]) -> pl.DataFrame:
    """These columns, changed two at a time. Empties `rows` as it goes, so that the log is never held twice."""
    columns = {name: rows.drop_in_place(name) for name in names}
    with ThreadPoolExecutor(2) as pool:
        return pl.DataFrame(list(pool.map(lambda name: change(columns.pop(name)), names)))
