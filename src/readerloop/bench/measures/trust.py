"""Scars and leaks, by the audit's twin replays of simulated readers' own events."""

from dataclasses import replace

import numpy as np

from readerloop.audit.trust import replay_trust
from readerloop.bench.measures import Measurement, Probe, Row
from readerloop.bench.summary import Sample
from readerloop.blocks import FeedbackBlock, Floats
from readerloop.core.records import Feedback
from readerloop.methods.cohort import events_of
from readerloop.metrics.intervals import Estimate

_EVENTS = 6


def _probe(probe: Probe) -> dict[str, Floats]:
    method, arms, seed = probe.in_records, probe.sample, probe.arms.experiment.seed
    ids = arms.shard.ids(arms.fresh.readers.draws, "trust")
    histories: dict[str, list[Feedback]] = {reader: [] for reader in ids}
    for block in arms.opening_feedback:
        if isinstance(block, FeedbackBlock) and not block.revocable:
            for event in events_of(block, arms.layout, ids):
                histories[event.reader].append(event)
    outcomes = replay_trust(method, arms.layout.story, [events[:_EVENTS] for events in histories.values()], seed)
    sums: dict[str, Floats] = {}
    for name in ("repaired", "lingering", "leaked"):
        verdicts = [getattr(outcome, name) for outcome in outcomes]
        sums[name] = np.array([bool(verdict) for verdict in verdicts], float)
        sums[f"{name} trials"] = np.array([verdict is not None for verdict in verdicts], float)
    return sums


def _estimates(sample: Sample, subject: str) -> Row:
    def share(outcome: str) -> Estimate:
        rate = sample.rate(subject, outcome, f"{outcome} trials", "no planted wish had a clear effect", "sampled")
        return replace(rate, trials=True)

    return {
        "rollback_success": share("repaired"),
        "behavioral_scar_rate": share("lingering"),
        "contamination_leakage": share("leaked"),
    }


MEASUREMENT = Measurement(order=50, probe=_probe, estimates=_estimates, on_leaderboard=lambda _: True)
