"""What a method answers. A field that a method does not give is `None`."""

from typing import Annotated, Any, Literal

from pydantic import Field

from readerloop.records.base import Record, Unit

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
