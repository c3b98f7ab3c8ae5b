"""JSON Lines, or one JSON array of events."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl

from readerloop.files.decoding import read_text
from readerloop.logs.reading.account import Account
from readerloop.logs.reading.lines import first_lines, lines
from readerloop.logs.reading.table import BATCH, ROW, Table, check_width
from readerloop.records.errors import InputError, shown

_PADDING = " \t\n\ufeff\x1a\x1e"
_REMARKS = ("#", "//", "```")
_ONE_TO_A_LINE = "Put one whole JSON object on each line"


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        for key, value in pairs:
            if found[key] != value:
                raise ValueError(f"the key {shown(key)} has two values")
    return found


DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, object_pairs_hook=_object)
"""Numbers stay as they were written, so that a long id loses no digit."""


def cell_text(value: object) -> str | None:
    return value if value is None or isinstance(value, str) else json.dumps(value)


def looks_like_json(head: list[str]) -> bool:
    text = "".join(line for line in head if not line.startswith(_REMARKS)).lstrip(_PADDING)
    return re.match(r'\{\s*["\'}]|\[\s*[{\]]', text) is not None


def json_table(file: Path, account: Account) -> Table:
    is_array = "".join(first_lines(file)).lstrip(_PADDING).startswith("[")
    events = enumerate(_parsed(read_text(file), 1), 1) if is_array else _events(file, account)
    unit = "event" if is_array else "line"
    places: dict[str, str] = {}
    frames = [pl.DataFrame(schema={ROW: pl.UInt32})]
    while batch := list(islice(events, BATCH)):
        for number, event in batch:
            if not isinstance(event, dict):
                raise InputError(f"{unit} {number} is not a JSON object", mend=_ONE_TO_A_LINE)
        keys = dict.fromkeys(key for _, event in batch for key in event)
        check_width(len(keys.keys() | places.keys()))
        columns = [pl.Series(ROW, [number for number, _ in batch], pl.UInt32)]
        for key in keys:
            place = places.setdefault(key, str(len(places)))
            columns.append(pl.Series(place, [cell_text(event.get(key)) for _, event in batch], pl.String))
        frames.append(pl.DataFrame(columns))
    return Table.of("json" if is_array else "jsonl", list(places), pl.concat(frames, how="diagonal").lazy(), unit)


def _events(file: Path, account: Account) -> Iterator[tuple[int, Any]]:
    remarks = 0
    for number, line in enumerate(lines(file), 1):
        text = line.strip(_PADDING).removesuffix(",")
        if text.startswith(_REMARKS):
            remarks += 1
        elif text:
            yield number, _parsed(text, number)
    account.skip("remark", remarks)


def _parsed(text: str, line: int) -> Any:
    try:
        return DECODER.decode(text)
    except json.JSONDecodeError as error:
        cause = f"this is not JSON, or is cut off, at character {error.colno}"
        raise InputError(cause, line=line + error.lineno - 1, mend=_ONE_TO_A_LINE) from None
    except ValueError as error:
        raise InputError(str(error), line=line, mend="Keep one") from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply", line=line, mend=_ONE_TO_A_LINE) from None
