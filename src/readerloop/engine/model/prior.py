"""What is believed of a reader before they have said anything. It is frozen: no reader's feedback changes it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from readerloop.blocks import Floats, Layout, filled
from readerloop.engine.model.settings import EngineSettings


@dataclass(frozen=True)
class Prior:
    centre: Floats
    """A column: where readers' ideals centre on each axis."""
    spread: Floats
    """A column: their standard deviation."""
    correlation: Floats | None = None
    """Axis by axis: how tastes go together. `None` if they do not."""
    variety: float = 1
    """How much change between chapters readers like, as a multiple of the usual. At 0, sameness does not tire them."""

    @classmethod
    def untrained(cls, layout: Layout, settings: EngineSettings) -> Self:
        return cls(layout.default, filled(layout.default.shape, settings.prior_sd))

    @property
    def variance(self) -> Floats:
        return np.square(self.spread)
