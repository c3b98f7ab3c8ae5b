"""The places of a retention chart's marks, which the page draws as SVG."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

_LEFT, _RIGHT, _TOP, _BOTTOM = 44, 408, 10, 190
_MOST_TICKS = 10


class Line(NamedTuple):
    arm: str
    points: str
    band: str
    """The outline of its intervals."""


@dataclass(frozen=True)
class RetentionChart:
    width, height, left, right, bottom = 420, 230, _LEFT, _RIGHT, _BOTTOM

    lines: list[Line]
    chapters: list[tuple[int, float]]
    """With the next, the ticks: each label and its place."""
    shares: list[tuple[float, float]]


def retention_chart(curves: Sequence[Mapping[str, Any]]) -> RetentionChart | None:
    """From the curves of a store's result. One chapter makes no line."""
    last = max((each["chapters"][-1] for each in curves), default=0)
    if last < 2:
        return None

    def across(chapter: int) -> float:
        return round(float(_LEFT + (_RIGHT - _LEFT) * (chapter - 1) / (last - 1)), 1)

    def points(curve: Mapping[str, Any], series: str) -> list[str]:
        return [f"{across(at)},{_down(share)}" for at, share in zip(curve["chapters"], curve[series], strict=True)]

    lines = [
        Line(
            each["subject"],
            " ".join(points(each, "values")),
            " ".join(points(each, "high") + points(each, "low")[::-1]),
        )
        for each in curves
    ]
    ticks = range(1, last + 1, -(-last // _MOST_TICKS))
    return RetentionChart(lines, [(at, across(at)) for at in ticks], [(at / 4, _down(at / 4)) for at in range(5)])


def _down(share: float) -> float:
    return round(_BOTTOM - (_BOTTOM - _TOP) * share, 1)
