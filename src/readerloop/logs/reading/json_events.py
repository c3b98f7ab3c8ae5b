"""JSON, as a file of events or in a column's cells, flattened to columns such as `properties.chapter`.

The standard library parses it. Polars would take the first of a key's two values, stop at `NaN` or a control character,
and need quadratic time for objects that are keyed by ids.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from types import NoneType
from typing import Any

import polars as pl

from readerloop.core.errors import InputError, shown
from readerloop.core.files.decoding import MAX_BYTES, read_lines
from readerloop.logs.log import Provenance
from readerloop.logs.reading.columns import ColumnMap
from readerloop.logs.reading.inference import describes_the_reader
from readerloop.logs.reading.table import BATCH, ROW, SAMPLE, ColumnCells, Scan, SourceTable, check_width

_PADDING = " \t\n\ufeff\x1a\x1e"
_REMARKS = ("#", "//", "```")
_ONE_TO_A_LINE = "Put one whole JSON object on each line"
_OPENING = r'\{\s*["\'}]|\[\s*[{\]]'
_DEPTH = 4
_EVENTS_AT_ONCE = 2000
_NAMES_LISTED = 200
_UNLISTED_KEPT = 40


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        for key, value in pairs:
            if found[key] != value:
                raise ValueError(f"the key {shown(key)} has two values")
    return found


_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=_object, strict=False)
"""Numbers stay as they were written, so that a long id loses no digit."""


class _Flattener:
    """Keeps the values of the properties that may be read, and only the names of the others."""

    def __init__(self, wanted: ColumnMap) -> None:
        self._wanted = wanted
        self._keys: dict[str, dict[str, tuple[str, bool]]] = {}
        self._unlisted = 0

    def columns(self, name: str, values: Sequence[Any]) -> dict[str, pl.Series]:
        found: dict[str, list[Any]] = {}

        def walk(parent: str, value: Any, row: int, depth: int) -> None:
            keys = self._keys.setdefault(parent, {})
            for key, inner in _properties(parent, value).items():
                if key not in keys:
                    path = _sound(f"{parent}.{key}")
                    keys[key] = path, self._keeps(path)
                path, is_kept = keys[key]
                if isinstance(inner, dict | list):
                    if depth < _DEPTH:
                        walk(path, inner, row, depth + 1)
                    is_kept = is_kept and not self._keys.get(path)
                if is_kept:
                    if path not in found:
                        check_width(len(found) + 1)
                        found[path] = [None] * len(values)
                    found[path][row] = inner

        for row, value in enumerate(values):
            if isinstance(value, dict | list):
                walk(name, value, row, 1)
        return {path: _texts(cells) for path, cells in found.items()}

    def _keeps(self, path: str) -> bool:
        if self._wanted.may_read(path):
            return True
        is_kept = self._unlisted < _UNLISTED_KEPT and self._wanted.is_of_event(path) and not describes_the_reader(path)
        self._unlisted += is_kept
        return is_kept

    @property
    def unread(self) -> list[str]:
        paths = (path for keys in self._keys.values() for path, is_kept in keys.values() if not is_kept)
        return list(islice((path for path in paths if not self._keys.get(path)), _NAMES_LISTED))


def _properties(name: str, value: dict[str, Any] | list[Any]) -> dict[str, Any]:
    """Google Analytics lists them, as `{"key": "chapter", "value": {"int_value": 3, "string_value": null}}`."""
    if isinstance(value, dict):
        wrapped = value.get(name) if len(value) == 1 else None  # as BigQuery saves a list in a cell
        return _properties(name, wrapped) if isinstance(wrapped, list) else value
    found = {}
    for pair in value:
        if isinstance(pair, dict) and isinstance(pair.get("key"), str):
            inner = pair.get("value")
            if isinstance(inner, dict):
                inner = next((each for kind, each in inner.items() if each is not None and "_value" in kind), None)
            found[pair["key"]] = inner
    return found


def _sound(text: str) -> str:
    """Half of an emoji, as a cut-off comment may end in, cannot be stored."""
    return text.encode(errors="backslashreplace").decode()


def _texts(values: Sequence[Any]) -> pl.Series:
    if not {str, NoneType}.issuperset(map(type, values)):
        values = [None if value is None else str(value) for value in values]
    try:
        return pl.Series(values, dtype=pl.String)
    except UnicodeError:
        return pl.Series([text and _sound(text) for text in values], dtype=pl.String)


def looks_like_json(head: list[str]) -> bool:
    text = "".join(line for line in head if not line.startswith(_REMARKS)).lstrip(_PADDING)
    return re.match(_OPENING, text) is not None


def json_table(file: Path, head: list[str], wanted: ColumnMap, provenance: Provenance) -> SourceTable:
    """JSON Lines, or one JSON array of events."""
    is_array = "".join(head).lstrip(_PADDING).startswith("[")
    if is_array and file.stat().st_size > MAX_BYTES:
        raise InputError(f"the JSON array is too large: over {MAX_BYTES >> 20} MB", mend=_ONE_TO_A_LINE)
    events = (
        enumerate(_parsed("".join(read_lines(file)).strip(_PADDING), 1), 1) if is_array else _events(file, provenance)
    )
    unit = "event" if is_array else "line"
    flattener, frames = _Flattener(wanted), [pl.DataFrame(schema={ROW: pl.UInt32})]
    places: dict[str, str] = {}
    while batch := list(islice(events, _EVENTS_AT_ONCE)):
        for number, event in batch:
            if not isinstance(event, dict):
                raise InputError(f"{unit} {number} is not a JSON object", mend=_ONE_TO_A_LINE)
        numbers = pl.Series(ROW, [number for number, _ in batch], pl.UInt32)
        keys = dict.fromkeys(key for _, event in batch for key in event)
        check_width(len(keys.keys() | places.keys()))
        columns: dict[str, pl.Series] = {}
        for key in keys:
            values = [event.get(key) for _, event in batch]
            name, cells = _sound(key), _texts(values)
            if {dict, list}.isdisjoint(map(type, values)):
                columns[name] = cells
            else:
                columns[name] = cells if wanted.may_read(name) else cells.hash().cast(pl.String)  # to tell copies
                columns |= flattener.columns(name, values)
        named = (cells.alias(places.setdefault(name, str(len(places)))) for name, cells in columns.items())
        frames.append(pl.DataFrame([numbers, *named]))
    frame = pl.concat(frames, how="diagonal").lazy()
    table = SourceTable.of("json" if is_array else "jsonl", list(places), frame, unit)
    return with_properties(replace(table, unread=flattener.unread), wanted)


def _events(file: Path, provenance: Provenance) -> Iterator[tuple[int, Any]]:
    remarks = 0
    for number, line in enumerate(read_lines(file), 1):
        text = line.strip(_PADDING).removesuffix(",")
        if text.startswith(_REMARKS):
            remarks += 1
        elif text:
            yield number, _parsed(text, number)
    provenance.skip("remark", remarks)


def _parsed(text: str, line: int) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        cause = f"this is not JSON, or is cut off, at character {error.colno}"
        raise InputError(cause, line=line + error.lineno - 1, mend=_ONE_TO_A_LINE) from None
    except ValueError as error:
        raise InputError(str(error), line=line, mend="Keep one") from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply", line=line, mend=_ONE_TO_A_LINE) from None


def with_properties(table: SourceTable, wanted: ColumnMap, first_rows: Scan | None = None) -> SourceTable:
    """The table with a column for each property that its cells hold as JSON text, or as lists of keys and values."""
    flattener = _Flattener(wanted)
    added: dict[str, pl.Series] = {}
    for place in _holders(table, wanted, first_rows or table.scan):
        name = table.names[place]
        frames = []
        for batch in table.scan([place]).collect_batches(chunk_size=BATCH):
            cells = ColumnCells(name, batch[str(place)], batch[ROW], table.unit)
            frames.append(pl.DataFrame({ROW: cells.rows, **_flattened(cells, flattener, wanted.must_be_object(name))}))
        if frames:
            added |= pl.concat(frames, how="diagonal").drop(ROW).to_dict()
    width, names = len(table.names), [*table.names, *added]
    extra = pl.LazyFrame({str(place): cells for place, cells in enumerate(added.values(), width)})

    def scan(places: Sequence[int]) -> pl.LazyFrame:
        own = table.scan([place for place in places if place < width] or [0])  # with no column, SQLite gives no rows
        return pl.concat([own, extra], how="horizontal").select(ROW, *map(str, places))

    unread = table.unread + flattener.unread
    return SourceTable(table.format, names, scan, table.unit, unread=unread) if added else replace(table, unread=unread)


def _holders(table: SourceTable, wanted: ColumnMap, scan: Scan) -> Iterator[int]:
    """The columns that are named as holders of properties, or whose first rows hold a property that may be read."""
    done = {name[: dot.start()] for name in table.names + table.unread for dot in re.finditer(r"\.", name)}
    places = [place for place, name in enumerate(table.names) if name not in done]
    unknown = [place for place in places if table.names[place] == "context" or not wanted.may_read(table.names[place])]
    sample = scan(unknown).head(SAMPLE).collect() if unknown else pl.DataFrame()
    for place in places:
        name = table.names[place]
        if wanted.holds_properties(name):
            yield place
        elif place in unknown and _may_nest(cells := sample[str(place)]):
            objects = cells.to_list() if cells.dtype.is_nested() else list(map(_cell, cells.drop_nulls().unique()))
            if _Flattener(wanted).columns(name, objects):
                yield place


def _may_nest(cells: pl.Series) -> bool:
    return cells.dtype.is_nested() or (cells.dtype == pl.String and cells.str.contains(f"^(?:{_OPENING})").any())


def _cell(text: str) -> Any:
    """The object or list in the text, if there is one."""
    try:
        value = _DECODER.decode(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict | list) else None


def _flattened(cells: ColumnCells, flattener: _Flattener, must_be_object: bool) -> dict[str, pl.Series]:
    if cells.values.dtype.is_nested():
        return flattener.columns(cells.name, cells.values.to_list())
    text = cells.values.cast(pl.String)
    written = text.drop_nulls().unique()
    objects = list(map(_cell, written))
    if broken := [each for each, value in zip(written, objects, strict=True) if value is None]:
        is_meant = cells.text().is_not_null() if must_be_object else text.str.contains(r'^\s*(\[\s*)?\{\s*"')
        cells.refuse(text.is_in(broken) & is_meant, "it is not a JSON object", 'Write it whole, as in {"pace": 1}')
    if not (found := flattener.columns(cells.name, objects)):
        return {}
    rows = text.replace_strict(written, range(len(written)), default=None, return_dtype=pl.UInt32)
    return {path: values.gather(rows) for path, values in found.items()}
