"""The bodies of requests and replies, where they are not the project's records."""

import json
from typing import Any, Literal

from pydantic import Field
from pydantic_core import from_json

from readerloop.core.errors import InputError, shown
from readerloop.core.files.json_text import load_json, syntax_error
from readerloop.core.records import Chapter, Id, Record, Unit

_PLACE = "body"


class Reader(Record):
    """One reader."""

    reader: Id


class Retraction(Reader):
    """One of a reader's events."""

    event_id: Id


class Erasure(Reader):
    """A reader to forget."""

    everywhere: bool = Field(default=False, description="In every story of the store, and not only in this one.")


class Query(Reader):
    """The chapter that a reader is about to get."""

    chapter: Chapter = Field(description="Counted from 1. Feedback about earlier chapters applies.")
    context: Id | None = Field(default=None, description="That chapter's context.")


class PredictionQuery(Query):
    """A chapter that a reader might get."""

    axes: dict[str, Unit] | None = Field(default=None, description="What the chapter would be like.")


class Reset(Record):
    """The story to begin again with."""

    story: dict[str, Any] | None = Field(
        default=None, description="The content of a story file. Absent means the story that the server started with."
    )


class Done(Record):
    """The change is stored."""


class Prompt(Record):
    """What to tell the writer."""

    prompt: str


class Health(Record):
    """The store answers."""

    status: Literal["ok"]


class Problem(Record):
    """Why a request failed."""

    detail: str


def json_object(body: bytes) -> dict[str, Any]:
    """The JSON object in a request's body. Nothing is repaired, since a repaired id could name another reader."""
    try:
        text = body.decode(json.detect_encoding(body))
    except UnicodeDecodeError:
        raise InputError("the body is not Unicode text", mend="Send JSON in UTF-8, uncompressed") from None
    if not text.strip():
        raise InputError("the body is empty", mend="Send a JSON object")
    data = _strict_json(text)
    if not isinstance(data, dict):
        raise InputError(f"the body is {shown(data)}", mend="Send one JSON object")
    return data


def _strict_json(text: str) -> Any:
    try:
        data = load_json(text, _PLACE)  # refuses repeated keys and deep nesting
        from_json(text, allow_inf_nan=False)  # refuses what `load_json` forgives in a file
    except json.JSONDecodeError as error:
        raise syntax_error(error, _PLACE, 1) from None
    except InputError:
        raise
    except ValueError as error:
        mend = "Leave out NaN, Infinity, unescaped control characters and halves of characters"
        raise InputError(f"the body is not strict JSON: {error}", mend=mend) from None
    return data
