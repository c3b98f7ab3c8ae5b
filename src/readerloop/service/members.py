"""The engine's members, each declared once. The routes and the OpenAPI document are both drawn from here."""

from dataclasses import dataclass
from typing import Any

from pydantic_core import to_json

from readerloop.core.records import Behavior, ChapterPlan, Credit, Feedback, ReaderState, Record
from readerloop.engine import Engine
from readerloop.service.messages import Done, Erasure, PredictionQuery, Prompt, Query, Reader, Reset, Retraction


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
        return to_json(Prompt(prompt=answer) if self.reply is Prompt else answer)


OBSERVE = Member("observe", Feedback, Done, "Store one event. Sent twice, it counts once")
MEMBERS = (
    OBSERVE,
    Member("retract", Retraction, Done, "Take an event back, even before it has arrived"),
    Member("forget", Erasure, Done, "Erase all that is stored about a reader, in this story or in all"),
    Member("export", Reader, dict[str, Any], "Give all that is stored about a reader"),
    Member("state", Query, ReaderState, "Say what is believed about a reader"),
    Member("plan", Query, ChapterPlan, "Plan a reader's chapter"),
    Member("prompt", Query, Prompt, "Give the writer's prompt for a reader's chapter"),
    Member("explain", Query, Credit, "Say which events and state fields moved the plan"),
    Member("predict", PredictionQuery, Behavior, "Predict how a reader will take a chapter"),
)
RESET = Member("reset", Reset, Done, "Drop every reader, and begin again with a story")
