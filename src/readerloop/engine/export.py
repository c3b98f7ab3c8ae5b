"""All that is stored about one reader, as plain data."""

import json
from typing import Any

from readerloop.core.records import MAX_CHAPTER
from readerloop.engine.ledger import Ledger
from readerloop.engine.model.reader import ReaderModel, apply_with_diffs
from readerloop.engine.writing.serial import Serial

EXPORT_VERSION = 1


def exported(reader: str, ledger: Ledger[ReaderModel], serial: Serial, model: ReaderModel) -> dict[str, Any]:
    """`model` is a newcomer's, on which the events are replayed to show what each did."""
    tail, events = ledger.store.read(reader), []
    for entry in tail.entries:
        if entry.feedback is not None:
            diffs = list(apply_with_diffs(model, *ledger.parse(entry)))
            events.append(
                {
                    "feedback": json.loads(entry.feedback),
                    "reading": entry.reading and json.loads(entry.reading),
                    "receipt": model.wishes.receipt(entry.event_id).model_dump(),
                    "diffs": [diff.model_dump() for diff in diffs],
                }
            )
    rows = ledger.store.chapters.listed(reader)
    times = {row.number: {"written": row.written, "opened": row.opened} for row in rows}
    chapters = serial.chapters(reader, 1, MAX_CHAPTER)
    return {
        "format_version": EXPORT_VERSION,
        "reader": reader,
        "events": events,
        "retracted": [entry.event_id for entry in tail.entries if entry.feedback is None],
        "chapters": [each.model_dump() | times.get(each.chapter, {}) for each in chapters],
        "arm": tail.arm,
    }
