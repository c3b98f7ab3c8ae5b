"""Which reader, arm, scenario and segment each row is about.

An id that is missing or was rounded must not make several readers one.
"""

import unicodedata

import polars as pl

from readerloop.core.errors import shown
from readerloop.logs.log import Provenance, counted
from readerloop.logs.reading.columns import GROUPS
from readerloop.logs.reading.table import ColumnCells, distinct

UNNAMED = "(blank)"
NULLS = r"\\N|NULL|\(not set\)"
MISSING_ID = (
    rf"{NULLS}|null|None|NaN|nan|<NA>|undefined|--?|0{{8}}(?:-0{{4}}){{3}}-0{{12}}"
    r"|(?i:#?n/a|n\.a\.|[(<](?:null|none|blank|unknown)[)>])|#(?:REF|VALUE|NULL)!"
)
ROUNDED = r"\d(?:[.,]\d+)?(?:E\+\d+|e\+[1-9]\d+)|\d[.,]\d+[eE][1-9]\d"
"""Scientific notation, but not `1e+05`, which is how R writes that very number."""
_KEPT_DIGITS = 15
_BEYOND_CHANCE = 6
_AS_TEXT = "Export the log again, and do not save it from a spreadsheet unless this column was imported as text"


def check_ids(cells: ColumnCells) -> None:
    ids = distinct(cells.values).cast(pl.String)
    _refuse(cells, ids.filter(ids.str.contains(f"^(?:{ROUNDED})$")), "in scientific notation")
    tails = (long := ids.filter(ids.str.contains(r"^[1-9]\d{15,}$"))).str.slice(_KEPT_DIGITS)
    if tails.str.contains("^0+$").all() and tails.str.len_bytes().sum() >= _BEYOND_CHANCE:
        is_counted = long.str.contains("0{6}[1-9]?0*$").all()  # as 1000000000000000010 is
        _refuse(cells, long.clear() if is_counted else long, f"with zeros after {_KEPT_DIGITS} digits")


def _refuse(cells: ColumnCells, ids: pl.Series, how: str) -> None:
    if len(ids):
        cause = f"a spreadsheet has saved this id {how}, so different ids may have become one"
        cells.refuse(cells.values.cast(pl.String).is_in(ids.implode()), cause, _AS_TEXT)


def check_totals(readers: ColumnCells, times: pl.Series | None) -> None:
    names = distinct(readers.values).cast(pl.String)
    if len(totals := names.filter(names.str.contains(r"(?i)^(grand |sub)?totals?:?$"))):
        is_total = readers.values.cast(pl.String).is_in(totals.implode())
        mend = "Remove the rows of totals, or give that reader another id"
        readers.refuse(is_total if times is None else is_total & times.is_null(), "it looks like a total", mend)


def stitch(rows: pl.DataFrame, provenance: Provenance) -> pl.DataFrame:
    """A row from before signing in belongs to the only reader with its `anonymous_id`, or else to that id."""
    if "anonymous_id" not in rows:
        return rows
    if "reader" not in rows or not rows["reader"].count():
        return rows.drop("reader", strict=False).rename({"anonymous_id": "reader"})
    if anonymous := (rows["reader"].is_null() & rows["anonymous_id"].is_not_null()).sum():
        own = ("anonymous " + pl.col("anonymous_id").cast(pl.String)).cast(pl.Categorical)
        rows = inherit(rows, "reader", "anonymous_id").with_columns(pl.col("reader").fill_null(own))
        message = f"Told the reader of {counted(int(anonymous), 'row')} by anonymous_id"
        provenance.note("log-filled", f"{message}: the one who signed in with it, or else a reader of its own.")
    return rows.drop("anonymous_id")


def inherit(rows: pl.DataFrame, name: str, key: str) -> pl.DataFrame:
    """A blank in column `name` takes the only value that rows with the same `key` have."""
    only = rows.select(key, name).drop_nulls().unique().filter(pl.col(key).is_unique())
    given = rows.select(key).join(only, on=key, how="left", maintain_order="left")[name]
    return rows.with_columns(rows[name].fill_null(given))


def join_accents(rows: pl.DataFrame) -> pl.DataFrame:
    """An accent may be stored as a character of its own. Names that differ only so look the same, and are one."""
    for column in (name for name in GROUPS if name in rows):
        composed = {name: unicodedata.normalize("NFC", name) for name in distinct(rows[column])}
        if len(set(composed.values())) < len(composed):
            rows = rows.with_columns(rows[column].cast(pl.String).replace(composed).cast(rows[column].dtype))
    return rows


def fill_groups(rows: pl.DataFrame, provenance: Provenance) -> pl.DataFrame:
    """A blank arm, scenario or segment is the reader's only one, or else a group of its own."""
    for name in GROUPS:
        if name in rows and (blank := rows[name].null_count()):
            filled = inherit(rows, name, "reader")[name]
            left = filled.null_count()
            provenance.facts.setdefault("filled", {})[name] = {"from_reader": blank - left, "unnamed": left}
            if blank > left:
                provenance.note(
                    "log-filled", f"Gave {counted(blank - left, 'row')} with no {name} the reader's only one."
                )
            if left:
                provenance.warn("log-filled", f"Put {counted(left, 'row')} with no {name} under {UNNAMED!r}.")
            rows = rows.with_columns(filled.fill_null(UNNAMED))
    return rows


def warn_of_similar_names(rows: pl.DataFrame, provenance: Provenance) -> None:
    """`Control` and `control` stay two names, which is seldom meant."""
    for column in (name for name in GROUPS if name in rows):
        seen: dict[str, str] = {}
        for name in sorted(distinct(rows[column])):
            twin = seen.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), name)
            if twin != name:
                message = f"The {column}s {shown(twin)} and {shown(name)} are kept apart."
                provenance.warn("log-similar-names", f"{message} If they are one, spell them alike.")
                break
