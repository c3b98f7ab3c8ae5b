"""Calling a user's method, so that whatever goes wrong is reported with the member, reader and chapter."""

import asyncio
import ctypes
import importlib
import inspect
import os
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import TIMEOUT_MAX, Thread
from traceback import FrameSummary, extract_tb
from typing import Any, TypeVar

import numpy as np

from readerloop.core.errors import InputError, nearest, shown, unknown_name
from readerloop.core.records import MAX_QUESTIONS, Behavior, ChapterPlan, Credit, Feedback, ReaderState, Record, Wish
from readerloop.methods.event_loop import in_loop
from readerloop.story import Story

R = TypeVar("R", bound=Record)
QUERIES = ("state", "plan", "prompt")
ARGUMENTS = {
    "observe": ("feedback",),
    **dict.fromkeys([*QUERIES, "explain", "ask", "steering"], ("reader", "chapter", "context")),
    "predict": ("reader", "chapter", "context", "axes"),
    "retract": ("reader", "event_id"),
    "forget": ("reader",),
    "settle": (),
    "train": ("events",),
}
"""Each member's, with the members in the order of an event's life."""
COMMON_NAMES = ("ask", "steering", "train")
"""A method may have something else by one of these names, so it counts as the member only if the arguments fit."""
_WRITES = ("observe", "retract", "forget", "train")
_HOLDS_LEVELS: dict[type[Record], str] = {ReaderState: "preferences", ChapterPlan: "axes"}
_LISTS: dict[str, Callable[[object], bool]] = {
    "limits": lambda item: isinstance(item, str),
    "wishes": lambda item: isinstance(item, Wish) or (isinstance(item, Mapping) and "kind" in item),
}
"""In any other shape these are a method's own extra keys, which it may have had before the records did."""
_SEQUENCES = (list, tuple, set, frozenset)
_NOT_THE_USERS = (Path(__file__).parent, Path(importlib.__file__).parent, Path(asyncio.__file__).parent)


class MethodError(InputError):
    """A method failed, or gave a reply that cannot be used."""


class RouteError(MethodError):
    """What went wrong on one route of a method at a URL. `Caller` adds the place."""

    def __init__(self, member: str, cause: str, mend: str) -> None:
        super().__init__(cause, mend=mend)
        self.member = member


class OverdueError(Exception):
    """The function did not return in time."""


