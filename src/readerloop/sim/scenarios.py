"""The scenarios. Each varies one thing from `explicit`, and names the metrics that it is there for.

To add one, add a line to `SCENARIOS`. What a dial of `Scenario` cannot express goes in a subclass of `Twist`.
"""

from dataclasses import dataclass

from readerloop.records.errors import unknown_name
from readerloop.sim.twist import Twist
from readerloop.sim.world import World


@dataclass(frozen=True)
class Scenario:
    name: str
    version: int
    difficulty: str
    metrics: tuple[str, ...]
    comment_rate: float | None = 0.14
    """The share of views that draw a comment or a button. `None` is what the world's readers volunteer."""
    rating_rate: float | None = 0.29
    button_share: float = 0.5
    """The share of wishes that arrive as `wants` and not as text."""
    thread_share: float = 0.12
    """The share of remarks that ask after a thread, from readers who care about an open one."""
    twist: type[Twist] = Twist

    def rates(self, world: World) -> dict[str, float]:
        return {
            "comment_rate": world.habits.comment_rate if self.comment_rate is None else self.comment_rate,
            "rating_rate": world.habits.rating_rate if self.rating_rate is None else self.rating_rate,
        }


SCENARIOS = {
    scenario.name: scenario
    for scenario in (
        Scenario("explicit", 1, "Clear comments and ratings", ("ncfu", "ncfu_update")),
        Scenario(
            "implicit",
            1,
            "Behaviour and almost nothing else",
            ("ncfu", "retention"),
            comment_rate=None,
            rating_rate=None,
            button_share=0,
        ),
    )
}


def find_scenario(name: str) -> Scenario:
    if name not in SCENARIOS:
        raise unknown_name("scenario", name, SCENARIOS)
    return SCENARIOS[name]
