"""Several books in one log. Each becomes a scenario, so that no chapter of one is taken for a chapter of another."""

import re

import polars as pl

from readerloop.core.errors import InputError, shown
from readerloop.logs.log import Provenance, counted
from readerloop.logs.reading.columns import BOOK_WORDS, MappedColumn, listed, option, snake
from readerloop.logs.reading.ids import inherit
from readerloop.logs.reading.inference import UnreadColumns, describes_the_reader
from readerloop.logs.reading.table import ROW, SourceTable, distinct

_MOST_BOOKS = 100
_TIES_SAMPLED = 10_000
_NEARLY_ALL = 0.8
_BY_CHANCE = 1e-4
_NAMES_A_BOOK = re.compile(rf"(^|_)({'|'.join(BOOK_WORDS)}|title|author)s?(_(id|ref|code|no|number|url|name|genre))?$")
_NAMES_NO_TITLE = re.compile(
    r"(^|_)(project|app|org|team|tenant|workspace|account|first|last|full|display|screen)(_|$)"
)
_NAMES_PROGRESS = re.compile(r"(^|_)(chapters?|episodes?|count|total|max|last|furthest|views|progress)(_|$)")
_TITLE = (
    r"^\W*\p{Lu}[\p{L}'’]*[,:]?( [\p{L}'’&]+[,:]?)* \p{Lu}\p{Ll}|^(?i:the|an?)[ _-]\p{L}{2}|^\p{L}+[ _-](of|and)[ _-]"
)
_ONE_BOOK = f"If the log is of one book, use {option('book', '')}"


def separate_books(rows: pl.DataFrame, column: MappedColumn, provenance: Provenance) -> pl.DataFrame:
    """`book` becomes the scenario, or a part of it where a scenario has several."""
    books = len(distinct(rows["book"]))
    if books < 2:
        return rows.drop("book")
    if column.basis != "option" and not _are_books(rows, column, books):
        provenance.ignore("book")
        return rows.drop("book")
    rows = inherit(rows, "book", "reader") if rows["book"].has_nulls() else rows
    if "scenario" not in rows:
        rows = rows.rename({"book": "scenario"})
    elif rows.select("scenario", "book").drop_nulls().unique()["scenario"].is_duplicated().any():
        both = pl.concat_str("scenario", "book", separator=" / ").cast(pl.Categorical)
        rows = rows.with_columns(scenario=both).drop("book")
    else:
        return rows.drop("book")
    provenance.facts["books"] = books
    provenance.note("log-books", f"Kept the {books:,} books in {shown(column.theirs)} apart, as scenarios.")
    return rows


def _are_books(rows: pl.DataFrame, column: MappedColumn, books: int) -> bool:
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


def check_repeats(rows: pl.DataFrame, as_above: pl.Series, table: SourceTable, columns: list[MappedColumn]) -> None:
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


def check_unread(rows: pl.DataFrame, rest: UnreadColumns, columns: list[MappedColumn]) -> None:
    """Refuses where an unread column may hold books, though no reader has a chapter twice. `rows` are sorted views."""
    places = set(rest.places).difference(column.place for column in columns if column.ours != "item")
    suspects = [place for place in places if not describes_the_reader(rest.table.names[place])]
    for place, values in rest.labels_of(rows) if suspects else []:
        name = rest.table.names[place]
        if place in suspects and (sign := _sign_of_books(rows, values, snake(name))):
            some = listed(sorted(distinct(values).cast(pl.String))[:3])
            cause = f"column {shown(name)} may hold several books, such as {some}: {sign}"
            raise InputError(cause, mend=f"If it does, use {option('book', name)}. {_ONE_BOOK}")


def _sign_of_books(rows: pl.DataFrame, values: pl.Series, name: str) -> str | None:
    step = pl.col("chapter") if "chapter" in rows else pl.lit(0)
    scenario = pl.col("scenario") if "scenario" in rows else pl.lit(0)
    cells = rows.select("stream", value=values, end=step, scenario=scenario).drop_nulls("value")
    goes_on = cells["stream"] == cells["stream"].shift()
    changes = (goes_on & (cells["value"] != cells["value"].shift())).sum()
    if not goes_on.any() or changes > (1 - _NEARLY_ALL) * int(goes_on.sum()):
        return None
    if changes and "chapter" in rows and cells.select("scenario", "end", "value").unique()["end"].is_unique().all():
        return None  # the parts of one book
    ends = cells.filter(~goes_on.shift(-1, fill_value=False))
    ends = ends.filter(pl.col("value").n_unique().over("scenario") > 1)
    names = distinct(ends["value"]).cast(pl.String)
    if names.is_empty():
        return None
    if _NAMES_A_BOOK.search(name):
        return "its name speaks of books"
    if len(ends) < 2 * len(names):
        return None
    if not _NAMES_NO_TITLE.search(name) and names.str.contains(_TITLE).sum() * 2 >= len(names):
        return "its values look like titles"
    if "chapter" in rows and not _NAMES_PROGRESS.search(name):
        for book in ends.partition_by("scenario"):
            if (last := _early_ending(book)) is not None:
                return f"the readers of one stop at chapter {last}, where others go on"
    return None


def _early_ending(ends: pl.DataFrame) -> int | None:
    """A last chapter at which one value's readers pile up, beyond the chance that other readers stop there."""
    end = pl.col("end")
    own = ends.group_by("value").agg(end.max(), pile=(end == end.max()).sum(), before=(end == end.max() - 1).sum())
    everyone = ends.group_by("end").len("stops").sort("end").with_columns(reach=pl.col("stops").cum_sum(reverse=True))
    pile = pl.col("pile")
    quitting = (pl.col("stops") - pile + 1) / (pl.col("reach") - pile + 2)
    is_ending = (pile > 2 * pl.col("before")) & (quitting.pow(pile) < _BY_CHANCE / len(own))
    is_count = (pl.col("value").cast(pl.String).cast(pl.Int64, strict=False) - end).abs() <= 1
    if own.select(is_count.fill_null(False).all()).item():  # of the chapters that each reader has read
        return None
    early = own.join(everyone, on="end").filter(is_ending, pl.col("reach") > pl.col("stops"), quitting < 0.5)
    return int(early["end"].sort()[0]) if len(early) else None
