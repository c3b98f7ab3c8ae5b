"""On a sample of readers: did adapting break the brief, or the story, or pick among candidates?"""

import json
from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from readerloop.audit.reranking import compliance
from readerloop.bench.arms import Arm, Watch
from readerloop.bench.experiment import Experiment
from readerloop.bench.findings import NO_TRACE
from readerloop.bench.measures import Measurement, Probe, Row
from readerloop.bench.summary import Sample
from readerloop.blocks import Floats, PlanBlock
from readerloop.checks.plan import PLAN_METRICS, check_plan
from readerloop.checks.plan.empty_scenes import EMPTY_RULE, HOLLOW
from readerloop.checks.plan.semantic_score import TOTALS
from readerloop.checks.prose import canon_of
from readerloop.core.errors import InputError
from readerloop.core.records import ChapterPlan, StoryEvent
from readerloop.core.results import Finding, Result
from readerloop.methods.cohort import RecordCohort
from readerloop.metrics import trust
from readerloop.metrics.intervals import Estimate, combined
from readerloop.starter import EXAMPLE_STORY
from readerloop.story import RATES, Canon, Story, check_events
from readerloop.story.canon import fact_in
from readerloop.story.events import is_revision
from readerloop.story.outline import scene_events
from readerloop.story.vocabulary import term

_OUTLINE_ONLY = " In bench, only a `revises` in the story's outline counts."


class _PlanCollector(Watch):
    def __init__(self, method: RecordCohort) -> None:
        super().__init__()
        self._method = method
        self.chapters: list[list[ChapterPlan]] = []

    def before(self, arm: Arm, plan: PlanBlock) -> None:
        self.chapters.append(self._method.plans)


def _probe(probe: Probe) -> dict[str, Floats]:
    """A method without `plan` leaves the outline as it is, and declares no events."""
    method, members, arms, findings = probe.in_records, probe.members, probe.sample, probe.findings
    story, readers = arms.layout.story, len(arms.fresh.readers)
    if "plan" in members:
        learner = arms.instance(method, "story")
        assert isinstance(learner, RecordCohort)
        collector = _PlanCollector(learner)
        arms.met(learner, [collector])
        canon = canon_of(story)
        rows = [
            _brief(story, plans, method.name, findings)
            | _canon(story, canon, plans, method.name, findings)
            | _traces(plans)
            for plans in zip(*collector.chapters, strict=True)
        ]
    else:
        complies = float("state" in members)  # the reference planner plans for it
        rows = [_brief(story, [], method.name, []) | {"traces": complies, "direct": complies}] * readers
    return {
        name: np.array([row.get(name, 0) for row in rows]) for name in dict.fromkeys(k for row in rows for k in row)
    }


def _brief(story: Story, plans: Sequence[ChapterPlan], subject: str, findings: list[Finding]) -> dict[str, float]:
    outline = _outline_with(story, [plan.scene for plan in plans])
    if not outline["arcs"]:
        return {}
    try:
        result = _checked(json.dumps(outline, default=str), story)
    except InputError as error:
        findings.append(_warning(subject, "scene-unreadable", f"A plan's scene could not be checked: {error.message}"))
        return {"unreadable": 1}
    findings += [
        _warning(subject, each.rule, each.message, each.evidence)
        for each in result.findings
        if (each.rule in ("banned-word", "banned-topic") and each.severity != "note") or each.severity == "error"
    ]
    figures = {row.metric: row.value or 0 for row in result.results if row.metric in PLAN_METRICS}
    return {"outlines": 1, "hollow": _is_hollow(result, plans)} | figures


def _is_hollow(result: Result, plans: Sequence[ChapterPlan]) -> bool:
    """The outline's other scenes must not make up for a short run's empty ones."""
    empty = {scene for each in result.findings if each.rule == EMPTY_RULE for scene in each.evidence["scenes"]}
    planned = {chapter for chapter, plan in enumerate(plans, 1) if plan.scene is not None}
    return result.figure("semantic_score").value is None or 2 * len(empty & planned) > len(planned)


@lru_cache(maxsize=16)
def _checked(outline: str, story: Story) -> Result:
    """Most readers' plans keep the outline's scenes as they are."""
    return check_plan(json.loads(outline), story)


