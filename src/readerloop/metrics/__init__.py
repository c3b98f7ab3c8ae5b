"""The 17 adaptation metrics, as pure functions of lists or arrays. `readerloop explain` describes each.

A value that is undefined is NaN. A composite is a float that also has `components`. Rows of unequal length, a NaN or
infinite row, and a probability outside [0, 1] raise `InputError` with the argument and the first bad index.
"""

from readerloop.metrics.encoder import (
    counterfactual_separation,
    direct_generation_diversity,
    encoder_state_score,
    feedback_credit_assignment,
    state_delta_cosine,
)
from readerloop.metrics.fidelity import behavior_fidelity, calibration_ece
from readerloop.metrics.trust import (
    behavioral_scar_rate,
    contamination_leakage,
    no_reranking_compliance,
    rollback_success,
    story_consistency,
)
from readerloop.metrics.uplift import dynamic_return, expectation_alignment, ncfu, regret_to_oracle, selectivity

__all__ = [
    "behavior_fidelity",
    "behavioral_scar_rate",
    "calibration_ece",
    "contamination_leakage",
    "counterfactual_separation",
    "direct_generation_diversity",
    "dynamic_return",
    "encoder_state_score",
    "expectation_alignment",
    "feedback_credit_assignment",
    "ncfu",
    "no_reranking_compliance",
    "regret_to_oracle",
    "rollback_success",
    "selectivity",
    "state_delta_cosine",
    "story_consistency",
]
