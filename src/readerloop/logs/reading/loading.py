"""The needed columns, in one pass and in little memory.

A column of plain numbers or ISO times is converted as it streams by. Any other is kept as text for a closer reading.
In a CSV file, polars first tries to parse the numbers and flags itself, which saves up to a tenth of the time.
"""

from contextlib import suppress

import polars as pl

from readerloop.core.errors import InputError, shown
from readerloop.logs.log import TEXT
from readerloop.logs.reading.columns import DWELLS, FLAGS, TEXTS, MappedColumn
from readerloop.logs.reading.ids import MISSING_ID, NULLS, ROUNDED
from readerloop.logs.reading.table import ROW, SAMPLE, SourceTable, distinct
from readerloop.logs.reading.times import ISO_FORMS, iso_time
from readerloop.logs.reading.values import Mark, decimal_mark, scale_of

Ways = dict[str, pl.Expr]
"""By column, its conversion."""
Loaded = tuple[pl.DataFrame, list[str]]
"""The rows, and the columns in which a conversion missed a cell."""

_PAIRS = (("true", "false"), ("1", "0"), ("True", "False"), ("TRUE", "FALSE"))
_NO_COMMENT = ["", "NA", "N/A", "n/a", "#N/A", "<NA>", "NULL", "null", "NaN", "nan", "None", "\\N", "-"]


def load(table: SourceTable, columns: list[MappedColumn]) -> tuple[pl.DataFrame, Mark]:
    """`ROW` and each column under our name, and the file's decimal mark."""
    frame = table.scan(sorted({column.place for column in columns}))
    schema = frame.collect_schema()
    frame = frame.select(ROW, *(_flat(column, schema[str(column.place)]).alias(column.ours) for column in columns))
    sample = frame.head(SAMPLE).collect()
    _check_comments(sample)
    mark = decimal_mark(sample.select(column.ours for column in columns if scale_of(column.ours)))
    plain = {c.ours: way for c in columns if (way := _plain(sample[c.ours], mark)) is not None}
    rows, again = _parsed(table, columns, sample, plain) or _collected(frame, sample, plain)
    if again:
        texts = frame.select(_compact(name, pl.String()).alias(name) for name in again)
        rows = rows.with_columns(texts.collect(engine="streaming"))
    return pl.DataFrame([rows[ROW], *(_trimmed(rows[column.ours]) for column in columns)]), mark


def comment_texts(table: SourceTable, column: MappedColumn) -> pl.DataFrame:
    """`ROW` and `TEXT`, for the rows that have a comment. `load` keeps only that they do."""
    text = pl.col(str(column.place)).cast(pl.String).str.strip_chars().alias(TEXT)
    frame = table.scan([column.place]).select(ROW, text)
    return frame.filter(~pl.col(TEXT).is_in(_NO_COMMENT)).collect(engine="streaming")


def _parsed(table: SourceTable, columns: list[MappedColumn], sample: pl.DataFrame, plain: Ways) -> Loaded | None:
    """As `_collected`, or None if a later cell is not of the type that the sample showed."""
    types = {name: dtype for name, way in plain.items() if (dtype := _native_type(sample[name], way))}
    places = {column.ours: str(column.place) for column in columns}
    if table.parsed and types and len(set(places.values())) == len(places):
        frame = table.parsed({places[name]: dtype for name, dtype in types.items()})
        frame = frame.select(ROW, *(pl.col(place).alias(name) for name, place in places.items()))
        others = {name: way for name, way in plain.items() if name not in types}
        with suppress(pl.exceptions.ComputeError):
            rows, again = _collected(frame, frame.clear().collect(), others)
            again += [name for name in types if not _is_plain(rows[name])]
            return rows.with_columns(pl.col(name).cast(pl.Boolean) for name in types if name in FLAGS), again
    return None


def _native_type(sample: pl.Series, way: pl.Expr) -> pl.DataType | None:
    dtype = sample.to_frame().select(way).dtypes[0]
    if dtype == pl.Boolean and sample.is_in(["0", "1"]).any():
        return pl.UInt8()
    return dtype if dtype.is_numeric() or (dtype == pl.Boolean and sample.count()) else None


def _is_plain(values: pl.Series) -> bool:
    if values.dtype == pl.UInt8:
        return (values <= 1).all()
    return not values.dtype.is_float() or (values.is_finite().all() and (values.name != "time" or (values >= 0).all()))


