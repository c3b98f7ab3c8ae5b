"""Addressed randomness: a draw is a hash of seed, scenario, reader, chapter and purpose.

Nothing is streamed, so two arms meet exactly the same noise, and no result depends on order, workers or sharding.
"""

from functools import cache, lru_cache
from hashlib import blake2b
from itertools import pairwise
from statistics import NormalDist
from typing import Self

import numpy as np
from numpy.typing import NDArray

from readerloop.blocks import Flags, Floats, Ints, columns

Words = NDArray[np.uint64]
Levels = NDArray[np.uint16]
LEVELS = 1 << 16
"""A uniform draw is the midpoint of one of this many equal cells, so one 64-bit hash yields four."""
_DRAWS_PER_WORD = 4
_NORMAL_CELLS = 1 << 12


class Draws:
    """The randomness of some readers. Each method returns `count` rows with one column for each reader."""

    def __init__(self, keys: Words, run: int = 0) -> None:
        self._keys, self._run = keys, run

    @classmethod
    def of(cls, seed: int, scenario: str, readers: range) -> Self:
        numbers = np.arange(readers.start, readers.stop, dtype=np.uint64)
        run = _hash(f"{seed}/{scenario}")
        return cls(_mix(_mix(numbers) ^ np.uint64(run)), run)

    def common(self) -> Self:
        """One column, which is the same for all readers of this seed and scenario."""
        return type(self)(np.array([self._run], np.uint64), self._run)

    def __len__(self) -> int:
        return len(self._keys)

    def only(self, readers: Ints) -> Self:
        return type(self)(columns(self._keys, readers), self._run)

    def levels(self, purpose: str, chapter: int = 0, count: int = 1) -> Levels:
        """Whole numbers below `LEVELS`."""
        words = -(-count // _DRAWS_PER_WORD)
        hashed = _mix(self._keys ^ _addresses(purpose, chapter, words)).astype("<u8", copy=False)
        quarters = hashed.view("<u2").reshape(words, len(self._keys), _DRAWS_PER_WORD)
        return quarters.transpose(0, 2, 1).reshape(words * _DRAWS_PER_WORD, len(self._keys))[:count]

    def uniform(self, purpose: str, chapter: int = 0, count: int = 1) -> Floats:
        return as_uniform(self.levels(purpose, chapter, count))

    def names(self, purpose: str) -> list[str]:
        """An opaque name for each reader."""
        return [f"{word:016x}" for word in _mix(self._keys ^ _addresses(purpose, 0, 1))[0].tolist()]

    def normal(self, purpose: str, chapter: int = 0, count: int = 1) -> Floats:
        return as_normal(self.levels(purpose, chapter, count))


def as_uniform(levels: Levels) -> Floats:
    uniform = levels.astype(np.float32, order="C")
    uniform += 0.5
    uniform *= 1 / LEVELS
    return uniform


def as_normal(levels: Levels) -> Floats:
    return columns(_normal_quantiles(), levels // (LEVELS // _NORMAL_CELLS))


def as_choice(uniform: Floats, options: int | Ints) -> Ints:
    """One of `options` equally likely indices."""
    return (uniform * options).astype(np.intp)


def as_weighted_choice(uniform: Floats, weights: Floats | Flags) -> Ints:
    """For each column, a row chosen in proportion to its weight. Each row of `uniform` makes one such choice."""
    running = weights.astype(np.float32, order="C")
    for above, row in pairwise(running):  # `cumsum` goes column by column, which is slower
        row += above
    passed = running[:, None] < uniform * running[-1]
    chosen: Ints = np.add.reduce(passed.view(np.uint8), dtype=np.min_scalar_type(len(weights))).astype(np.intp)
    return chosen.reshape(uniform.shape)


def _mix(words: Words) -> Words:
    """The SplitMix64 finaliser, in place."""
    shifted = words >> 30
    words ^= shifted
    words *= 0xBF58476D1CE4E5B9
    words ^= np.right_shift(words, 27, out=shifted)
    words *= 0x94D049BB133111EB
    words ^= np.right_shift(words, 31, out=shifted)
    return words


def _hash(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), "little")


@lru_cache(maxsize=8192)
def _addresses(purpose: str, chapter: int, words: int) -> Words:
    return np.array([[_hash(f"{purpose}/{chapter}/{word}")] for word in range(words)], np.uint64)


@cache
def _normal_quantiles() -> Floats:
    quantile = NormalDist().inv_cdf
    return np.array([quantile((cell + 0.5) / _NORMAL_CELLS) for cell in range(_NORMAL_CELLS)], np.float32)
