"""Dates, times and epochs, as seconds since 1970 in UTC. What could be two different times is refused.

Polars parses each form, but is not left to choose it: it would take `04/05/2022` for 4 May on no evidence.
"""

import polars as pl

from readerloop.core.errors import InputError, shown
from readerloop.logs.log import Provenance
from readerloop.logs.reading.table import ColumnCells
from readerloop.logs.reading.values import numbers

ISO_FORMS = [
    *(f"%Y-%m-%d{gap}%H:%M:%S{part}{zone}" for part in ("", "%.f") for gap in "T " for zone in ("", "Z", "%#z")),
    "%Y-%m-%d",
]
"""Polars is much quicker without the fraction of a second, so those forms come first."""
_USE_ISO = "Write times as in 2022-05-04 or 2022-05-04T18:30:00Z, or as seconds since 1970"
_YEAR_2000, _YEAR_2100 = 946_684_800, 4_102_444_800
_UNITS = {"seconds": 1, "milliseconds": 1e3, "microseconds": 1e6, "nanoseconds": 1e9}
_PACKED = {1: "%Y%m%d", 10**4: "%Y%m%d%H%M", 10**6: "%Y%m%d%H%M%S"}
_DAY_COUNTS = {
    (36_526, 73_051): "a spreadsheet's count of days. Format the column as dates",
    (2_415_020, 2_488_070): "a Julian day. In SQLite, select datetime() of it",
}
_DATE_FORMS = {
    r"\d{4} \d\d? \d\d?": "%Y %m %d",
    r"\d{8}": "%Y%m%d",
    r"\d{4} [a-z]+ \d\d?": "%Y %b %d",
    r"\d\d? [a-z]+ \d{4}": "%d %b %Y",
    r"[a-z]+ \d\d? \d{4}": "%b %d %Y",
}
_SHORT_YEAR_LAST = {r"\d\d? [a-z]+ \d\d": "%d %b %y"}
_ORDERS = {
    "day first": {r"\d\d? \d\d? \d{4}": "%d %m %Y", r"\d\d? \d\d? \d\d": "%d %m %y", **_SHORT_YEAR_LAST},
    "month first": {r"\d\d? \d\d? \d{4}": "%m %d %Y", r"\d\d? \d\d? \d\d": "%m %d %y", **_SHORT_YEAR_LAST},
    "year first": {r"\d\d \d\d? \d\d?": "%y %m %d", r"\d\d [a-z]+ \d\d": "%y %b %d"},
}
"""A short year that comes first is never read. That it could be is a reason to refuse the other orders."""
_MONTH_NAME = r"\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:r?uary|ch|il|e|y|ust|t|t?ember|o?ber)?\b"
_PARTS = (
    r"^(?<date>.*?)(?:(?:t|,?\s+(?:at\s+)?)(?<hour>\d\d?):(?<minute>[0-5]\d)(?::(?<second>[0-6]\d(?:[.,]\d+)?))?"
    r"\s*(?:(?<half>[ap])\.?m\.?)?\s*(?:z|utc|gmt)?\s*(?:(?<sign>[+-])(?<hours>[01]?\d):?(?<minutes>[0-5]\d)?)?)?$"
)


def parse_time(text: str) -> float:
    """One time, read as the `time` column is.

    >>> parse_time("2022-05-04") == parse_time("20220504") == parse_time("1651622400000") == 1651622400
    True
    """
    if text.strip().isdecimal() and len(text.strip()) < len("20220504"):  # on a clock that starts at 0
        return float(text)
    try:
        value = times(ColumnCells("time", pl.Series([text]), pl.Series([1])), Provenance(""))[0]
    except (InputError, UnicodeError):
        value = None
    if value is None:
        raise InputError(f"{shown(text)} is not a time, or could be more than one", mend=_USE_ISO)
    return float(value)


