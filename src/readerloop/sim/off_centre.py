"""The scenario `off_centre`: the whole crowd leans away from the story's defaults."""

import numpy as np

from readerloop.sim.draws import Draws
from readerloop.sim.serial import Serial
from readerloop.sim.traits import Traits
from readerloop.sim.twists import Twist

_LEAN = 0.11
"""The root mean square over the axes, so that every seed is about as hard."""


class OffCentre(Twist):
    """The direction comes from the run's seed, and is the same for all its readers, those of the training log too."""

    def __init__(self, serial: Serial, who: Traits, draws: Draws) -> None:
        super().__init__(serial, who, draws)
        direction = draws.common().normal("centre", count=len(serial.layout.axes))
        self.ideals = self.possible(
            who.ideal + who.context_offset + direction * (_LEAN / np.sqrt(np.mean(direction**2)))
        )
