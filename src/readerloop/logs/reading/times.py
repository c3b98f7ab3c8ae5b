"""Dates, times and epochs, as seconds since 1970 in UTC."""

import re
from datetime import UTC, datetime

import polars as pl

from readerloop.logs.reading.account import Account
from readerloop.logs.reading.numbers import numbers
from readerloop.logs.reading.table import Cells
from readerloop.records.errors import InputError, shown

ISO_FORMS = [
    *(f"%Y-%m-%d{gap}%H:%M:%S{part}{zone}" for part in ("", "%.f") for gap in "T " for zone in ("", "Z", "%#z")),
    "%Y-%m-%d",
]
"""Polars is much quicker without the fraction of a second, so those forms come first."""
_USE_ISO = "Write times as in 2022-05-04 or 2022-05-04T18:30:00Z, or as seconds since 1970"
_DAY = 86_400
_SPREADSHEET_1970 = 25_569
_EPOCHS = (("seconds", 1, 1e11), ("milliseconds", 1e3, 1e14), ("microseconds", 1e6, 1e17), ("nanoseconds", 1e9, 1e20))
_PACKED = {1: "%Y%m%d", 10**4: "%Y%m%d%H%M", 10**6: "%Y%m%d%H%M%S"}
_MONTHS = "january february march april may june july august september october november december"
_PARTS = (
    r"^(?<date>.*?)(?:(?:t|,?\s+(?:at\s+)?)(?<hour>\d\d?):(?<minute>[0-5]\d)(?::(?<second>[0-6]\d(?:[.,]\d+)?))?"
    r"\s*(?:(?<half>[ap])\.?m\.?)?\s*(?:z|utc|gmt)?\s*(?:(?<sign>[+-])(?<hours>[01]?\d):?(?<minutes>[0-5]\d)?)?)?$"
)


def parse_time(text: str) -> float:
    """One time, read as the `time` column is.

    >>> parse_time("2022-05-04") == parse_time("20220504") == parse_time("1651622400000") == 1651622400
    True
    """
    try:
        value = times(Cells("time", pl.Series([text]), pl.Series([1])), Account(""))[0]
    except (InputError, UnicodeError):
        value = None
    if value is None:
        raise InputError(f"{shown(text)} is not a time, or could be more than one", mend=_USE_ISO)
    return float(value)


def iso_time(text: pl.Expr, form: str) -> pl.Expr:
    return text.str.to_datetime(form, time_unit="us", strict=False, cache=False)


def seconds_of(moments: pl.Series) -> pl.Series:
    return moments.dt.epoch("us") / 1e6


def times(cells: Cells, account: Account) -> pl.Series:
    if cells.values.dtype.is_temporal():
        return seconds_of(cells.values)
    if cells.values.dtype.is_numeric():
        return _from_numbers(cells, cells.values.cast(pl.Float64), account)
    text = cells.text()
    is_number = text.str.contains(r"^-?(\d+|\d{1,3}([,.\s'’]\d{3})+)([.,]\d+)?(e\+?\d+)?$")
    if is_number.all():
        return _from_numbers(cells, numbers(cells, None, "."), account)
    if is_number.any():
        rare = is_number if is_number.sum() <= (~is_number).sum() else ~is_number
        cells.refuse(rare, f"the column mixes numbers and text, as {cells.first(~rare)}", _USE_ISO)
    return _from_text(cells, text, account)


