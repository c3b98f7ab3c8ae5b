"""How a method's answers vary between identical replays, and whether a difference is more than that."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations, pairwise

import numpy as np
from numpy.typing import NDArray

from readerloop.audit.answers import WHOLE, Answer, Feature, changes, is_amount, is_words
from readerloop.audit.canaries import CANARY

CLEAR = 4.5
"""The strength, in standard deviations of a difference, from which one pair of answers is worth following up."""
CERTAIN = 1000.0
_SAMPLED = 1.5
"""The strength of a wish's word, where the method shows only some wishes each time."""
_SHUFFLES = 50_000
_BATCH = 1000
_HOPELESS = 50
"""So many shuffles as extreme as the answers fix the p-value well enough to stop."""
_TIE = 1e-4


class Noise:
    def __init__(self) -> None:
        self.fields: set[str] = set()
        self.sampled: set[str] = set()
        """The fields in which canaries come and go."""
        self._worded: set[str] = set()
        """The fields in which words vary, and not only numbers or the order."""
        self._squares: dict[Feature, float] = defaultdict(float)
        self._compared: Counter[Feature | str] = Counter()

    def __bool__(self) -> bool:
        return bool(self.fields)

    def learn(self, answers: Iterable[Answer]) -> None:
        """From answers that a right method could give to one question."""
        for one, again in pairwise(answers):
            self._compared.update(one.keys() | again.keys())
            for feature, change in changes(one, again).items():
                field, part = feature
                self.fields.add(field)
                self._squares[feature] += change**2
                if is_words(part):
                    self._worded.add(field)
                if CANARY.fullmatch(part):
                    self.sampled.add(field)

    def learn_if_wandering(self, answers: Sequence[Answer]) -> bool:
        """From one question asked again and again. Going up and down is exploring, and going one way is not."""
        moves = [changes(later, earlier) for earlier, later in pairwise(answers)]
        rising = {feature for move in moves for feature, change in move.items() if change > 0}
        falling = {feature for move in moves for feature, change in move.items() if change < 0}
        members = {field.partition(".")[0] for field, part in rising & falling if self._can_wander(part, moves, field)}
        self.learn({f: value for f, value in each.items() if f.partition(".")[0] in members} for each in answers)
        return bool(members)

    @staticmethod
    def _can_wander(part: str, moves: list[dict[Feature, float]], field: str) -> bool:
        """Each new text rises and then falls, so a whole text counts only where just its order changed."""
        return not part.startswith(WHOLE) or all(p.startswith(WHOLE) for move in moves for f, p in move if f == field)

    def spread(self, feature: Feature) -> float:
        """The standard deviation of a difference between two replays."""
        found = math.sqrt(self._squares.get(feature, 0) / max(self._compared[feature[0]], 1))
        return max(found, 0.6) if found and not is_amount(feature) else found

    def is_steady(self, feature: Feature) -> bool:
        """Whether nothing of its kind has varied: its field, or for a word, the words of its field."""
        return feature[0] not in self.fields or (is_words(feature[1]) and feature[0] not in self._worded)

    def strength(self, feature: Feature, change: float, *, expected: bool) -> float:
        """How far a change stands out. It is `expected` if a wish in the history would make it, or its loss would."""
        field, part = feature
        if field not in self.fields:
            return CERTAIN
        if part.startswith(WHOLE) and part != WHOLE:
            return 0
        if spread := self.spread(feature):
            size = min(abs(change) / spread, CERTAIN / 2)
            return size if expected or (size >= 2 * CLEAR and is_amount(feature)) else 0
        if expected:
            return _SAMPLED if field in self.sampled else 2 * CLEAR
        return CLEAR if self.is_steady(feature) else 0


def permutation_p(first: NDArray[np.float64], second: NDArray[np.float64]) -> float:
    """The two-sided p-value of the column that differs most, between two sets of rows of one size.

    Taking the largest gap in every shuffle allows for having looked at all columns.

    >>> round(permutation_p(np.full((4, 1), 0.7), np.full((4, 1), 0.5)), 4)  # 2 of the 70 ways to split them
    0.0286
    """
    table = np.concatenate([first, second])
    table = table[:, table.max(0) > table.min(0)]
    if not table.size:
        return 1
    scores = ((table - table.mean(0)) / table.std(0)).astype(np.float32)
    largest = np.abs(scores[: len(first)].sum(0)).max()
    splits, exact = _splits(len(first))
    extreme = tried = 0 if exact else 1
    for start in range(0, len(splits), _BATCH):
        batch = splits[start : start + _BATCH]
        extreme += int((np.abs(batch @ scores).max(1) >= largest - _TIE).sum())
        tried += len(batch)
        if extreme >= _HOPELESS:
            break
    return extreme / tried


@cache
def _splits(size: int) -> tuple[NDArray[np.float32], bool]:
    """Rows that mark a first set, in random order, and whether they are all that there are."""
    generator = np.random.default_rng(0)
    if math.comb(2 * size, size) > _SHUFFLES:
        marks = np.tile(np.repeat(np.array([1, 0], np.float32), size), (_SHUFFLES, 1))
        return generator.permuted(marks, axis=1), False
    chosen = np.array(list(combinations(range(2 * size), size)))
    marks = np.zeros((len(chosen), 2 * size), np.float32)
    np.put_along_axis(marks, chosen, 1, axis=1)
    return generator.permutation(marks), True
