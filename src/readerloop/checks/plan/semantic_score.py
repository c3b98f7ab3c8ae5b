"""The weighted sum of M1 to M5, and all the metrics of the plan check in the order in which they are reported."""

import math

from readerloop.checks.plan import (
    canon_respect,
    constraint_satisfaction,
    emotion_alignment,
    theme_coverage,
    theme_fidelity,
)
from readerloop.checks.plan.rule import Measure
from readerloop.core.declaration import Declaration

_COMPONENTS = (
    theme_coverage.COMPONENT,
    theme_fidelity.COMPONENT,
    canon_respect.COMPONENT,
    emotion_alignment.COMPONENT,
    constraint_satisfaction.COMPONENT,
)
WEIGHTS = {each.declaration.name: each.weight for each in _COMPONENTS}
LABELS = {each.declaration.name: each.label for each in _COMPONENTS}
GLOBAL_SHARE = 0.35

_SCORE = Declaration(
    name="semantic_score",
    meaning="How well a plan matches its brief",
    formula=" + ".join(f"{weight:.2f} * {name}" for name, weight in WEIGHTS.items()),
    notes=(
        "Its n is the number of components that had something to check.",
        "It is null for a plan whose scenes are mostly empty or filler, since what says nothing breaks nothing.",
    ),
    components=tuple(WEIGHTS),
)
_CONTRIBUTION = Declaration(
    name="global_contribution",
    meaning="What the plan check adds to the score of a pipeline that also scores other things",
    formula=f"{GLOBAL_SHARE} * semantic_score",
    range=(0, GLOBAL_SHARE),
)

_DECLARATIONS = (
    *(each.declaration for each in _COMPONENTS),
    _SCORE,
    _CONTRIBUTION,
    canon_respect.VIOLATION_COUNT,
    theme_fidelity.RECALL,
)
PLAN_METRICS: dict[str, Declaration] = {declaration.name: declaration for declaration in _DECLARATIONS}
TOTALS = (_SCORE.name, _CONTRIBUTION.name)


def totals(measures: dict[str, Measure]) -> dict[str, Measure]:
    score = math.fsum(weight * measures[name].value for name, weight in WEIGHTS.items())
    n = sum(measures[name].n > 0 for name in WEIGHTS)
    reason = None if n else "nothing that the brief asks for can be checked"
    return {
        "semantic_score": Measure(score, n, reason),
        "global_contribution": Measure(GLOBAL_SHARE * score, n, reason),
    }
