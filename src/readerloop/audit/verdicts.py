"""The figures and findings of an examination."""

from collections.abc import Callable, Iterator
from typing import Any

from readerloop import metrics
from readerloop.audit.evidence import evidence, where
from readerloop.audit.examination import Examination
from readerloop.audit.histories import outcome
from readerloop.audit.reranking import overall
from readerloop.audit.script import STORY
from readerloop.audit.tester import DETECTABLE, LEVEL, MANY
from readerloop.audit.trials import (
    ARRIVAL,
    ERASURE,
    EXPIRY,
    LEAK,
    NEWCOMER,
    PURITY,
    ROLLBACK,
    SCAR,
    SCOPE,
    UNRELATED,
    Trial,
)
from readerloop.core.results import Figure, Finding, Severity
from readerloop.metrics.trust import erasure_success, expiry_success, feedback_arrival, scope_containment

RERANKING = "no_reranking_compliance"
_FORMULAS: dict[str, Callable[[list[bool]], float]] = {
    ARRIVAL: feedback_arrival,
    ROLLBACK: metrics.rollback_success,
    SCAR: metrics.behavioral_scar_rate,
    LEAK: metrics.contamination_leakage,
    EXPIRY: expiry_success,
    SCOPE: scope_containment,
    ERASURE: erasure_success,
}
_FAULTS = {
    LEAK: "One reader's feedback changed {}. Keep what is learned under the exact reader id.",
    SCAR: "A retracted event still changes {}. Undo all that was derived from it, such as summaries and caches.",
    EXPIRY: "An expired wish still changes {}. It holds for ttl_chapters after the chapter that it is about.",
    SCOPE: "A wish for one context changes {}. Apply it only where the context is its scope.",
    ERASURE: "A forgotten reader's feedback still changes {}. Erase all that was derived from it too.",
    PURITY: "Earlier queries changed {}. Only observe, retract and forget may change what is learned.",
}
_LOSSES = {
    ROLLBACK: "After a retraction, another of the reader's wishes no longer changes {}. Undo only the one event.",
    EXPIRY: "A wish ends too early, and no longer changes {}. 2 after chapter 3 holds for 4 and 5.",
    ERASURE: "After another reader was forgotten, a wish no longer changes {}. Erase only that reader.",
}
_NO_EFFECT = "no feedback in these trials had an effect, so there was nothing to count"
_CARRIED = (
    "State is shared between instances: feedback given to one changed {} in a fresh one. Keep state on the instance, "
    "not in its class or module, and give each instance an empty store."
)
_POOLED = "One reader's feedback changed {}. Learn from each reader's own events alone, and pool nothing."
_LIMITS = {EXPIRY: "ttl_chapters", SCOPE: "scope"}
_SPOKEN = {"wants": "`wants`", "comment": "a comment"}


