"""What an app reports about one reader and one chapter."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from readerloop.records.base import Record, Unit

MAX_ID_LENGTH = 256
MAX_COMMENT_LENGTH = 20_000
MAX_CHAPTER = 1_000_000
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")


def _visible(text: str) -> str:
    if not text.strip() or _CONTROL.search(text):
        raise ValueError("An id needs visible characters, and no control characters")
    return text


def _not_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("It should be a number")
    return value


_NUMBER = BeforeValidator(_not_boolean)
Id = Annotated[str, Field(min_length=1, max_length=MAX_ID_LENGTH), AfterValidator(_visible)]
Chapter = Annotated[int, Field(ge=1, le=MAX_CHAPTER), _NUMBER]


class Feedback(Record):
    """One event. Only `event_id`, `reader` and `chapter` are required."""

    event_id: Id = Field(description="Unique among this reader's events.")
    reader: Id
    chapter: Chapter = Field(description="The chapter that the feedback is about, counted from 1.")
    context: Id | None = Field(default=None, description="That chapter's context.")
    axes: dict[str, Unit] | None = Field(default=None, description="What that chapter was like.")
    continued: bool | None = None
    rating: Annotated[float, Field(ge=1, le=5), _NUMBER] | None = None
    dwell_seconds: Annotated[float, Field(ge=0, le=1e9), _NUMBER] | None = None
    words: Annotated[int, Field(ge=0, le=10**9), _NUMBER] | None = None
    reread: bool | None = None
    fast_swipe: bool | None = None
    comment: Annotated[str, Field(max_length=MAX_COMMENT_LENGTH)] | None = None
    wants: dict[str, Annotated[Literal[-1, 1], _NUMBER]] | None = Field(
        default=None, description="Axis to -1 or +1, as from a button."
    )
    scope: Id | None = Field(default=None, description="The context where the wish holds; absent means everywhere.")
    ttl_chapters: Chapter | None = Field(default=None, description="2 after chapter 3 holds for chapters 4 and 5.")
