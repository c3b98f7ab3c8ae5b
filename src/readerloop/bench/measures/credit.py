"""Credit: two culprit wishes are planted among decoys as loud, and later `explain` is asked why the plan moved."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from readerloop.bench.arms import plan_for
from readerloop.bench.measures import Measurement, Probe, Row
from readerloop.bench.scale import LEAST_SCALE, false_state_scale
from readerloop.bench.summary import Sample
from readerloop.blocks import FeedbackBlock, Floats, Ints, Withdrawal
from readerloop.core.records import Credit
from readerloop.methods.cohort import RecordCohort, event_id
from readerloop.metrics import encoder
from readerloop.metrics.intervals import Estimate, combined
from readerloop.metrics.ranking import ndcg, top_k_f1
from readerloop.sim.readers import Readers
from readerloop.sim.remarks import Remarks, voice

_CULPRIT, _ACCOMPLICE, _EXPIRED, _RETRACTED, _ELSEWHERE, _PRAISE = _ROLES = range(6)
_ASKED_AT, _CONTEXT, _LOUD = 10, 0, 0.4
_LEAST_MOVE = LEAST_SCALE * _LOUD / 2
"""Of a plan, on the axis that moves most. A planner may well go only half of the way."""
_MOMENTS = ("x", "y", "xx", "yy", "xy")
_COMPONENTS = encoder.SECTION.declarations["feedback_credit_assignment"].components


def _probe(probe: Probe) -> dict[str, Floats]:
    """The method's explanations, and under `exact` those of an explainer that leaves each event out in turn."""
    if "explain" not in probe.members:
        return {}
    method, arms = probe.in_records, probe.sample
    readers, layout = arms.fresh.readers, arms.layout
    roles, axes, events = _plant(readers)

    def replay(left_out: list[int]) -> tuple[RecordCohort, Floats, list[Credit]]:
        learner = arms.instance(method, "credit")
        assert isinstance(learner, RecordCohort)
        for place, event in enumerate(events):
            if place not in left_out:
                learner.take(event)
                learner.take(Withdrawal(event.label, roles[place] == _RETRACTED))
        plan = plan_for(learner, layout, _ASKED_AT, _CONTEXT).axes
        credits = [] if left_out else learner.replies(learner.method.explain, _ASKED_AT, _CONTEXT)
        learner.clear()
        return learner, plan, credits

    without = [replay([place])[1] for place in _ROLES]
    unmoved = replay(list(_ROLES))[1]
    learner, plan, credits = replay([])
    relevance = np.array([np.abs(plan - each).mean(axis=0) for each in without])
    gain = np.array([np.abs(readers.worth(plan) - readers.worth(each)) for each in without])

    rows = []
    for column, (reader, credit) in enumerate(zip(learner.readers, credits, strict=True)):
        ids = [event_id(reader, event.label) for event in events]
        guilty = np.flatnonzero(roles[:, column] <= _ACCOMPLICE)
        case = ids, [ids[place] for place in guilty], {layout.axes[axis] for axis in axes[guilty, column]}
        moved = dict(zip(layout.axes, (plan - unmoved)[:, column].tolist(), strict=True))
        exact = dict(zip(ids, relevance[:, column].tolist(), strict=True))
        truth = relevance[:, column], gain[:, column]
        own = _scores(credit.events or {}, credit.fields or {}, *case, *truth)
        rows.append(own | {f"exact {name}": score for name, score in _scores(exact, moved, *case, *truth).items()})
    move = np.abs(plan - unmoved).max(axis=0)
    return {name: np.array([row[name] for row in rows]) for name in rows[0]} | {"move": move, "moved": np.sign(move)}


def _scores(
    events: Mapping[str, float],
    fields: Mapping[str, float],
    ids: list[str],
    culprits: list[str],
    axes: set[str],
    relevance: Floats,
    gain: Floats,
) -> dict[str, float]:
    weights = np.abs([events.get(each, 0) for each in ids])
    x, y = weights / (weights.max() or 1), gain  # each explanation has a scale of its own
    moved = bool(relevance.any())
    return {
        "explained": 1,
        "event f1": top_k_f1(events, culprits),
        "field f1": top_k_f1(fields, axes),
        "ranked": moved,
        "ndcg": ndcg(relevance, weights) if moved else 0,
        **{name: float(values.mean()) for name, values in zip(_MOMENTS, (x, y, x * x, y * y, x * y), strict=True)},
    }


def _plant(readers: Readers) -> tuple[Ints, Ints, list[FeedbackBlock]]:
    """Place by reader, each event's role and axis; and the events, one a chapter, in an order of each reader's own."""
    layout, everyone = readers.serial.layout, np.arange(len(readers))
    usual = layout.defaults(len(readers))
    gaps = readers.truth().preferences - usual
    worst_first = np.argsort(-readers.who.importance * gaps * gaps, axis=0, kind="stable")
    roles = np.argsort(readers.draws.uniform("roles", count=len(_ROLES)), axis=0, kind="stable")
    axes = worst_first[roles % len(layout.axes), everyone]
    events = []
    for place, (role, axis) in enumerate(zip(roles, axes, strict=True)):
        remarks = Remarks.of(
            everyone, axis, np.copysign(_LOUD, gaps[axis, everyone]), readers.draws, f"planted {place}"
        )
        remarks.voiced[0], remarks.content[:] = role != _PRAISE, role == _PRAISE
        several = len(layout.contexts) > 1
        remarks.ttl_chapters[(role == _EXPIRED) | ((role == _ELSEWHERE) & (not several))] = 2
        remarks.scope[(role == _ELSEWHERE) & several] = _CONTEXT + 1
        events.append(FeedbackBlock.blank(f"n{place + 1}", place + 1, _CONTEXT, usual))
        voice(remarks, readers.serial.phrases, events[-1])
    return roles, axes, events


def _false_scale(sample: Sample, subject: str) -> str | None:
    """Credit is blind to how far the plan moved. The state tells that best, since every reader's is seen."""
    if sample.has(subject, "states"):
        return false_state_scale(sample, subject)
    move = sample.whole.rate(subject, "move", "moved", "", "sampled")
    return "strong wishes hardly move the plan, so there is nothing to explain" if move.value < _LEAST_MOVE else None


def _estimates(sample: Sample, subject: str) -> Row:
    def parts(prefix: str) -> list[Estimate]:
        def mean(quantity: str, per: str = "explained") -> Estimate:
            lacking = "no event moved the plan" if sample.has(subject, per) else "the method has no explain"
            return sample.rate(subject, prefix + quantity, prefix + per, lacking, "sampled")

        correlation = combined(encoder.pearson, *map(mean, _MOMENTS))
        correlation = replace(correlation, reason=correlation.reason or "credit or reward did not vary")
        return [mean("event f1"), mean("field f1"), mean("ndcg", "ranked"), correlation]

    own, exact = parts(""), parts("exact ")
    row = {
        "feedback_credit_assignment": combined(encoder.credit_score, *own),
        **dict(zip(_COMPONENTS, own, strict=True)),
        "leave_one_out_credit": combined(encoder.credit_score, *exact),
    }
    false_scale = _false_scale(sample, subject)
    return {metric: estimate.withheld(false_scale) for metric, estimate in row.items()}


MEASUREMENT = Measurement(order=70, probe=_probe, estimates=_estimates)