class Caller:
    """One fresh instance of a method. Replies come back as records whose names the story knows.

    With `timeout`, building it and each call may take that many seconds. With `remote`, errors name the route.
    """

    def __init__(
        self,
        name: str,
        build: Callable[[Story], object],
        story: Story,
        timeout: float | None = None,
        *,
        remote: bool = False,
        spend: Callable[[], None] = lambda: None,
    ) -> None:
        spend()
        self._spend = spend
        self.name, self._timeout, self._remote = name, timeout, remote
        self._axes, self._threads = set(story.axes), {thread.id for thread in story.threads}
        try:
            self._instance = self._timed(self._built)(build, story)
        except RouteError as error:
            raise self._failure(f"method {name}, in {route(error.member)}", error) from None
        except (Exception, SystemExit) as error:
            mend = "Give it __init__(self, story)" if _is_wrong_call(error) else ""
            raise self._failure(f"method {name} could not be built as Method(story)", error, mend) from error
        self._is_async = _has_async(self._instance)
        self._unsettled = False
        self.calls_to_find_members: int = getattr(self._instance, "calls_to_find_members", 0) if remote else 0
        self.unfit: dict[str, str] = dict(getattr(self._instance, "unfit", {})) if remote else {}
        """Why what has the name of a member is not taken for it."""
        self._functions = {member: self._member(member) for member in ARGUMENTS}
        self.members = frozenset(member for member, function in self._functions.items() if function)
        self.doubtful = {
            member
            for member in self.members.intersection(COMMON_NAMES)
            if not remote and not _names_any(getattr(self._instance, member), ARGUMENTS[member])
        }
        """Members that may be helpers, since no argument has its usual name. They are called only where needed."""
        if "observe" not in self.members:
            raise MethodError(f"method {name} has no observe", mend="Add observe(self, feedback)")
        if self.members.isdisjoint(QUERIES):
            raise MethodError(
                f"method {name} has none of {', '.join(QUERIES)}", mend="Add state(self, reader, chapter, context)"
            )

    def observe(self, feedback: Feedback) -> None:
        self._call("observe", feedback.reader, feedback.chapter, feedback)

    def retract(self, reader: str, event_id: str, chapter: int) -> None:
        """Without the member, retractions are ignored. `chapter` is only for the error message."""
        if "retract" in self.members:
            self._call("retract", reader, chapter, reader, event_id)

    def forget(self, reader: str, chapter: int) -> None:
        self._call("forget", reader, chapter, reader)

    def settle(self) -> None:
        """A query that follows a write calls this by itself."""
        self._unsettled = False
        self._call("settle", "", 0)

    def state(self, reader: str, chapter: int, context: str | None) -> ReaderState:
        return self._record(ReaderState, "state", reader, chapter, context)

    def plan(self, reader: str, chapter: int, context: str | None) -> ChapterPlan:
        return self._record(ChapterPlan, "plan", reader, chapter, context)

    def predict(self, reader: str, chapter: int, context: str | None, axes: dict[str, float]) -> Behavior:
        return self._record(Behavior, "predict", reader, chapter, context, axes)

    def explain(self, reader: str, chapter: int, context: str | None) -> Credit:
        return self._record(Credit, "explain", reader, chapter, context)

    def prompt(self, reader: str, chapter: int, context: str | None) -> str:
        reply = self._call("prompt", reader, chapter, reader, chapter, context)
        text = reply.get("prompt") if isinstance(reply, Mapping) else reply
        if not isinstance(text, str):
            place = self._place("prompt", reader, chapter)
            mend = 'Reply with {"prompt": text}' if self._remote else "Return a string"
            raise MethodError(f"{place}: it returned {shown(reply)}", mend=mend)
        return text

    def ask(self, reader: str, chapter: int, context: str | None) -> list[str]:
        """The axes to ask about, each once."""
        reply = self._call("ask", reader, chapter, reader, chapter, context)
        with self._blamed("ask", reader, chapter):
            axes = reply.get("axes", reply) if isinstance(reply, Mapping) else reply
            axes = () if axes is None else axes.tolist() if isinstance(axes, np.ndarray) else axes
            if not (isinstance(axes, _SEQUENCES) and all(isinstance(axis, str) for axis in axes)):
                mend = 'Reply with {"axes": [names]}' if self._remote else "Return a list of axis names, or []"
                raise InputError(f"it returned {shown(reply)}", mend=mend)
            names = list(dict.fromkeys(axes)) if isinstance(axes, Sequence) else sorted(axes)
            self._check_names(names, None)
            if len(names) > MAX_QUESTIONS:
                raise InputError(f"it asks about {len(names)} axes", mend=f"Ask about at most {MAX_QUESTIONS} at once")
        return names

    def steering(self, reader: str, chapter: int, context: str | None) -> dict[str, float]:
        """The levels that the prompt asks for, of the axes that it speaks of."""
        reply = self._call("steering", reader, chapter, reader, chapter, context)
        with self._blamed("steering", reader, chapter):
            levels = reply.get("axes", reply) if isinstance(reply, Mapping) and "axes" not in self._axes else reply
            if not isinstance(levels, Mapping | None):
                example = {min(self._axes, default="pace"): 0.7}
                raise InputError(f"it returned {shown(reply)}", mend=f"Return a level for each axis, as in {example}")
            self._check_names(levels, None)
            return dict(ChapterPlan.parse({"axes": dict(levels or {})}).axes or {})

    def train(self, events: Sequence[Feedback]) -> None:
        self._call("train", "", 0, list(events))

    def _record(self, kind: type[R], member: str, reader: str, chapter: int, *more: object) -> R:
        reply = self._call(member, reader, chapter, reader, chapter, *more)
        with self._blamed(member, reader, chapter):
            self._check_levels_are_held(kind, reply)
            record = _as_record(kind, reply)
            if isinstance(record, ReaderState):
                self._check_names(record.preferences, record.expectations)
            elif isinstance(record, ChapterPlan):
                self._check_names(record.axes, record.pays_off)
        return record

    @contextmanager
    def _blamed(self, member: str, reader: str, chapter: int) -> Iterator[None]:
        """What is wrong with a reply is reported with its place."""
        try:
            yield
        except InputError as error:
            raise MethodError(f"{self._place(member, reader, chapter)}: {error.cause}", mend=error.mend) from None

    def _member(self, member: str) -> Any:
        function = getattr(self._instance, member, None)
        if member in COMMON_NAMES and callable(function) and not _takes(function, ARGUMENTS[member]):
            self.unfit[member] = f"its {member} is not {member}({', '.join(ARGUMENTS[member])})"
            return None
        return self._timed(partial(self._run, function, self._is_async)) if callable(function) else None

    def _built(self, build: Callable[[Story], object], story: Story) -> object:
        try:
            return self._run(build, _has_async(build), story)
        except RuntimeError as error:  # a plain function that builds something with tasks of its own
            if "no running event loop" not in str(error):
                raise
        return self._run(build, True, story)

    def _run(self, function: Callable[..., object], needs_loop: bool, *arguments: object) -> object:
        """The plain members of an async method run in the loop too, since they may start tasks."""
        if needs_loop:
            return in_loop(function, *arguments, timeout=self._timeout and 2 * self._timeout)
        reply = function(*arguments)
        return in_loop(lambda: reply) if isinstance(reply, Awaitable) else reply

    def _timed(self, function: Callable[..., object]) -> Callable[..., object]:
        return function if self._timeout is None else partial(call_within, self._timeout, function)

    def _call(self, member: str, reader: str, chapter: int, *arguments: object) -> object:
        if member in _WRITES:
            self._unsettled = "settle" in self.members
        elif self._unsettled:
            self.settle()
        self._spend()
        try:
            return self._functions[member](*arguments)
        except (Exception, SystemExit) as error:
            mend = f"It is called as {member}({', '.join(ARGUMENTS[member])})" if isinstance(error, TypeError) else ""
            raise self._failure(self._place(member, reader, chapter), error, mend) from error

    def _failure(self, place: str, error: BaseException, mend: str = "") -> MethodError:
        if isinstance(error, RouteError):
            cause, mend = error.cause, error.mend
        elif isinstance(error, OverdueError) and self._timeout:
            cause, mend = timed_out(self._timeout)
        else:
            return failure(place, error, mend)
        return MethodError(f"{place}: {cause}", mend=mend)

    def _check_levels_are_held(self, kind: type[Record], reply: object) -> None:
        """Levels that stand beside their field would be left out as extra keys, and score as no adapting."""
        holder = _HOLDS_LEVELS.get(kind)
        if holder is None or not isinstance(reply, Mapping) or holder in reply:
            return
        for key in reply:
            if key not in kind.model_fields and (key in self._axes or key in _HOLDS_LEVELS.values()):
                example = {holder: {key if key in self._axes else min(self._axes, default="pace"): 0.7}}
                cause = f"it returned {shown(key)}, and no {holder!r}"
                raise InputError(cause, mend=f"A {kind.__name__} holds its levels as in {example}")

    def _check_names(self, axes: Iterable[str] | None, threads: Iterable[str] | None) -> None:
        for kind, names, known in (("axis", axes, self._axes), ("thread", threads, self._threads)):
            if names and not known.issuperset(names):
                raise unknown_name(kind, next(name for name in names if name not in known), sorted(known))

    def _place(self, member: str, reader: str, chapter: int) -> str:
        where = route(member) if self._remote else member
        return f"method {self.name}, in {where}" + (reader and f" for reader {shown(reader)} at chapter {chapter}")


