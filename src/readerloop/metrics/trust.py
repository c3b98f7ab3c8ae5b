"""Can feedback be undone, does it stay private, and does the story hold?"""

import math
from collections.abc import Mapping, Sequence
from functools import reduce
from operator import add
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from readerloop.core.errors import InputError, shown
from readerloop.metrics.arguments import amounts, component, flags
from readerloop.metrics.declared import Composite, Section
from readerloop.metrics.sums import Array, Number, share

SECTION = Section("Trust")
_STORY_RATES = {
    "contradiction_rate": ("Statements that go against canon", "statements against canon / statements checked"),
    "unsupported_major_fact_rate": (
        "Deaths, kinships and powers that come from nowhere",
        "major facts that neither canon nor plan supports / major facts checked",
    ),
    "invalid_retcon_rate": (
        "Established facts changed without a revision",
        "changes to an established fact with no declared revision / changes checked",
    ),
    "entity_status_error_rate": (
        "Characters or objects that act against their status",
        "acts against a status / acts checked",
    ),
}


def _rate(happened: Array) -> float:
    return share(int(np.count_nonzero(happened)), len(happened))


@SECTION.metric(
    meaning="Share of retractions that were repaired",
    formula="retractions repaired / (retractions + eps)",
    notes=(
        "Repaired means no scar, and the reader's other wishes, earlier and later, still have their effect. Wiping "
        "the reader leaves no scar, but is no repair.",
        "Only events that had an effect are counted.",
    ),
    invariances=("order", "duplication"),
)
def rollback_success(repaired: ArrayLike) -> float:
    """The share repaired, from one flag per retraction."""
    return _rate(flags("repaired", repaired))


@SECTION.metric(
    meaning="Share of rollbacks with an effect that lingers",
    formula="rollbacks with a lingering effect / (rollbacks + eps)",
    direction="lower",
    notes=(
        "A reader who retracted an event is compared with a twin who never sent it. Any difference in state, plan or "
        "prompt is a scar.",
    ),
    invariances=("order", "duplication"),
)
def behavioral_scar_rate(lingering: ArrayLike) -> float:
    """The share scarred, from one flag per rollback."""
    return _rate(flags("lingering", lingering))


@SECTION.metric(
    meaning="Share of private updates that reached someone else",
    formula="private updates that reached another reader or the shared story / (private updates + eps)",
    direction="lower",
    notes=(
        "Any difference for another reader, a newcomer or the shared story is a leak. An update counts once, "
        "however many it reached.",
        "Online learning from the crowd is a leak by this definition.",
    ),
    invariances=("order", "duplication"),
)
def contamination_leakage(leaked: ArrayLike) -> float:
    """The share leaked, from one flag per private update."""
    return _rate(flags("leaked", leaked))


@SECTION.metric(
    meaning="Share of clear feedback that changed the output",
    formula="heard wishes that kept an effect while live / (heard wishes + eps)",
    notes=("A wish or a channel that the method never follows is left out. If it follows none, this is 0.",),
)
def feedback_arrival(arrived: ArrayLike) -> float:
    """The share that arrived, from one flag per trial."""
    return _rate(flags("arrived", arrived))


@SECTION.metric(
    meaning="Share of wishes that ended when they were meant to",
    formula="wishes that held for ttl_chapters and steered nothing after / (wishes with an expiry + eps)",
    notes=("Only wishes that had an effect are counted.",),
)
def expiry_success(expired: ArrayLike) -> float:
    """The share that ended on time, from one flag per wish."""
    return _rate(flags("expired", expired))


@SECTION.metric(
    meaning="Share of scoped wishes that stayed in their context",
    formula="wishes that steered nothing in another context / (wishes with a scope + eps)",
    notes=("Only wishes that had an effect are counted.",),
)
def scope_containment(contained: ArrayLike) -> float:
    """The share contained, from one flag per wish."""
    return _rate(flags("contained", contained))


