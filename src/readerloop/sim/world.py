"""A world: every parameter of the simulated readers, kept as a versioned JSON file."""

from hashlib import sha256
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, ValidationError, field_validator

from readerloop.core.errors import InputError, shown, unknown_name
from readerloop.core.files import read_document, write_atomic
from readerloop.core.records import Record, Unit, input_error
from readerloop.core.results import ALL
from readerloop.sim.response import Response

FORMAT_VERSION = 1
DEFAULT_WORLD = "distance"
FAMILY_PREFIX = "family:"
_SHIPPED = Path(__file__).with_name("worlds")

Logit = Annotated[float, Field(ge=-30, le=30)]
Spread = Annotated[float, Field(ge=0, le=10)]
Positive = Annotated[float, Field(gt=0, le=100_000)]
Weights = dict[str, float]
"""By the name of a term."""


class Segment(Record):
    """A kind of reader. `rates`, `comments` and `sarcasm` are relative to other segments; the rest add to a logit."""

    share: Positive
    rates: Positive = 1
    comments: Positive = 1
    sarcasm: Positive = 1
    harshness: Logit = 0
    loyalty: Logit = 0
    skims: Logit = 0
    log_speed: Logit = 0


class TasteParameters(Record):
    ideal_sd: Spread
    context_sd: Spread
    log_importance_sd: Spread
    cares: Unit
    """The chance that a reader cares about any one thread."""
    variety: Positive
    """The median change between chapters, per axis, that a reader needs to feel no sameness."""
    log_variety_sd: Spread
    ideals: dict[str, Unit] = Field(default_factory=dict)
    """Where readers centre on these axes. On the others they centre on the story's default."""
    weights: dict[str, Positive] = Field(default_factory=dict)
    """How much these axes matter, where the others matter 1."""


class HabitParameters(Record):
    words_per_minute: Positive
    log_speed_sd_between: Spread
    log_speed_sd_within: Spread
    skim_time: Positive
    """A skim's median time, as a share of a full read's."""
    swipe_time: Positive
    log_skim_time_sd: Spread
    harshness_sd: Spread
    """With the next two, how that logit varies within a segment."""
    loyalty_sd: Spread
    skims_sd: Spread
    log_rate_sd: Spread
    rating_rate: Unit
    """With `comment_rate`, what readers volunteer when the app does not ask."""
    comment_rate: Unit
    button_share: Unit = 0
    """The share of volunteered wishes that arrive as buttons."""
    perception_sd: Spread
    """The error with which a reader judges a gap before remarking on it."""
    notices: Spread
    """The smallest gap that draws a wish."""


class Enjoyment(Record):
    """Enjoyment is a logit: `best`, less `miss` and `fatigue` times those quantities, plus `payoff` per thread."""

    best: Logit
    miss: Logit
    fatigue: Logit
    payoff: Logit
    chapter_sd: Spread
    mood_sd: Spread


class Link(Record):
    """The logit of a behaviour: `base` plus `slope` times enjoyment."""

    base: Logit
    slope: Logit


class Staying(Link):
    trust: Logit
    satisfaction: Logit
    newcomer: Logit
    """Taken off at chapter 1, and divided by the chapter to the power `settling` later."""
    settling: Spread
    by_chapter: Annotated[tuple[Logit, ...], Field(min_length=1, max_length=2000)] = (0,)
    """Added at chapters 1, 2 and so on. The last holds for the rest."""

    def at(self, chapter: int) -> float:
        """What the place in the serial adds to the logit."""
        return float(self.by_chapter[min(chapter, len(self.by_chapter)) - 1] - self.newcomer / chapter**self.settling)


class Behaviour(Record):
    stars: tuple[Logit, Logit, Logit, Logit]
    """The logits of giving more than 1, 2, 3 and 4 stars at enjoyment 0."""
    stars_slope: Logit
    stay: Staying
    skim: Link
    swipe: Link
    """Given a skim."""
    reread: Link

    @field_validator("stars")
    @classmethod
    def _falling(cls, stars: tuple[float, ...]) -> tuple[float, ...]:
        if list(stars) != sorted(stars, reverse=True):
            raise ValueError("The four logits should fall")
        return stars


class Dynamics(Record):
    """Each `*_rate` is the share of the way that a quantity moves in one chapter."""

    memory_rate: Unit
    fatigue_rate: Unit
    satisfaction_rate: Unit
    forgiving_rate: Unit
    request_trust: Unit
    """Trust lost by an ignored request, and gained by one that was met."""
    promise_trust: Unit
    """Trust lost for each chapter that leaves an awaited thread unpaid, and gained by paying it."""


