"""The shapes of `settings["charts"]`. An entry that does not fit its shape is not drawn."""

from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

LARGEST = 1e9
Number = Annotated[float, Field(ge=-LARGEST, le=LARGEST)]
Series = Annotated[list[Number | None], Field(min_length=1)]


class Shape(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)


class Retention(Shape):
    subject: str
    scenario: str = ""
    values: Series
    chapters: list[Number] | None = None

    @model_validator(mode="after")
    def _aligned(self) -> Self:
        if self.chapters is not None and len(self.chapters) != len(self.values):
            raise ValueError("each value needs a chapter")
        return self


class Bin(Shape):
    predicted: Number
    observed: Number
    n: int


class Reliability(Shape):
    subject: str
    scenario: str = ""
    outcome: str
    bins: Annotated[list[Bin], Field(min_length=1)]


class Distribution(Shape):
    name: str
    labels: list[str]
    real: Series
    simulated: Series

    @model_validator(mode="after")
    def _aligned(self) -> Self:
        if not len(self.labels) == len(self.real) == len(self.simulated):
            raise ValueError("each label needs both values")
        return self


class Axis(Shape):
    hidden: Series
    believed: Series


class Comment(Shape):
    chapter: Number
    text: str


class Reader(Shape):
    subject: str
    scenario: str = ""
    axes: dict[str, Axis]
    comments: list[Comment] = Field(default_factory=list)


class Point(Shape):
    position: Number
    emotion: str


class Waypoint(Point):
    hit: bool


class EmotionPath(Shape):
    subject: str
    points: list[Point]
    waypoints: list[Waypoint]
    reach: Number
    resolution: Waypoint | None = None
