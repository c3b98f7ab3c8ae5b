"""The judging verbs as functions, which the commands call. Each takes its command's options as keywords.

A gate that fails gives a `Result` that has not `passed`; bad input raises `InputError`. An option that may be repeated
takes a list, or one value. `announce` is given what a command says on standard error, and `progress` the work done and
the total. Each function imports its own part, so that a command pays only for the libraries that it needs.
"""

import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack, redirect_stdout
from functools import wraps
from numbers import Integral, Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, ParamSpec, cast

from readerloop.core.errors import InputError, needs_extra, shown
from readerloop.core.files.outputs import claim_log, claim_run
from readerloop.core.results import Result
from readerloop.report.run_folder import save_run

if TYPE_CHECKING:
    from readerloop.bench.experiment import Experiment
    from readerloop.bench.resamples import Resamples
    from readerloop.core.chat.options import ModelOptions
    from readerloop.story import Story

    StorySource = Story | Mapping[str, Any] | os.PathLike[str] | str
    MethodSource = Callable[[Story], object] | str

PathSource = os.PathLike[str] | str


_P = ParamSpec("_P")
_KINDS: dict[type, tuple[str, tuple[type, ...]]] = {
    bool: ("True or False", (bool,)),
    int: ("a whole number", (Integral,)),
    float: ("a number", (Real,)),
    str: ("text", (str,)),
}


def _typed(verb: Callable[_P, Result]) -> Callable[_P, Result]:
    """Refuse an option of the wrong type, as the command line does."""

    @wraps(verb)
    def checked(*arguments: _P.args, **options: _P.kwargs) -> Result:
        for name, value in options.items():
            declared = verb.__annotations__.get(name)
            for kind, (what, allowed) in _KINDS.items():
                wrong = not isinstance(value, allowed) or (isinstance(value, bool) and kind is not bool)
                if wrong and declared in ((kind,) if value is None else (kind, kind | None)):
                    raise InputError(f"{name} is {shown(value)}", mend=f"Give {what}")
            if name in ("announce", "progress") and not callable(value):
                raise InputError(f"{name} is {shown(value)}", mend="Give a function")
        return verb(*arguments, **options)

    return checked


def _silent(*what: object) -> None:
    pass


@_typed
def run_audit(
    method: "MethodSource",
    story: "StorySource | None" = None,
    *,
    seed: int = 0,
    max_calls: int = 3000,
    timeout: float | None = None,
    concurrency: int = 1,
    settle: float = 3.0,
    wishes: Sequence[str] | PathSource | None = None,
    fail_fast: bool = False,
    tap: bool = False,
    tap_port: int | None = None,
    base_url: str | None = None,
    steps: Sequence[Mapping[str, Any]] | None = None,
    out: PathSource | None = None,
    resume: bool = False,
    force: bool = False,
    announce: Callable[[str], None] = _silent,
    progress: Callable[[int, int], None] = _silent,
) -> Result:
    """`readerloop audit`. `method` is a class, a function from a story to an instance, or a name as in the command.

    `wishes` is a file or a list of comments. `steps`, as a finding has them, are tried in place of random histories.
    """
    from readerloop.audit.history import history_from
    from readerloop.audit.run import AuditOptions, audit_method
    from readerloop.audit.wishes import checked_wishes, read_wishes
    from readerloop.methods.loading import as_method

    if base_url and not (tap or tap_port):
        raise InputError("--base-url is where --tap forwards to, and there is no --tap", mend="Add --tap")
    own = read_wishes(_path(wishes)) if isinstance(wishes, str | os.PathLike) else wishes
    options = AuditOptions(
        seed=seed,
        max_calls=max_calls,
        timeout=timeout,
        concurrency=concurrency,
        settle=settle,
        wishes=() if own is None else checked_wishes(own),
        fail_fast=fail_fast,
        out=_claimed(out, "audit", force, [story, wishes]),
        resume=resume,
        tap_port=tap_port,
    )
    loaded_story, history = _story(story), None if steps is None else history_from(steps)
    with ExitStack() as stack:
        server = None
        if tap or tap_port:
            from readerloop.audit.tap import tapped

            server = stack.enter_context(tapped(tap_port, base_url, announce))
        with redirect_stdout(sys.stderr):
            loaded = as_method(method)
        result = audit_method(
            loaded, loaded_story, options, tap=server, history=history, announce=announce, progress=progress
        )
    return _saved(result, options.out)