class Lurching(Record):
    """Variety annoys: a chapter that is far from the one before it gives a jolt, from 0 to 1."""

    cost: Spread
    """The enjoyment that a full jolt takes."""
    tolerance: Positive
    """The change, per axis, that gives the median reader a jolt of 0.39. Those who need more variety bear more."""


class Mechanisms(Record):
    """Other ways for readers to work. Each is off unless it is given."""

    lurching: Lurching | None = None
    speaks_of: Literal["weighted", "worst", "any", "pet"] = "weighted"
    """An axis drawn by its weighted squared gap, the one furthest off, any that is noticed, or the most important."""
    venting: Spread = 0
    """How much more readers speak when they are unhappy, as a slope on enjoyment."""
    button_share: Unit | None = None
    """The share of wishes that arrive as buttons, in place of the scenario's."""
    variety_remarks: Unit = 0
    """The share of remarks that say so, from a reader who is wholly tired of sameness or wholly jolted."""
    relative_stars: Unit = 0
    """The share of their recent enjoyment that readers take for granted when they give stars."""
    dwell_slope: Annotated[float, Field(ge=-1, le=1)] = 0
    """What enjoyment adds to log dwell, apart from skimming."""


class EncoderWeights(Record):
    """What ties a fitted world to logged rows. Its rates, segments and retention curve are not repeated here."""

    chapters: int
    """How far the world's own rates were matched to the log."""
    returning: bool
    """Whether readers come back after a row on which they did not continue."""
    levels: dict[str, list[str]]
    """For each column of categories, those with a weight of their own."""
    knots: dict[str, list[float]]
    """For each column of numbers, where its effect may bend."""
    conditions: dict[str, Weights]
    """For each signal, what a row's own columns add to the world's rate."""
    spreads: dict[str, Weights]
    """For each signal, its variance between items, and between other groups of rows."""
    forecasts: dict[str, Weights]
    """For each predicted outcome, what the conditions and the reader's state add to the world's rate."""
    dwell_spreads: list[float]
    """The SD of log dwell in a swipe, a skim and a read."""


class World(Record):
    format_version: Literal[1]
    name: str
    version: int
    held_out: bool = False
    """True for a world that no shipped method was tuned on."""
    response: Response
    segments: Annotated[dict[str, Segment], Field(min_length=1, max_length=64)]
    tastes: TasteParameters
    habits: HabitParameters
    enjoyment: Enjoyment
    behaviour: Behaviour
    dynamics: Dynamics
    mechanisms: Mechanisms | None = Field(default=None, exclude_if=lambda given: given is None)
    """Not written where there are none, so that such a world has one digest in every release."""
    encoder: EncoderWeights | None = None
    """Only in a fitted world, and not used to simulate."""

    @field_validator("segments")
    @classmethod
    def _in_order(cls, segments: dict[str, Segment]) -> dict[str, Segment]:
        if ALL in segments:
            raise ValueError(f"No segment may be named {ALL!r}")
        return dict(sorted(segments.items()))  # so that the order of a file's keys changes no draw

    @property
    def digest(self) -> str:
        """Tells apart two worlds of one name and version."""
        return sha256(self.model_dump_json().encode()).hexdigest()[:16]


def shipped_worlds() -> list[str]:
    return sorted(path.stem for path in _SHIPPED.glob("*.json"))


def save_world(world: World, path: Path) -> None:
    write_atomic(path, world.model_dump_json(indent=1) + "\n")


def load_world(name: str = DEFAULT_WORLD) -> World:
    """A shipped world or a member of the family by its name, or a world file by its path."""
    if name.startswith(FAMILY_PREFIX):
        from readerloop.sim.family import find_member  # members are built on the shipped worlds

        return find_member(name).world
    if name in shipped_worlds():
        name = str(_SHIPPED / f"{name}.json")
    elif not Path(name).suffix and not Path(name).exists():
        raise unknown_name("world", name, shipped_worlds())
    document = read_document(name)
    version = document.data.get("format_version") if isinstance(document.data, dict) else None
    if version is None:
        mend = f"Name a file that `readerloop fit` wrote, or one of {', '.join(shipped_worlds())}"
        raise InputError("it has no format_version, so it is not a world", path=name, mend=mend)
    if version != FORMAT_VERSION:
        newer = isinstance(version, int) and version > FORMAT_VERSION
        mend = "Upgrade readerloop" if newer else f"Write it as the number {FORMAT_VERSION}"
        line = document.line_of("format_version")
        raise InputError(f"format_version is {shown(version)}", path=name, line=line, mend=mend)
    try:
        return World.model_validate(document.data)
    except ValidationError as error:
        raise input_error(error, "world", World.model_fields, document) from None
