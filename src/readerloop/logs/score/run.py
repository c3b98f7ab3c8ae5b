"""From a log to the result of `score`: every row that it reports, and why one has no value."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from readerloop.bench.gates import Requirement
from readerloop.core.errors import InputError
from readerloop.core.results import ALL, Figure, Result
from readerloop.engine.stores.contract import HOLDOUT
from readerloop.logs.log import Trial, ViewLog
from readerloop.logs.score.charts import charts
from readerloop.logs.score.diagnostics import diagnostics
from readerloop.logs.score.diversity import diversity
from readerloop.logs.score.horizon import Horizon
from readerloop.logs.score.population import Figures, Population
from readerloop.logs.score.predictions import predictions
from readerloop.logs.score.returns import returns
from readerloop.logs.score.too_early import without_early_figures
from readerloop.logs.score.trial import trial_findings, verdict_size, why_no_uplift
from readerloop.logs.score.uplift import METRICS, Roles, comparisons
from readerloop.logs.survival.quits import without_empty_continued
from readerloop.metrics.intervals import Estimate

_THREADS = 2
"""Each holds copies of a few columns, so more would cost memory."""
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


def requirements(texts: Iterable[str]) -> list[Requirement]:
    """Apart from `score_log`, so that a slip is refused before a long log is read."""
    return [Requirement.parse(text, NAMES) for text in texts]


def score_log(
    log: ViewLog,
    *,
    control: str | None = None,
    gold: str | None = None,
    chapters: int | None = None,
    require: Sequence[Requirement] = (),
    effect: float | None = None,
) -> Result:
    """A store's control is its holdout, unless another is named. `effect` is the uplift that a verdict is to find."""
    if log.trial is None and effect is not None:
        raise InputError("--effect plans the holdout of a store, and this is a log", path=log.path, mend="Leave it out")
    if log.trial and control in (None, HOLDOUT):
        control = None if why_no_uplift(log.trial) else HOLDOUT
    if log.rows.is_empty():
        raise InputError("it has no rows", path=log.path, mend="Give a log with one row for each view")
    log = without_empty_continued(log)
    population, roles = Population(log), Roles(control, gold)
    roles.check(population)
    horizon = Horizon(population, chapters)
    with ThreadPoolExecutor(_THREADS) as pool:
        curves = pool.submit(charts, population, horizon)
        earned, varied = (pool.submit(measure, population, horizon) for measure in (returns, diversity))
        measured = predictions(population, pool) | earned.result() | varied.result()
    if log.trial:
        measured = without_early_figures(population, horizon, log.trial, measured)
    figures = list(_figures(population, measured, roles))
    gated = roles.gated(population.arm.names)
    findings = [
        *log.findings,
        *diagnostics(population, horizon),
        *(failure for requirement in require for failure in requirement.failures(gated, figures)),
    ]
    settings = {
        "path": log.path,
        "log": log.provenance,
        "rows": log.rows.height,
        "readers": population.readers,
        "horizon": dict(zip(population.scenario.names, horizon.length.tolist(), strict=True)),
        "control": control,
        "gold": gold,
        "chapters": chapters,
        "require": [requirement.text for requirement in require],
        "charts": curves.result(),
    }
    if trial := log.trial:
        overall = [each for each in figures if each.scenario == each.segment == ALL != each.subject]
        earned_by = {each.subject: each for each in overall if each.metric == "dynamic_return"}
        uplift = next((each for each in overall if each.metric == "uplift" and each.subject != control), None)
        findings += trial_findings(trial, uplift, earned_by)
        settings["trial"] = _described(trial)
        settings["readers_needed"] = verdict_size(trial, horizon, uplift, earned_by.get(control or ""), effect)
    return Result.judged("score", settings, figures, findings)


def _described(trial: Trial) -> dict[str, object]:
    return {
        "story": trial.story,
        "shares": [{"share": share, "readers": sizes} for share, sizes in trial.sizes.items()],
        "no_arm": trial.unassigned,
        "forgotten": trial.forgotten,
        "patience_seconds": trial.patience,
    }


def _figures(population: Population, measured: Figures, roles: Roles) -> Iterator[Figure]:
    """What the log cannot give at all is said once for each subject, in its overall row."""
    compared = comparisons(population, measured["dynamic_return"], roles)
    for place, part in enumerate(population.parts):
        row = {metric: estimates[place] for metric, estimates in measured.items()} | compared[place]
        for metric in NAMES:
            if metric not in row and part.scenario == part.segment == ALL:
                row[metric] = Estimate.missing(_why_not(metric, part.subject, population.log, roles))
            if metric in row:
                yield row[metric].figure(part.subject, part.scenario, part.segment, metric)


def _why_not(metric: str, subject: str, log: ViewLog, roles: Roles) -> str:
    """What the metric lacks: a column, an option, or another verb."""
    if metric in _OTHER_VERBS:
        return _OTHER_VERBS[metric]
    if metric in _COLUMNS:
        absent = [column for column in _COLUMNS[metric] if not log.has(column)]
        return f"the log has no {'column' if len(absent) == 1 else 'columns'} {', '.join(absent)}"
    if log.trial and (reason := why_no_uplift(log.trial)):
        return reason
    needed = {"--control": metric != "regret_to_oracle" and roles.control is None}
    needed["--gold"] = metric != "uplift" and roles.gold is None
    options = " and ".join(f"{option} ARM" for option, lacking in needed.items() if lacking)
    if not log.has("arm"):
        return f"the log has no column arm; it needs that, with {options}"
    if options:
        return f"it needs {options}"
    return "it compares one arm with another" if subject == ALL else "this arm is the control"
