"""The places where a scenario may depart from the plain reader."""

from readerloop.blocks import FeedbackBlock, Floats
from readerloop.sim.draws import Draws
from readerloop.sim.population import Population
from readerloop.sim.serial import Serial


class Twist:
    """No departure. Each arm has its own instance, which may keep state but draws only from `draws`."""

    def __init__(self, serial: Serial, population: Population, draws: Draws) -> None:
        self.serial = serial
        self.population = population
        self.draws = draws

    def ideal(self, chapter: int, context: int) -> Floats:
        """What each reader would like best at this chapter, before it is held to the range of tastes."""
        ideal: Floats = self.population.ideal + self.population.context_offset[context]
        return ideal

    def deliver(self, chapter: int, feedback: FeedbackBlock) -> list[FeedbackBlock]:
        """What reaches the method after this chapter, given what the readers did and said."""
        return [feedback]
