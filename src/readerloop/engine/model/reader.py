"""One reader's model, with its provenance: which event did what to their state."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from readerloop.blocks import NONE, Floats, Layout
from readerloop.comments import Reading
from readerloop.core.records import UNTOUCHED_MOOD, Feedback, StateDiff
from readerloop.engine.model.encoder import StateEncoder
from readerloop.engine.model.expiry import in_force, last_chapter
from readerloop.engine.model.prior import Prior
from readerloop.engine.model.settings import EngineSettings
from readerloop.engine.model.typed_wishes import TypedWishes, field_of
from readerloop.engine.model.wishes import as_arrays
from readerloop.engine.planning.guard import Guard, Refusable

DIGITS = 6


@dataclass(frozen=True, slots=True)
class Contribution:
    """What an event did to one row of the axes or threads, with its limits."""

    event: int
    row: int
    change: float
    scope: int
    last: int

    def holds(self, chapter: int, context: int) -> bool:
        return in_force(self.last, self.scope, chapter, context)


class ReaderModel:
    def __init__(self, layout: Layout, settings: EngineSettings, guard: Guard, prior: Prior | None = None) -> None:
        self.encoder = StateEncoder(layout, 1, settings, prior)
        self.event_ids: list[str] = []
        self.local: list[Contribution] = []
        """Wishes for one context or for a while."""
        self.asks: list[Contribution] = []
        self.refusable: list[Refusable] = []
        self.wishes = TypedWishes(guard)
        self._guard = guard
        self._general: Floats = np.zeros((4, len(layout.axes)), np.float32)

    def apply(self, event: Feedback, reading: Reading) -> None:
        layout = self.encoder.layout
        block, explicit = as_arrays(event, reading, layout)
        if "axis" not in layout.story.adapts:
            explicit = replace(explicit, wishes=explicit.wishes.only(np.zeros(len(explicit.wishes), np.bool_)))
        before = self.encoder.tastes.mean[:, 0].copy()
        changes = self.encoder.update(block, explicit)
        index, wishes = len(self.event_ids), explicit.wishes
        if index == len(self._general):
            self._general = np.concatenate([self._general, np.zeros_like(self._general)])
        self._general[index] = self.encoder.tastes.mean[:, 0] - before
        self.event_ids.append(event.event_id)
        for each in wishes.local.nonzero()[0]:
            axis, scope, last = (int(column[each]) for column in (wishes.axis, wishes.scope, wishes.last))
            self.local.append(Contribution(index, axis, float(changes[each]), scope, last))
        last = last_chapter(event.chapter, event.ttl_chapters or 0)
        self.asks += [Contribution(index, row, 1, int(block.scope[0]), last) for row in explicit.asked.tolist()]
        self.refusable += self._guard.requests_in(event, reading)
        self.wishes.hear(event, reading)

    def unadapted(self) -> "ReaderModel":
        """What a held-out reader's plans are made from: a newcomer's model, with this reader's limits."""
        encoder = self.encoder
        model = ReaderModel(encoder.layout, encoder.settings, self._guard, encoder.prior)
        model.wishes = self.wishes.limits_alone()
        return model

    @property
    def general(self) -> Floats:
        """Event by axis: how far each event moved each general preference."""
        return self._general[: len(self.event_ids)]

    def contributions(self, chapter: int, context: int) -> Floats:
        """Event by axis: each event's part in the preferences for this chapter and context."""
        parts = self.general.copy()
        passing = self.encoder.tastes.overlay.passing(chapter, context)[:, 0].tolist() if self.local else []
        for each in self.local:
            if each.holds(chapter, context) and (not each.last or each.change == passing[each.row]):
                parts[each.event, each.row] += each.change
        return parts

    def asker(self, thread: int, chapter: int, context: int) -> str:
        """The event that last asked after a thread that is awaited here."""
        ask = next(each for each in reversed(self.asks) if each.row == thread and each.holds(chapter, context))
        return self.event_ids[ask.event]


def apply_with_diffs(model: ReaderModel, event: Feedback, reading: Reading) -> Iterator[StateDiff]:
    """Apply the event, and yield its diffs. The field of a thread or a typed wish is its kind, a dot and its name."""
    encoder, layout = model.encoder, model.encoder.layout
    mood_before, local_before, asks_before = _mood(model), len(model.local), len(model.asks)
    kept_before = len(model.wishes.kept)
    model.apply(event, reading)
    fields = [*layout.axes, *UNTOUCHED_MOOD]
    mood = [after - before for after, before in zip(_mood(model), mood_before, strict=True)]
    changes = [(row, change, NONE, 0) for row, change in enumerate([*model.general[-1].tolist(), *mood])]
    changes += [(each.row, each.change, each.scope, each.last) for each in model.local[local_before:]]
    confidence = {scope: encoder.confidence(event.chapter + 1, scope) for scope in {each[2] for each in changes}}
    for row, change, scope, last in changes:
        if round(change, DIGITS):
            yield StateDiff(
                field=fields[row],
                change=round(change, DIGITS),
                confidence=round(float(confidence[scope][row, 0]), DIGITS),
                scope=layout.context_name(scope),
                expiry=last or None,
                source=event.event_id,
            )
    for ask in model.asks[asks_before:]:
        field = f"expectations.{layout.threads[ask.row]}"
        yield StateDiff(field=field, change=1, scope=event.scope, expiry=ask.last or None, source=event.event_id)
    for wish in model.wishes.kept[kept_before:]:
        if wish.kind != "axis":
            yield StateDiff(
                field=field_of(wish), change=wish.direction, scope=wish.scope, expiry=wish.expiry, source=wish.source
            )


def _mood(model: ReaderModel) -> list[float]:
    return [float(getattr(model.encoder.mood, name)[0]) for name in UNTOUCHED_MOOD]
