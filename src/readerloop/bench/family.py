"""A run over one split of the family. Each member takes the place of a scenario, with readers of its own.

So shards, saved progress, the pooled mean and its resamples are those of any run.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Any, Self

from readerloop.core.errors import InputError
from readerloop.core.results import ALL, Figure, Finding
from readerloop.sim.family import VERSION, Member, members
from readerloop.sim.scenarios import Scenario, find_scenario
from readerloop.sim.world import FAMILY_PREFIX

WORST_MEMBER = "worst-member"
_DEFAULT_SCENARIO = "explicit"


@dataclass(frozen=True)
class Family:
    split: str
    members: tuple[Member, ...]
    scenario: Scenario

    @classmethod
    def of(cls, split: str, scenarios: Sequence[str], world: str | None) -> Self:
        if world is not None:
            raise InputError("--world cannot go with --family, which has worlds of its own", mend="Leave out one")
        if len(set(scenarios)) > 1:
            raise InputError("--family runs one scenario in each member", mend="Make a run for each --scenario")
        return cls(split, tuple(members(split)), find_scenario(scenarios[0] if scenarios else _DEFAULT_SCENARIO))

    def scenarios(self) -> tuple[Scenario, ...]:
        """Readers are drawn by the member's name, so they are its own, and the same in every scenario."""
        scenario = replace(self.scenario, readers_of=None)
        return tuple(replace(scenario, name=each.world.name, world=each.world) for each in self.members)

    def settings(self) -> dict[str, Any]:
        """The split as a whole stands as the run's world."""
        worlds = [each.world for each in self.members]
        return {
            "world": {
                "name": FAMILY_PREFIX + self.split,
                "version": VERSION,
                "held_out": all(world.held_out for world in worlds),
                "digest": sha256(" ".join(world.digest for world in worlds).encode()).hexdigest()[:16],
            },
            "family": {
                "split": self.split,
                "scenario": self.scenario.name,
                "members": {each.world.name: each.works for each in self.members},
                "worlds": {world.name: world.model_dump(mode="json") for world in worlds},
            },
        }


def worst_member(subject: str, rows: Iterable[Figure]) -> Figure | None:
    """The subject's lowest NCFU, or a member in which it has none, since that one may be the worst."""
    own = [row for row in rows if (row.subject, row.metric, row.segment) == (subject, "ncfu", ALL)]
    by_member = [row for row in own if row.scenario != ALL]
    return min(by_member, key=lambda row: (row.value is not None, row.value or 0), default=None)


def worst_members(subjects: Iterable[str], rows: Sequence[Figure]) -> Iterator[Finding]:
    for subject in subjects:
        if (row := worst_member(subject, rows)) and row.value is not None:
            yield Finding(
                subject=subject,
                rule=WORST_MEMBER,
                severity="note",
                message=f"Its NCFU is lowest in {row.scenario}: {row.value:z.3f}.",
                evidence={"member": row.scenario, "value": row.value, "low": row.low, "high": row.high},
            )
