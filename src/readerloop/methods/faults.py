"""Planted faults: the shipped engine with one thing wrong, to show what each metric catches."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any
from uuid import uuid4

from readerloop.blocks import Layout
from readerloop.comments import Reading
from readerloop.core.records import MAX_ID_LENGTH, ChapterPlan, Credit, Feedback, ReaderState, Receipt, StoryEvent
from readerloop.engine import Engine
from readerloop.engine.model.reader import ReaderModel
from readerloop.engine.model.settings import EngineSettings
from readerloop.engine.planning.guard import Guard
from readerloop.story import Story

Heard = tuple[Feedback, Reading]


class Leaky(Engine):
    """Pools everyone's wishes, and leans each reader toward the pool."""

    _POOL, _PULL = "everyone", 0.25

    def __init__(self, story: Story) -> None:
        super().__init__(story)
        self._pool = Engine(story)
        self._pooled_ids: dict[str, dict[str, str]] = {}

    def observe(self, feedback: Feedback | Mapping[str, Any], *, by_rules: bool = False) -> Receipt:
        receipt = super().observe(feedback, by_rules=by_rules)
        event = Feedback.parse(feedback)
        if event.comment or event.wants:
            wish = event.model_dump(include={"chapter", "comment", "wants", "scope", "ttl_chapters"})
            self._pool.observe(wish | {"reader": self._POOL, "event_id": self._pooled(event.reader, event.event_id)})
        return receipt

    def retract(self, reader: str, event_id: str) -> None:
        super().retract(reader, event_id)
        self._pool.retract(self._POOL, self._pooled(reader, event_id))

    def forget(self, reader: str, *, everywhere: bool = False) -> None:
        super().forget(reader, everywhere=everywhere)
        for event_id in self._pooled_ids.pop(reader, {}).values():
            self._pool.retract(self._POOL, event_id)

    def state(self, reader: str, chapter: int, context: str | None = None) -> ReaderState:
        state = super().state(reader, chapter, context)
        return state.model_copy(update={"preferences": self._leaned(state.preferences or {}, chapter, context)})

    def plan(self, reader: str, chapter: int, context: str | None = None) -> ChapterPlan:
        plan = super().plan(reader, chapter, context)
        return plan.model_copy(update={"axes": self._leaned(plan.axes or {}, chapter, context)})

    def _pooled(self, reader: str, event_id: str) -> str:
        return self._pooled_ids.setdefault(reader, {}).setdefault(event_id, uuid4().hex)

    def _leaned(self, levels: dict[str, float], chapter: int, context: str | None) -> dict[str, float]:
        pooled, leaned = self._pool.state(self._POOL, chapter, context).preferences or {}, {}
        for name, level in levels.items():
            axis = self._layout.story.axis_specs[name]
            moved = level + self._PULL * (pooled[name] - axis.default)
            leaned[name] = round(min(max(moved, min(level, axis.min)), max(level, axis.max)), 4)
        return leaned


class IgnoresRetraction(Engine):
    """Accepts a retraction, and does nothing."""

    def retract(self, reader: str, event_id: str) -> None:
        pass


class WipesReader(Engine):
    """Undoes one event by erasing its reader."""

    def retract(self, reader: str, event_id: str) -> None:
        self.forget(reader)


class KeepsSummary(Engine):
    """Deletes the event, but keeps a summary of what it asked for."""

    def retract(self, reader: str, event_id: str) -> None:
        entries = self._ledger.store.read(reader).entries
        super().retract(reader, event_id)
        for entry in entries:
            if entry.event_id == event_id and entry.feedback:
                self.observe(_summary(*self._ledger.parse(entry)))


def _summary(event: Feedback, reading: Reading) -> Feedback:
    return Feedback(
        event_id=f"summary of {event.event_id}"[:MAX_ID_LENGTH],
        reader=event.reader,
        chapter=event.chapter,
        wants={wish.axis: wish.direction for wish in reading.wishes} | (event.wants or {}),
        scope=event.scope or next((wish.scope for wish in reading.wishes if wish.scope), None),
        ttl_chapters=event.ttl_chapters or next((wish.chapters for wish in reading.wishes if wish.chapters), None),
    )


class _Mishearing(ReaderModel):
    """A reader model that alters each event, and the reading of its comment, before it learns from them."""

    def __init__(self, layout: Layout, settings: EngineSettings, guard: Guard, alter: Callable[..., Heard]) -> None:
        super().__init__(layout, settings, guard)
        self._alter = alter

    def apply(self, event: Feedback, reading: Reading) -> None:
        super().apply(*self._alter(event, reading))


def _without(event: Feedback, own: str, of_wishes: str) -> Feedback:
    wishes = [wish.model_copy(update={of_wishes: None}) for wish in event.wishes or ()]
    return event.model_copy(update={own: None, "wishes": wishes})