def route(member: str) -> str:
    return f"POST /v1/{member}"


def timed_out(seconds: float) -> tuple[str, str]:
    """The cause and the mend."""
    return f"it timed out after {seconds:g} seconds", "Make it answer sooner, or raise the time-out"


def failure(place: str, error: BaseException, mend: str = "") -> MethodError:
    """An exception from a user's code, with the last line of that code in place of a traceback."""
    if isinstance(error, SyntaxError):
        return MethodError(f"{place}: SyntaxError: {error.msg}", path=error.filename, line=error.lineno)
    frames = _users_frames(error)
    own = [frame for frame in frames if frame.filename == frames[0].filename]
    cause = f"{place}: {type(error).__name__}: {str(error)[:500]}".removesuffix(": ")
    return MethodError(cause, path=own[-1].filename if own else None, line=own[-1].lineno if own else None, mend=mend)


def _has_async(method: object) -> bool:
    members = ARGUMENTS.keys() - COMMON_NAMES
    return any(inspect.iscoroutinefunction(getattr(method, member, None)) for member in members)


def _takes(function: Callable[..., object], names: tuple[str, ...]) -> bool:
    """Whether it is made for these arguments. One with a default must go by its name: `train(mode=True)` is not."""
    try:
        signature = inspect.signature(function)
        bound = signature.bind(*names).arguments
    except (TypeError, ValueError):
        return False
    optional = {name for name, each in signature.parameters.items() if each.default is not each.empty}
    return all(given in (name, "context") for name, given in bound.items() if name in optional)


