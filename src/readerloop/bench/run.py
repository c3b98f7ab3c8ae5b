"""A whole benchmark run, from names to the result record."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout

from readerloop.bench.experiment import NO_UPDATE, ORACLE, Experiment
from readerloop.bench.figures import METRICS, figures
from readerloop.bench.gates import Requirement
from readerloop.bench.summary import Summary
from readerloop.bench.workers import summaries
from readerloop.methods.calls import MethodError
from readerloop.methods.loading import BUILT_INS, load_method
from readerloop.records.errors import InputError
from readerloop.records.results import ALL, Figure, Finding, Result
from readerloop.sim.scenarios import SCENARIOS, find_scenario
from readerloop.sim.serial import stand_ins
from readerloop.sim.world import DEFAULT_WORLD, load_world
from readerloop.story import Story

METHOD_FAILED = "method-failed"
_BLIND_MARGIN = 0.05


def run_bench(
    story: Story,
    methods: Sequence[str] = (),
    *,
    scenarios: Sequence[str] = (),
    world: str = DEFAULT_WORLD,
    readers: int = 2000,
    chapters: int = 40,
    seed: int = 0,
    require: Sequence[str] = (),
    workers: int = 1,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Result:
    """No methods means all the built-in ones, and no scenarios all of them. The two controls always run."""
    named = [name for name in dict.fromkeys(methods or BUILT_INS) if name != ORACLE and (methods or name != NO_UPDATE)]
    requirements = [Requirement.parse(text, METRICS) for text in require]
    if requirements and not named:
        raise InputError("--require has no method to test, since it never tests a control", mend="Name a method")
    chosen = tuple(map(find_scenario, dict.fromkeys(scenarios or SCENARIOS)))
    everyone = tuple(dict.fromkeys([*named, NO_UPDATE]))
    experiment = Experiment(story, load_world(world), chosen, everyone, readers, chapters, seed)
    with redirect_stdout(sys.stderr):
        for name in named:
            load_method(name)  # a wrong name is refused before any work is done

    merged = {scenario.name: Summary() for scenario in chosen}
    failures: dict[str, MethodError] = {}
    prompt_only: set[str] = set()
    done, total = 0, readers * len(chosen)
    progress(done, total)
    for shard, summary in summaries(experiment, workers, failures):
        merged[shard.scenario.name].merge(summary)
        prompt_only |= summary.prompt_only
        failures.update(summary.failures | failures)
        progress(done := done + len(shard.readers), total)

    rows = list(figures(experiment, merged, set(failures)))
    findings = [*story.warnings, *_notes(story), *(_failed(name, error) for name, error in failures.items())]
    findings += [*_blind_spots(rows), *(_read_from_prompt(name) for name in named if name in prompt_only)]
    findings += [finding for requirement in requirements for finding in requirement.failures(named, rows)]
    return Result(
        command="bench",
        passed=not any(finding.severity == "error" for finding in findings),
        settings=experiment.settings() | {"require": list(require)},
        results=rows,
        findings=findings,
    )


def _notes(story: Story) -> Iterator[Finding]:
    for key in stand_ins(story):
        message = f"The story has no {key}, so readers and methods were given stand-ins. Add `{key}` to use your own."
        yield Finding(subject=ALL, rule="stand-ins", severity="note", message=message, path=story.path)


def _blind_spots(rows: list[Figure]) -> Iterator[Finding]:
    """Say so where a method's NCFU owes much to something other than feedback."""
    for row in rows:
        if (row.metric, row.scenario, row.segment) == ("ncfu_blind", ALL, ALL) and row.low and row.high:
            if row.low > _BLIND_MARGIN:
                advice = "No blind plan should. Look for knowledge of the readers that did not come through observe"
            elif row.high < -_BLIND_MARGIN:
                advice = "Readers tire of chapters that never vary: vary your plans, or give only `state`"
            else:
                continue
            message = f"With no feedback at all it scores an NCFU of {row.value:.2f}. {advice}."
            yield Finding(subject=row.subject, rule="ncfu_blind", severity="warning", message=message)


def _read_from_prompt(name: str) -> Finding:
    message = "It gives only a prompt, so its steering was read out of that text by the shipped comment reader."
    return Finding(subject=name, rule="prompt-only", severity="note", message=message)


def _failed(name: str, error: MethodError) -> Finding:
    return Finding(
        subject=name, rule=METHOD_FAILED, severity="error", message=error.message, path=error.path, line=error.line
    )
