"""The needed columns, in one pass and in little memory.

A column of plain numbers or ISO times is converted as it streams by. Any other is kept as text for a closer reading.
"""

import polars as pl

from readerloop.logs.reading.names import DWELLS, FLAGS, NESTED, TEXTS, Column
from readerloop.logs.reading.numbers import Mark, decimal_mark, scale_of
from readerloop.logs.reading.table import ROW, Table
from readerloop.records.errors import InputError, shown

_SAMPLE = 1000
_ISO = [f"%Y-%m-%d{gap}%H:%M:%S%.f{zone}" for gap in "T " for zone in ("", "Z", "%#z")] + ["%Y-%m-%d"]


def load(table: Table, columns: list[Column]) -> tuple[pl.DataFrame, Mark]:
    """`ROW` and each column under our name, and the file's decimal mark."""
    frame = table.scan(sorted({column.place for column in columns}))
    schema = frame.collect_schema()
    frame = frame.select(ROW, *(_flat(column, schema[str(column.place)]).alias(column.ours) for column in columns))
    sample = frame.head(_SAMPLE).collect()
    mark = decimal_mark(sample.select(column.ours for column in columns if scale_of(column.ours)))
    plain = {c.ours: way for c in columns if (way := _plain(sample[c.ours], mark)) is not None}
    kept = [plain.get(c.ours, _compact(c.ours, sample[c.ours].dtype)).alias(c.ours) for c in columns]
    checks = [_missed(name, way).alias(f"#{name}") for name, way in plain.items()]
    rows = frame.select(ROW, *kept, *checks).collect(engine="streaming")
    if again := [name for name in plain if rows[f"#{name}"].any()]:
        rows = rows.with_columns(frame.select(pl.selectors.by_name(again)).collect(engine="streaming"))
    return rows.select(ROW, *(column.ours for column in columns)), mark


def _flat(column: Column, dtype: pl.DataType) -> pl.Expr:
    """A typed file's column as text, numbers, flags or times."""
    cells, ours = pl.col(str(column.place)), column.ours
    if ours in NESTED and isinstance(dtype, pl.Struct):
        return cells.struct.json_encode()
    if dtype.is_nested():
        raise InputError(f"column {shown(column.theirs)} holds lists or objects", mend="Give one value in each row")
    if dtype == pl.Binary:
        return cells.bin.encode("hex") if ours in (*TEXTS, "event_id") else cells.cast(pl.String)
    if dtype.is_float():
        cells = cells.fill_nan(None)
    if ours in (*TEXTS, "event_id", "comment", *NESTED):
        return cells.cast(pl.String).str.strip_suffix(".0") if dtype.is_float() else cells.cast(pl.String)
    if ours in DWELLS and dtype == pl.Duration:
        return cells.dt.total_microseconds() / (1e3 if column.in_ms else 1e6)
    if (ours == "time" and dtype in (pl.Date, pl.Datetime)) or (ours in FLAGS and dtype == pl.Boolean):
        return cells
    return cells if dtype.is_numeric() else cells.cast(pl.String)


def _plain(sample: pl.Series, mark: Mark) -> pl.Expr | None:
    """The conversion that reads all of the sample, if one does."""
    name = sample.name
    if sample.dtype != pl.String or name in (*TEXTS, *FLAGS, *NESTED, "event_id", "comment"):
        return None
    number = pl.col(name).cast(pl.Float64, strict=False)
    ways = [] if mark == "," else [pl.when(number.is_finite()).then(number)]
    if name == "time":
        moments = [pl.col(name).str.to_datetime(form, time_unit="us", strict=False, cache=False) for form in _ISO]
        ways += [pl.when(moment.dt.epoch("d") >= 0).then(moment) for moment in moments]
    elif name in ("words", "chapter"):  # where 1.200 has a thousands mark
        ways = [pl.col(name).cast(pl.Int32, strict=False)]
    return next((way for way in ways if not sample.to_frame().select(_missed(name, way).any()).item()), None)


def _missed(name: str, way: pl.Expr) -> pl.Expr:
    return way.is_null() & pl.col(name).is_not_null()


def _compact(name: str, dtype: pl.DataType) -> pl.Expr:
    cells = pl.col(name)
    if dtype != pl.String or name in ("time", *NESTED):
        return cells
    text = cells.str.strip_chars()
    if name == "comment":
        return pl.when(text != "").then(True)
    if name == "event_id":
        return pl.when(text != "").then(text.hash())
    return pl.when(text != "").then(text).cast(pl.Categorical)
