"""A function's results, kept in memory."""

from collections.abc import Callable, Hashable
from typing import TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


class Memo(dict[K, V]):
    """Gives `compute(key)`, and starts again when it is full. Unlike `lru_cache`, a hit costs one look-up and no more.

    >>> lengths = Memo(len, most=2)
    >>> [lengths[word] for word in ("a", "to", "a", "the")], list(lengths)
    ([1, 2, 1, 3], ['the'])
    """

    def __init__(self, compute: Callable[[K], V], most: int = 200_000) -> None:
        self._compute, self._most = compute, most

    def __missing__(self, key: K) -> V:
        if len(self) >= self._most:
            self.clear()
        value = self[key] = self._compute(key)
        return value
