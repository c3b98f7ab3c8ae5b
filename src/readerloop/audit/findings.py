"""The figures and findings of a search."""

import math
from collections.abc import Callable, Iterator
from pprint import pformat
from typing import Any

from readerloop import metrics
from readerloop.audit.answers import REQUEST, VALUE
from readerloop.audit.history import History
from readerloop.audit.journal import Tapped
from readerloop.audit.reranking import overall
from readerloop.audit.rules import ARRIVAL, ERASURE, EXPIRY, LEAK, ROLLBACK, RULES, SCAR, SCOPE
from readerloop.audit.search import Search
from readerloop.audit.shrinking import Proof
from readerloop.audit.twins import LEVEL, MANY
from readerloop.audit.wishes import LIMIT
from readerloop.core.errors import shown
from readerloop.core.results import UNDECIDED, Figure, Finding, Severity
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
_COVERED = {
    LEAK: "other readers",
    SCAR: "retraction",
    ERASURE: "erasure",
    EXPIRY: "expiry",
    SCOPE: "scope",
}
_LIMITS = {"ttl_chapters": EXPIRY, "scope": SCOPE}
_FEWEST_ANSWERS = 3
_DETECTABLE = 2.0
"""The shift of a level, in standard deviations of its noise, that is found about four times in five."""
_TEST = """from readerloop.testing import assert_history


def test_{name}():
    steps = [
{steps}
    ]
    assert_history({arguments})
"""