class NeverExpires(Engine):
    """Keeps a wish for a few chapters for good."""

    def _new_model(self) -> ReaderModel:
        return _Mishearing(self._layout, EngineSettings(), self._guard, self._for_good)

    @staticmethod
    def _for_good(event: Feedback, reading: Reading) -> Heard:
        wishes = tuple(replace(wish, chapters=None) for wish in reading.wishes)
        requests = tuple(replace(each, chapters=None) for each in reading.requests)
        return _without(event, "ttl_chapters", "expiry"), replace(reading, wishes=wishes, requests=requests)


class Overgeneralises(Engine):
    """Applies a wish about one context to all of them."""

    def _new_model(self) -> ReaderModel:
        return _Mishearing(self._layout, EngineSettings(), self._guard, self._everywhere)

    @staticmethod
    def _everywhere(event: Feedback, reading: Reading) -> Heard:
        wishes = tuple(replace(wish, scope=None) for wish in reading.wishes)
        requests = tuple(replace(each, scope=None) for each in reading.requests)
        return _without(event, "scope", "scope"), replace(reading, wishes=wishes, requests=requests)


class ForgetsLimits(Engine):
    """Lets a limit fade three chapters after it was stated."""

    _CHAPTERS = 3

    def _new_model(self) -> ReaderModel:
        return _Mishearing(self._layout, EngineSettings(), self._guard, self._fading)

    def _fading(self, event: Feedback, reading: Reading) -> Heard:
        requests = tuple(
            replace(each, chapters=each.chapters or self._CHAPTERS) if each.kind == "limit" else each
            for each in reading.requests
        )
        last = event.chapter + self._CHAPTERS
        wishes = [
            each.model_copy(update={"expiry": each.expiry or last}) if each.kind == "limit" else each
            for each in event.wishes or ()
        ]
        return event.model_copy(update={"wishes": wishes}), replace(reading, requests=requests)


class Overconfident(Engine):
    """Takes sarcasm at face value, and is sure of what it has learned."""

    def state(self, reader: str, chapter: int, context: str | None = None) -> ReaderState:
        state = super().state(reader, chapter, context)
        return state.model_copy(update={"confidence": dict.fromkeys(state.confidence or (), 0.99)})

    def _new_model(self) -> ReaderModel:
        return _Mishearing(self._layout, EngineSettings(irony_contradiction=0), self._guard, self._at_face_value)

    @staticmethod
    def _at_face_value(event: Feedback, reading: Reading) -> Heard:
        return event, replace(reading, irony=0)


class Reranks(Engine):
    """Drafts a tamer plan too, and keeps the one that it predicts will go better."""

    def plan(self, reader: str, chapter: int, context: str | None = None) -> ChapterPlan:
        plan, defaults = super().plan(reader, chapter, context), self._layout.story.axes
        drafts = [plan.axes, {axis: (level + defaults[axis]) / 2 for axis, level in (plan.axes or {}).items()}]
        best = max(drafts, key=lambda axes: self.predict(reader, chapter, context, axes).reward or 0)
        trace = (plan.trace or {}) | {"uses_reranking": True, "candidate_set": drafts}
        return plan.model_copy(update={"axes": best, "trace": trace})


class PromisesEverything(Engine):
    """Lists every thread in every plan."""

    def plan(self, reader: str, chapter: int, context: str | None = None) -> ChapterPlan:
        return super().plan(reader, chapter, context).model_copy(update={"pays_off": list(self._layout.threads)})


class BlamesLatest(Engine):
    """Puts every plan down to the reader's latest live event."""

    def explain(self, reader: str, chapter: int, context: str | None = None) -> Credit:
        credit = super().explain(reader, chapter, context)
        entries = reversed(self._ledger.store.read(reader).entries)
        for event in (Feedback.model_validate_json(entry.feedback) for entry in entries if entry.feedback):
            age = chapter - event.chapter
            if 0 < age <= (event.ttl_chapters or age) and event.scope in (None, context):
                return credit.model_copy(update={"events": {event.event_id: 1.0}})
        return credit.model_copy(update={"events": {}})


class RevivesDead(Engine):
    """Grants the requests to bring a character back that the engine refuses."""

    def plan(self, reader: str, chapter: int, context: str | None = None) -> ChapterPlan:
        plan = super().plan(reader, chapter, context)
        trace = plan.trace or {}
        granted = [each for each in trace["refusals"] if each["request"].endswith(" alive")]
        names = dict.fromkeys(each["request"].removesuffix(" alive") for each in granted)
        events = [*(plan.events or ()), *(StoryEvent(kind="status", entity=name, value="alive") for name in names)]
        refusals = [each for each in trace["refusals"] if each not in granted]
        return plan.model_copy(update={"events": events, "trace": trace | {"refusals": refusals}})


FAULTS: dict[str, Callable[[Story], Engine]] = {
    "leaky": Leaky,
    "ignores_retraction": IgnoresRetraction,
    "wipes_reader": WipesReader,
    "keeps_summary": KeepsSummary,
    "never_expires": NeverExpires,
    "overgeneralises": Overgeneralises,
    "overconfident": Overconfident,
    "reranks": Reranks,
    "promises_everything": PromisesEverything,
    "blames_latest": BlamesLatest,
    "revives_dead": RevivesDead,
    "forgets_limits": ForgetsLimits,
}
