"""State that outlives an instance: in a class, a module, a file, or a server that `reset` does not clear.

Such state cannot be put back, so this compares before with after, where every other test compares twins.
"""

from dataclasses import replace
from itertools import pairwise
from math import comb
from random import Random

from readerloop.audit.answers import VALUE, Answer, changes, differing
from readerloop.audit.events import Log
from readerloop.audit.permutation import contrast
from readerloop.audit.script import Pair, Script, Step, Wish, twin_of
from readerloop.audit.tester import FEW, LEVEL, MANY, TESTS, Proof, Tester
from readerloop.audit.trials import NEWCOMER, loudest

_AT_FIRST = 3


class Carryover:
    def __init__(self, tester: Tester, log: Log) -> None:
        self._tester = tester
        self._told = loudest(log, "all")
        query = self._told.script[-1]
        self._asked: Script = (query,)
        self._stranger = (replace(query, reader=NEWCOMER),)
        self._untouched: list[Answer] = []

    def cost(self) -> int:
        """For a method that is neither noisy nor at fault."""
        return self._tester.replayer.cost(*[self._asked] * (_AT_FIRST + 3), *[self._told.script] * 3)

    def at_once(self) -> Proof | None:
        """Ids that no earlier audit has used, since what that one left behind would hide the change."""
        self._untouched = self._answers(self._stranger, _AT_FIRST, "")
        prefix = f"r{self._tester.replayer.journal.nonce}-"
        (before,) = self._answers(self._asked, 1, prefix)
        (wished,) = self._answers(self._told.script, 1, prefix)
        changed = differing(before, *self._answers(self._asked, 1, prefix))
        return (self._inherited(prefix) if changed else None) or self._memoised(wished, prefix)

    def _inherited(self, prefix: str) -> Proof | None:
        """A fresh instance answers by what another was told, or by what that one answered."""
        noisy = any(differing(self._untouched[0], answer) for answer in self._untouched)
        count = MANY if noisy and self._tester.replayer.left > 1000 * self._tester.replayer.cost(self._asked) else FEW
        # The opposite wish, in case the first has pushed a shared value to its limit.
        prefix, opposite = f"s{prefix}", twin_of(self._told.script)
        earlier = self._answers(self._asked, count, prefix)
        self._tester.replayer.play([opposite], prefix)
        return self._proof(opposite, self._asked, self._answers(self._asked, count, prefix), earlier)

    def _memoised(self, wished: Answer, prefix: str) -> Proof | None:
        """A cache that only a history of the same shape hits: the opposite wish is heard only under unused ids."""
        arms = self._told.arms
        (same_ids,), (new_ids,) = (self._answers(arms[1], 1, ids) for ids in (prefix, f"t{prefix}"))
        if not _members(differing(wished, new_ids)) - _members(differing(wished, same_ids)):
            return None
        answers: tuple[list[Answer], list[Answer]] = [], []
        for at, arm in enumerate(Random(0).sample([0, 1] * FEW, 2 * FEW)):
            self._answers(arms[arm], 1, f"t{at}{prefix}")
            answers[arm].extend(self._answers(arms[1], 1, f"t{at}{prefix}"))
        return self._proof(self._told.script, arms[1], *answers)

    def in_the_end(self, script: Script, wishes: list[Wish]) -> Proof | None:
        """After all trials, of which `script` is the longest. Other text may have changed with the clock."""
        first, *others = self._untouched
        canaries = {wish.canary for wish in wishes}
        moved = changes(self._answers(self._stranger, 1, "")[0], first)
        fields = {field for field, part in moved if part in canaries or (part == VALUE and ".trace." not in field)}
        fields -= {field for other in others for field in differing(first, other)}
        if not fields:
            return None
        later = self._answers(self._stranger, 2 * MANY, "")
        fields -= {field for other in later for field in differing(later[0], other)}
        before, after = ({field: each[field] for field in fields if field in each} for each in (first, later[0]))
        if not differing(before, after):
            return None
        told = tuple(replace(step, twin=None) for step in script if step.call == "observe")
        found = replace(contrast([after], [before]), p=_least_p(len(later)))
        return Proof(self._pair(told, self._stranger), [after], [before], found)

    def _proof(self, told: Script, asked: Script, after: list[Answer], before: list[Answer]) -> Proof | None:
        found = contrast(after, before)
        if found.p <= LEVEL / TESTS and found.feature and not _drifts(before, found.feature[0]):
            return Proof(self._pair(told, asked), after, before, found)
        self._tester.tests_left -= 1
        return None

    def _pair(self, told: Script, asked: Script) -> Pair:
        return replace(self._told, script=(*told, Step("restart", "", 1), *asked))

    def _answers(self, script: Script, count: int, prefix: str) -> list[Answer]:
        return [answers[self._told.label] for answers in self._tester.replayer.play([script] * count, prefix)]


def _members(fields: list[str]) -> set[str]:
    return {field.partition(".")[0] for field in fields}


def _least_p(later: int) -> float:
    """The chance that, of all the answers, just the first few are the ones that differ."""
    return 1 / comb(later + _AT_FIRST, _AT_FIRST)


def _drifts(answers: list[Answer], field: str) -> bool:
    """Whether the field moves one way with no feedback at all, as a clock or a count of requests does."""
    steps = [changes({field: b.get(field, "")}, {field: a.get(field, "")}) for a, b in pairwise(answers)]
    return any(all(step.get(feature, 0) * change > 0 for step in steps) for feature, change in steps[0].items())
