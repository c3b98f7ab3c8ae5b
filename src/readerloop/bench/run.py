"""A whole benchmark run, from names to the result record."""

import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext, redirect_stdout
from dataclasses import replace
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING

from readerloop.bench.budget import Fixed, budgeted
from readerloop.bench.checkpoint import Checkpoint
from readerloop.bench.experiment import NO_UPDATE, ORACLE, Experiment, Shard, default_sizes
from readerloop.bench.family import Family, worst_members
from readerloop.bench.figures import figures, metric_names
from readerloop.bench.findings import advice, failed
from readerloop.bench.gates import Requirement
from readerloop.bench.resamples import Resamples
from readerloop.bench.secret_readers import REASON, UNCONFIRMED, can_accuse, foreknowledge, unguarded
from readerloop.bench.spending import Spending
from readerloop.bench.summary import Summary
from readerloop.bench.unread import PROMPT_ONLY, UNREAD, unread_finding, unread_methods, with_reader
from readerloop.bench.workers import summaries
from readerloop.core.chat.options import ModelOptions
from readerloop.core.errors import InputError
from readerloop.core.results import Finding, Result
from readerloop.methods.calls import MethodError
from readerloop.methods.loading import BUILT_INS, Method, as_method
from readerloop.methods.prompt_reading import UnreadError
from readerloop.sim.scenarios import DEFAULT_SCENARIOS, find_scenario
from readerloop.sim.world import DEFAULT_WORLD, load_world
from readerloop.story import Story

if TYPE_CHECKING:
    from readerloop.bench.export import Export

Progress = Callable[[int, int], None]
Runner = Callable[[list[Shard], Collection[str]], Iterator[tuple[Shard, Summary]]]


def run_bench(
    story: Story,
    methods: Sequence[Callable[[Story], object] | str] = (),
    *,
    scenarios: Sequence[str] = (),
    world: str | None = None,
    family: str | None = None,
    train: bool = False,
    readers: int | None = None,
    chapters: int | None = None,
    seed: int = 0,
    sample: int | None = None,
    require: Sequence[str] = (),
    workers: int = 1,
    scheduler: str | None = None,
    concurrency: int = 1,
    timeout: float | None = None,
    max_calls: int | None = None,
    model: ModelOptions | None = None,
    folder: Path | None = None,
    resume: bool = False,
    export_log: Path | None = None,
    leaderboard_only: bool = False,
    resamples: Resamples | None = None,
    save: Callable[[Result], None] = lambda result: None,
    announce: Callable[[str], None] = lambda message: None,
    progress: Progress = lambda done, total: None,
) -> Result:
    """No methods means all the built-in ones, and no scenarios the default ones. The two controls always run.

    `leaderboard_only` holds only if every method is built in. Another may fail or earn a warning in any measurement.
    """
    names, given = _named(methods)
    if given and (workers > 1 or scheduler or resume):
        cause = "a method that is passed as a class runs in this process, in one go"
        raise InputError(cause, mend='Name it as "file.py:Class" to use workers, a scheduler or resume')
    named = [name for name in dict.fromkeys(names or BUILT_INS) if name != ORACLE and (methods or name != NO_UPDATE)]
    requirements = [Requirement.parse(text, metric_names()) for text in require]
    if requirements and not named:
        raise InputError("--require has no method to test, since it never tests a control", mend="Name a method")
    if resume and export_log:
        cause = "--export-log cannot go with --resume, since an interrupted run keeps no rows"
        raise InputError(cause, mend="Leave out one of them")
    if resume and folder is None:
        raise InputError("--resume does not know which run to take up", mend="Add --out RUN")
    split = None if family is None else Family.of(family, scenarios, world)
    chosen = split.scenarios() if split else tuple(map(find_scenario, dict.fromkeys(scenarios or DEFAULT_SCENARIOS)))
    chosen = tuple(replace(each, trains=True) for each in chosen) if train else chosen
    everyone = tuple(dict.fromkeys([*named, NO_UPDATE]))
    usual_readers, usual_sample = default_sizes(len(chosen))
    experiment = Experiment(
        story,
        load_world(DEFAULT_WORLD if world is None else world),
        chosen,
        everyone,
        usual_readers if readers is None else readers,
        chapters,
        seed,
        usual_sample if sample is None else sample,
        concurrency,
        timeout,
        bool(export_log),
        given=given,
        family=split,
        leaderboard_only=leaderboard_only and all(name in BUILT_INS for name in named),
    )
    with redirect_stdout(sys.stderr):
        called = [method for method in map(experiment.load, named) if not method.arrays]
    set_by_user = Fixed(bool(scenarios or split), readers is not None, sample is not None, requirements)
    spending = Spending(None if given else folder, resume=resume)
    experiment = with_reader(experiment, model or ModelOptions(), max_calls, announce)
    if scheduler and experiment.reader:
        raise InputError("a chat model reads prompts in this process alone", mend="Leave out --scheduler")
    with redirect_stdout(sys.stderr), spending.counting():
        experiment, notes = budgeted(experiment, called, max_calls, set_by_user, spending, announce, here=not scheduler)
    if experiment.meters or experiment.reader:
        workers = min(workers, 1)

    checkpoint = Checkpoint(folder, experiment) if folder and not given else None
    runner = _runner(experiment, workers, scheduler, at_a_url=any(method.remote for method in called))
    if experiment.reader:
        spending.keep_readings(experiment.reader)
    with _exporting(export_log) as export, spending.counting():
        merged, failures = _gather(experiment, runner, checkpoint, resume, progress, export)
        accusations = _accusations(experiment, called, merged, failures)
        unread = unread_methods(experiment, merged.values())
        if export:
            export.finish({*failures, *unread})
    void = dict.fromkeys(failures, "the method failed") | {each.subject: REASON for each in accusations}
    if (unchecked := [each.name for each in called if each.name not in void]) and not can_accuse(experiment):
        doubts = list(unguarded(unchecked, figures(experiment, merged, void)))
        void |= {each.subject: UNCONFIRMED for each in doubts if each.evidence["withheld"]}
        notes += doubts
    rows = list(figures(experiment, merged, void, resamples))
    findings = [*story.warnings, *(failed(name, error) for name, error in failures.items()), *accusations]
    findings += [*notes, *unread.values()]
    findings += [
        each
        for each in advice(experiment, merged, rows)
        if each.subject not in unread or each.rule not in (PROMPT_ONLY, UNREAD)
    ]
    findings += worst_members((name for name in named if split and name != NO_UPDATE), rows)
    findings += [finding for requirement in requirements for finding in requirement.failures(named, rows)]
    drawn, unmeasured = merged[experiment.scenarios[0].name].charts, {*void, *unread}
    charts = {kind: [chart for chart in each if chart["subject"] not in unmeasured] for kind, each in drawn.items()}
    result = Result.judged(
        command="bench",
        settings=experiment.settings() | {"require": list(require), "charts": charts},
        results=rows,
        findings=findings,
    )
    save(result)
    if checkpoint and not failures:  # only now, so that a full disk loses no progress
        spending.discard()
        checkpoint.discard()
    return result


