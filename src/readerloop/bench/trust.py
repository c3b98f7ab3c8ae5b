"""Scars and leaks, by the audit's twin replays of simulated readers' own events."""

import numpy as np

from readerloop.audit import replay_trust
from readerloop.bench.start import Start
from readerloop.blocks import FeedbackBlock, Floats
from readerloop.core.records import Feedback
from readerloop.methods.cohort import events_of
from readerloop.methods.loading import Method

_EVENTS = 6


def trust_sums(method: Method, start: Start, seed: int) -> dict[str, Floats]:
    ids = start.fresh.readers.draws.names("trust")
    histories: dict[str, list[Feedback]] = {reader: [] for reader in ids}
    for block in start.opening_feedback:
        if isinstance(block, FeedbackBlock) and not block.revocable:
            for event in events_of(block, start.layout, ids):
                histories[event.reader].append(event)
    outcomes = replay_trust(method, start.layout.story, [events[:_EVENTS] for events in histories.values()], seed)
    sums: dict[str, Floats] = {}
    for name in ("repaired", "lingering", "leaked"):
        verdicts = [getattr(outcome, name) for outcome in outcomes]
        sums[name] = np.array([bool(verdict) for verdict in verdicts], float)
        sums[f"{name} trials"] = np.array([verdict is not None for verdict in verdicts], float)
    return sums
