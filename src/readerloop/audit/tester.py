"""From a suspect to proof: repeating it, shortening it, and confirming it on fresh replays in random order."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from random import Random

from readerloop.audit.answers import Answer, Feature, changes, steering
from readerloop.audit.noise import Noise
from readerloop.audit.permutation import Contrast, contrast
from readerloop.audit.replayer import OutOfCalls, Replayer
from readerloop.audit.script import Pair

LEVEL = 0.002
"""The chance that an audit accuses a clean method. It is split evenly among the tests that may come to nothing."""
TESTS = 8
FEW, MANY = 8, 20
"""Replays an arm at the first look and the second."""
DETECTABLE = 1.2
"""The effect, in standard deviations of the noise, that a mirrored pair confirms about four times in five."""
_FIRST_LOOK = 0.00016
"""Just above 2 / C(16, 8), the least p-value that `FEW` replays an arm can give."""
_FEWEST = 3
_PROMISING = 0.25


@dataclass(frozen=True)
class Proof:
    pair: Pair
    first: Sequence[Answer]
    second: Sequence[Answer]
    contrast: Contrast


class Tester:
    def __init__(self, replayer: Replayer, seed: int) -> None:
        self.replayer = replayer
        self.noise = Noise()
        self.tests_left = TESTS
        self._random = Random(seed)

    def sample(self, pair: Pair, count: int) -> tuple[list[Answer], list[Answer]]:
        """Fresh answers from each arm, replayed in random order."""
        order = self._random.sample([0, 1] * count, 2 * count)
        arms = pair.arms
        answers: tuple[list[Answer], list[Answer]] = [], []
        for arm, replay in zip(order, self.replayer.play([arms[arm] for arm in order]), strict=True):
            answers[arm].append(seen(pair, replay))
        for one, again in (*pairwise(answers[0]), *pairwise(answers[1])):
            self.noise.learn(one, again)
        return answers

    def changes(self, pair: Pair) -> dict[Feature, float]:
        (first,), (second,) = self.sample(pair, 1)
        return changes(first, second)

    def confirm(self, pair: Pair) -> Proof | None:
        """A test that proves a fault uses up none of the level: by then the method is not a clean one."""
        if not self.tests_left:
            raise OutOfCalls
        affordable = self.replayer.left // self.replayer.cost(*pair.arms)
        if _FEWEST <= affordable < FEW and not self.noise:
            # No replay of this method has ever varied, so an exact repeat is evidence enough for a long script.
            proof = self.test(pair, 1, None, affordable)
            if self.noise:
                raise OutOfCalls
            return proof if proof and proof.contrast.feature else None
        proof = self.test(pair, _FIRST_LOOK, LEVEL / TESTS - _FIRST_LOOK)
        self.tests_left -= proof is None
        return proof

    def test(self, pair: Pair, early: float, late: float | None, few: int = FEW) -> Proof | None:
        """Look after `few` replays an arm at the level `early`, and if it is promising after `MANY` at `late`."""
        first, second = self.sample(pair, few)
        found = contrast(first, second)
        if found.p <= early:
            return Proof(pair, first, second, found)
        if late is None or found.p > _PROMISING:
            return None
        more = self.sample(pair, MANY - few)
        first, second = first + more[0], second + more[1]
        found = contrast(first, second)
        return Proof(pair, first, second, found) if found.p <= late else None

    def shrink(self, pair: Pair, shows: Callable[[Pair], bool], arms: int = 2) -> Pair:
        """Drop ever smaller runs of steps while the fault shows, and keep back the calls that confirming needs."""
        cost = self.replayer.cost
        allowance = self.replayer.calls + self.replayer.left // 3
        queries = [step for step in pair.spare() if step.call == "ask"]
        others = [step for step in pair.spare() if step.reader != pair.script[-1].reader]

        def attempt(candidate: Pair, per_arm: int = FEW) -> Pair:
            needed = arms * (cost(candidate.script) + per_arm * cost(pair.script))
            in_reach = self.replayer.calls < allowance and needed <= self.replayer.left
            return candidate if len(candidate.script) < len(pair.script) and in_reach and shows(candidate) else pair

        for steps in (pair.spare(), queries + others, queries, others):
            pair = attempt(pair.without(steps), per_arm=0)
        run = len(pair.spare())
        while run := run // 2 + (run > 1 and run % 2):
            spare = pair.spare()
            for start in range(0, len(spare), run):
                pair = attempt(pair.without(spare[start : start + run]))
        return pair


def seen(pair: Pair, answers: dict[str, Answer]) -> Answer:
    """What a pair compares, out of a replay's answers."""
    return steering(answers[pair.label]) if pair.steering_only else answers[pair.label]
