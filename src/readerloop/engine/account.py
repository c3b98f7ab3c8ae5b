"""One reader's state, with the trail that says which event did what."""

from dataclasses import dataclass

import numpy as np

from readerloop.blocks import NONE, Floats, Layout
from readerloop.comments import Reading
from readerloop.core.records import Feedback
from readerloop.engine.encoder import Encoder
from readerloop.engine.guard import Guard, Request
from readerloop.engine.intake import take_in
from readerloop.engine.settings import Settings


@dataclass(frozen=True, slots=True)
class Change:
    """What an event did to one row of the axes or threads, with its limits."""

    event: int
    row: int
    change: float
    scope: int
    last: int

    def holds(self, chapter: int, context: int) -> bool:
        return self.scope in (NONE, context) and not 0 < self.last < chapter


class Account:
    def __init__(self, layout: Layout, settings: Settings, guard: Guard) -> None:
        self.encoder = Encoder(layout, 1, settings)
        self.event_ids: list[str] = []
        self.local: list[Change] = []
        """Wishes for one context or for a while."""
        self.asks: list[Change] = []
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
            self.local.append(Change(index, axis, float(changes[each]), scope, last))
        last = event.chapter + event.ttl_chapters if event.ttl_chapters else 0
        self.asks += [Change(index, row, 1, int(block.scope[0]), last) for row in said.asked.tolist()]
        self.requests += self._guard.requests_in(event, reading)

    @property
    def general(self) -> Floats:
        """Event by axis: how far each event moved each general preference."""
        return self._general[: len(self.event_ids)]

    def contributions(self, chapter: int, context: int) -> Floats:
        """Event by axis: each event's part in the preferences for this chapter and context."""
        parts = self.general.copy()
        in_force = self.encoder.tastes.overlay.passing(chapter, context)[:, 0].tolist() if self.local else []
        for each in self.local:
            if each.holds(chapter, context) and (not each.last or each.change == in_force[each.row]):
                parts[each.event, each.row] += each.change
        return parts

    def asker(self, thread: int, chapter: int, context: int) -> str:
        """The event that last asked after a thread that is awaited here."""
        ask = next(each for each in reversed(self.asks) if each.row == thread and each.holds(chapter, context))
        return self.event_ids[ask.event]
