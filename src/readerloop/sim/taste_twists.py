"""Scenarios in which a reader's ideal is not one fixed point."""

import numpy as np

from readerloop.blocks import Delivery, FeedbackBlock, Flags, Floats, PlanBlock, filled
from readerloop.sim.draws import Draws, as_choice, as_weighted_choice
from readerloop.sim.population import Population, chance
from readerloop.sim.remarks import Remarks
from readerloop.sim.serial import Serial
from readerloop.sim.twist import Twist

_SHIFT = 0.35
"""How far a context or a mood moves the ideal on an axis."""


class Scoped(Twist):
    """In one context, each reader wants something else on two axes, and says that it is for that context."""

    def __init__(self, serial: Serial, who: Population, draws: Draws) -> None:
        super().__init__(serial, who, draws)
        context, first, second, *sides = draws.uniform("scoped", count=5)
        self._context = as_choice(context, len(serial.layout.contexts))
        self._axes = as_weighted_choice(np.array([first, second]), who.importance)
        self.ideals[self._context, self._axes, np.arange(len(draws))] += _SHIFT * np.sign(np.array(sides) - 0.5)
        self.ideals = self.possible(self.ideals)

    def shape(self, chapter: int, remarks: Remarks) -> None:
        context = self.serial.context[chapter]
        special = (remarks.axis[:, None] == self._axes[:, remarks.readers]).any(axis=1)
        special &= self._context[remarks.readers] == context
        remarks.voiced[1] &= ~special.any(axis=0)
        remarks.scope[special[0] & remarks.voiced[0]] = context


class Temporary(Twist):
    """Now and then a mood moves one axis for a few chapters. Most readers say so beforehand, and for how long."""

    _EVERY, _SHORTEST, _LONGEST, _ANNOUNCED = 10, 2, 5, 0.7

    def __init__(self, serial: Serial, who: Population, draws: Draws) -> None:
        super().__init__(serial, who, draws)
        self._phase = as_choice(draws.uniform("mood phase")[0], self._EVERY)
        self._axis, self._last = np.zeros((2, len(draws)), np.intp)
        self._shift = filled(len(draws), 0)

    def ideal(self, chapter: int, context: int) -> Floats:
        ideal = self.ideals[context].copy()
        moody = np.flatnonzero(chapter <= self._last)
        ideal[self._axis[moody], moody] += self._shift[moody]
        return self.possible(ideal)

    def shape(self, chapter: int, remarks: Remarks) -> None:
        left = self._last[remarks.readers] - chapter
        moody = (remarks.axis == self._axis[remarks.readers]) & (left >= 0)
        remarks.voiced[0] &= ~(moody[0] & (left == 0))  # a mood that is over is not worth a word
        remarks.voiced[1] &= remarks.voiced[0] & ~moody.any(axis=0)
        remarks.ttl_chapters[:] = left * (moody[0] & remarks.voiced[0])

    def deliver(self, chapter: int, feedback: FeedbackBlock) -> list[Delivery]:
        readers = np.flatnonzero(self._phase == chapter % self._EVERY)
        draws = self.draws.only(readers)
        axis, side, length, tells = draws.uniform("mood", chapter, 4)
        self._axis[readers] = as_weighted_choice(axis, self.who.importance[:, readers])
        self._shift[readers] = _SHIFT * np.sign(side - 0.5)
        self._last[readers] = chapter + self._SHORTEST + as_choice(length, self._LONGEST - self._SHORTEST + 1)
        # They ask for the way from the chapter just read to what they now want.
        wanted = self.ideal(chapter + 1, self.serial.context[chapter]) - feedback.axes
        gap = wanted[self._axis[readers], readers]
        telling = (tells < chance(self._ANNOUNCED, self.who.comments[readers])) & (gap * self._shift[readers] > 0)
        readers = readers[telling]
        remarks = Remarks.of(readers, self._axis[readers], gap[telling], self.draws, f"mood {chapter}")
        remarks.ttl_chapters[:] = self._last[readers] - chapter
        return [feedback, self.wish("mood", feedback, remarks)]


class Drift(Twist):
    """At some point in the first half of the serial, a reader's taste on about half the axes is drawn anew."""

    def __init__(self, serial: Serial, who: Population, draws: Draws) -> None:
        super().__init__(serial, who, draws)
        axes, default = len(who.ideal), serial.layout.default
        self._turn = serial.chapters * (0.1 + 0.4 * draws.uniform("turn")[0])
        # Another axis's lean, on a side of its own, has the same law and is uncorrelated with this one's.
        lean = np.roll(who.ideal - default, 1, axis=0) * np.sign(draws.uniform("new side", count=axes) - 0.5)
        later = np.where(draws.uniform("drifts", count=axes) < 0.5, default + lean, who.ideal)
        self._later = self.possible(later + who.context_offset)

    def ideal(self, chapter: int, context: int) -> Floats:
        ideal: Floats = np.where(chapter > self._turn, self._later[context], self.ideals[context])
        return ideal


class Crowd(Twist):
    """Two camps want opposite things on every axis, so that what pleases one half displeases the other."""

    _APART, _OWN = 0.15, 0.6

    def __init__(self, serial: Serial, who: Population, draws: Draws) -> None:
        super().__init__(serial, who, draws)
        default = serial.layout.default
        creed = np.sign(Draws.of(0, "creed", range(1)).uniform("axis", count=len(default)) - 0.5)
        camp = np.sign(draws.uniform("camp") - 0.5)
        ideal = default + self._APART * creed * camp + self._OWN * (who.ideal - default)
        self.ideals = self.possible(ideal + who.context_offset)


class Wear(Twist):
    """A reader's favourite wears out if it is served chapter after chapter, and recovers quickly with a rest."""

    _WEARS, _RECOVERS, _SERVED, _CLOYS = 0.12, 0.6, 0.6, 0.4

    def __init__(self, serial: Serial, who: Population, draws: Draws) -> None:
        super().__init__(serial, who, draws)
        leans = self.possible(who.ideal) - serial.layout.default
        self._favourite = (who.importance * leans * leans).argmax(axis=0), np.arange(len(draws))
        self._lean = leans[self._favourite]
        self._wear = filled(len(draws), 0)

    def ideal(self, chapter: int, context: int) -> Floats:
        ideal: Floats = self.ideals[context].copy()
        ideal[self._favourite] -= self._CLOYS * self._wear * self._lean
        return ideal

    def experience(self, chapter: int, plan: PlanBlock) -> tuple[float, Floats]:
        given = (plan.axes - self.serial.layout.default)[self._favourite]
        served: Flags = given * self._lean > self._SERVED * self._lean * self._lean
        self._wear += np.where(served, self._WEARS * (1 - self._wear), -self._RECOVERS * self._wear)
        return 0, self._wear
