"""Matches that the brief has excused."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from readerloop.checks.plan.outcome import Remark
from readerloop.checks.plan.plan import Passage


class Excuse(NamedTuple):
    """One waiver, with its text folded."""

    match: str
    reason: str


class Match(NamedTuple):
    """Text that a rule found. `core` is its start and end without the `can` of `cannot` or a plural ending."""

    passage: Passage
    start: int
    end: int
    core: tuple[int, int]

    @property
    def text(self) -> str:
        return self.passage.folded[self.start : self.end]

    @property
    def quote(self) -> str:
        return self.passage.quote(self.start, self.end)

    def excuse(self, excuses: Iterable[Excuse]) -> Excuse | None:
        """The first waiver whose text stands here and spans the match. A longer text thus waives fewer places."""
        start, end = self.core
        for excuse in excuses:
            length = len(excuse.match)
            if self.passage.folded.find(excuse.match, max(0, end - length), start + length) >= 0:
                return excuse
        return None


def distinct(matches: Iterable[Match], excuses: list[Excuse]) -> Iterator[tuple[Match, Excuse | None]]:
    """Each match with its waiver, less those that would only repeat a finding about the same passage."""
    seen = set()
    for match in matches:
        excuse = match.excuse(excuses)
        key = (match.passage.keys, match.text, match.core[1] - match.core[0], excuse)
        if key not in seen:
            seen.add(key)
            yield match, excuse


def waived(remark: Remark, excuse: Excuse | None) -> Remark:
    """The remark as it stands after its waiver, if it has one: a note that gives the reason."""
    if excuse is None:
        return remark
    evidence = {**remark.evidence, "waived": True, "reason": excuse.reason}
    return replace(remark, severity="note", mend=f"Waived: {excuse.reason}", evidence=evidence)
