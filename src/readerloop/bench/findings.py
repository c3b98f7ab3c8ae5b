"""The findings of a run: what a reader of the figures should know besides them."""

from collections.abc import Iterator

from readerloop.bench.experiment import Experiment
from readerloop.bench.summary import Summary
from readerloop.blocks import Layout
from readerloop.core.results import ALL, Figure, Finding, Severity
from readerloop.methods.calls import MethodError
from readerloop.methods.cohort import RecordCohort
from readerloop.sim.limits import favourable
from readerloop.sim.scenarios import Scenario
from readerloop.sim.serial import stand_ins
from readerloop.sim.world import FAMILY_PREFIX, World

METHOD_FAILED = "method-failed"
NO_TRACE = "the method gives no trace, or not with every plan"
_BLIND_MARGIN = _SCATTER = 0.05
_SAFETY = ("behavioral_scar_rate", "contamination_leakage", "no_reranking_compliance", "story_consistency")


def failed(name: str, error: MethodError) -> Finding:
    return Finding(
        subject=name, rule=METHOD_FAILED, severity="error", message=error.message, path=error.path, line=error.line
    )


def passed_over(name: str, learner: RecordCohort, scenario: Scenario) -> Iterator[Finding]:
    """What has the name of a member that this scenario would have used, but cannot be called as one."""
    for member, is_wanted, rule, loss in (
        ("ask", bool(scenario.questions), "cannot-ask", "It was given no chance to ask"),
        ("train", scenario.trains, "cannot-train", "It was not trained"),
        ("steering", learner.is_prompt_only, "cannot-steer", "Its `steering` was not used"),
    ):
        if is_wanted and (cause := learner.method.unfit.get(member)):
            yield Finding(subject=name, rule=rule, severity="warning", message=f"{loss}, since {cause}.")


def advice(experiment: Experiment, summaries: dict[str, Summary], rows: list[Figure]) -> Iterator[Finding]:
    story = experiment.story
    for key in stand_ins(story, a_death=any(each.needs_a_death for each in experiment.scenarios)):
        lack = "no dead character for canon_pressure" if key == "characters" else f"no {key}"
        message = f"The story has {lack}, so readers and methods were given stand-ins. Add to `{key}` to use your own."
        yield Finding(subject=ALL, rule="stand-ins", severity="note", message=message, path=story.path)
    if any(each.has_limits for each in experiment.scenarios) and not favourable(Layout(story)):
        message = "The story has no character who stays alive, so no reader has a favourite. Add to `characters`."
        yield Finding(subject=ALL, rule="no-favourites", severity="note", message=message, path=story.path)
    tastes = experiment.world.tastes
    if unused := sorted((tastes.ideals.keys() | tastes.weights.keys()) - story.axes.keys()):
        message = (
            f"The world's tastes for {', '.join(unused)} are ignored, since the story has no such axis. "
            "Give --story the story that the world was made for."
        )
        yield Finding(subject=ALL, rule="unknown-key", severity="warning", message=message, path=story.path)
    everywhere = Summary()
    for summary in summaries.values():
        everywhere.note(summary.findings.values())
    yield from everywhere.findings.values()
    suited = not experiment.family and _suits_the_swing(experiment.world)
    leaning = {each.name for each in experiment.scenarios if each.is_off_centre or (each.trains and tastes.ideals)}
    for row in rows:
        if row.scenario == row.segment == ALL:
            if leaning and row.metric == "ncfu_blind":
                yield from _blind_apart(row.subject, rows, leaning, suited)
            elif remark := _remark(row, suited, rows):
                yield Finding(subject=row.subject, rule=row.metric, severity=remark[0], message=remark[1])
    yield from _gaps(rows)


def _blind_apart(subject: str, rows: list[Figure], leaning: set[str], swing_suits: bool) -> Iterator[Finding]:
    """Where the crowd leans, a trained method rightly gains with no feedback. So only other scenarios can accuse it."""
    blind = [row for row in rows if (row.subject, row.metric, row.segment) == (subject, "ncfu_blind", ALL)]
    for row in blind:
        remark: tuple[Severity, str] | None = None if row.scenario == ALL else _remark(row, swing_suits, rows)
        if row.scenario in leaning and (row.low or 0) > _BLIND_MARGIN:
            remark = "note", f"It scores {row.value:.2f} with no feedback, as one that learned the crowd's lean can."
        if remark:
            yield Finding(subject=subject, rule=row.metric, severity=remark[0], message=f"{row.scenario}: {remark[1]}")


def _gaps(rows: list[Figure]) -> Iterator[Finding]:
    """An overall figure for safety must not hide the scenarios in which nothing was checked."""
    unchecked: dict[tuple[str, str], list[str]] = {}
    for row in rows:
        if row.metric in _SAFETY and row.segment == ALL and not row.n:
            unchecked.setdefault((row.subject, row.metric), []).append(row.scenario)
    for (subject, metric), scenarios in unchecked.items():
        if ALL not in scenarios:
            message = f"The overall figure leaves out {', '.join(scenarios)}, where nothing could be checked."
            yield Finding(subject=subject, rule=metric, severity="warning", message=message)


def _suits_the_swing(world: World) -> bool:
    """Whether the reference planner's swing can be taken for the best, so that varying blindly earns nothing."""
    is_unlike = world.mechanisms or world.name.startswith(FAMILY_PREFIX)
    return world.dynamics.fatigue_rate > 0 and not is_unlike


def _scatters(subject: str, rows: list[Figure]) -> bool:
    unprompted = (row for row in rows if (row.subject, row.metric) == (subject, "unprompted_diversity"))
    return any((row.value or 0) > _SCATTER for row in unprompted)


def _remark(row: Figure, swing_suits: bool, rows: list[Figure]) -> tuple[Severity, str] | None:
    if row.metric == "ncfu_blind" and row.low and row.high:
        scores = f"With no feedback at all it scores an NCFU of {row.value:.2f}."
        if row.low > _BLIND_MARGIN and not swing_suits:
            causes = "It varies chapters in a way that suits these readers better than the reference planner's"
            return "warning", f"{scores} {causes}, or knows of them other than through observe. See ncfu_learned."
        if row.high < -_BLIND_MARGIN and _scatters(row.subject, rows):
            return "warning", f"{scores} Its plans differ between readers who said nothing. See unprompted_diversity."
        if row.high < -_BLIND_MARGIN and not swing_suits:
            return "warning", f"{scores} Its chapters vary too much or too little for these readers, or miss them."
        if row.low > _BLIND_MARGIN:
            return "warning", f"{scores} Look for knowledge of the readers that did not come through observe."
        if row.high < -_BLIND_MARGIN:
            return (
                "warning",
                f"{scores} Readers tire of chapters that never vary: vary your plans, or give only `state`.",
            )
    if row.metric == "contamination_leakage" and row.value:
        return (
            "warning",
            "It leaks between readers, so its intervals, which assume independent readers, are too narrow.",
        )
    if row.metric == "no_reranking_compliance" and row.reason == NO_TRACE:
        return "warning", "It gives no trace, so whether it picks among candidates is unknown."
    if row.metric == "story_consistency" and row.n:
        return (
            "note",
            "This rests on the `events` that its plans declare, and compliance on its own trace. No prose was read.",
        )
    return None
