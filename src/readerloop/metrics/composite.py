"""A score that carries the parts it was made from."""

from collections.abc import Mapping
from typing import Self


class Composite(float):
    """A float with `components`, by their declared names.

    >>> score = Composite(0.75, {"a": 1.0, "b": 0.5})
    >>> score > 0.7, score.components["b"]
    (True, 0.5)
    """

    components: dict[str, float]

    def __new__(cls, value: float, components: Mapping[str, float]) -> Self:
        self = super().__new__(cls, value)
        self.components = dict(components)
        return self

    def __reduce__(self) -> tuple[type[Self], tuple[float, dict[str, float]]]:
        return type(self), (float(self), self.components)

    def __repr__(self) -> str:
        return f"Composite({float(self)!r}, {self.components!r})"

    def __str__(self) -> str:
        return str(float(self))