def _collected(frame: pl.LazyFrame, sample: pl.DataFrame, plain: Ways) -> Loaded:
    closer = [name for name in sample.columns if name != ROW and name not in plain]
    rows = (
        frame.with_columns(way.alias(f"#{name}") for name, way in plain.items())
        .select(
            ROW,
            *(_compact(name, sample[name].dtype).alias(name) for name in closer),
            *(pl.col(f"#{name}").alias(name) for name in plain),
            *(_missed(name, pl.col(f"#{name}")).alias(f"#{name}") for name in plain),
        )
        .collect(engine="streaming")
    )
    return rows, [name for name in plain if rows[f"#{name}"].any()]


def _flat(column: MappedColumn, dtype: pl.DataType) -> pl.Expr:
    """A typed file's column as text, numbers, flags or times."""
    cells, ours = pl.col(str(column.place)), column.ours
    if dtype.is_nested():
        raise InputError(f"column {shown(column.theirs)} holds lists or objects", mend="Give one value in each row")
    if dtype == pl.Binary:
        return cells.bin.encode("hex") if ours in (*TEXTS, "event_id") else cells.cast(pl.String)
    if dtype.is_float():
        cells = cells.fill_nan(None)
    if ours in (*TEXTS, "event_id", "comment"):
        return cells.cast(pl.String).str.strip_suffix(".0") if dtype.is_float() else cells.cast(pl.String)
    if ours in DWELLS and dtype == pl.Duration:
        return cells.dt.total_microseconds() / (1e3 if column.in_ms else 1e6)
    if (ours == "time" and dtype in (pl.Date, pl.Datetime)) or (ours in FLAGS and dtype == pl.Boolean):
        return cells
    return cells if dtype.is_numeric() else cells.cast(pl.String)


def _plain(sample: pl.Series, mark: Mark) -> pl.Expr | None:
    """The conversion that reads all of the sample, if one does."""
    name = sample.name
    if sample.dtype != pl.String or name in (*TEXTS, "event_id", "comment"):
        return None
    ways = [] if mark == "," else [pl.col(name).cast(pl.Float64, strict=False)]
    if name == "time":
        ways += [iso_time(pl.col(name), form) for form in ISO_FORMS]
    elif name in FLAGS:
        ways = [pl.when(pl.col(name) == yes).then(True).when(pl.col(name) == no).then(False) for yes, no in _PAIRS]
    elif name in ("words", "chapter"):  # where 1.200 has a thousands mark
        ways = [pl.col(name).cast(pl.Int32, strict=False)]
    return next((way for way in ways if not sample.to_frame().select(_missed(name, way).any()).item()), None)


def _missed(name: str, way: pl.Expr) -> pl.Expr:
    if name in FLAGS:
        return way.is_null() & pl.col(name).is_not_null()
    value = way.to_physical()
    is_read = value.is_finite() & (value >= 0) if name == "time" else value.is_finite()
    return ~is_read.fill_null(False) & pl.col(name).is_not_null()


def _compact(name: str, dtype: pl.DataType) -> pl.Expr:
    cells = pl.col(name)
    if dtype != pl.String or name == "time":
        return cells
    if name == "comment":
        return pl.when(~cells.str.strip_chars().is_in(_NO_COMMENT)).then(True)
    if name == "event_id":
        return pl.when(~cells.str.contains(rf"^\s*(?:(?i:{MISSING_ID}|na|)|{ROUNDED})\s*$")).then(cells.hash())
    return cells.cast(pl.Categorical)


def _trimmed(values: pl.Series) -> pl.Series:
    if values.dtype != pl.Categorical:
        return values
    values = values.rechunk()
    written = distinct(values).cast(pl.String)
    blank = f"^(?:{MISSING_ID if values.name in ('reader', 'anonymous_id') else NULLS}|)$"
    if ((written == written.str.strip_chars()) & ~written.str.contains(blank)).all():
        return values
    text = values.cast(pl.String).str.strip_chars()
    return text.set(text.str.contains(blank).fill_null(False), None).cast(pl.Categorical)


def _check_comments(sample: pl.DataFrame) -> None:
    if "comment" in sample:
        said = set(sample["comment"].drop_nulls().str.to_lowercase())
        if said & {"0", "false"} and said <= {"0", "1", "true", "false", ""}:
            raise InputError("column 'comment' holds flags, not text", mend="Use --column commented=comment")
