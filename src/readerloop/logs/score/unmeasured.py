"""Every row that `score` reports, and why one has no value: a column, an option, or another verb."""

from readerloop.core.results import ALL
from readerloop.logs.log import Log
from readerloop.logs.score.comparisons import METRICS, Roles

_CONTINUING, _COMMENTING = ("p_continue",), ("commented", "p_comment")
_DWELLING = ("dwell_seconds", "predicted_dwell_seconds")
_COLUMNS = {
    "direct_generation_diversity": ("axis_<name>",),
    "behavior_fidelity": (*_CONTINUING, *_COMMENTING, *_DWELLING),
    "auc_continue": _CONTINUING,
    "auprc_comment": _COMMENTING,
    "norm_mae_log_dwell": _DWELLING,
    "ece_behavior": (*_CONTINUING, *_COMMENTING),
    "base_rate_fidelity": ("commented", "dwell_seconds"),
    "auc_within_reader": _CONTINUING,
    "calibration_ece": _CONTINUING,
    "brier_score": _CONTINUING,
}
_REPLAYS = "it needs replays of the method; `readerloop audit` measures it"
_HIDDEN = "it needs readers' hidden state; `readerloop bench` measures it"
_OTHER_VERBS = {
    "expectation_alignment": _HIDDEN,
    "selectivity": _HIDDEN,
    "state_delta_cosine": _HIDDEN,
    "encoder_state_score": _HIDDEN,
    "counterfactual_separation": _HIDDEN,
    "feedback_credit_assignment": _HIDDEN,
    "rollback_success": _REPLAYS,
    "behavioral_scar_rate": _REPLAYS,
    "contamination_leakage": _REPLAYS,
    "no_reranking_compliance": "it needs the method's trace; `readerloop audit` measures it",
    "story_consistency": "it needs the chapters' text; `readerloop continuity` measures it",
}
NAMES = ("dynamic_return", "retention", *METRICS, *_COLUMNS, *_OTHER_VERBS)


def why_not(metric: str, subject: str, log: Log, roles: Roles) -> str:
    if metric in _OTHER_VERBS:
        return _OTHER_VERBS[metric]
    if metric in _COLUMNS:
        absent = [column for column in _COLUMNS[metric] if not log.has(column)]
        return f"the log has no {'column' if len(absent) == 1 else 'columns'} {', '.join(absent)}"
    needed = {"--control": metric != "regret_to_oracle" and roles.control is None}
    needed["--gold"] = metric != "uplift" and roles.gold is None
    options = " and ".join(f"{option} ARM" for option, lacking in needed.items() if lacking)
    if not log.has("arm"):
        return f"the log has no column arm; it needs that, with {options}"
    if options:
        return f"it needs {options}"
    return "it compares one arm with another" if subject == ALL else "this arm is the control"
