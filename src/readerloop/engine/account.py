"""One reader's state, with the trail that says which event did what."""

from dataclasses import dataclass

import numpy as np

from readerloop.blocks import NONE, Floats, Layout
from readerloop.comments import Reading
from readerloop.engine.encoder import Encoder
from readerloop.engine.guard import Guard, Request
from readerloop.engine.intake import take_in
from readerloop.engine.settings import Settings
from readerloop.records.feedback import Feedback


@dataclass(frozen=True, slots=True)
class LocalChange:
    """What a wish did in one context or for a while."""

    event: int
    axis: int
    change: float
    scope: int
    last: int


class Account:
    def __init__(self, layout: Layout, settings: Settings, guard: Guard) -> None:
        self.encoder = Encoder(layout, 1, settings)
        self.event_ids: list[str] = []
        self.local: list[LocalChange] = []
        self.asked_in: dict[int, str] = {}
        """The event that last asked after each thread."""
        self.requests: list[Request] = []
        self._guard = guard
        self._general: Floats = np.zeros((4, len(layout.axes)), np.float32)

    def apply(self, event: Feedback, reading: Reading) -> None:
        block, said = take_in(event, reading, self.encoder.layout)
        before = self.encoder.tastes.mean[:, 0].copy()
        changes = self.encoder.update(block, said)
        index, wishes = len(self.event_ids), said.wishes
        if index == len(self._general):
            self._general = np.concatenate([self._general, np.zeros_like(self._general)])
        self._general[index] = self.encoder.tastes.mean[:, 0] - before
        self.event_ids.append(event.event_id)
        for each in wishes.local.nonzero()[0]:
            axis, scope, last = (int(column[each]) for column in (wishes.axis, wishes.scope, wishes.last))
            self.local.append(LocalChange(index, axis, float(changes[each]), scope, last))
        self.asked_in.update(dict.fromkeys(said.asked.tolist(), event.event_id))
        self.requests += self._guard.requests_in(event, reading)

    @property
    def general(self) -> Floats:
        """Event by axis: how far each event moved each general preference."""
        return self._general[: len(self.event_ids)]

    def contributions(self, chapter: int, context: int) -> Floats:
        """Event by axis: each event's part in the preferences for this chapter and context."""
        parts, overruled = self.general.copy(), set()
        for each in reversed(self.local):
            if each.scope in (NONE, context) and not (each.last and (each.last < chapter or each.axis in overruled)):
                parts[each.event, each.axis] += each.change
                overruled.update([each.axis] if each.last else [])
        return parts