def _names_any(function: Callable[..., object], names: tuple[str, ...]) -> bool:
    return any(name in own for own in inspect.signature(function).parameters for name in names if name != "context")


def _users_frames(error: BaseException) -> list[FrameSummary]:
    return [
        frame
        for frame in extract_tb(error.__traceback__)
        if not frame.filename.startswith("<") and Path(frame.filename).parent not in _NOT_THE_USERS
    ]


def _is_wrong_call(error: BaseException) -> bool:
    """Whether the arguments did not fit, so that none of the user's code ran."""
    return isinstance(error, TypeError) and not _users_frames(error)


def _as_record(kind: type[R], reply: object) -> R:
    """Extra keys are left out, unless they look like a mistake that would silently score as no adapting."""
    if isinstance(reply, kind):
        reply = reply.__dict__  # the dicts inside a frozen record can still have been changed
    fields = kind.model_fields
    if not isinstance(reply, Mapping):
        if not any(hasattr(reply, name) for name in fields):
            raise InputError(f"it returned {shown(reply)}", mend=f"Return a {kind.__name__} or a dict with its keys")
        reply = {name: getattr(reply, name) for name in fields if hasattr(reply, name)}
    known = {key: value for key, value in reply.items() if key in fields}
    for key in reply:
        if key not in fields and (
            not known or nearest(str(key), fields.keys() - known.keys() - _LISTS.keys(), cutoff=0.8)
        ):
            raise unknown_name(f"{kind.__name__} key", key, fields)
    for key, is_item in _LISTS.items():
        if (value := known.get(key)) is not None and not (isinstance(value, _SEQUENCES) and all(map(is_item, value))):
            del known[key]
    return kind.parse(known)


class _Worker(Thread):
    def __init__(self) -> None:
        super().__init__(name="readerloop-call", daemon=True)
        self.jobs: SimpleQueue[tuple[Callable[..., object], tuple[object, ...]] | None] = SimpleQueue()
        self.outcomes: SimpleQueue[tuple[Any, BaseException | None]] = SimpleQueue()
        self.start()

    def run(self) -> None:
        for function, arguments in iter(self.jobs.get, None):
            try:
                self.outcomes.put((function(*arguments), None))
            except BaseException as error:
                self.outcomes.put((None, error))

    def abandon(self) -> None:
        """An endless Python loop is interrupted, since it would slow all that runs after it."""
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(self.ident or 0), ctypes.py_object(SystemExit))
        self.jobs.put(None)


_idle: list[_Worker] = []
"""A stack, so that calls made one after another share a thread, as an SQLite connection needs."""
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)


def call_within(seconds: float, function: Callable[..., object], *arguments: object) -> Any:
    """`function(*arguments)`, or `OverdueError`. It runs on a daemon thread, so the process can exit without it."""
    try:
        worker = _idle.pop()
    except IndexError:
        worker = _Worker()
    worker.jobs.put((function, arguments))
    try:
        reply, error = worker.outcomes.get(timeout=min(seconds, TIMEOUT_MAX))
    except Empty:
        worker.abandon()
        raise OverdueError from None
    _idle.append(worker)
    if error is not None:
        raise error
    return reply
