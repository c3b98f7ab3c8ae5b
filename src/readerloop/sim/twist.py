"""The places where a scenario may depart from the plain reader."""

import numpy as np

from readerloop.blocks import Delivery, FeedbackBlock, Floats, Ints, PlanBlock, within
from readerloop.sim.draws import Draws
from readerloop.sim.population import Population, chance
from readerloop.sim.remarks import Remarks, voice
from readerloop.sim.serial import Serial


class Twist:
    """No departure. Each arm has its own instance, which may keep state but draws only from `draws`."""

    def __init__(self, serial: Serial, who: Population, draws: Draws) -> None:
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