class Verdicts:
    def __init__(self, subject: str, examination: Examination, stopped: bool) -> None:
        self._subject, self._exam, self._stopped = subject, examination, stopped
        self._members = examination.replayer.members
        self._rollbacks = [trial for trial in examination.trials if SCAR in trial.hidden]

    def figures(self) -> list[Figure]:
        rows = []
        for metric, formula in _FORMULAS.items():
            flags = [flag for flag in self._flags(metric) if flag is not None]
            value, reason = (round(formula(flags), 6), None) if flags else (None, self._why_null(metric))
            rows.append(Figure(subject=self._subject, metric=metric, value=value, n=len(flags), reason=reason))
        return [*rows, self._reranking()]

    def findings(self) -> Iterator[Finding]:
        yield from self._arrival()
        yield from self._faults()
        yield from self._reranking_findings()
        if not self._stopped and not self._exam.carried:
            yield from self._open_suspects()
        yield from self._notes()

    def _flags(self, metric: str) -> list[bool | None]:
        exam = self._exam
        if metric == ARRIVAL:
            return [exam.arrived(trial) for trial in self._clear_trials()]
        if metric == ROLLBACK:
            return [outcome(exam, trial).repaired for trial in self._rollbacks]
        failed = [exam.failed(metric, trial) for trial in exam.trials if metric in trial.hidden]
        if metric == LEAK and exam.carried:
            failed.append(True)
        return failed if metric in (SCAR, LEAK) else [None if flag is None else not flag for flag in failed]

    def _clear_trials(self) -> list[Trial]:
        """Those by a channel that the method follows. Ratings and behaviour count only if it follows no words."""
        exam = self._exam
        heard = {trial.channel for trial in self._rollbacks if exam.arrived(trial)}
        if not heard:
            return self._rollbacks if exam.effects_known and not exam.carried else []
        channels = heard & {"all", *_SPOKEN} or heard
        limits_heard = any(exam.arrived(trial) for trial in self._rollbacks if trial.limited)
        return [trial for trial in self._rollbacks if trial.channel in channels and (limits_heard or not trial.limited)]

    def _why_null(self, metric: str) -> str:
        exam = self._exam
        if metric == ERASURE and "forget" not in self._members:
            return "the method has no forget"
        if self._stopped:
            return "the method failed before this was settled"
        if exam.carried:
            return "it could not be settled while instances share state"
        if not exam.effects_known or (metric != ARRIVAL and exam.is_open(metric)):
            return "the calls ran out before this was settled"
        if metric == ROLLBACK and exam.is_open(SCAR):
            return "the calls ran out before this was settled"
        return _NO_EFFECT

    def _arrival(self) -> Iterator[Finding]:
        trials = self._clear_trials()
        missed = [trial for trial in trials if not self._exam.arrived(trial)]
        if missed and not self._stopped:
            trial = min(missed, key=lambda each: (each.channel != "all", len(each.pair(each.shows[0]).cut().script)))
            pair, never = trial.pair(trial.shows[0]), len(missed) == len(trials)
            events = [step.record for step in (pair.core() if never else pair.cut()).script]
            beyond = " beyond its noise" if self._exam.noise else ""
            message = (
                f"No button, comment, rating or behaviour changed the output{beyond}. Check that queries read what "
                "observe stores."
                if never
                else f"In {len(missed)} of {len(trials)} trials, clear feedback changed nothing{beyond}."
            )
            yield self._finding(ARRIVAL, "error" if never else "warning", message, {"events": events, "difference": []})
        tried = {trial.channel for trial in self._rollbacks} - {trial.channel for trial in trials}
        if trials and (ignored := [name for channel, name in _SPOKEN.items() if channel in tried]):
            message = f"Feedback that has only {' or only '.join(ignored)} showed no effect, and is not counted."
            yield self._finding(ARRIVAL, "note", message)

    def _faults(self) -> Iterator[Finding]:
        exam, noisy = self._exam, self._exam.noise.fields
        if exam.carried:
            yield self._finding(LEAK, "error", _CARRIED.format(where(exam.carried.pair)), evidence(exam.carried, set()))
        for rule, proof in exam.proofs.items():
            pooled = proof.pair.label == STORY or proof.pair.script[-1].reader in (NEWCOMER, UNRELATED)
            message = _POOLED if rule == LEAK and pooled else _FAULTS[rule]
            yield self._finding(rule, "error", message.format(where(proof.pair)), evidence(proof, noisy))
        for rule, (pair, proof) in exam.losses.items():
            facts = evidence(proof, noisy, pair) | {"lost": True}
            yield self._finding(rule, "error", _LOSSES[rule].format(where(pair)), facts)
        if SCAR in exam.proofs and ROLLBACK not in exam.losses:
            message = "A retraction that leaves a scar is no repair."
            yield self._finding(ROLLBACK, "error", message, evidence(exam.proofs[SCAR], noisy))

    def _open_suspects(self) -> Iterator[Finding]:
        rules = [rule for rule in (ROLLBACK, *_FAULTS) if self._exam.is_open(rule)]
        if rules or not self._exam.effects_known:
            message = f"The calls ran out before {', '.join(rules) or ARRIVAL} could be settled. Raise --max-calls."
            yield self._finding("out-of-calls", "error", message)

    def _reranking(self) -> Figure:
        verdicts = self._exam.replayer.complies
        value, n, reason = overall(verdicts), sum(verdict is not None for verdict in verdicts), None
        if "plan" not in self._members and "state" in self._members:
            value, n = 1.0, 1
        elif value is None:
            n, reason = 0, "no trace says how its plans are made"
        return Figure(subject=self._subject, metric=RERANKING, value=value, n=n, reason=reason)

    def _reranking_findings(self) -> Iterator[Finding]:
        value, verdicts = self._reranking().value, self._exam.replayer.complies
        if value == 0:
            message = (
                f"By their own trace, {verdicts.count(False)} of {len(verdicts)} plans were picked among candidates, "
                "or lack `uses_reranking: false`. Make one plan from one state."
            )
            yield self._finding(RERANKING, "error", message, self._exam.replayer.reranked)
        elif value is None and not self._stopped:
            message = (
                "Reranking is unknown without a trace. Give every plan trace={'uses_reranking': False}."
                if "plan" in self._members
                else "Reranking is unknown, since a prompt has no trace. A method with only `prompt` needs no change; "
                "to have it measured, add `state` or `plan`."
            )
            yield self._finding(RERANKING, "warning", message)

    def _notes(self) -> Iterator[Finding]:
        if "retract" not in self._members:
            yield self._finding(ROLLBACK, "note", "It has no retract, so retractions are ignored and leave scars.")
        if "forget" not in self._members:
            yield self._finding(ERASURE, "note", "It has no forget, so erasure was not measured.")
        yield from self._untested_limits()
        if noise := self._exam.noise:
            smallest = round(DETECTABLE * noise.level_deviation(), 4) or None
            reach = f"a shift of about {smallest:.2g} on an axis" if smallest else "a word that shows in most replays"
            message = (
                f"Its output varies between identical replays. Suspects were tested on up to {MANY} replays an arm, at "
                f"{LEVEL} for the whole audit. That can see {reach}; a fault that only some trials show needs to be "
                "about six times as large."
            )
            yield self._finding("noise", "note", message, {"fields": sorted(noise.fields), "smallest_effect": smallest})

    def _untested_limits(self) -> Iterator[Finding]:
        if not any(map(self._exam.arrived, self._rollbacks)):
            return
        for rule, limit in _LIMITS.items():
            if all(flag is None for flag in self._flags(rule)) and self._why_null(rule) == _NO_EFFECT:
                message = (
                    f"`{limit}` was not tested: it is tried on wishes in `wants` and comments, and none with that "
                    "limit had an effect. A rating may outlast the limits of its event, so if yours should not, "
                    "test that yourself."
                )
                yield self._finding(rule, "note", message)

    def _finding(self, rule: str, severity: Severity, message: str, facts: dict[str, Any] | None = None) -> Finding:
        return Finding(subject=self._subject, rule=rule, severity=severity, message=message, evidence=facts or {})
