"""A whole audit, from a method to the result record."""

import math
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from itertools import accumulate
from pathlib import Path
from types import SimpleNamespace
from typing import get_args

from readerloop.audit.events import Ways
from readerloop.audit.examination import UNDER_NOISE, Examination
from readerloop.audit.journal import SOURCE, Journal
from readerloop.audit.replayer import Replayer
from readerloop.audit.source import source_digest
from readerloop.audit.trials import PURITY, Trial, all_trials
from readerloop.audit.verdicts import Verdicts
from readerloop.core.errors import InputError, ServerError, shown
from readerloop.core.results import Finding, Result, Severity
from readerloop.methods.calls import ARGUMENTS
from readerloop.methods.loading import Method
from readerloop.story import Story
from readerloop.story.model import story_digest

METHOD_FAILED = "method-failed"
MAX_CALLS = 3000
_MAX_CONCURRENCY = 64
_FOR_TRIALS = 0.7
"""The share of the calls that trials may take. The rest is kept for shortening and confirming suspects."""
_WITH_SWEEPS = 0.85
"""Sweeps come last, so they may take some of what was kept back."""
_STAND_INS = ("town", "road")


def audit_method(
    method: Method,
    story: Story,
    *,
    seed: int = 0,
    max_calls: int = MAX_CALLS,
    timeout: float | None = None,
    concurrency: int = 1,
    out: Path | None = None,
    resume: bool = False,
    announce: Callable[[str], None] = lambda message: None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Result:
    """A method that cannot be built raises `InputError`. One that fails later gets a `method-failed` finding.

    Building a method at a URL resets it, so all that could refuse the run is checked before that.
    """
    _check(story, timeout, concurrency, out, resume)
    staged = story
    if len(story.contexts) < 2:
        staged = story.replace(contexts=list(dict.fromkeys([*story.contexts, *_STAND_INS]))[:2])
    digest = story_digest(story)[:12]
    fixed = {"method": method.name, "story_digest": digest, "seed": seed, "max_calls": max_calls}
    if method.remote:
        _check_budget_at_url(staged, seed, max_calls)
        if resume:
            Journal(out, fixed | {SOURCE: source_digest(method.build)}, resume)  # refuses another run's replays
    with redirect_stdout(sys.stderr):
        replayer = Replayer(method, staged, timeout)
        examination = Examination(replayer, staged, seed)
        plan = partial(all_trials, staged, seed, "forget" in replayer.members)
        every = list(plan())
        trials, planned = _affordable(examination, every, max_calls)
        code = {SOURCE: source_digest(method.build), "members": sorted(replayer.members)}
        replayer.journal = Journal(out, fixed | code, resume)
        replayer.budget, replayer.concurrency = max_calls, concurrency
        replayer.progress = lambda calls: progress(calls, max(calls, planned))
        announce(_forecast(examination, trials, max_calls))
        failures = _examine(examination, lambda ways: list(plan(ways))[: len(trials)], method.name)
        if resume:
            announce(f"{replayer.reused:,} of {replayer.calls:,} calls were reused from the saved replays.")

    verdicts = Verdicts(method.name, examination, stopped=bool(failures))
    findings = [*failures, *verdicts.findings(), *story.warnings]
    if staged is not story:
        message = "The story has fewer than two contexts, so scope was tried with stand-ins. Add `contexts`."
        findings.append(Finding(subject=method.name, rule="stand-ins", severity="note", message=message))
    if len(examination.trials) + examination.needless < len(every) and not failures:
        needed = math.ceil(_costs(examination, every)[-1] / (UNDER_NOISE if examination.noise else _FOR_TRIALS))
        message = f"Only {len(examination.trials)} of {len(every)} trials fit. All of them need --max-calls {needed}."
        findings.append(Finding(subject=method.name, rule="fewer-trials", severity="warning", message=message))
    counts = {"trials": len(examination.trials), "planned_calls": planned, "calls": replayer.calls}
    return Result.judged(
        command="audit",
        settings=fixed | {"story": story.path, "timeout": timeout, "concurrency": concurrency} | counts,
        results=verdicts.figures(),
        findings=sorted(findings, key=lambda finding: get_args(Severity).index(finding.severity)),
    )


def _check(story: Story, timeout: float | None, concurrency: int, out: Path | None, resume: bool) -> None:
    if not story.axes:
        raise InputError("the story has no axes, so there is nothing to wish for", path=story.path, mend="Add `axes`")
    if timeout is not None and not 0 < timeout < math.inf:
        raise InputError(f"--timeout is {shown(timeout)}", mend="Give a number of seconds above 0")
    if not 1 <= concurrency <= _MAX_CONCURRENCY:
        raise InputError(f"--concurrency is {shown(concurrency)}", mend=f"Use 1 to {_MAX_CONCURRENCY}")
    if resume and out is None:
        raise InputError("--resume needs the folder of the run", mend="Add --out RUN")


def _check_budget_at_url(story: Story, seed: int, max_calls: int) -> None:
    """A service's members cannot be learned without resetting it, so the budget must do for one that has them all."""
    fullest = Method("", lambda story: SimpleNamespace(**dict.fromkeys(ARGUMENTS, lambda *arguments: None)))
    examination = Examination(Replayer(fullest, story), story, seed)
    _affordable(examination, list(all_trials(story, seed, can_forget=True)), max_calls, "a method at a URL")


def _costs(examination: Examination, trials: list[Trial]) -> list[int]:
    """The calls up to the end of each trial."""
    costs = (examination.replayer.cost(*trial.scripts()) for trial in trials)
    return list(accumulate(costs, initial=1 + examination.overhead()))[1:]


def _affordable(
    examination: Examination, trials: list[Trial], max_calls: int, who: str = "this method"
) -> tuple[list[Trial], int]:
    """As many trials as fit, and their calls. There must be one for every rule."""
    costs = _costs(examination, trials)
    least = _last_needed(trials)
    count = _fitting(trials, costs, _FOR_TRIALS, max_calls)
    if count <= least:
        cause = f"--max-calls is {shown(max_calls)}, and {who} needs {math.ceil(costs[least] / _FOR_TRIALS)}"
        raise InputError(cause, mend=f"Give at least that, or {math.ceil(costs[-1] / _FOR_TRIALS)} for every trial")
    return trials[:count], costs[count - 1]


def _fitting(trials: list[Trial], costs: list[int], share: float, max_calls: int) -> int:
    shares = (_WITH_SWEEPS if trial.sweeps else share for trial in trials)
    return [*(cost <= most * max_calls for cost, most in zip(costs, shares, strict=True)), False].index(False)


def _last_needed(trials: list[Trial]) -> int:
    return next(at for at, trial in enumerate(trials) if PURITY in trial.hidden)


def _forecast(examination: Examination, trials: list[Trial], max_calls: int) -> str:
    costs = _costs(examination, trials)
    noisy = max(_last_needed(trials) + 1, _fitting(trials, costs, UNDER_NOISE, max_calls))
    fewer = f" If the output varies, about {noisy} trials fit." if noisy < len(trials) else ""
    return f"{len(trials)} trials take {costs[-1]:,} calls, or up to {max_calls:,} to confirm suspects.{fewer}"


def _examine(examination: Examination, trials: Callable[[Ways | None], list[Trial]], subject: str) -> list[Finding]:
    try:
        examination.run(trials)
    except (InputError, ServerError) as error:
        cause = error if isinstance(error, InputError) else InputError(str(error))
        message = f"{cause.message} {len(examination.trials)} trials were done."
        place = {"path": cause.path, "line": cause.line}
        return [
            Finding.parse({"subject": subject, "rule": METHOD_FAILED, "severity": "error", "message": message} | place)
        ]
    return []
