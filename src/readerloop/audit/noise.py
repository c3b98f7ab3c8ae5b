"""How a method's answers vary between identical replays, and how far a difference stands out from that."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping

from readerloop.audit.answers import VALUE, WHOLE, Answer, Feature, changes, is_amount, is_level
from readerloop.audit.script import Wish

CLEAR = 4.5
"""The strength, in standard deviations of a difference, from which one pair of replays is worth repeating."""
_CERTAIN = 1000.0
_ECHO, _NEW_WORD = 6.0, 1.0
_ASIDE = 4
"""Of many noisy numbers some always stand out a little, so those that no wish named count this much less."""


class Noise:
    def __init__(self) -> None:
        self.fields: set[str] = set()
        self._squares: dict[Feature, float] = defaultdict(float)
        self._compared: Counter[str] = Counter()

    def __bool__(self) -> bool:
        return bool(self.fields)

    def learn(self, one: Answer, again: Answer) -> None:
        """From the same answer in two replays of one script."""
        self._compared.update(one.keys() | again.keys())
        for feature, change in changes(one, again).items():
            self.fields.add(feature[0])
            self._squares[feature] += change**2

    def spread(self, feature: Feature) -> float:
        """The standard deviation of a difference between two replays."""
        return math.sqrt(self._squares.get(feature, 0) / max(self._compared[feature[0]], 1))

    def level_deviation(self) -> float:
        """The standard deviation of the noisiest axis level."""
        levels = [field for field in self.fields if field.startswith(("state.preferences.", "plan.axes."))]
        return max((self.spread((field, VALUE)) for field in levels), default=0) / math.sqrt(2)

    def strength(
        self, found: Mapping[Feature, float], wish: Wish, echo: Mapping[Feature, float] | None = None
    ) -> float:
        """How far the changes stand out. `echo` is what the wish changed where it was meant to."""
        return max((self._of(*change, wish, echo or {}) for change in found.items()), default=0)

    def _of(self, feature: Feature, change: float, wish: Wish, echo: Mapping[Feature, float]) -> float:
        field, part = feature
        if field not in self.fields or part == wish.canary:
            return _CERTAIN
        spread = self.spread(feature)
        if is_amount(feature) and spread:
            size = min(abs(change) / spread, _CERTAIN)
            pointed = is_level(feature, wish.axis) and change * wish.direction > 0
            return size if pointed or size >= CLEAR else size / _ASIDE
        if spread or part.startswith(WHOLE):
            return 0
        return _ECHO if echo.get(feature, 0) * change > 0 else _NEW_WORD