@_typed
def run_bench(
    methods: "Iterable[MethodSource] | MethodSource" = (),
    story: "StorySource | None" = None,
    *,
    scenario: Sequence[str] = (),
    world: PathSource | None = None,
    family: str | None = None,
    train: bool = False,
    readers: int | None = None,
    chapters: int | None = None,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    sample: int | None = None,
    concurrency: int = 1,
    timeout: float | None = None,
    max_calls: int | None = None,
    base_url: str | None = None,
    model: str | None = None,
    max_tokens: int | None = None,
    token_field: str | None = None,
    body: Mapping[str, Any] | Sequence[str] | None = None,
    require: Sequence[str] = (),
    out: PathSource | None = None,
    resume: bool = False,
    export_log: PathSource | None = None,
    force: bool = False,
    announce: Callable[[str], None] = _silent,
    progress: Callable[[int, int], None] = _silent,
) -> Result:
    """`readerloop bench`. No methods means all the built-in ones.

    It runs in this process unless `workers` is given, since a script that starts workers needs a `__main__` guard.
    """
    from readerloop.bench import run

    workers = _workers(workers, scheduler)
    folder = _claimed(out, "bench", force, [story, world])
    if export_log:
        claim_log(Path(export_log), force=force, inputs=_files([story, world]))
    resamples: Resamples = {}
    return run.run_bench(
        _story(story),
        _listed(methods),
        scenarios=_listed(scenario),
        world=None if world is None else os.fspath(world),
        family=family,
        train=train,
        readers=readers,
        chapters=chapters,
        seed=seed,
        require=_listed(require),
        workers=workers,
        scheduler=scheduler,
        resamples=resamples if folder else None,
        sample=sample,
        concurrency=concurrency,
        timeout=timeout,
        max_calls=max_calls,
        model=_prompt_reader(base_url, model, max_tokens, token_field, body, timeout),
        folder=folder,
        resume=resume,
        export_log=Path(export_log) if export_log else None,
        save=lambda result: save_run(result, folder, resamples) if folder else None,
        announce=announce,
        progress=progress,
    )


def bench_leaderboard(
    methods: Sequence[str],
    story: str | None,
    *,
    scenario: Sequence[str],
    workers: int | None,
    scheduler: str | None,
    **options: Any,
) -> Result:
    """`run_bench` for a command that prints the leaderboard and keeps nothing. The result may lack other figures."""
    from readerloop.bench import run

    workers = _workers(workers, scheduler)
    return run.run_bench(
        _story(story),
        methods,
        scenarios=scenario,
        workers=workers,
        scheduler=scheduler,
        leaderboard_only=True,
        **options,
    )


@_typed
def score_log(
    path: PathSource,
    *,
    column: Mapping[str, str] | Sequence[str] = (),
    table: str | None = None,
    view_event: Sequence[str] = (),
    control: str | None = None,
    gold: str | None = None,
    chapters: int | None = None,
    story: "StorySource | None" = None,
    effect: float | None = None,
    require: Sequence[str] = (),
    out: PathSource | None = None,
    force: bool = False,
) -> Result:
    """`readerloop score`, of a log or a store. `column` maps our name for a column to yours.

    `story` chooses among a store's stories, by its file, id or title.
    """
    with needs_extra("logs", "readerloop score"):
        from readerloop.logs.score import run
        from readerloop.logs.sources import read_source

    if chapters is not None and chapters < 1:
        raise InputError(f"--chapters is {shown(chapters)}", mend="Use 1 or more")
    if effect is not None and not 1e-6 <= effect <= 2:
        raise InputError(f"--effect is {shown(effect)}", mend="Give an uplift above 0 and up to 2, such as 0.03")
    required = run.requirements(_listed(require))
    folder = _claimed(out, "score", force, [path])
    columns = [f"{ours}={theirs}" for ours, theirs in column.items()] if isinstance(column, Mapping) else column
    is_name = story is None or (isinstance(story, str) and not os.path.isfile(story))  # noqa: PTH113 (a title may be no path)
    chosen = cast("str | None", story) if is_name else _story(story)
    views = read_source(
        "score", _path(path), _listed(columns), table=table, view_events=_listed(view_event), story=chosen
    )
    result = run.score_log(views, control=control, gold=gold, chapters=chapters, require=required, effect=effect)
    return _saved(result, folder)


