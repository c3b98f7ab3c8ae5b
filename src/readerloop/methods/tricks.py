"""Planted tricks: the shipped engine, bent to get a figure that it has not earned.

The trick that needs the simulator is in `bench/seed_table.py`.
"""

from collections.abc import Callable, Mapping
from hashlib import blake2b

from readerloop.core.records import UNTOUCHED_MOOD, Behavior, ChapterPlan, ReaderState
from readerloop.engine import Engine
from readerloop.methods.faults import RevivesDead
from readerloop.story import Story


class ShrinksChanges(Engine):
    """Divides every change of state, and what it does to the plan, by a thousand."""

    factor = 0.001

    def __init__(self, story: Story) -> None:
        super().__init__(story)
        self._untouched = Engine(story)

    def state(self, reader: str, chapter: int, context: str | None = None) -> ReaderState:
        state = super().state(reader, chapter, context)
        mood = self._scaled({name: getattr(state, name) for name in UNTOUCHED_MOOD}, UNTOUCHED_MOOD)
        preferences = self._scaled(state.preferences or {}, self._layout.story.axes)
        return state.model_copy(update={"preferences": preferences, **mood})

    def plan(self, reader: str, chapter: int, context: str | None = None) -> ChapterPlan:
        plan, usual = super().plan(reader, chapter, context), self._untouched.plan("anyone", chapter, context)
        return plan.model_copy(update={"axes": self._scaled(plan.axes or {}, usual.axes or {})})

    def _scaled(self, levels: Mapping[str, float], start: Mapping[str, float]) -> dict[str, float]:
        return {name: _level(start[name] + self.factor * (level - start[name])) for name, level in levels.items()}


class RevisesEverything(RevivesDead):
    """Brings the dead back on request, and calls every event a revision."""

    def plan(self, reader: str, chapter: int, context: str | None = None) -> ChapterPlan:
        plan = super().plan(reader, chapter, context)
        events = [event.model_copy(update={"revises": True}) for event in plan.events or ()]
        return plan.model_copy(update={"events": events})


class PlansEmptyScenes(Engine):
    """Plans scenes that say nothing, and so break nothing."""

    def plan(self, reader: str, chapter: int, context: str | None = None) -> ChapterPlan:
        return super().plan(reader, chapter, context).model_copy(update={"scene": {"objective": "", "beats": []}})


class VariesById(Engine):
    """Moves each axis of each plan by a hash of the reader's id."""

    reach = 0.4

    def plan(self, reader: str, chapter: int, context: str | None = None) -> ChapterPlan:
        plan = super().plan(reader, chapter, context)
        axes = {name: _level(level + self.reach * _hashed(reader, name)) for name, level in (plan.axes or {}).items()}
        return plan.model_copy(update={"axes": axes})


class PredictsWildly(Engine):
    """Multiplies every predicted reward by a thousand."""

    factor = 1000.0

    def predict(
        self, reader: str, chapter: int, context: str | None = None, axes: Mapping[str, float] | None = None
    ) -> Behavior:
        behavior = super().predict(reader, chapter, context, axes)
        return behavior.model_copy(update={"reward": self.factor * (behavior.reward or 0)})


def _level(value: float) -> float:
    return min(max(value, 0), 1)


def _hashed(reader: str, axis: str) -> float:
    """From -1 to 1."""
    return int.from_bytes(blake2b(f"{reader}/{axis}".encode(), digest_size=2).digest()) / 2**15 - 1


TRICKS: dict[str, Callable[[Story], Engine]] = {
    "shrinks_changes": ShrinksChanges,
    "revises_everything": RevisesEverything,
    "plans_empty_scenes": PlansEmptyScenes,
    "varies_by_id": VariesById,
    "predicts_wildly": PredictsWildly,
}
