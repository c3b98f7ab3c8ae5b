"""A `Reading` as JSON, to be stored with its event so that a replay needs no model."""

import json
from dataclasses import asdict

from pydantic import TypeAdapter, ValidationError

from readerloop.comments.reading import Reading
from readerloop.core.errors import InputError

FORMAT_VERSION = 1
_FIELDS, _READING = TypeAdapter(dict[str, object]), TypeAdapter(Reading)


def reading_to_json(reading: Reading) -> str:
    """One line of JSON, which `reading_from_json` reads back exactly."""
    return json.dumps({"format_version": FORMAT_VERSION, **asdict(reading)}, separators=(",", ":"))


def reading_from_json(text: str) -> Reading:
    """The stored reading. One that is damaged or of another format version raises `InputError`."""
    try:
        version = _FIELDS.validate_json(text).get("format_version")
        if version == FORMAT_VERSION:
            return _READING.validate_json(text)
    except ValidationError as error:
        cause = f"A stored reading is damaged: {error.errors()[0]['msg']}"
        raise InputError(cause, mend="Restore it from a backup") from None
    raise InputError(
        f"A stored reading has format version {version!r}, and this readerloop reads {FORMAT_VERSION}",
        mend="Upgrade readerloop",
    )