def _accusations(
    experiment: Experiment, called: list[Method], merged: dict[str, Summary], failures: dict[str, MethodError]
) -> list[Finding]:
    """A method that fails on secret readers is added to `failures`, so that raising is no way out."""
    found, unmeasured = [], {*failures, *unread_methods(experiment, merged.values())}
    with redirect_stdout(sys.stderr):
        for method in (each for each in called if each.name not in unmeasured):
            try:
                found.append(foreknowledge(experiment, experiment.load(method.name), merged))
            except UnreadError as error:
                next(iter(merged.values())).note([unread_finding(method.name, str(error))])
            except MethodError as error:
                failures[method.name] = error
    return list(filter(None, found))


def _named(methods: Sequence[Callable[[Story], object] | str]) -> tuple[list[str], dict[str, Method]]:
    """Every method's name, and those that are classes. A class whose name is taken gets a number."""
    taken = {ORACLE, *BUILT_INS, *(each for each in methods if isinstance(each, str))}
    names, given = [], {}
    for each in methods:
        if not isinstance(each, str):
            method = as_method(each)
            numbered = chain([method.name], (f"{method.name} {number}" for number in count(2)))
            each = next(name for name in numbered if name not in taken and name not in given)
            given[each] = method
        names.append(each)
    return names, given


def _runner(experiment: Experiment, workers: int, scheduler: str | None, *, at_a_url: bool) -> Runner:
    """A URL holds one instance of its method, so shards that call it take turns."""
    if scheduler is None:
        return lambda shards, skip: summaries(experiment, shards, min(workers, 1) if at_a_url else workers, skip)
    if at_a_url:
        raise InputError("a method at a URL serves one shard at a time", mend="Leave out --scheduler")
    from readerloop.bench.cluster import cluster_summaries

    return lambda shards, skip: cluster_summaries(experiment, shards, scheduler, skip)


def _exporting(path: Path | None) -> "AbstractContextManager[Export | None]":
    if path is None:
        return nullcontext()
    from readerloop.bench.export import exporting

    return exporting(path)


def _gather(
    experiment: Experiment,
    runner: Runner,
    checkpoint: Checkpoint | None,
    resume: bool,
    progress: Progress,
    export: "Export | None",
) -> tuple[dict[str, Summary], dict[str, MethodError]]:
    """Each scenario's summary, and each method's first failure. Progress is saved only up to a failure."""
    if checkpoint and not resume:
        checkpoint.discard()
    saved = {each.name: checkpoint.load(each.name) if checkpoint else (Summary(), 0) for each in experiment.scenarios}
    merged = {name: summary for name, (summary, _) in saved.items()}
    shards = [shard for shard in experiment.shards() if shard.readers.start >= saved[shard.scenario.name][1]]
    failures: dict[str, MethodError] = {}
    done, total = sum(readers for _, readers in saved.values()), experiment.readers * len(merged)
    progress(done, total)
    for shard, summary in runner(shards, failures):
        # A shard that was already under way ran a failed method again, which one worker would not have done.
        summary.findings = {key: each for key, each in summary.findings.items() if each.subject not in failures}
        merged[shard.scenario.name].merge(summary)
        failures.update(summary.failures | failures)
        if export:
            export.add(summary.log)
        if checkpoint and not failures:
            checkpoint.save(shard.scenario.name, merged[shard.scenario.name])
        progress(done := done + len(shard.readers), total)
    return merged, failures
