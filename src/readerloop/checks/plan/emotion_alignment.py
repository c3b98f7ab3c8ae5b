"""M4: the plan's emotion trajectory against the brief's resolution and waypoints."""

from typing import Any

from readerloop.checks.plan.plan import EmotionPoint, Plan, PlanText
from readerloop.checks.plan.rule import FLOAT_ERROR, Measure, Remark, RuleResult, component
from readerloop.core.text import fold
from readerloop.story import Emotion

EMOTION_REACH = 0.15
RESOLUTION_SHARE = 0.4
COMPONENT = component(
    "M4",
    0.2,
    name="emotion_trajectory_alignment",
    meaning="How well the plan's emotions follow the brief's",
    formula=f"{RESOLUTION_SHARE} if the final emotion is the brief's resolution, "
    f"plus {1 - RESOLUTION_SHARE:g} * waypoints hit / waypoints",
    notes=(
        f"A waypoint is hit by any point with its emotion within {EMOTION_REACH}.",
        "A part that the brief does not ask for is granted. 0 with no trajectory.",
    ),
)


class EmotionAlignment:
    def __init__(self, wanted: Emotion) -> None:
        self._resolution = fold(wanted.resolution_emotion or "")
        self._waypoints = [(waypoint.position, fold(waypoint.emotion)) for waypoint in wanted.waypoints]

    def __call__(self, plan: Plan) -> RuleResult:
        n = bool(self._resolution) + len(self._waypoints)
        value, remarks = self._follow(plan.trajectory) if plan.trajectory else (0.0, [self._no_trajectory()])
        measure = Measure(value, n, None if n else "the brief asks for no emotions")
        return RuleResult({"emotion_trajectory_alignment": measure}, remarks)

    def chart(self, subject: str, plan: Plan) -> dict[str, Any]:
        """The plan's path and what the brief asks of it, as plain data for a report to draw."""
        points = plan.trajectory
        resolved = bool(points) and _final(points).folded == self._resolution
        return {
            "subject": subject,
            "points": [{"position": point.position, "emotion": point.emotion.folded} for point in points],
            "waypoints": [
                {"position": position, "emotion": emotion, "hit": _hits(points, position, emotion)}
                for position, emotion in self._waypoints
            ],
            "reach": EMOTION_REACH,
            "resolution": {"position": 1.0, "emotion": self._resolution, "hit": resolved} if self._resolution else None,
        }

    def _follow(self, points: list[EmotionPoint]) -> tuple[float, list[Remark]]:
        missed = [
            _missed_waypoint(position, emotion, points)
            for position, emotion in self._waypoints
            if not _hits(points, position, emotion)
        ]
        value = (1 - RESOLUTION_SHARE) * (1 - len(missed) / len(self._waypoints) if missed else 1)
        final = _final(points)
        if self._resolution in ("", final.folded):
            return value + RESOLUTION_SHARE, missed
        cause = f'The plan ends on "{final.quote()}", and the brief asks for "{self._resolution}"'
        mend = f'Give the point with the highest position the emotion "{self._resolution}"'
        evidence = {"quote": final.quote(), "wanted": self._resolution}
        return value, [*missed, Remark("emotion-resolution", "warning", final.keys, cause, mend, evidence)]

    def _no_trajectory(self) -> Remark:
        asked = self._waypoints + ([(1.0, self._resolution)] if self._resolution else [])
        points = ", ".join(f"{{position: {position:g}, emotion: {emotion}}}" for position, emotion in asked)
        cause = 'The plan has no "emotion_trajectory", which scores 0'
        mend = f"Add one, such as [{points or '{position: 1, emotion: relief}'}]"
        return Remark(
            "emotion-missing", "warning" if asked else "note", (), cause, mend, {"quote": "emotion_trajectory"}
        )


def _hits(points: list[EmotionPoint], position: float, emotion: str) -> bool:
    return any(
        point.emotion.folded == emotion and abs(point.position - position) <= EMOTION_REACH + FLOAT_ERROR
        for point in points
    )


def _final(points: list[EmotionPoint]) -> PlanText:
    return max(reversed(points), key=lambda point: point.position).emotion  # of equals, the last one written


def _missed_waypoint(position: float, emotion: str, points: list[EmotionPoint]) -> Remark:
    """Points at the nearest point that has the emotion, or else at the nearest of all."""
    nearest = min(points, key=lambda point: (point.emotion.folded != emotion, abs(point.position - position)))
    quote = nearest.emotion.quote()
    cause = f'The brief asks for "{emotion}" at {position:g}, and the plan has "{quote}" at {nearest.position:g}'
    low, high = max(0, position - EMOTION_REACH), min(1, position + EMOTION_REACH)
    mend = f'Put a point with "{emotion}" between {low:g} and {high:g}'
    evidence = {"quote": quote, "wanted": emotion, "position": position}
    return Remark("emotion-waypoint", "warning", nearest.emotion.keys, cause, mend, evidence)
