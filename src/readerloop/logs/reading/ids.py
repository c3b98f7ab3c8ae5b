"""Who each row is about. An id that is missing or was rounded must not make several readers one."""

import polars as pl

from readerloop.logs.reading.account import Account, counted
from readerloop.logs.reading.table import Cells, distinct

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


def check_ids(cells: Cells) -> None:
    ids = distinct(cells.values).cast(pl.String)
    _refuse(cells, ids.filter(ids.str.contains(f"^(?:{ROUNDED})$")), "in scientific notation")
    tails = (long := ids.filter(ids.str.contains(r"^[1-9]\d{15,}$"))).str.slice(_KEPT_DIGITS)
    if tails.str.contains("^0+$").all() and tails.str.len_bytes().sum() >= _BEYOND_CHANCE:
        is_counted = long.str.contains("0{6}[1-9]?0*$").all()  # as 1000000000000000010 is
        _refuse(cells, long.clear() if is_counted else long, f"with zeros after {_KEPT_DIGITS} digits")


def _refuse(cells: Cells, ids: pl.Series, how: str) -> None:
    if len(ids):
        cause = f"a spreadsheet has saved this id {how}, so different ids may have become one"
        cells.refuse(cells.values.cast(pl.String).is_in(ids.implode()), cause, _AS_TEXT)


def check_totals(readers: Cells, times: pl.Series | None) -> None:
    names = distinct(readers.values).cast(pl.String)
    if len(totals := names.filter(names.str.contains(r"(?i)^(grand |sub)?totals?:?$"))):
        is_total = readers.values.cast(pl.String).is_in(totals.implode())
        mend = "Remove the rows of totals, or give that reader another id"
        readers.refuse(is_total if times is None else is_total & times.is_null(), "it looks like a total", mend)


def stitch(rows: pl.DataFrame, account: Account) -> pl.DataFrame:
    """A row from before signing in belongs to the only reader with its `anonymous_id`, or else to that id."""
    if "anonymous_id" not in rows:
        return rows
    if "reader" not in rows or not rows["reader"].count():
        return rows.drop("reader", strict=False).rename({"anonymous_id": "reader"})
    if anonymous := (rows["reader"].is_null() & rows["anonymous_id"].is_not_null()).sum():
        own = ("anonymous " + pl.col("anonymous_id").cast(pl.String)).cast(pl.Categorical)
        rows = inherit(rows, "reader", "anonymous_id").with_columns(pl.col("reader").fill_null(own))
        message = f"Told the reader of {counted(int(anonymous), 'row')} by anonymous_id"
        account.note("log-filled", f"{message}: the one who signed in with it, or else a reader of its own.")
    return rows.drop("anonymous_id")


def inherit(rows: pl.DataFrame, name: str, key: str) -> pl.DataFrame:
    """A blank in column `name` takes the only value that rows with the same `key` have."""
    only = rows.select(key, name).drop_nulls().unique().filter(pl.col(key).is_unique())
    given = rows.select(key).join(only, on=key, how="left", maintain_order="left")[name]
    return rows.with_columns(rows[name].fill_null(given))