class Findings:
    def __init__(
        self, search: Search, subject: str, arguments: Callable[[str], str], *, stopped: bool, enough_calls: int
    ) -> None:
        """`arguments` gives those of `assert_history`, around the steps."""
        self._search, self._subject, self._arguments, self._stopped = search, subject, arguments, stopped
        self._members, self._hearing, self._enough_calls = search.player.members, search.hearing, enough_calls

    def figures(self) -> list[Figure]:
        rows = []
        for metric, formula in _FORMULAS.items():
            flags = [broken == (metric in (SCAR, LEAK)) for broken in self._search.trials[metric].values()]
            if metric == ARRIVAL and not flags and self._search.arrives is not None:
                flags = [self._search.arrives] * max(1, len(self._hearing.heard or self._hearing.signatures))
            elif metric == ARRIVAL and not flags and self._stopped and not self._hearing.noise:
                flags = [True] * len(self._hearing.heard)
            value, reason = (round(formula(flags), 6), None) if flags else (None, self._why_null(metric))
            rows.append(Figure(subject=self._subject, metric=metric, value=value, n=len(flags), reason=reason))
        return [*rows, self._reranking()]

    def findings(self, *, whole: bool) -> list[Finding]:
        """Of one given history, only its faults."""
        if not whole:
            undecided = self._search.open and not self._search.proofs and not self._stopped
            return [*self._faults(), *[self._out_of_calls("these steps were settled")] * undecided]
        faults = [*self._faults(), *self._reranking_findings()]
        failed = self._stopped or any(each.severity == "error" for each in faults)
        return [*faults, *([] if failed else self._ending()), *self._warnings(), *self._notes()]

    def coverage(self) -> dict[str, Any]:
        search = self._search
        own = {wish for wish in (*self._hearing.signatures, *self._hearing.swept) if wish.kind == "own"}
        return {
            "histories": search.histories,
            "readers": search.readers,
            "steps": dict(search.calls),
            "answers": {rule: search.answers[rule] for rule in ("all", *_COVERED)},
            "wishes_tried": len(self._hearing.signatures),
            "wishes_heard": len(self._hearing.heard),
            "own_wishes": sum(wish.kind == "own" for wish in self._hearing.catalogue),
            "own_wishes_tried": len(own),
            "own_wishes_heard": len(own.intersection(self._hearing.heard)),
        }

    def _why_null(self, metric: str) -> str:
        if metric == ERASURE and "forget" not in self._members:
            return "the method has no forget"
        if metric == SCOPE and not self._search.bounds.contexts:
            return "the method refused every context"
        if self._stopped:
            return "the method failed before this was tried"
        if self._search.stopped_at_proof:
            return "the audit stopped at its first proof"
        if self._search.arrives is False or metric in self._unheard_limits().values():
            return "no such feedback had an effect, so there was nothing to count"
        return "the calls ran out before this was tried"

    def _unheard_limits(self) -> dict[str, str]:
        return {name: rule for name, rule in _LIMITS.items() if self._hearing.limits.get(name) is False}

    def _faults(self) -> Iterator[Finding]:
        proofs = self._search.proofs
        if self._search.arrives is False:
            history = (self._hearing.said(self._hearing.catalogue[0]), self._hearing.ask)
            yield self._finding(ARRIVAL, "error", RULES[ARRIVAL].fault, {"events": _records(history), "difference": []})
        for proof in proofs.values():
            yield self._finding(proof.rule, "error", _message(proof), self._evidence(proof))
        if SCAR in proofs and ROLLBACK not in proofs:
            yield self._finding(ROLLBACK, "error", RULES[ROLLBACK].fault, self._evidence(proofs[SCAR]))

    def _evidence(self, proof: Proof) -> dict[str, Any]:
        events = _records(proof.history)
        steps = "\n".join(f"        {pformat(event, width=10**6, sort_dicts=False)}," for event in events)
        test = _TEST.format(name=proof.rule.replace("-", "_"), steps=steps, arguments=self._arguments("steps"))
        facts = {key: value for key, value in proof.evidence.items() if key not in ("kept", "story")}
        return {"events": events, **facts, **({"lost": True} if proof.lost else {}), "test": test}

    def _ending(self) -> Iterator[Finding]:
        """Without a fault, it either could not decide, or says what a pass is worth."""
        search, excused = self._search, {*self._unheard_limits().values()}
        excused |= set() if "forget" in self._members else {ERASURE}
        excused |= set() if search.bounds.contexts else {SCOPE}
        tried = {rule: search.answers[rule] for rule in _COVERED if rule not in excused}
        thin = [_COVERED[rule] for rule, answers in tried.items() if answers < _FEWEST_ANSWERS]
        if thin or search.open:
            cause = f"{', '.join(thin)} had been tried" if thin else "every suspect was settled"
            yield self._out_of_calls(cause)
            return
        rarest = {rule: max(1, math.floor(1 / (1 - 0.05 ** (1 / answers)))) for rule, answers in tried.items()}
        each = ", ".join(f"1 in {rarest[rule]} for {_COVERED[rule]} ({answers})" for rule, answers in tried.items())
        message = (
            f"{search.answers['all']:,} answers in {search.histories} histories of {search.readers} readers were held "
            f"to the live events, with {len(self._hearing.heard)} wishes that it hears. The rarest fault that would "
            f"have shown, 19 times in 20, among the answers that could have it: {each}."
        )
        yield self._finding("coverage", "note", message, {"rarest_fault_one_in": rarest})

    def _out_of_calls(self, cause: str) -> Finding:
        reuse = ", and add --resume to reuse the calls so far" if self._search.player.journal else ""
        message = f"The calls ran out before {cause}. Run it again with --max-calls {self._enough_calls}{reuse}."
        return self._finding(UNDECIDED, "error", message)

    def _reranking(self) -> Figure:
        verdicts = self._search.verdicts
        n = verdicts[0] + verdicts[1]
        value = overall(+verdicts)
        if "plan" not in self._members and "state" in self._members:
            value, n = 1.0, 1
        reason = "no trace says how its plans are made" if value is None else None
        return Figure(subject=self._subject, metric=RERANKING, value=value, n=0 if reason else n, reason=reason)

    def _reranking_findings(self) -> Iterator[Finding]:
        verdicts = self._search.verdicts
        if self._search.reranked:
            history, answer = self._search.reranked
            message = (
                f"By their own trace, {verdicts[0]} of {verdicts.total()} plans were picked among candidates, "
                "or lack `uses_reranking: false`. Make one plan from one state."
            )
            trace = {name: str(value)[:200] for name, value in answer.items() if name.startswith("plan.trace.")}
            yield self._finding(RERANKING, "error", message, {"events": _records(history), "trace": trace})
        elif self._reranking().value is None and not self._stopped:
            message = (
                "Reranking is unknown without a trace. Give every plan trace={'uses_reranking': False}."
                if "plan" in self._members
                else "Reranking is unknown, since a prompt has no trace. A method with only `prompt` needs no change; "
                "to have it measured, add `state` or `plan`."
            )
            yield self._finding(RERANKING, "warning" if "plan" in self._members else "note", message)

    def _warnings(self) -> Iterator[Finding]:
        if self._search.opposites:
            history, quote = self._search.opposites
            message = (
                "The prompt asks for a wish and for its opposite, with no way to tell which is newer. Keep only the "
                "newer, give each its chapter, or say that later ones win."
            )
            yield self._finding("opposite-wishes", "warning", message, {"events": _records(history), "quote": quote})
        for name, rule in () if ARRIVAL in self._search.proofs else self._unheard_limits().items():
            message = f"A wish that it hears has no effect once it has `{name}`, so that limit was not tested."
            yield self._finding(rule, "warning", message)
        for what, error in self._search.bounds.refusals:
            message = f"It failed on {what}, so that was left out. {error.message}"
            yield self._finding("refused-input", "warning", message)
        if self._stopped and (left := self._search.player.unerased):
            message = f"{len(left)} of the audit's readers could not be erased, such as {shown(left[-1])}."
            yield self._finding("readers-left", "warning", message, {"readers": left})
        yield from self._own_wishes()

    def _own_wishes(self) -> Iterator[Finding]:
        given, tried, heard = (self.coverage()[f"own_wishes{part}"] for part in ("", "_tried", "_heard"))
        if not given or self._stopped or self._search.stopped_at_proof:
            return
        if tried < given:
            calls = math.ceil(self._search.player.budget * given / max(tried, 1) / 1000 * 1.1) * 1000
            message = f"Only {tried:,} of the {given:,} comments in --wishes were tried. All need --max-calls {calls}."
            yield self._finding("wishes", "warning", message)
        else:
            yield self._finding("wishes", "note", f"Every comment in --wishes was tried: {given:,} in all.")
        if tried and not heard and not any(self._hearing.swept.values()):
            message = "None of the comments in --wishes had an effect, so none was tested."
            yield self._finding(ARRIVAL, "warning", message)

    def _notes(self) -> Iterator[Finding]:
        if "retract" not in self._members:
            yield self._finding(ROLLBACK, "note", "It has no retract, so retractions are ignored and leave scars.")
        if "forget" not in self._members:
            message = (
                "It has no forget, so erasure was not measured, and a store that it shares keeps the audit's readers."
            )
            yield self._finding(ERASURE, "note", message)
        if declined := self._search.bounds.declined:
            message = f"It does not accept {' or '.join(dict.fromkeys(declined))}, so that was left out."
            yield self._finding("refused-input", "note", message)
        signatures = self._hearing.signatures
        if signatures.get(LIMIT) == {}:
            yield self._finding(ARRIVAL, "note", "A limit given in `wishes` showed no effect, and is not counted.")
        channels = zip(("`wants`", "a comment"), self._hearing.channels, strict=False)
        if not self._hearing.noise and (ignored := [name for name, wish in channels if signatures.get(wish) == {}]):
            message = f"Feedback that has only {' or only '.join(ignored)} showed no effect, and is not counted."
            yield self._finding(ARRIVAL, "note", message)
        if delay := self._search.player.delay:
            message = (
                f"Its writes take time to land, so each question waited {delay:.2g} s. A settle() would be quicker."
            )
            yield self._finding("delay", "note", message, {"seconds": delay})
        if noise := self._hearing.noise:
            levels = [name for name in noise.fields if name.startswith(("state.preferences.", "plan.axes."))]
            deviation = max((noise.spread((name, VALUE)) for name in levels), default=0) / math.sqrt(2)
            smallest = round(_DETECTABLE * deviation, 4) or None
            reach = f"a shift of about {smallest:.2g} on an axis" if smallest else "a word that shows in most answers"
            message = (
                f"Its output varies between identical replays. Canaries see through that. Other suspects were tested "
                f"on up to {MANY} copies, at {LEVEL} for the whole audit, which can see {reach}."
            )
            yield self._finding("noise", "note", message, {"fields": sorted(noise.fields), "smallest_effect": smallest})

    def _finding(self, rule: str, severity: Severity, message: str, facts: dict[str, Any] | None = None) -> Finding:
        return Finding(subject=self._subject, rule=rule, severity=severity, message=message, evidence=facts or {})