def look_like_times(text: pl.Series, *, any_number: bool) -> bool:
    """Whether most of these cells are dates or epochs, be they ones that can be read or ones that are refused."""
    is_date = text.str.contains(r"^\d{1,4}[-/年]\d\d?[-/月]\d|^\d\d?\.\d\d?\.\d{4}|^\d{4}\.\d\d\.\d")
    is_date |= text.str.contains(_MONTH_NAME) & text.str.contains(r"^\W*\w*\W*\w*\W*\d+\D+\d\d")
    is_date |= text.str.contains(r"^20\d\d(0\d|1[0-2])[0-3]\d(\d{4}|\d{6})?$")
    values = text.cast(pl.Float64, strict=False)
    if any_number:
        is_date |= values.is_not_null()
    for per_second in _UNITS.values():
        is_date |= (values / per_second).is_between(_YEAR_2000, _YEAR_2100).fill_null(False)
    return is_date.sum() > 0.9 * len(text)


def iso_time(text: pl.Expr, form: str) -> pl.Expr:
    return text.str.to_datetime(form, time_unit="us", strict=False, cache=False)


def seconds_of(moments: pl.Series) -> pl.Series:
    return moments.dt.epoch("us") / 1e6


def times(cells: ColumnCells, provenance: Provenance) -> pl.Series:
    seconds = _seconds(cells, provenance)
    is_placeholder = (seconds < 0) | (seconds >= _YEAR_2100)
    cells.refuse(is_placeholder, "it is before 1970 or after 2099", "Leave an unknown time blank")
    return seconds


def _seconds(cells: ColumnCells, provenance: Provenance) -> pl.Series:
    if cells.values.dtype.is_temporal():
        return seconds_of(cells.values)
    if cells.values.dtype.is_numeric():
        return _from_numbers(cells, cells.values.cast(pl.Float64), provenance)
    text = cells.text()
    is_number = text.str.contains(r"^-?(\d+|\d{1,3}([,.\s'’]\d{3})+)([.,]\d+)?(e\+?\d+)?$")
    if is_number.all():
        return _from_numbers(cells, numbers(cells, None, "."), provenance)
    if is_number.any():
        rare = is_number if is_number.sum() <= (~is_number).sum() else ~is_number
        cells.refuse(rare, f"the column mixes numbers and text, as {cells.first(~rare)}", _USE_ISO)
    return _from_text(cells, text, provenance)


def _from_numbers(cells: ColumnCells, values: pl.Series, provenance: Provenance) -> pl.Series:
    usual = values.quantile(0.5, "lower")
    if usual is None:
        return values
    cells.refuse(values < 0, "it is not a time", _USE_ISO)
    for shift, form in _PACKED.items():
        if 1970_01_01 * shift <= usual < 2100_01_01 * shift and not _starts_at_zero(values):
            moments = _unpacked(values, form)
            cells.refuse(moments.is_null() & values.is_not_null(), "it is not a date like 20220504", _USE_ISO)
            provenance.facts["converted"]["time"] = form
            return seconds_of(moments)
    for unit, per_second in _UNITS.items():
        if _YEAR_2000 <= usual / per_second < _YEAR_2100:
            return _since_1970(cells, values, unit, provenance)
    for (low, high), kind in _DAY_COUNTS.items():
        if low <= usual <= high and (values.is_between(low, high) | (values == 0)).all():
            cells.refuse(values > 0, f"it looks like {kind}", _USE_ISO)
    is_odd = values >= _YEAR_2000 if _starts_at_zero(values) else values.is_not_null()
    cells.refuse(is_odd, "it is neither a time from 2000 to 2099 nor part of a clock that starts near 0", _USE_ISO)
    return values


def _starts_at_zero(values: pl.Series) -> bool:
    """As seconds since a study began do. Dates in a code of their own lie close together, far from 0."""
    low, high = values.to_frame("at").select(low=pl.min("at"), high=pl.max("at")).row(0)
    return bool(low < 1000 or low <= high / 100)


def _unpacked(values: pl.Series, form: str) -> pl.Series:
    digits = values.set(values.is_not_null() & (values % 1 != 0), None).cast(pl.Int64, strict=False).cast(pl.String)
    return digits.str.to_datetime(form, strict=False)