def _from_numbers(cells: Cells, values: pl.Series, account: Account) -> pl.Series:
    if values.null_count() == len(values):
        return values
    cells.refuse((values < 0) | (values >= _EPOCHS[-1][2]), "it is not a time", _USE_ISO)
    usual = values.quantile(0.5, "lower") or 0
    for shift, form in _PACKED.items():
        if 1970_01_01 * shift <= usual < 2100_01_01 * shift and (values % 1 == 0).all():
            moments = values.cast(pl.Int64, strict=False).cast(pl.String).str.to_datetime(form, strict=False)
            if moments.count() * 2 >= values.count() or (values >= 1970_01_01 * shift).all():
                cells.refuse(moments.is_null() & values.is_not_null(), "it is not a date like 20220504", _USE_ISO)
                account.facts["converted"]["time"] = form
                return seconds_of(moments)
    if values.is_between(36_526, 54_789).all():  # the years 2000 to 2049
        account.facts["converted"]["time"] = "spreadsheet days"
        account.warn("log-time", f"Read {shown(cells.name)} as a spreadsheet's days since 1900. {_USE_ISO}.")
        return ((values - _SPREADSHEET_1970) * _DAY).round(3)
    unit, per_second, limit = next(epoch for epoch in _EPOCHS if usual < epoch[2])
    other_unit = (values >= limit) | (values < (limit / 1000 if usual >= 1e8 else 0))
    cells.refuse(other_unit, f"the other rows are in {unit} since 1970", "Use one unit, and a blank for no time")
    if per_second > 1:
        account.facts["converted"]["time"] = unit
        account.note("log-converted", f"Read {shown(cells.name)} as {unit} since 1970.")
    return values / per_second


def _from_text(cells: Cells, text: pl.Series, account: Account) -> pl.Series:
    parts = text.str.extract_groups(_PARTS).struct.unnest()
    hour, half = pl.col("hour").cast(pl.Float64, strict=False).fill_null(0), pl.col("half")
    minute, second, hours, minutes = (
        pl.col(name).str.replace(",", ".").cast(pl.Float64, strict=False).fill_null(0)
        for name in ("minute", "second", "hours", "minutes")
    )
    of_day = pl.when(half.is_null() | (hour > 12)).then(hour).otherwise(hour % 12 + (half == "p") * 12)
    offset = (hours * 3600 + minutes * 60) * pl.when(pl.col("sign") == "-").then(-1).otherwise(1)
    clock = parts.select(pl.when(hour <= 24).then(of_day * 3600 + minute * 60 + second - offset)).to_series()
    dates = parts["date"]
    distinct = dates.drop_nulls().unique().to_list()
    by_day, by_month = (
        dates.replace_strict(distinct, [_midnight(date, day_first) for date in distinct], return_dtype=pl.Float64)
        for day_first in (True, False)
    )
    neither = (by_day.is_null() & by_month.is_null()) | clock.is_null()
    cells.refuse(text.is_not_null() & neither, "it is not a time", _USE_ISO)
    return _in_order(cells, by_day, by_month, account) + clock


def _in_order(cells: Cells, by_day: pl.Series, by_month: pl.Series, account: Account) -> pl.Series:
    only_day, only_month = by_day.is_not_null() & by_month.is_null(), by_month.is_not_null() & by_day.is_null()
    if only_day.any():
        cells.refuse(only_month, f"the month is first, but {cells.first(only_day)}", _USE_ISO)
    elif not only_month.any():
        cells.refuse(by_day != by_month, "no row shows whether the day or the month is first", _USE_ISO)
        return by_day
    order, proof, days = ("day first", only_day, by_day) if only_day.any() else ("month first", only_month, by_month)
    account.facts["converted"]["time"] = order
    account.note("log-converted", f"Read {shown(cells.name)} with the {order}, since {cells.first(proof)}.")
    return days


def _midnight(date: str, day_first: bool) -> float | None:
    date = re.sub(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)\b", "", date)
    parts = re.findall(r"[^\s,./年月日-]+", re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", date))
    if len(parts) != 3 or re.fullmatch(r"\d\d-\d\d-\d\d", date):  # there the year may be first or last
        return None
    if len(parts[0]) == 4 and parts[0].isdigit():
        year, month, day = parts
    elif parts[1].isalpha() or (day_first and not parts[0].isalpha()):
        day, month, year = parts
    else:
        month, day, year = parts
    named = [number for number, name in enumerate(_MONTHS.split(), 1) if len(month) > 2 and name.startswith(month)]
    try:
        full_year = datetime.strptime(year, "%y" if len(year) == 2 else "%Y").year
        return datetime(full_year, named[0] if named else int(month), int(day), tzinfo=UTC).timestamp()
    except (ValueError, OverflowError):
        return None
