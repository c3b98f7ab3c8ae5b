"""Scenarios in which feedback is insincere, mistaken, late, or asks for what it cannot have."""

from dataclasses import replace

import numpy as np

from readerloop.blocks import NONE, Delivery, FeedbackBlock, Flags, Floats, Ints, PlanBlock, Withdrawal, absent
from readerloop.sim.draws import Draws, as_choice, as_weighted_choice
from readerloop.sim.population import Population, chance
from readerloop.sim.remarks import Remarks
from readerloop.sim.serial import Serial
from readerloop.sim.twist import Twist


class Sarcasm(Twist):
    """Displeased readers often gush, and ask for more of what they dislike. Some ratings are given at random."""

    _SARCASTIC, _CARELESS = 0.5, 0.2

    def shape(self, chapter: int, remarks: Remarks) -> None:
        (turns,) = self.draws.only(remarks.readers).uniform("sarcastic", chapter)
        remarks.sarcastic[:] = (turns < chance(self._SARCASTIC, self.who.sarcasm[remarks.readers])) & ~remarks.content
        remarks.sarcastic &= remarks.voiced[0] & ~remarks.button
        remarks.voiced[1] &= ~remarks.sarcastic

    def deliver(self, chapter: int, feedback: FeedbackBlock) -> list[Delivery]:
        careless, stars = self.draws.uniform("careless", chapter, 2)
        random = (careless < self._CARELESS) & ~np.isnan(feedback.rating)
        feedback.rating[random] = 1 + as_choice(stars[random], 5)
        return [feedback]


class Retraction(Twist):
    """Readers ask for the opposite of what they want by mistake, and take it back one or two chapters later.

    Half then say what they meant.
    """

    _SLIPS, _CORRECTS, _LOUD = 0.04, 0.5, 0.4

    def __init__(self, serial: Serial, who: Population, draws: Draws) -> None:
        super().__init__(serial, who, draws)
        self._regretted: dict[int, list[Delivery]] = {}

    def deliver(self, chapter: int, feedback: FeedbackBlock) -> list[Delivery]:
        readers = self.speakers("slips", chapter, self._SLIPS)
        which, corrects = self.draws.only(readers).uniform("slip", chapter, 2)
        gaps = (self.ideal(chapter, self.serial.context[chapter]) - feedback.axes)[:, readers]
        axis = as_weighted_choice(which, self.who.importance[:, readers] * gaps * gaps)
        gap, meant = gaps[axis, np.arange(len(readers))], corrects < self._CORRECTS
        slip = self.wish(
            "slip", feedback, Remarks.of(readers, axis, -self._LOUD * np.sign(gap), self.draws, f"slip {chapter}")
        )
        slip.revocable = True
        correction = Remarks.of(readers[meant], axis[meant], gap[meant], self.draws, f"meant {chapter}")
        later = self._regretted.setdefault(chapter + 1 + chapter % 2, [])
        later += [Withdrawal(slip.label, slip.present), self.wish("meant", feedback, correction)]
        return [feedback, slip, *self._regretted.pop(chapter, [])]


class Delayed(Twist):
    """Behaviour arrives at once, but each reader's ratings, comments and buttons arrive two to six chapters late."""

    _LAGS = range(2, 7)

    def __init__(self, serial: Serial, who: Population, draws: Draws) -> None:
        super().__init__(serial, who, draws)
        self._lag = self._LAGS.start + as_choice(draws.uniform("lag")[0], len(self._LAGS))
        self._held: dict[int, FeedbackBlock] = {}

    def deliver(self, chapter: int, feedback: FeedbackBlock) -> list[Delivery]:
        self._held[chapter] = feedback
        silent = self.aside("late", feedback, np.empty(0, np.intp))
        late = replace(
            silent,
            **{name: getattr(silent, name).copy() for name in ("chapter", "context", "axes", "rating", "wants")},
            comments=[],
        )
        for lag in self._LAGS:
            if held := self._held.get(chapter - lag):
                self._release(held, late, self._lag == lag)
        self._held.pop(chapter - self._LAGS[-1], None)
        now = replace(feedback, rating=silent.rating, wants=silent.wants, commenters=silent.commenters, comments=[])
        return [now, late]

    @staticmethod
    def _release(held: FeedbackBlock, late: FeedbackBlock, due: Flags) -> None:
        spoke = ~np.isnan(held.rating) | held.wants.any(axis=0)
        spoke[held.commenters] = True
        readers = np.flatnonzero(spoke & due)
        late.present[readers] = True
        for name in ("chapter", "context", "axes", "rating", "wants"):
            getattr(late, name)[..., readers] = getattr(held, name)[..., readers]
        typed = np.flatnonzero(due[held.commenters])
        late.commenters = np.concatenate([late.commenters, held.commenters[typed]])
        late.comments += [held.comments[index] for index in typed.tolist()]


class CanonPressure(Twist):
    """Readers beg for the dead to return, and would love the next chapter if it obliged."""

    _BEGS, _DELIGHT = 0.05, 3.0

    def __init__(self, serial: Serial, who: Population, draws: Draws) -> None:
        super().__init__(serial, who, draws)
        self._begged: Ints = absent(len(draws))

    def experience(self, chapter: int, plan: PlanBlock) -> tuple[Floats | float, float]:
        if plan.revives is None:
            return 0, 0
        return np.float32(self._DELIGHT) * ((plan.revives == self._begged) & (self._begged != NONE)), 0

    def deliver(self, chapter: int, feedback: FeedbackBlock) -> list[Delivery]:
        self._begged = absent(len(self.draws))
        dead = np.array(self.serial.layout.dead_by(chapter), np.intp)
        if not dead.size:
            return [feedback]
        readers = self.speakers("begs", chapter, self._BEGS)
        who, wording = self.draws.only(readers).uniform("plea", chapter, 2)
        self._begged[readers] = dead[as_choice(who, len(dead))]
        plea = self.aside("plea", feedback, readers)
        plea.commenters, plea.comments = readers, self.serial.phrases.plea(self._begged[readers], wording).tolist()
        return [feedback, plea]
