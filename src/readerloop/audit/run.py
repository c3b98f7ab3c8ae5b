"""A whole audit, from a method to the result record."""

import math
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import get_args

from readerloop.audit.findings import Findings, tap_findings
from readerloop.audit.history import History
from readerloop.audit.journal import SOURCE, Journal, source_digest
from readerloop.audit.player import Player, Tap
from readerloop.audit.search import Search
from readerloop.core.errors import InputError, ServerError, shown
from readerloop.core.results import Finding, Result, Severity
from readerloop.methods.loading import Method
from readerloop.story import Story
from readerloop.story.model import story_digest

METHOD_FAILED = "method-failed"
MAX_CALLS = 3000
SETTLE = 3.0
_FEWEST_CALLS = 200
_MAX_CONCURRENCY = 64
_LONGEST_SETTLE = 600
_STAND_INS = ("town", "road")
_REPEATS = 40
_REPLAYS = 24
"""Of a given history, enough to confirm a fault in it."""
_INTERRUPTED = {
    True: "The replays so far are saved. To go on from here, run the same command with --resume.",
    False: "Nothing was saved. With --out RUN, an interrupted audit can go on with --resume.",
}


@dataclass(frozen=True, kw_only=True)
class AuditOptions:
    seed: int = 0
    max_calls: int = MAX_CALLS
    timeout: float | None = None
    concurrency: int = 1
    settle: float = SETTLE
    wishes: Sequence[str] = ()
    fail_fast: bool = False
    out: Path | None = None
    resume: bool = False
    tap_port: int | None = None

    def __post_init__(self) -> None:
        if self.max_calls < _FEWEST_CALLS:
            mend = f"Give at least {_FEWEST_CALLS}. A pass needs about 800, and the default is {MAX_CALLS}"
            raise InputError(f"--max-calls is {shown(self.max_calls)}", mend=mend)
        if self.timeout is not None and not 0 < self.timeout < math.inf:
            raise InputError(f"--timeout is {shown(self.timeout)}", mend="Give a number of seconds above 0")
        if not 0 <= self.settle <= _LONGEST_SETTLE:
            raise InputError(f"--settle is {shown(self.settle)}", mend=f"Give 0 to {_LONGEST_SETTLE} seconds")
        if not 1 <= self.concurrency <= _MAX_CONCURRENCY:
            raise InputError(f"--concurrency is {shown(self.concurrency)}", mend=f"Use 1 to {_MAX_CONCURRENCY}")
        if self.resume and self.out is None:
            raise InputError("--resume needs the folder of the run", mend="Add --out RUN")


def audit_method(
    method: Method,
    story: Story,
    options: AuditOptions,
    *,
    tap: Tap | None = None,
    history: History | None = None,
    announce: Callable[[str], None] = lambda message: None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Result:
    """With `history`, only that one is tried. A method that cannot be built raises `InputError`, and one that fails
    later gets a `method-failed` finding. All that could refuse the run is checked before the method is first called."""
    if not story.axes:
        raise InputError("the story has no axes, so there is nothing to wish for", path=story.path, mend="Add `axes`")
    staged = staged_story(story, look_alike=not method.remote)
    fixed = {"method": method.name, "story_digest": story_digest(story)[:12], "seed": options.seed}
    journal = None
    if options.out:
        same = fixed | {SOURCE: source_digest(method.build), "tap": bool(tap), "settle": options.settle}
        journal = Journal(options.out, same, options.resume)
    with redirect_stdout(sys.stderr):
        limits = {"settle": options.settle, "timeout": options.timeout, "concurrency": options.concurrency, "tap": tap}
        player = Player(method, staged, options.max_calls, **limits)  # type: ignore[arg-type]
        player.journal, player.progress = journal, lambda calls: progress(calls, options.max_calls)
        if journal:
            journal.start()
        if options.resume and journal and not journal.saved:
            announce(f"{options.out} holds no saved replays, so the audit starts afresh.")
        unlisted = [context for context in staged.contexts if context not in story.contexts]
        fail_fast = options.fail_fast or bool(history)
        search = Search(player, staged, options.seed, options.wishes, unlisted=unlisted, fail_fast=fail_fast)
        announce(f"{method.name} will be called up to {options.max_calls:,} times.")
        try:
            failures = _failures(
                partial(search.run, partial(_repeated, search, history) if history else None), method.name
            )
        except KeyboardInterrupt:
            announce(_INTERRUPTED[bool(journal)])
            raise
        if journal and journal.saved:
            announce(f"{player.reused:,} of {player.calls:,} calls were reused from the saved replays.")

    arguments = partial(_test_arguments, method, story, options, bool(tap))
    enough = max(MAX_CALLS, 2 * options.max_calls, _REPLAYS * player.cost(history or ()))
    report = Findings(search, method.name, arguments, stopped=bool(failures), enough_calls=enough)
    findings = [*failures, *report.findings(whole=not history), *story.warnings]
    if tap:
        findings += tap_findings(player.tapped, method.name, passing=all(f.severity != "error" for f in findings))
    if len(story.contexts) < 2:
        message = "The story has fewer than two contexts, so scope was tried with stand-ins. Add `contexts`."
        findings.append(Finding(subject=method.name, rule="stand-ins", severity="note", message=message))
    given = {name: getattr(options, name) for name in ("max_calls", "timeout", "concurrency", "settle", "fail_fast")}
    counts = {"trials": search.histories, "planned_calls": options.max_calls, "calls": player.calls}
    counts |= {"calls_to_first_proof": search.calls_to_first_proof} if search.calls_to_first_proof else {}
    return Result.judged(
        command="audit",
        settings=fixed | {"story": story.path, "tap": bool(tap)} | given | counts | {"coverage": report.coverage()},
        results=report.figures(),
        findings=sorted(findings, key=lambda finding: get_args(Severity).index(finding.severity)),
    )


def staged_story(story: Story, *, look_alike: bool) -> Story:
    """With at least two contexts, and one whose name holds another's. A service may know only its own story."""
    contexts = list(dict.fromkeys([*story.contexts, *_STAND_INS]))[: max(2, len(story.contexts))]
    if not look_alike and contexts == list(story.contexts):
        return story
    with suppress(InputError):
        return story.replace(contexts=list(dict.fromkeys(contexts + [f"{contexts[0]}_at_night"] * look_alike)))
    return story.replace(contexts=contexts)


def _repeated(search: Search, history: History) -> Iterator[History]:
    """Once whatever it costs, and then again, since a fault may show in one answer of ten."""
    search.hearing.try_wishes(list(dict.fromkeys(step.wish for step in history if step.wish)))
    for number in range(_REPEATS):
        if not number or search.has_room(history):
            yield history


def _test_arguments(method: Method, story: Story, options: AuditOptions, tap: bool, steps: str) -> str:
    from readerloop.starter import example_story

    own_story = [f"story={story.path!r}"] if story.path and story.path != example_story().path else []
    tapping = [f"tap_port={options.tap_port}"] if options.tap_port else ["tap=True"] * tap
    waiting = [f"settle={options.settle:g}"] * (options.settle > SETTLE)
    return ", ".join([method.spelled or repr(method.name), steps, *own_story, *tapping, *waiting])


def _failures(run: Callable[[], None], subject: str) -> list[Finding]:
    try:
        run()
    except (InputError, ServerError) as error:
        cause = error if isinstance(error, InputError) else InputError(str(error))
        place = {"path": cause.path, "line": cause.line, "message": cause.message}
        return [Finding.parse({"subject": subject, "rule": METHOD_FAILED, "severity": "error"} | place)]
    return []
