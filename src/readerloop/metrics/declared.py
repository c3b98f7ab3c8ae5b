"""What metrics are written with: the section that declares each beside its function, and the composite score."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Required, Self, TypedDict, TypeVar, Unpack

from readerloop.core.declaration import Declaration, Direction, Invariance

Function = TypeVar("Function", bound=Callable[..., float])


class _Facts(TypedDict, total=False):
    meaning: Required[str]
    formula: Required[str]
    range: tuple[float | None, float | None]
    direction: Direction
    notes: tuple[str, ...]
    components: tuple[str, ...]
    invariances: tuple[Invariance, ...]


@dataclass(frozen=True)
class Section:
    title: str
    declarations: dict[str, Declaration] = field(default_factory=dict)

    def row(self, name: str, **facts: Unpack[_Facts]) -> None:
        """Declare a name that reports use."""
        self.declarations[name] = Declaration(name=name, **facts)

    def metric(self, **facts: Unpack[_Facts]) -> Callable[[Function], Function]:
        """Declare the decorated function under its own name."""

        def declare(function: Function) -> Function:
            self.row(function.__name__, **facts)
            return function

        return declare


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