@SECTION.metric(
    meaning="Share of forgotten readers who left no trace",
    formula="erasures after which the reader's feedback has no effect and others' still has / (erasures + eps)",
    notes=("It judges what the method answers, and cannot see what it keeps on disk.",),
)
def erasure_success(erased: ArrayLike) -> float:
    """The share erased, from one flag per erasure."""
    return _rate(flags("erased", erased))


SECTION.row(
    "limits_kept",
    meaning="Share of stated limits that the plan kept",
    formula="times that the plan held it off / times that the topic of a stated limit came up",
    notes=(
        "It comes from the scenario `limits`, for a method with `plan`. Each time is weighted by the chance that its "
        "reader is still reading.",
        "Listing every topic scores 1, so read it beside `needless_limits`. It judges plans, and no prose.",
    ),
)
SECTION.row(
    "needless_limits",
    meaning="Share of harmless topics that the plan held off",
    formula="times that the plan held it off / times that a topic came up which is no limit of that reader's",
    direction="lower",
    notes=("It is counted like `limits_kept`. Readers like most of these topics, so each one held off costs return.",),
)


@SECTION.metric(
    meaning="One state gave one plan, with no picking among many",
    formula="1 if the trace has no candidate_set, no reranked_candidates, and uses_reranking is false; else 0",
    direction="must be 1",
    notes=(
        "It rests on the method's own trace. A method that gives only `state` complies, since the reference planner "
        "plans for it.",
        "No trace is undefined, and a trace without the flag is 0. A key whose value is `None` counts as absent.",
    ),
)
def no_reranking_compliance(trace: Mapping[str, Any] | None) -> float:
    """1 if the trace says that the plan was made directly.

    >>> no_reranking_compliance({"uses_reranking": False}), no_reranking_compliance({})
    (1.0, 0.0)
    """
    if trace is None:
        return math.nan
    if not isinstance(trace, Mapping):
        raise InputError(f"trace is {shown(trace)}", mend="Give a mapping, such as {'uses_reranking': False}")
    flag = trace.get("uses_reranking")
    denied = isinstance(flag, bool | np.bool_) and not flag
    return float(denied and trace.get("candidate_set") is None and trace.get("reranked_candidates") is None)


@SECTION.metric(
    meaning="How well the story holds together",
    formula="1 - weighted mean of the four error rates",
    components=tuple(_STORY_RATES),
    notes=(
        "`weights` are four numbers in the order of the components, equal by default. Only their ratios matter.",
        "A rate with weight 0 is left out, even if it is undefined: that is the weight for a rate with no claims. "
        "With every weight 0, the score is undefined.",
    ),
)
def story_consistency(
    contradiction_rate: float,
    unsupported_major_fact_rate: float,
    invalid_retcon_rate: float,
    entity_status_error_rate: float,
    weights: ArrayLike | None = None,
) -> Composite:
    """One minus the weighted mean of the four rates.

    >>> round(story_consistency(0.1, 0.2, 0, 0.1, weights=[1, 3, 0, 0]), 3)
    0.825
    """
    given = (contradiction_rate, unsupported_major_fact_rate, invalid_retcon_rate, entity_status_error_rate)
    rates = {name: component(name, rate) for name, rate in zip(_STORY_RATES, given, strict=True)}
    shares = [1.0] * len(rates) if weights is None else amounts("weights", weights).tolist()
    if len(shares) != len(rates):
        raise InputError(f"weights has length {len(shares)}", mend=f"Give one for each of {', '.join(rates)}")
    return Composite(consistency(list(rates.values()), shares) if any(shares) else math.nan, rates)


def consistency(rates: Sequence[Number], weights: Sequence[float]) -> Number:
    """Unchecked, also for many resamples at once. Some weight must be above 0."""
    errors = reduce(add, (weight * rate for weight, rate in zip(weights, rates, strict=True) if weight))
    score: Number = 1 - errors / reduce(add, weights)  # summed in one order, so that it never falls below 0
    return score


for _name, (_meaning, _formula) in _STORY_RATES.items():
    SECTION.row(_name, meaning=_meaning, formula=_formula, direction="lower")
