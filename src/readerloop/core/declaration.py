"""What a metric is, said once: `explain`, the docs and the invariance tests are all drawn from it."""

from dataclasses import dataclass
from typing import Literal

Direction = Literal["higher", "lower", "must be 1", "neither"]

Invariance = Literal["order", "duplication", "shift", "scale"]
"""What leaves a value unchanged: reordering the rows, repeating them all, adding one number to every input, or
multiplying every input by one positive number."""


@dataclass(frozen=True, kw_only=True)
class Declaration:
    """One name that can stand in a report's `metric` column."""

    name: str
    meaning: str
    """One short line."""
    formula: str
    range: tuple[float | None, float | None] = (0, 1)
    """The least and the greatest value; `None` where there is no bound."""
    direction: Direction = "higher"
    """Which values are better."""
    notes: tuple[str, ...] = ()
    components: tuple[str, ...] = ()
    """For a composite, the declared names that are always shown with it."""
    invariances: tuple[Invariance, ...] = ()
