"""Text that a rule found in a plan, and the waiver that excuses it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from readerloop.checks.plan.outcome import Remark
from readerloop.checks.plan.plan import Passage
from readerloop.checks.waivers import covering, excuse
from readerloop.story import Waiver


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


def distinct(matches: Iterable[Match], waivers: list[Waiver]) -> Iterator[tuple[Match, Waiver | None]]:
    """Each match with its first waiver, less those that would only repeat a finding about the same passage."""
    seen = set()
    for match in matches:
        waiver = next(covering(waivers, match.passage.folded, match.core), None)
        key = (match.passage.keys, match.text, match.core[1] - match.core[0], waiver)
        if key not in seen:
            seen.add(key)
            yield match, waiver


def waived(remark: Remark, waiver: Waiver | None) -> Remark:
    """The remark as it stands after its waiver, if it has one."""
    if waiver is None:
        return remark
    mend, excused = excuse(waiver)
    return replace(remark, severity="note", mend=mend, evidence=remark.evidence | excused)
