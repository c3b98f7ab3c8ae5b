"""What an app reports, and what a method answers. Records are frozen, and a bad field raises `InputError`.

In an answer, a field that the method does not give is `None`.
"""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from readerloop.core.errors import InputError, shown, unknown_name

if TYPE_CHECKING:
    from pydantic_core import ErrorDetails

    from readerloop.core.files import Document

Unit = Annotated[float, Field(ge=0, le=1)]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    if not TYPE_CHECKING:  # type checkers keep the signature that pydantic derives from the fields

        def __init__(self, /, **fields: Any) -> None:
            try:
                super().__init__(**fields)
            except ValidationError as error:
                raise input_error(error, type(self).__name__, type(self).model_fields) from None

        # Tells pydantic to validate nested records itself, so that an error keeps its full place.
        __init__.__pydantic_base_init__ = True

    @classmethod
    def parse(cls, data: object) -> Self:
        """Build the record from a mapping, or from any object with its attributes."""
        try:
            return cls.model_validate(data, from_attributes=True)
        except ValidationError as error:
            raise input_error(error, cls.__name__, cls.model_fields) from None


def input_error(
    error: ValidationError, record: str, fields: Iterable[str] = (), document: "Document | None" = None
) -> InputError:
    """The most telling problem that pydantic found, in this project's words, and at its line in `document`."""
    problems = error.errors(include_url=False)
    problem = next((p for p in problems if p["type"] == "extra_forbidden"), problems[0])  # a typo explains a gap
    found = _worded(problem, record, fields)
    if document is None:
        return found
    return InputError(found.cause, path=document.path, line=document.line_of(*problem["loc"]), mend=found.mend)


def _worded(problem: "ErrorDetails", record: str, fields: Iterable[str]) -> InputError:
    place = ".".join([record, *(str(key)[:80] for key in problem["loc"])])
    if problem["type"] == "missing":
        return InputError(f"{place} is missing", mend="Add it")
    if problem["type"] == "extra_forbidden":
        if len(problem["loc"]) == 1:
            return unknown_name(f"{record} field", problem["loc"][0], fields)
        return InputError(f"{place} is not a known field", mend="Remove it or mend its spelling")
    if problem["type"] == "string_unicode":
        return InputError(f"{place} holds half of a character, as from a cut-off emoji", mend="Send whole characters")
    if problem["type"] == "union_tag_invalid":
        about = problem["ctx"]
        key, known = about["discriminator"].strip("'"), about["expected_tags"].replace("'", "").split(", ")
        return unknown_name(f"{place}.{key}", about["tag"], known)
    mend = problem["msg"].removeprefix("Value error, ").replace("Input should", "It should")
    return InputError(f"{place} is {shown(problem['input'])}", mend=mend)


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


UNTOUCHED_MOOD = {"trust": 0.5, "fatigue": 0.0, "satisfaction": 0.5}
"""The state fields beside the preferences, for a reader of whom nothing is known."""

THREADS_PER_PLAN = 2


class StateDiff(Record):
    """What one event did to one state field."""

    field: str
    change: float
    confidence: Unit | None = None
    scope: str | None = Field(default=None, description="The context where it holds; absent means everywhere.")
    expiry: int | None = Field(default=None, description="The last chapter for which it holds.")
    source: str | None = Field(default=None, description="The event's id.")


class ReaderState(Record):
    """What a method believes about a reader."""

    preferences: dict[str, Unit] | None = None
    trust: Unit | None = None
    fatigue: Unit | None = None
    satisfaction: Unit | None = None
    expectations: list[str] | None = Field(default=None, description="Ids of the threads that the reader waits for.")
    confidence: dict[str, Unit] | None = Field(
        default=None, description="Field to the probability that its change has the right sign."
    )


class StoryEvent(Record):
    """Something that a plan makes true in the story, in a form that can be held against canon."""

    kind: Literal["acts", "status", "attribute", "relation"]
    entity: str
    key: str | None = None
    value: str | int | float | bool | None = None
    revises: bool | str | None = Field(default=None, description="Declares a change to an established fact.")


class ChapterPlan(Record):
    """One plan for one reader's next chapter."""

    axes: dict[str, Unit] | None = None
    pays_off: list[str] | None = Field(default=None, description="Thread ids; the first two count.")
    scene: dict[str, Any] | None = None
    events: list[StoryEvent] | None = None
    prompt: str | None = None
    sources: list[str] | None = Field(default=None, description="Ids of the events behind this plan.")
    trace: dict[str, Any] | None = Field(default=None, description="Holds `uses_reranking`.")


class Behavior(Record):
    """How a method expects a reader to take a chapter."""

    p_continue: Unit | None = None
    p_comment: Unit | None = None
    p_fast_swipe: Unit | None = None
    dwell_seconds: Annotated[float, Field(ge=0)] | None = None
    reward: float | None = None


class Credit(Record):
    """Why a plan moved."""

    events: dict[str, float] | None = Field(default=None, description="Event id to weight.")
    fields: dict[str, float] | None = Field(default=None, description="State field to weight.")