def _since_1970(cells: ColumnCells, values: pl.Series, unit: str, provenance: Provenance) -> pl.Series:
    seconds = values if unit == "seconds" else values / _UNITS[unit]
    other_unit = ~seconds.is_between(_YEAR_2000, _YEAR_2100)
    cells.refuse(other_unit, f"the other rows are in {unit} since 1970", "Use one unit, and a blank for no time")
    if unit != "seconds":
        provenance.facts["converted"]["time"] = unit
        provenance.note("log-converted", f"Read {shown(cells.name)} as {unit} since 1970.")
    elif (values >= 2000_01_01_00).all():
        for digits, form in ((values * 100, "%Y%m%d%H%M"), (values, "%y%m%d%H%M")):
            if _unpacked(digits, form).count() * 2 > values.count():
                cells.refuse(values > 0, "it may be a date and an hour, or seconds since 1970", _USE_ISO)
    return seconds


def _from_text(cells: ColumnCells, text: pl.Series, provenance: Provenance) -> pl.Series:
    parts = text.str.extract_groups(_PARTS).struct.unnest()
    hour, half = pl.col("hour").cast(pl.Float64, strict=False).fill_null(0), pl.col("half")
    minute, second, hours, minutes = (
        pl.col(name).str.replace(",", ".").cast(pl.Float64, strict=False).fill_null(0)
        for name in ("minute", "second", "hours", "minutes")
    )
    of_day = pl.when(half.is_null() | (hour > 12)).then(hour).otherwise(hour % 12 + (half == "p") * 12)
    offset = (hours * 3600 + minutes * 60) * pl.when(pl.col("sign") == "-").then(-1).otherwise(1)
    clock = parts.select(pl.when(hour <= 24).then(of_day * 3600 + minute * 60 + second - offset)).to_series()
    cells.refuse(text.is_not_null() & clock.is_null(), "it is not a time", _USE_ISO)
    return _midnights(cells, parts["date"], provenance) + clock


def _midnights(cells: ColumnCells, dates: pl.Series, provenance: Provenance) -> pl.Series:
    """The dates in the one order of day, month and year that reads them all."""
    written = dates.drop_nulls().unique()
    plain = (
        written.str.replace_all(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(\d)(?:st|nd|rd|th)\b", "$1")
        .str.replace_all(r"[\s,./年月日-]+", " ")
        .str.replace(_MONTH_NAME, "$1")
        .str.strip_chars()
    )
    by_day, by_month, by_year = (
        dates.replace_strict(written, _dates(plain, _DATE_FORMS | forms), default=None, return_dtype=pl.Float64)
        for forms in _ORDERS.values()
    )
    cells.refuse(dates.is_not_null() & by_day.is_null() & by_month.is_null(), "it is not a time", _USE_ISO)
    is_short = dates.is_in(written.filter(~plain.str.contains(r"\d{4}")).implode()).fill_null(False)
    if not by_year.filter(is_short).has_nulls():  # a date with a whole year says nothing of the others' order
        differs = is_short & (by_year.ne_missing(by_day) | by_year.ne_missing(by_month))
        cells.refuse(differs, "no row shows whether the year is first or last", _USE_ISO)
    only_day, only_month = by_day.is_not_null() & by_month.is_null(), by_month.is_not_null() & by_day.is_null()
    if only_day.any():
        cells.refuse(only_month, f"the month is first, but {cells.first(only_day)}", _USE_ISO)
    elif not only_month.any():
        cells.refuse(by_day != by_month, "no row shows whether the day or the month is first", _USE_ISO)
        return by_day
    order, proof, days = ("day first", only_day, by_day) if only_day.any() else ("month first", only_month, by_month)
    provenance.facts["converted"]["time"] = order
    provenance.note("log-converted", f"Read {shown(cells.name)} with the {order}, since {cells.first(proof)}.")
    return days


def _dates(plain: pl.Series, forms: dict[str, str]) -> pl.Series:
    text = pl.first()
    readings = (pl.when(text.str.contains(f"^{shape}$")).then(iso_time(text, form)) for shape, form in forms.items())
    return seconds_of(plain.to_frame().select(pl.coalesce(readings)).to_series())
