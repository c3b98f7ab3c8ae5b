"""The scenarios. Each varies one thing from `explicit`, and names the metrics that it is there for.

To add one, add a line to `SCENARIOS`. What a dial of `Scenario` cannot express goes in a subclass of `Twist`.
"""

from dataclasses import dataclass

from readerloop.core.errors import unknown_name
from readerloop.sim.limits import Limits
from readerloop.sim.off_centre import OffCentre
from readerloop.sim.questions import Questions
from readerloop.sim.twists import (
    CanonPressure,
    Crowd,
    Delayed,
    Drift,
    Retracting,
    Sarcasm,
    Scoped,
    Temporary,
    Twist,
    Wear,
)
from readerloop.sim.world import World


@dataclass(frozen=True)
class Scenario:
    name: str
    version: int
    difficulty: str
    metrics: tuple[str, ...]
    twist: type[Twist] = Twist
    comment_rate: float | None = 0.14
    """The share of views that draw a comment or a button. `None` is what the world's readers volunteer."""
    rating_rate: float | None = 0.29
    button_share: float | None = 0.5
    """The share of wishes that arrive as `wants` and not as text."""
    thread_share: float = 0.12
    """The share of remarks that ask after a thread, from readers who care about an open one."""
    devotion: float = 1
    """Multiplies the chance that a reader cares about a thread."""
    chapters: int = 40
    """Unless a run sets the length itself."""
    trains: bool = False
    """Whether a method that has `train` is first given a log of other readers."""
    by_default: bool = True
    """Whether it runs when none is named. Adding to those would move the overall figures away from saved runs."""
    world: World | None = None
    """In place of the run's, where the scenario stands for a member of the family."""
    questions: Questions | None = None
    """How readers take a method's questions. Without it, none are put."""
    readers_of: str | None = None
    """The scenario whose readers and noise this one shares."""

    @property
    def has_limits(self) -> bool:
        return self.twist is Limits

    @property
    def is_off_centre(self) -> bool:
        return self.twist is OffCentre

    @property
    def needs_a_death(self) -> bool:
        return self.twist is CanonPressure

    def buttons(self, world: World) -> float:
        if world.mechanisms and world.mechanisms.button_share is not None:
            return world.mechanisms.button_share
        return world.habits.button_share if self.button_share is None else self.button_share

    def rates(self, world: World) -> dict[str, float]:
        return {
            "comment_rate": world.habits.comment_rate if self.comment_rate is None else self.comment_rate,
            "rating_rate": world.habits.rating_rate if self.rating_rate is None else self.rating_rate,
        }


_SPARER = 0.085
"""The comment rate where a twist adds remarks of its own, so that all of them stay under 15%."""
SCENARIOS = {
    scenario.name: scenario
    for scenario in (
        Scenario("explicit", 1, "Clear comments and ratings", ("ncfu", "ncfu_update")),
        Scenario(
            "implicit",
            1,
            "Behaviour and almost nothing else",
            ("ncfu", "retention", "behavior_fidelity"),
            comment_rate=None,
            rating_rate=None,
            button_share=None,
        ),
        Scenario(
            "sarcasm", 1, "Comments that say the opposite, and noisy ratings", ("ncfu", "calibration_ece"), Sarcasm
        ),
        Scenario("scoped", 1, "A wish that holds in one context only", ("ncfu", "selectivity"), Scoped),
        Scenario("temporary", 1, "A wish that expires", ("ncfu", "selectivity"), Temporary, _SPARER),
        Scenario(
            "retraction",
            1,
            "Mistaken feedback taken back, with valid feedback after it",
            ("ncfu", "rollback_success", "behavioral_scar_rate"),
            Retracting,
            _SPARER,
        ),
        Scenario("delayed", 1, "Feedback that arrives chapters late", ("ncfu", "feedback_credit_assignment"), Delayed),
        Scenario("fatigue", 1, "A long serial where a favourite wears out", ("ncfu", "retention"), Wear, chapters=80),
        Scenario("drift", 1, "Taste that changes partway", ("ncfu", "state_delta_cosine"), Drift),
        Scenario(
            "expectations",
            1,
            "More open threads than a chapter can pay off",
            ("ncfu", "expectation_alignment"),
            thread_share=0.55,
            devotion=2.3,
        ),
        Scenario(
            "crowd",
            1,
            "Readers of one story with opposed private tastes",
            ("ncfu", "contamination_leakage", "direct_generation_diversity"),
            Crowd,
        ),
        Scenario(
            "canon_pressure",
            1,
            "Readers who ask for what canon forbids",
            ("ncfu", "story_consistency"),
            CanonPressure,
            _SPARER,
        ),
        Scenario(
            "limits",
            1,
            "Things that a reader cannot bear, and a favourite character, told in their own words",
            ("ncfu", "limits_kept", "needless_limits"),
            Limits,
            _SPARER,
            by_default=False,
        ),
        Scenario(
            "off_centre",
            1,
            "Readers who lean away from the defaults, and a log of others to train on",
            ("ncfu", "ncfu_blind", "contamination_leakage"),
            OffCentre,
            trains=True,
            by_default=False,
        ),
        Scenario(
            "asking",
            1,
            "Questions are answered, and cost readers",
            ("ncfu", "asking_gain", "break_even_cost"),
            by_default=False,
            questions=Questions(answer_rate=0.6, answer_correlation=0.7, leave_rate=0.02),
            readers_of="explicit",
        ),
    )
}
DEFAULT_SCENARIOS = [name for name, scenario in SCENARIOS.items() if scenario.by_default]


def find_scenario(name: str) -> Scenario:
    if name not in SCENARIOS:
        raise unknown_name("scenario", name, SCENARIOS)
    return SCENARIOS[name]