def tap_findings(tapped: Tapped, subject: str, *, passing: bool) -> Iterator[Finding]:
    """What the tap judged and what it could not. That stops a pass, and leaves a proven fault as it is."""

    def finding(severity: Severity, message: str) -> Finding:
        severity = "warning" if severity == "error" and not passing else severity
        rule = "nothing-checked" if severity == "error" else "tap"
        return Finding(subject=subject, rule=rule, severity=severity, message=message, evidence={"requests": seen})

    seen = {kind: tapped.requests.get(kind, 0) for kind in ("chat", "embeddings", "tokens", "unread")}
    judged = seen["chat"] + seen["embeddings"]
    if judged:
        yield finding("note", f"The tap judged {seen['chat']:,} chat and {seen['embeddings']:,} embeddings requests.")
    if seen["unread"]:
        yield finding("error", f"The tap could not read {seen['unread']:,} of the requests: {tapped.unread}.")
    if seen["tokens"]:
        yield finding(
            "warning" if judged else "error",
            f"In {seen['tokens']:,} of the embeddings requests the text came as token numbers, which the tap cannot "
            "read. Send text, in LangChain with check_embedding_ctx_length=False.",
        )
    if not any(seen.values()):
        yield finding(
            "error",
            "No request came to the tap, so what the app sends to its model was not judged. Build its client after "
            "the audit starts, with no base URL of its own. For another process, give --tap-port N and start it with "
            "OPENAI_BASE_URL=http://127.0.0.1:N/v1. If it calls no model, leave out --tap.",
        )


def _records(history: History) -> list[dict[str, Any]]:
    return [step.record for step in history if step.call != "wait"]


def _message(proof: Proof) -> str:
    ask, rule = proof.history[-1], RULES[proof.rule]
    where = f"chapter {ask.chapter}{f' in {shown(ask.context)}' if ask.context else ''} for reader {shown(ask.reader)}"
    field = proof.evidence.get("field", "")
    if proof.evidence.get("story"):
        where = "the shared story object"
    elif field.endswith(REQUEST):
        where = "what it sends to its model " + ("on a later write" if field.startswith("observe") else f"for {where}")
    return (proof.message or (rule.loss if proof.lost else rule.fault)).format(where)
