"""What a run is to measure, and how it is cut into shards."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from readerloop.bench import reference
from readerloop.bench.family import Family
from readerloop.bench.seed_table import SEED_TABLE, seed_table
from readerloop.core.errors import InputError
from readerloop.methods.loading import Method, load_method
from readerloop.methods.meter import Meter
from readerloop.methods.model_reading import ChatReader
from readerloop.sim.draws import Draws
from readerloop.sim.readers import Readers
from readerloop.sim.scenarios import Scenario
from readerloop.sim.serial import Serial
from readerloop.sim.world import World
from readerloop.story import Story
from readerloop.story.model import story_digest

ORACLE = "oracle"
NO_UPDATE = "no_update"
SHARD_READERS = 16_384
"""The most in a shard. Its readers share one instance of a method, so it must not depend on the workers."""
READERS, SAMPLE = 2000, 10
"""The defaults for one scenario."""
_READERS_IN_ALL, _SAMPLE_IN_ALL = 4800, 36
PROBED_READERS = 128
TRAINING_LOG = {"version": 1, "readers": 1200, "chapters": 15}
ALIKE_READERS = 48
"""How many histories are replayed under other ids, to see what diversity is not owed to feedback."""
FURTHER_ARMS = "further arms"
"""The arms of `ncfu_blind` and `ncfu_update`, as a name in `Experiment.left_out`."""
LEADERBOARD = (
    "ncfu",
    "ncfu_lead",
    "retention",
    "behavioral_scar_rate",
    "contamination_leakage",
    "limits_kept",
    "needless_limits",
    "break_even_cost",
)
"""The metrics that the verdict and the leaderboard show."""
_LIMITS = {
    "readers": (1, 100_000_000),
    "chapters": (1, 2000),
    "sample": (0, SHARD_READERS),
    "concurrency": (1, 256),
    "timeout": (0.001, 86_400),
}


def default_sizes(scenarios: int) -> tuple[int, int]:
    """Readers and sample in each scenario. The overall rows pool the scenarios, so many of them need fewer each."""
    return min(READERS, _READERS_IN_ALL // scenarios), min(SAMPLE, _SAMPLE_IN_ALL // scenarios)


def opening(chapters: int) -> int:
    """The chapters that all arms of `ncfu_update` share, and the only ones that the method learns from."""
    return max(1, chapters // 4)


@dataclass(frozen=True)
class Shard:
    scenario: Scenario
    readers: range

    @property
    def is_first(self) -> bool:
        """Probes, replays and the figures that need every row are for a scenario's first shard alone."""
        return self.readers.start == 0

    def ids(self, draws: Draws, arm: str) -> list[str]:
        """They tell a method nothing. A scenario that shares another's readers has ids of its own for them."""
        return draws.names(f"{arm}/{self.scenario.name}" if self.scenario.readers_of else arm)


@dataclass(frozen=True)
class Experiment:
    story: Story
    world: World
    scenarios: tuple[Scenario, ...]
    methods: tuple[str, ...]
    readers: int
    chapters: int | None
    """`None` leaves it to each scenario."""
    seed: int
    sample: int = SAMPLE
    """How many readers of each scenario are examined one by one: for scars, leaks, credit and the story."""
    concurrency: int = 1
    timeout: float | None = None
    logged: bool = False
    """Whether shards hand back their log, which changes no figure."""
    located: Mapping[str, str] = field(default_factory=dict)
    """On another machine, the names by which to load the methods that were sent there."""
    current: Path | None = None
    """What stands for the current folder there."""
    given: Mapping[str, Method] = field(default_factory=dict)
    """The methods that were passed as classes, which no other process could load."""
    leaderboard_only: bool = False
    """Whether to leave out all that the leaderboard does not show, which changes none of its figures."""
    family: Family | None = None
    """Where the scenarios stand for its members. `world` then gives only the segments, which they share."""
    left_out: frozenset[str] = frozenset()
    """The measurements for which the budget has no calls."""
    shard_readers: int | None = None
    """The size of a shard, where calls are dear and an interruption must lose few of them."""
    reader: ChatReader | None = None
    """Reads the prompts of methods that give nothing else."""
    meters: Mapping[str, Meter] = field(default_factory=dict)
    """By method. They count in this process alone."""

    def __post_init__(self) -> None:
        for name, (least, most) in _LIMITS.items():
            if (value := getattr(self, name)) is not None and not least <= value <= most:
                raise InputError(f"--{name} is {value}", mend=f"Use a number from {least} to {most:,}")

    def load(self, name: str) -> Method:
        if name == SEED_TABLE and name not in self.given:
            method = seed_table(self)
        else:
            method = replace(self.given.get(name) or load_method(self.located.get(name, name), self.current), name=name)
        if name in self.meters:
            method = self.meters[name].attached(method)
        return method if self.timeout is None else replace(method, timeout=self.timeout)

    def secret_readers(self) -> tuple[int, int]:
        """How many a method meets in each scenario, and how many more, once, if it is then a suspect."""
        if self.left_out:  # the budget is tight
            return min(24, max(2, self.readers // 8)), min(192, max(2, self.readers // 3))
        return min(24, self.readers), min(192, 3 * self.readers)

    def length(self, scenario: Scenario) -> int:
        return self.chapters or scenario.chapters

    def shards(self) -> list[Shard]:
        """Of one size, and an even number of them if there are several, so that no worker idles at the end."""
        count = 1 if self.readers <= SHARD_READERS else 2 * math.ceil(self.readers / (2 * SHARD_READERS))
        everyone, size = range(self.readers), self.shard_readers or math.ceil(self.readers / count)
        return [
            Shard(scenario, everyone[start : start + size]) for scenario in self.scenarios for start in everyone[::size]
        ]

    def simulate(self, shard: Shard) -> Readers:
        draws = Draws.of(self.seed, shard.scenario.readers_of or shard.scenario.name, shard.readers)
        serial = Serial(self.story, self.length(shard.scenario), a_death=shard.scenario.needs_a_death)
        return Readers(shard.scenario.world or self.world, shard.scenario, serial, draws)

    def settings(self) -> dict[str, Any]:
        """All that the figures depend on."""
        world = self.world
        return {
            "simulated": True,
            "story": self.story.title,
            "story_digest": story_digest(self.story),
            "world": {"name": world.name, "version": world.version, "held_out": world.held_out, "digest": world.digest},
            "scenarios": {each.name: self._described(each) for each in self.scenarios},
            "reference_planner": reference.VERSION,
            "methods": list(self.methods),
            "readers": self.readers,
            "chapters": self.chapters,
            "seed": self.seed,
            "sample": self.sample,
            **({"left_out": sorted(self.left_out)} if self.left_out else {}),
            **({"shard_readers": self.shard_readers} if self.shard_readers else {}),
            **({"prompt_reader": self.reader.model} if self.reader else {}),
            **(self.family.settings() if self.family else {}),
        }

    def _described(self, scenario: Scenario) -> dict[str, Any]:
        return {
            "version": scenario.version,
            "difficulty": scenario.difficulty,
            "metrics": list(scenario.metrics),
            "chapters": self.length(scenario),
            **scenario.rates(scenario.world or self.world),
            **({"training_log": TRAINING_LOG} if scenario.trains else {}),
            **(asdict(scenario.questions) if scenario.questions else {}),
        }
