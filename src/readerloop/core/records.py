"""What an app reports, and what a method answers. Records are frozen, and a bad field raises `InputError`.

In an answer, a field that the method does not give is `None`.
"""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self, get_args
from unicodedata import category

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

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
ChapterNumber = Annotated[int, Field(ge=1, le=MAX_CHAPTER), _NUMBER]

ChapterOrZero = Annotated[int, Field(ge=0, le=MAX_CHAPTER), _NUMBER]
Direction = Annotated[Literal[-1, 1], _NUMBER]

WishKind = Literal["axis", "limit", "focus", "pairing", "form", "plot", "report"]
WISH_KINDS: tuple[WishKind, ...] = get_args(WishKind)
FORMS = ("length", "cliffhangers", "recaps", "viewpoints", "variety")
MAX_SUBJECT_WORDS, MAX_SUBJECT_LENGTH = 8, 80
"""A subject is the only part of a reader's words that a writer sees, so it is kept to a name's length."""
MAX_WISHES = 1000
_PASTED = re.compile("[\xad\u200b\u200e\u200f\ufeff]")
_JOINERS = "\u200c\u200d"


class Wish(Record):
    """One thing that a reader asks for. The last three fields are a method's answer, and are ignored in feedback."""

    kind: WishKind
    subject: str | None = Field(default=None, description="What it is about. A plot wish and a report have none.")
    direction: Direction = Field(description="1 for more and -1 for less. A limit has -1, and 1 lifts it.")
    detail: str | None = Field(default=None, description="A few words of a plot wish, or the other one of a pairing.")
    scope: Id | None = Field(default=None, description="The context where it holds; absent means everywhere.")
    expiry: ChapterNumber | None = Field(default=None, description="The last chapter for which it holds.")
    status: Literal["applied", "suggested", "declined", "reported"] | None = None
    reason: str | None = Field(default=None, description="What was done and why, in words for the reader.")
    source: str | None = Field(default=None, description="The event's id.")

    @model_validator(mode="before")
    @classmethod
    def _with_only_direction(cls, given: object) -> object:
        if (
            isinstance(given, dict)
            and given.get("direction") is None
            and given.get("kind") in ("limit", "report", "plot")
        ):
            return given | {"direction": 1 if given["kind"] == "plot" else -1}
        return given


def is_brief(phrase: str) -> bool:
    return len(phrase) <= MAX_SUBJECT_LENGTH and len(phrase.split()) <= MAX_SUBJECT_WORDS


def is_phrase(text: str) -> bool:
    """Brief, and with nothing hidden in it. Joiners are part of emoji and of some scripts."""
    hidden = any(category(each) in ("Cc", "Cf", "Cs", "Zl", "Zp") and each not in _JOINERS for each in text)
    return is_brief(text) and not hidden and bool(text.strip(f" {_JOINERS}"))


def _as_asked(wish: Wish) -> Wish:
    """A wish as a reader may give it outright. One from a receipt can be sent back as it is."""
    subject, detail = (" ".join(_PASTED.sub("", each or "").split()) or None for each in (wish.subject, wish.detail))
    if wish.kind in ("plot", "report"):
        subject, detail = None, detail or subject
    elif subject is None:
        raise ValueError(f"A wish of kind {wish.kind} needs a subject")
    if wish.kind == "form" and (subject := (subject or "").lower()) not in FORMS:
        raise ValueError(f"The subject of a form is one of {', '.join(FORMS)}")
    if wish.kind != "axis" and not all(is_phrase(each) for each in (subject, detail) if each):
        raise ValueError(
            f"Use at most {MAX_SUBJECT_WORDS} words and {MAX_SUBJECT_LENGTH} characters, none hidden or broken. "
            "Send anything longer as the comment"
        )
    return wish.model_copy(
        update={"subject": subject, "detail": detail} | dict.fromkeys(("status", "reason", "source"))
    )


class Receipt(Record):
    """What was made of one event, for an app to show."""

    wishes: list[Wish] = Field(default=[], description="What was understood, each with what was done about it.")
    unread: bool = Field(default=False, description="The comment seems to ask for something that was not understood.")


class ReaderReport(Record):
    """Something that a reader wants the author to know, such as an error."""

    chapter: int
    reader: str
    source: str = Field(description="The event's id.")
    text: str = Field(description="The reader's own words.")

    @classmethod
    def left_in(cls, event: "Feedback", receipt: Receipt) -> list[Self]:
        """The event's one report, or none."""
        if all(each.status != "reported" for each in receipt.wishes):
            return []
        text = "; ".join(filter(None, [event.comment, *(each.detail for each in event.wishes or ())]))
        return [cls(chapter=event.chapter, reader=event.reader, source=event.event_id, text=text)]


class Feedback(Record):
    """One event. Only `event_id`, `reader` and `chapter` are required."""

    event_id: Id = Field(description="Unique among this reader's events.")
    reader: Id
    chapter: ChapterOrZero = Field(
        description="The chapter that the feedback is about, counted from 1. 0 is before the story."
    )
    context: Id | None = Field(default=None, description="That chapter's context.")
    axes: dict[str, Unit] | None = Field(default=None, description="What that chapter was like.")
    continued: bool | None = None
    rating: Annotated[float, Field(ge=1, le=5), _NUMBER] | None = None
    dwell_seconds: Annotated[float, Field(ge=0, le=1e9), _NUMBER] | None = None
    words: Annotated[int, Field(ge=0, le=10**9), _NUMBER] | None = None
    reread: bool | None = None
    fast_swipe: bool | None = None
    comment: Annotated[str, Field(max_length=MAX_COMMENT_LENGTH)] | None = None
    wants: dict[str, Direction] | None = Field(default=None, description="Axis to -1 or +1, as from a button.")
    wishes: Annotated[list[Annotated[Wish, AfterValidator(_as_asked)]], Field(max_length=MAX_WISHES)] | None = Field(
        default=None, description="Wishes given outright, as from a form, or suggestions that the reader confirms."
    )
    scope: Id | None = Field(default=None, description="The context where the wish holds; absent means everywhere.")
    ttl_chapters: ChapterNumber | None = Field(
        default=None, description="2 after chapter 3 holds for chapters 4 and 5."
    )


UNTOUCHED_MOOD = {"trust": 0.5, "fatigue": 0.0, "satisfaction": 0.5}
"""The state fields beside the preferences, for a reader of whom nothing is known."""

MAX_QUESTIONS = 3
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
    wishes: list[Wish] | None = Field(default=None, description="The live wishes, limits first.")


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
    limits: list[str] | None = Field(default=None, description="What this reader must not be given.")
    wishes: list[Wish] | None = Field(default=None, description="The live wishes that are no axis and no limit.")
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