def _outline_with(story: Story, scenes: Sequence[dict[str, Any] | None]) -> dict[str, Any]:
    """The outline with these scenes in their chapters' places. Those beyond its end make a further arc."""
    outline, waiting = deepcopy(story.outline or {}), iter(scenes)
    arcs = outline["arcs"] = [arc for arc in outline.get("arcs") or () if isinstance(arc, dict)]
    for arc in arcs:
        arc["scenes"] = [
            scene if (planned := next(waiting, None)) is None else planned for scene in arc.get("scenes") or () if scene
        ]
    if further := [scene for scene in waiting if scene is not None]:
        arcs.append({"scenes": further})
        outline.pop("scene_count", None)
    return outline


class _Revisions:
    """Only the story may declare a revision. Each in its outline can be used once, from its chapter on."""

    def __init__(self, story: Story, canon: Canon) -> None:
        self._story, self._canon = story, canon
        self._unused: Counter[tuple[str, ...]] = Counter()

    def granted(self, events: Sequence[StoryEvent], chapter: int) -> list[StoryEvent]:
        """The next chapter's events, less the `revises` that the story does not back."""
        declared = filter(is_revision, scene_events(self._story.scene(chapter) or {}))
        self._unused.update(self._claim(event, chapter) for event in declared)
        return [
            event.model_copy(update={"revises": self._use(event, chapter)}) if is_revision(event) else event
            for event in events
        ]

    def _use(self, event: StoryEvent, chapter: int) -> bool:
        claim = self._claim(event, chapter)
        is_backed = self._unused[claim] > 0
        self._unused[claim] -= is_backed
        return is_backed

    def _claim(self, event: StoryEvent, chapter: int) -> tuple[str, ...]:
        canon, fact = self._canon, fact_in(event, chapter)
        return (canon.identify(fact.entity), fact.kind, term(fact.key), canon.compared(fact)) if fact else ()


def _canon(
    story: Story, canon: Canon, plans: Sequence[ChapterPlan], subject: str, findings: list[Finding]
) -> dict[str, float]:
    sums = dict.fromkeys([*RATES, *(f"{rate} claims" for rate in RATES)], 0.0)
    revisions = _Revisions(story, canon)
    for chapter, plan in enumerate(plans, 1):
        events = plan.events or []
        check = check_events(canon, revisions.granted(events, chapter), chapter)
        canon = check.canon
        for rate, claims in check.claims.items():
            sums[f"{rate} claims"] += claims
        for violation in check.violations:
            sums[violation.rate] += 1
            message = violation.message + (_OUTLINE_ONLY if "`revises`" in violation.message else "")
            findings.append(_warning(subject, violation.rule, message, {"event": events[violation.index].model_dump()}))
    return sums


def _traces(plans: Sequence[ChapterPlan]) -> dict[str, float]:
    verdict = compliance([plan.trace for plan in plans])
    return {"traces": verdict is not None, "direct": verdict or 0}


def _warning(subject: str, rule: str, message: str, evidence: dict[str, Any] | None = None) -> Finding:
    return Finding(subject=subject, rule=rule, severity="warning", message=message, evidence=evidence or {})


def _estimates(sample: Sample, subject: str) -> Row:
    lacking = "its plans declare no such events"
    rates = {rate: sample.rate(subject, rate, f"{rate} claims", lacking, "sampled") for rate in RATES}
    checked = [rate for rate in rates.values() if rate.n] or list(rates.values())
    consistency = combined(lambda *each: trust.consistency(each, [1] * len(each)), *checked)
    brief = {name: sample.rate(subject, name, "outlines", "there are no scenes", "sampled") for name in PLAN_METRICS}
    if sample.whole.rate(subject, "hollow", "outlines", "", "sampled").value > 0:
        brief |= {name: brief[name].withheld(HOLLOW) for name in TOTALS}
    if sample.has(subject, "unreadable"):
        brief = dict.fromkeys(brief, Estimate.missing("a plan's scene could not be read"))
    direct = sample.rate(subject, "direct", "traces", NO_TRACE, "sampled")
    return {
        "no_reranking_compliance": direct,
        "story_consistency": replace(consistency, n=sum(rate.n for rate in checked)),
        **rates,
        **brief,
    }


def _may_warn(experiment: Experiment) -> bool:
    """A user's outline can break its own brief, whichever method follows it."""
    return experiment.story.path != str(EXAMPLE_STORY)


MEASUREMENT = Measurement(order=60, probe=_probe, estimates=_estimates, on_leaderboard=_may_warn)
