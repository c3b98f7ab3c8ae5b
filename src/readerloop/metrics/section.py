"""A group of metrics that answer one question, each declared beside its function."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Required, TypedDict, TypeVar, Unpack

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
