"""The prior that the built-in methods take from a training log. The baselines use the engine's estimate too."""

import operator
from collections.abc import Sequence

from readerloop.blocks import Layout
from readerloop.core.errors import InputError
from readerloop.core.records import Feedback
from readerloop.engine.model.prior import Prior
from readerloop.engine.model.settings import EngineSettings
from readerloop.engine.model.wishes import remembered_readings
from readerloop.engine.training.crowd import Crowd
from readerloop.engine.training.fitting import train
from readerloop.methods.calls import MethodError

_latest: list[tuple[Sequence[Feedback], Layout, Prior]] = []
"""Every instance in a shard is given the same records, so they are fitted once."""


def crowd_prior(events: Sequence[Feedback], layout: Layout) -> Prior:
    for known, its_layout, prior in _latest:
        if len(known) == len(events) and all(map(operator.is_, known, events)) and its_layout == layout:
            return prior
    settings = EngineSettings()
    try:
        prior = train(Crowd.of(events, layout, remembered_readings(layout)), layout, settings).prior.arrays(
            layout, settings
        )
    except InputError as error:
        raise MethodError(f"training failed: {error.cause}", mend="Leave out --train") from None
    _latest[:] = [(events, layout, prior)]
    return prior
