"""What each route takes and gives, and how a failure becomes a reply.

Each member of the engine is declared once, in `MEMBERS`. The routes and the OpenAPI document are both drawn from it.
"""

import json
import logging
import traceback
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import Field
from pydantic_core import from_json, to_json
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse

from readerloop.core.errors import ConflictError, InputError, ServerError, shown
from readerloop.core.files.json_text import load_json, syntax_error
from readerloop.core.records import Behavior, ChapterPlan, Credit, Feedback, ReaderReport, ReaderState, Receipt, Record
from readerloop.core.text import printable
from readerloop.engine import Engine
from readerloop.engine.arguments import (
    ChapterQuery,
    Erasure,
    PredictionQuery,
    Query,
    Reader,
    ReportQuery,
    Retraction,
    WriteQuery,
)
from readerloop.engine.writing.serial import Chapter

_PLACE = "body"
RETRY_SECONDS = 1
_log = logging.getLogger(__name__)


class Reset(Record):
    """The story to begin again with."""

    story: dict[str, Any] | None = Field(
        default=None, description="The content of a story file. Absent means the story that the server started with."
    )


class TrainingLog(Record):
    """Other readers' feedback."""

    events: list[Feedback]


class Done(Record):
    """The change is stored."""


class Prompt(Record):
    """What to tell the writer."""

    prompt: str


class Questions(Record):
    """What to ask the reader about. Their answers come back as `wants` about the chapter before."""

    axes: list[str]


class Reports(Record):
    """What readers have left for the author, by chapter."""

    reports: list[ReaderReport]


class ListedStory(Record):
    """A story that is served."""

    slug: str = Field(description="Its routes are under /stories/SLUG/v1.")
    id: str | None
    title: str | None


class Stories(Record):
    """In the order in which the server was given them."""

    stories: list[ListedStory]


class Health(Record):
    """The store answers."""

    status: Literal["ok"]


class Problem(Record):
    """Why a request failed."""

    detail: str


@dataclass(frozen=True)
class Member:
    name: str
    request: type[Record]
    """Its fields are the member's arguments, by name; `Feedback` is passed whole."""
    reply: type[Record] | type[dict[str, Any]]
    summary: str

    @property
    def path(self) -> str:
        return f"/v1/{self.name}"

    def call(self, engine: Engine, request: Record) -> bytes:
        """The engine's answer, as JSON."""
        arguments = {"feedback": request} if isinstance(request, Feedback) else dict(request)
        answer = getattr(engine, self.name)(**arguments)
        if self.reply is Done:
            return b"{}"
        if self.reply is Chapter and answer is None:
            raise HTTPException(404, "this reader has no such chapter. Write it with /v1/write.")
        if self.reply is Questions:
            return to_json({"axes": answer})
        return to_json({self.name: answer} if self.reply in (Prompt, Reports) else answer)


OBSERVE = Member(
    "observe", Feedback, Receipt, "Store one event, and say what was made of it. Sent twice, it counts once"
)
WRITE = Member("write", WriteQuery, Chapter, "Give a reader's stored chapter, or else write, check and store it")
CHAPTER = Member("chapter", ChapterQuery, Chapter, "Give a reader's stored chapter. It calls no model")
MEMBERS = (
    OBSERVE,
    Member("retract", Retraction, Done, "Take an event back, even before it has arrived"),
    Member("forget", Erasure, Done, "Erase all that is stored about a reader, in this story or in all"),
    Member("export", Reader, dict[str, Any], "Give all that is stored about a reader"),
    Member("reports", ReportQuery, Reports, "List the errors that readers have reported"),
    Member("state", Query, ReaderState, "Say what is believed about a reader"),
    Member("plan", Query, ChapterPlan, "Plan a reader's chapter"),
    Member("prompt", Query, Prompt, "Give the writer's prompt for a reader's chapter"),
    Member("ask", Query, Questions, "Name up to three axes to ask a reader about before a chapter"),
    Member("explain", Query, Credit, "Say which events and state fields moved the plan"),
    Member("predict", PredictionQuery, Behavior, "Predict how a reader will take a chapter"),
    WRITE,
    CHAPTER,
)
RESET = Member("reset", Reset, Done, "Drop every reader, and begin again with a story")
TRAIN = Member("train", TrainingLog, Done, "Fit a prior to other readers' feedback, before the first reader comes")
SANDBOX_MEMBERS = (RESET, TRAIN)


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


def problem(error: BaseException) -> JSONResponse:
    """The reply for any error. Its message is never logged, since it may quote a reader."""
    match error:
        case HTTPException():
            return JSONResponse({"detail": printable(error.detail)}, error.status_code, error.headers)
        case InputError():
            status = 409 if isinstance(error, ConflictError) else 422
            return JSONResponse({"detail": printable(str(error))}, status)
        case ServerError():
            return JSONResponse({"detail": printable(str(error))}, 503, {"Retry-After": str(RETRY_SECONDS)})
    _log.error("%s at\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
    return JSONResponse({"detail": "readerloop failed through a fault of its own. Its log says where."}, 500)
