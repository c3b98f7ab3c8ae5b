"""How scenarios depart from the plain reader.

In some, a reader's ideal is not one fixed point. In the others, feedback is insincere, mistaken or late, or asks for
what it cannot have.
"""

from dataclasses import replace

import numpy as np

from readerloop.blocks import (
    NONE,
    Briefs,
    Delivery,
    FeedbackBlock,
    Flags,
    Floats,
    Ints,
    PlanBlock,
    Withdrawal,
    absent,
    filled,
    within,
)
from readerloop.sim.draws import Draws, as_choice, as_weighted_choice
from readerloop.sim.remarks import Remarks, voice
from readerloop.sim.serial import Serial
from readerloop.sim.traits import Traits, chance

_SHIFT = 0.35
"""How far a context or a mood moves the ideal on an axis."""


class Twist:
    """No departure. Each arm has its own instance, which may keep state but draws only from `draws`."""

    def __init__(self, serial: Serial, who: Traits, draws: Draws) -> None:
        self.serial, self.who, self.draws = serial, who, draws
        self.ideals = self.possible(who.ideal + who.context_offset)
        """Context by axis by reader."""

    def ideal(self, chapter: int, context: int) -> Floats:
        """What each reader would like best at this chapter."""
        ideal: Floats = self.ideals[context]
        return ideal

    def experience(self, chapter: int, plan: PlanBlock) -> tuple[Floats | float, Floats | float]:
        """What else the chapter gives: treats that count as threads paid off, and tedium beyond its sameness."""
        return 0, 0

    def trust_lost(self) -> Floats | None:
        """What the chapter just experienced has cost."""
        return None

    def briefs(self) -> Briefs | None:
        """What a plan that knew each reader would say in words."""
        return None

    def preface(self) -> list[Delivery]:
        """What reaches the method before chapter 1."""
        return []

    def shape(self, chapter: int, remarks: Remarks) -> None:
        """Change how the remarks are put, before they are."""

    def deliver(self, chapter: int, feedback: FeedbackBlock) -> list[Delivery]:
        """What reaches the method after this chapter, given what the readers did and said."""
        return [feedback]

    def possible(self, ideal: Floats) -> Floats:
        return within(ideal, *self.serial.tastes_range)

    def speakers(self, purpose: str, chapter: int, rate: float) -> Ints:
        """Who speaks up, at this rate on average. Those who comment most do this most too."""
        return np.flatnonzero(self.draws.uniform(purpose, chapter)[0] < chance(rate, self.who.comments))

    def aside(self, label: str, about: FeedbackBlock, readers: Ints) -> FeedbackBlock:
        """A further event from these readers about the same chapter, yet to be filled."""
        chapter = int(about.chapter[0])
        event = FeedbackBlock.blank(f"{label}{chapter}", chapter, int(about.context[0]), about.axes)
        event.present = np.zeros_like(about.present)
        event.present[readers] = True
        return event

    def wish(self, label: str, about: FeedbackBlock, remarks: Remarks) -> FeedbackBlock:
        """A further event that holds these remarks."""
        event = self.aside(label, about, remarks.readers)
        voice(remarks, self.serial.phrases, event)
        return event


class Scoped(Twist):
    """In one context, each reader wants something else on two axes, and says that it is for that context."""

    def __init__(self, serial: Serial, who: Traits, draws: Draws) -> None:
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

    def __init__(self, serial: Serial, who: Traits, draws: Draws) -> None:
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

    def __init__(self, serial: Serial, who: Traits, draws: Draws) -> None:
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

    def __init__(self, serial: Serial, who: Traits, draws: Draws) -> None:
        super().__init__(serial, who, draws)
        default = serial.layout.default
        creed = np.sign(Draws.of(0, "creed", range(1)).uniform("axis", count=len(default)) - 0.5)
        camp = np.sign(draws.uniform("camp") - 0.5)
        ideal = default + self._APART * creed * camp + self._OWN * (who.ideal - default)
        self.ideals = self.possible(ideal + who.context_offset)


class Wear(Twist):
    """A reader's favourite wears out if it is served chapter after chapter, and recovers quickly with a rest."""

    _WEARS, _RECOVERS, _SERVED, _CLOYS = 0.12, 0.6, 0.6, 0.4

    def __init__(self, serial: Serial, who: Traits, draws: Draws) -> None:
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


class Retracting(Twist):
    """Readers ask for the opposite of what they want by mistake, and take it back one or two chapters later.

    Half then say what they meant.
    """

    _SLIPS, _CORRECTS, _LOUD = 0.04, 0.5, 0.4

    def __init__(self, serial: Serial, who: Traits, draws: Draws) -> None:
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

    def __init__(self, serial: Serial, who: Traits, draws: Draws) -> None:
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

    def __init__(self, serial: Serial, who: Traits, draws: Draws) -> None:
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
