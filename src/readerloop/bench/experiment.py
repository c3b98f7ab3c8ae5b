"""What a run is to measure, and how it is cut into shards."""

from dataclasses import dataclass
from typing import Any

from readerloop.bench import reference
from readerloop.records.errors import InputError
from readerloop.sim.draws import Draws
from readerloop.sim.readers import Readers
from readerloop.sim.scenarios import Scenario
from readerloop.sim.serial import Serial
from readerloop.sim.world import World
from readerloop.story import Story

ORACLE = "oracle"
NO_UPDATE = "no_update"
SHARD_READERS = 8192
"""Fixed, whatever the number of workers, since the readers of a shard share one instance of each method."""
MAX_READERS = 100_000_000
MAX_CHAPTERS = 2000


@dataclass(frozen=True)
class Shard:
    scenario: Scenario
    readers: range


@dataclass(frozen=True)
class Experiment:
    story: Story
    world: World
    scenarios: tuple[Scenario, ...]
    methods: tuple[str, ...]
    readers: int
    chapters: int
    seed: int

    def __post_init__(self) -> None:
        for name, value, most in (("readers", self.readers, MAX_READERS), ("chapters", self.chapters, MAX_CHAPTERS)):
            if not 1 <= value <= most:
                raise InputError(f"--{name} is {value}", mend=f"Use a number from 1 to {most:,}")

    @property
    def opening(self) -> int:
        """The chapters that all arms of `ncfu_update` share, and the only ones that the method learns from."""
        return max(1, self.chapters // 4)

    def shards(self) -> list[Shard]:
        everyone = range(self.readers)
        return [
            Shard(scenario, everyone[start : start + SHARD_READERS])
            for scenario in self.scenarios
            for start in everyone[::SHARD_READERS]
        ]

    def simulate(self, shard: Shard) -> Readers:
        draws = Draws.of(self.seed, shard.scenario.name, shard.readers)
        return Readers(self.world, shard.scenario, Serial(self.story, self.chapters), draws)

    def settings(self) -> dict[str, Any]:
        """All that the figures depend on."""
        world = self.world
        return {
            "simulated": True,
            "story": self.story.title,
            "world": {"name": world.name, "version": world.version, "held_out": world.held_out, "digest": world.digest},
            "scenarios": {each.name: {"version": each.version, **each.rates(world)} for each in self.scenarios},
            "reference_planner": reference.VERSION,
            "methods": list(self.methods),
            "readers": self.readers,
            "chapters": self.chapters,
            "opening_chapters": self.opening,
            "seed": self.seed,
        }
