"""A `Reading` as JSON, to be stored with its event so that a replay needs no model."""

import json
from dataclasses import asdict

from pydantic import TypeAdapter, ValidationError

from readerloop.comments.reading import Reading
from readerloop.core.errors import InputError

FORMAT_VERSION = 2
"""Version 1 has no `requests` and no `unread`."""
_FIELDS, _READING = TypeAdapter(dict[str, object]), TypeAdapter(Reading)


def reading_to_json(reading: Reading) -> str:
    """One line of JSON, which `reading_from_json` reads back exactly."""
    return json.dumps({"format_version": FORMAT_VERSION, **asdict(reading)}, separators=(",", ":"))


def reading_from_json(text: str) -> Reading:
    """The stored reading. One that is damaged or of a later format version raises `InputError`."""
    try:
        version = _FIELDS.validate_json(text).get("format_version")
        if version in (1, FORMAT_VERSION):
            return _READING.validate_json(text)
    except ValidationError as error:
        cause = f"A stored reading is damaged: {error.errors()[0]['msg']}"
        raise InputError(cause, mend="Restore it from a backup") from None
    raise InputError(
        f"A stored reading has format version {version!r}, and this readerloop reads up to {FORMAT_VERSION}",
        mend="Upgrade readerloop",
    )


def lacks_requests(text: str) -> bool:
    """Whether a stored reading is from a model that was asked about axes alone."""
    return _FIELDS.validate_json(text).get("format_version") == 1