@_typed
def check_chapters(
    paths: Iterable[PathSource] | PathSource,
    story: "StorySource | None" = None,
    *,
    nli: bool = False,
    nli_model: str | None = None,
    cache: PathSource | None = None,
    no_cache: bool = False,
    fail_on_warning: bool = False,
    out: PathSource | None = None,
    force: bool = False,
    base_url: str | None = None,
    model: str | None = None,
    max_tokens: int | None = None,
    token_field: str | None = None,
    body: Mapping[str, Any] | Sequence[str] = (),
    timeout: float | None = None,
) -> Result:
    """`readerloop continuity`. `paths` are files or folders, and `body` holds fields to add to each model request.

    Without a story, the chapters are checked against themselves.
    """
    from readerloop.checks.prose.gate import Models, check_files
    from readerloop.core.chat import Chat
    from readerloop.core.chat.options import ModelOptions

    fields = body if isinstance(body, Mapping) else _listed(body)
    keywords = ModelOptions(base_url, model, max_tokens, token_field, fields, timeout).chat_keywords()
    sources = [_path(each) for each in _listed(paths)]
    folder = _claimed(out, "continuity", force, [story, *sources])
    loaded = _story({} if story is None else story)
    answers = Path(cache or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "readerloop")
    with ExitStack() as stack:
        chat = stack.enter_context(Chat(**keywords)) if keywords else None
        models = Models(nli or bool(nli_model), nli_model, chat, None if no_cache else answers)
        return _saved(check_files(loaded, sources, models, fail_on_warning=fail_on_warning), folder)


def one_scenario(
    story: "StorySource | None", world: PathSource, scenario: str, readers: int, chapters: int | None, seed: int = 0
) -> "Experiment":
    """The readers of an environment or a dataset, from a user's names for them."""
    from readerloop.bench.experiment import Experiment
    from readerloop.sim.scenarios import find_scenario
    from readerloop.sim.world import load_world

    if isinstance(chapters, bool) or not isinstance(chapters, Integral | None):
        raise InputError(f"chapters is {shown(chapters)}", mend="Give a whole number")
    chosen = find_scenario(str(scenario))
    if chosen.questions:
        raise InputError(f"only bench can put the questions of {chosen.name}", mend=f"Use {chosen.readers_of}")
    return Experiment(_story(story), load_world(_path(world)), (chosen,), (), readers, chapters, seed)


def _prompt_reader(
    base_url: str | None,
    model: str | None,
    max_tokens: int | None,
    token_field: str | None,
    body: Mapping[str, Any] | Sequence[str] | None,
    timeout: float | None,
) -> "ModelOptions":
    """In `bench` a time-out is for methods too, so alone it asks for no model."""
    from readerloop.core.chat.options import ModelOptions

    return ModelOptions(base_url, model, max_tokens, token_field, body, timeout if base_url else None)


def _story(story: "StorySource | None") -> "Story":
    from readerloop.starter import example_story
    from readerloop.story import Story, load_story

    if story is None:
        return example_story()
    if isinstance(story, Story):
        return story
    if not isinstance(story, str | os.PathLike | Mapping):
        raise InputError(f"the story is {shown(story)}", mend="Pass a Story, the path of a story file, or a dict")
    return Story.from_dict(story) if isinstance(story, Mapping) else load_story(story)


def _workers(workers: int | None, scheduler: str | None) -> int:
    if scheduler is not None and workers is not None:
        raise InputError("--workers and --scheduler are both given", mend="Use one: a cluster has its own workers")
    return 1 if workers is None else workers


def _listed(value: Any) -> list[Any]:
    if value is None:
        return []
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _path(value: object) -> str:
    if not isinstance(value, str | os.PathLike):
        raise InputError(f"{shown(value)} is not a path", mend="Pass the name of a file")
    return os.fsdecode(value)


def _files(inputs: Iterable[object]) -> list[str]:
    return [_path(each) for each in inputs if isinstance(each, str | os.PathLike)]


def _claimed(out: PathSource | None, command: str, force: bool, inputs: Iterable[object]) -> Path | None:
    if not out:
        return None
    claim_run(Path(out), command, force=force, inputs=_files(inputs))
    return Path(out)


def _saved(result: Result, folder: Path | None) -> Result:
    if folder:
        save_run(result, folder)
    return result
