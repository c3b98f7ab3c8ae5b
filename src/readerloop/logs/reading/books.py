"""Several books in one log. Each becomes a scenario, so that no chapter of one is taken for a chapter of another."""

import polars as pl

from readerloop.core.errors import InputError, shown
from readerloop.logs.reading.account import Account, counted
from readerloop.logs.reading.columns import Column, option
from readerloop.logs.reading.ids import inherit
from readerloop.logs.reading.table import ROW, Table, distinct

_MOST_BOOKS = 100
_TIES_SAMPLED = 10_000
_NEARLY_ALL = 0.8
_ONE_BOOK = f"If the log is of one book, use {option('book', '')}"


def separate_books(rows: pl.DataFrame, column: Column, account: Account) -> pl.DataFrame:
    """`book` becomes the scenario, or a part of it where a scenario has several."""
    books = len(distinct(rows["book"]))
    if books < 2:
        return rows.drop("book")
    if column.basis != "option" and not _are_books(rows, column, books):
        account.ignore("book")
        return rows.drop("book")
    rows = inherit(rows, "book", "reader") if rows["book"].has_nulls() else rows
    if "scenario" not in rows:
        rows = rows.rename({"book": "scenario"})
    elif rows.select("scenario", "book").drop_nulls().unique()["scenario"].is_duplicated().any():
        both = pl.concat_str("scenario", "book", separator=" / ").cast(pl.Categorical)
        rows = rows.with_columns(scenario=both).drop("book")
    else:
        return rows.drop("book")
    account.facts["books"] = books
    account.note("log-books", f"Kept the {books:,} books in {shown(column.theirs)} apart, as scenarios.")
    return rows


def _are_books(rows: pl.DataFrame, column: Column, books: int) -> bool:
    """False for the names of one book's chapters. Refuses what may be the chapters of several, or readers' copies."""
    pairs = rows.select("book", "chapter").drop_nulls().unique() if "chapter" in rows else None
    are_short = pairs is not None and len(pairs) < 1.5 * books and pairs["chapter"].n_unique() > 1
    if pairs is not None and are_short and pairs["chapter"].is_unique().all():
        return False
    if books > _MOST_BOOKS or (are_short and (column.basis == "guess" or books > 2)):
        cause = f"column {shown(column.theirs)} has {counted(books, 'value')}, which may or may not be books"
        mend = f"Name the column of books, as in {option('book', column.theirs)}. {_ONE_BOOK}"
        raise InputError(cause, mend=mend)
    return True


def check_repeats(rows: pl.DataFrame, as_above: pl.Series, table: Table, columns: list[Column]) -> None:
    """Refuses where readers have a chapter twice, and some other column nearly always tells the two rows apart."""
    read = {column.place for column in columns if column.ours != "item"}
    places = [place for place in range(len(table.names)) if place not in read]
    if not places or "chapter" not in rows or not as_above.any():
        return
    is_new = as_above & (rows["time"].ne_missing(rows["time"].shift()) if "time" in rows else True)
    second = is_new.arg_true().head(_TIES_SAMPLED)
    if len(second) < 2:
        return
    numbers = pl.concat([rows[ROW].gather(second - 1), rows[ROW].gather(second)])
    cells = table.scan(places).filter(pl.col(ROW).is_in(numbers.implode())).collect(engine="streaming")
    cells = numbers.to_frame().join(cells, on=ROW, maintain_order="left").drop(ROW)
    cells = cells.select(pl.selectors.string(include_categorical=True) | pl.selectors.integer()).cast(pl.String)
    for values in cells:
        apart = (values.head(len(second)) != values.tail(len(second))).sum()
        are_few = values.n_unique() <= min(_MOST_BOOKS, len(second))
        if are_few and apart >= _NEARLY_ALL * len(second) and not values.str.contains(r"\d[-/:.]\d|^\d{8,}$").all():
            name = table.names[int(values.name)]
            cause = f"readers have the same chapter more than once, with different values of {shown(name)}"
            mend = f"If it names books, use {option('book', name)}, and if events, {option('event', name)}"
            raise InputError(cause, mend=f"{mend}. {_ONE_BOOK}")
