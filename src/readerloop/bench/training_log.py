"""The log that a method's `train` is given: other readers of the same scenario, under a policy that explores.

It depends on the seed, the world and the scenario, and not on the method or the size of the run.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial

import numpy as np

from readerloop.bench.experiment import TRAINING_LOG, Experiment, Shard
from readerloop.blocks import FeedbackBlock, PlanBlock, absent, fill_threads
from readerloop.core.records import THREADS_PER_PLAN, Feedback
from readerloop.methods.cohort import event_id, events_of
from readerloop.methods.loading import Method
from readerloop.sim.readers import Readers
from readerloop.sim.scenarios import Scenario

READERS, CHAPTERS = TRAINING_LOG["readers"], TRAINING_LOG["chapters"]
_FIRST_READER = 1 << 40
"""Far past the number of any reader who is scored."""
_EXPLORING = 0.15
_RUN = 5
"""In each run of this many chapters, a reader gets either new levels every time or the same ones throughout."""


def with_training(method: Method, experiment: Experiment, scenario: Scenario) -> Method:
    """The method, each of whose instances is trained if the scenario has a log."""
    return replace(method, training=log_when_needed(experiment, scenario))


def log_when_needed(experiment: Experiment, scenario: Scenario) -> Callable[[], tuple[Feedback, ...]] | None:
    return cache(partial(training_log, experiment, scenario)) if scenario.trains else None


def training_log(experiment: Experiment, scenario: Scenario) -> tuple[Feedback, ...]:
    """In the order of arrival. Readers quit as drawn, and what they took back is gone."""
    shard = Shard(scenario, range(_FIRST_READER, _FIRST_READER + READERS))
    readers = replace(experiment, chapters=CHAPTERS).simulate(shard)
    layout, ids = readers.serial.layout, readers.draws.names("train")
    events: dict[str, Feedback] = {}
    for block in readers.twist.preface():
        if isinstance(block, FeedbackBlock):
            events |= {event.event_id: event for event in events_of(block, layout, ids)}
    reading = np.ones(READERS, np.bool_)
    for plan in _exploring(readers):
        reaction = readers.read(plan)
        for each in reaction.deliveries:
            if isinstance(each, FeedbackBlock):
                continued = np.where(each.continued == 1, reaction.continued, each.continued)
                sent = replace(each, present=each.present & reading, continued=continued)
                events |= {event.event_id: event for event in events_of(sent, layout, ids)}
            else:
                for column in np.flatnonzero(each.readers).tolist():
                    events.pop(event_id(ids[column], each.label), None)
        reading = reading & reaction.continued
    return tuple(events.values())


def _exploring(readers: Readers) -> Iterator[PlanBlock]:
    """Levels are drawn about the defaults, whatever readers say."""
    layout, draws = readers.serial.layout, readers.draws
    axes = layout.defaults(READERS)
    for chapter in range(1, CHAPTERS + 1):
        fresh = layout.allowed(layout.default + _EXPLORING * draws.normal("logged levels", chapter, len(layout.axes)))
        held = (draws.uniform("logged run", (chapter - 1) // _RUN)[0] < 0.5) & (chapter > 1)
        axes = np.where(held, axes, fresh)
        yield PlanBlock(axes, fill_threads(absent((THREADS_PER_PLAN, READERS)), layout.threads_in_turn(chapter)))
