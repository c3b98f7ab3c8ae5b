"""Who the readers are: hidden tastes and habits, drawn once."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from readerloop.blocks import Flags, Floats, Ints, Layout
from readerloop.sim.draws import Draws
from readerloop.sim.world import World

_MOST_OFTEN = 0.95


@dataclass(frozen=True)
class Traits:
    segment: Ints
    ideal: Floats
    """Axis by reader, centred on the story's defaults."""
    context_offset: Floats
    """Context by axis by reader."""
    importance: Floats
    """Axis by reader; each reader's sum to 1."""
    linkage: Floats
    """-1 or +1: in a world where axes interact, whether the next axis makes up for this one or sharpens it."""
    cares: Flags
    """Thread by reader."""
    variety: Floats
    seconds_per_word: Floats
    harshness: Floats
    loyalty: Floats
    skims: Floats
    rates: Floats
    """With `comments` and `sarcasm`, a multiple of the scenario's rate, 1 on average."""
    comments: Floats
    sarcasm: Floats

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        return self


def draw_traits(world: World, layout: Layout, draws: Draws, devotion: float = 1) -> Traits:
    """`devotion` multiplies the chance of caring about a thread."""
    tastes, habits, axes = world.tastes, world.habits, len(layout.axes)
    segments = list(world.segments.values())
    shares = np.array([segment.share for segment in segments])
    shares /= shares.sum()
    segment = np.searchsorted(shares.cumsum(), draws.uniform("segment")[0])

    def by_segment(habit: str) -> Floats:
        return np.array([getattr(each, habit) for each in segments], np.float32)

    def lean(habit: str) -> Floats:
        drawn: Floats = by_segment(habit)[segment] + getattr(habits, f"{habit}_sd") * draws.normal(habit)[0]
        return drawn

    def multiple(habit: str) -> Floats:
        personal = np.exp(habits.log_rate_sd * draws.normal(habit)[0] - habits.log_rate_sd**2 / 2)
        drawn: Floats = by_segment(habit)[segment] / float(shares @ by_segment(habit)) * personal
        return drawn

    importance = np.exp(tastes.log_importance_sd * draws.normal("importance", count=axes))
    importance *= np.array([[tastes.weights.get(name, 1)] for name in layout.axes], np.float32)
    centre = layout.default.copy()
    for name in tastes.ideals.keys() & layout.axis_row.keys():
        centre[layout.axis_row[name]] = tastes.ideals[name]
    offsets = [draws.normal(f"offset {row}", count=axes) for row in range(len(layout.contexts))]
    log_speed = by_segment("log_speed")[segment] + habits.log_speed_sd_between * draws.normal("speed")[0]
    speed = habits.words_per_minute * np.exp(log_speed)
    return Traits(
        segment=segment,
        ideal=centre + tastes.ideal_sd * draws.normal("ideal", count=axes),
        context_offset=tastes.context_sd * np.stack(offsets),
        importance=importance / importance.sum(axis=0),
        linkage=np.sign(draws.uniform("linkage", count=axes) - 0.5),
        cares=draws.uniform("cares", count=len(layout.threads)) < devotion * tastes.cares,
        variety=tastes.variety * np.exp(tastes.log_variety_sd * draws.normal("variety")[0]),
        seconds_per_word=60 / speed,
        harshness=lean("harshness"),
        loyalty=lean("loyalty"),
        skims=lean("skims"),
        rates=multiple("rates"),
        comments=multiple("comments"),
        sarcasm=multiple("sarcasm"),
    )


def chance(rate: float, multiple: Floats) -> Floats:
    """Each reader's own chance of something that happens at `rate` on average."""
    return (rate * multiple).clip(0, _MOST_OFTEN)
