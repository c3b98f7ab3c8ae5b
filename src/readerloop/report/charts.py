"""A chart as marks on two scales, whatever draws it, and the two charts that several verbs share."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from readerloop.report.figures import name

MOST_SERIES, MOST_PANELS, MOST_ITEMS = 8, 8, 24
LARGEST = 1e9
Number = Annotated[float, Field(ge=-LARGEST, le=LARGEST)]
Series = Annotated[list[Number | None], Field(min_length=1)]
Points = Sequence[tuple[float, float | None]]
Styles = Mapping[str, int]
"""Each subject's style: a number under `MOST_SERIES` that stands for a colour, a shape and a dash."""


@dataclass(frozen=True)
class Mark:
    kind: Literal["curve", "path", "line", "dots", "rule", "hit", "missed", "ticks"]
    """A `curve` is a `line` with a few dots, and a `path` has one at each point. `hit` and `missed` are bands."""
    points: Points
    style: int | None = None
    size: int = 110
    """Of dots."""


@dataclass(frozen=True)
class ChartScale:
    """One axis. It covers `least` to `most`, and any value beyond them."""

    title: str | None
    least: float | None = None
    most: float | None = None
    format: str = "~g"
    labels: Sequence[str] = ()
    """For an axis of names, those of the places 0, 1, 2 and so on."""


CHAPTERS, SHARES = ChartScale("chapter", format="d"), ChartScale(None, 0, 1, ".0%")


@dataclass(frozen=True)
class Chart:
    title: str
    marks: Sequence[Mark]
    x: ChartScale
    y: ChartScale
    summary: str
    """What it shows, for those who cannot see it."""
    legend: Styles = field(default_factory=dict)
    caption: str = ""
    height: int = 220
    width: int = 340


class ChartData(BaseModel):
    """An entry of a result's `settings["charts"]`."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)


class RetentionCurve(ChartData):
    subject: str
    scenario: str = ""
    values: Series
    chapters: list[Number] | None = None

    @model_validator(mode="after")
    def _aligned(self) -> Self:
        if self.chapters is not None and len(self.chapters) != len(self.values):
            raise ValueError("each value needs a chapter")
        return self

    def points(self) -> Points:
        return list(zip(self.chapters or range(1, len(self.values) + 1), self.values, strict=True))


class ReliabilityBin(ChartData):
    predicted: Number
    observed: Number
    n: int


class ReliabilityDiagram(ChartData):
    subject: str
    scenario: str = ""
    outcome: str
    bins: Annotated[list[ReliabilityBin], Field(min_length=1)]


def retention_chart(curves: Sequence[RetentionCurve], styles: Styles) -> Chart | None:
    by_subject = {curve.subject: curve for curve in curves}
    legend = {subject: style for subject, style in styles.items() if subject in by_subject}
    if not legend:
        return None
    marks = [Mark("curve", by_subject[subject].points(), style) for subject, style in reversed(legend.items())]
    summary = "; ".join(f"{name(subject)} ends at {percent(by_subject[subject].values[-1])}" for subject in legend)
    caption = f"The share of readers who read each chapter.{_within(curves[0].scenario)}"
    return Chart("Retention", marks, CHAPTERS, SHARES, summary, legend, caption)


def reliability_charts(diagrams: Sequence[ReliabilityDiagram], styles: Styles) -> Iterator[Chart]:
    """One for each outcome."""
    diagrams = [each for each in diagrams if each.subject in styles]
    for outcome in dict.fromkeys(each.outcome for each in diagrams):
        own = {each.subject: each for each in diagrams if each.outcome == outcome}
        legend = {subject: style for subject, style in styles.items() if subject in own}
        marks = [Mark("rule", [(0, 0), (1, 1)])]
        for subject, style in reversed(legend.items()):
            bins = own[subject].bins[:MOST_ITEMS]
            most = max(1, *(each.n for each in bins))
            marks.append(Mark("line", [(each.predicted, each.observed) for each in bins], style))
            marks += [
                Mark("dots", [(each.predicted, each.observed)], style, 12 + 130 * max(each.n, 0) // most)
                for each in bins
            ]
        x, y = ChartScale("predicted", 0, 1, ".0%"), ChartScale("observed", 0, 1, ".0%")
        scenario = next(iter(own.values())).scenario
        caption = f"Calibrated predictions lie on the diagonal. Larger marks hold more cases.{_within(scenario)}"
        yield Chart(f"Reliability: {name(outcome)}", marks, x, y, "Observed against predicted shares", legend, caption)


def percent(share: float | None) -> str:
    return "unknown" if share is None else f"{share:.1%}"


def _within(scenario: str) -> str:
    return f" Scenario: {name(scenario)}." if scenario else ""
