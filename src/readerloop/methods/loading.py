"""From a name on the command line to a method."""

import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from hashlib import sha256
from importlib import import_module
from importlib.metadata import entry_points
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import TypeVar, cast

from readerloop.blocks import Layout
from readerloop.core.errors import InputError, shown, unknown_name
from readerloop.core.files.decoding import SAVE_AS_UTF8, opened
from readerloop.core.records import Feedback
from readerloop.engine import Engine
from readerloop.methods.baselines import LastFeedback, MovingAverage, NoUpdate, Reminder, ReminderCohort, StepRule
from readerloop.methods.built_in import EngineCohort, StateBaseline, TrainableBaseline
from readerloop.methods.calls import Caller, failure
from readerloop.methods.cohort import Cohort, RecordCohort
from readerloop.methods.faults import FAULTS
from readerloop.methods.remote import DEFAULT_TIMEOUT, RemoteMethod
from readerloop.methods.tricks import TRICKS
from readerloop.methods.user_modules import make_importable
from readerloop.story import Story

ENTRY_POINTS = "readerloop.methods"
_Instance = TypeVar("_Instance", Caller, Cohort)
_URL = re.compile(r"\s*[a-z]\w+://", re.IGNORECASE)
_HOST_AND_PORT = re.compile(r"[\w.-]+:\d+/?")


@dataclass(frozen=True)
class Method:
    name: str
    build: Callable[[Story], object]
    arrays: Callable[[Layout, int], Cohort] | None = None
    """A built-in method's fast path."""
    remote: bool = False
    """It lives at a URL, so only its latest instance can be used."""
    timeout: float | None = None
    """The seconds that a call may take, unless `instance` is told otherwise."""
    spelled: str | None = None
    """For one that was passed as an object, the Python that stands for it in a test."""
    training: Callable[[], Sequence[Feedback]] | None = None
    """Gives the log that each fresh instance is trained on, if it has `train`."""
    spend: Callable[[], None] = lambda: None
    """Told before each call of an instance in this process, and before each is built."""

    def instance(self, story: Story, timeout: float | None = None, *, needs_reset: bool = True) -> Caller:
        """Without `needs_reset`, a service that cannot drop its readers will do."""
        seconds = self.timeout if timeout is None else timeout
        if seconds is not None and not seconds > 0:
            raise InputError(f"the time-out is {seconds}", mend="Give a number of seconds above 0")
        if isinstance(self.build, RemoteMethod):
            build = partial(self.build, timeout=seconds or DEFAULT_TIMEOUT, needs_reset=needs_reset)
            return self._trained(Caller(self.name, build, story, remote=True))
        return self._trained(Caller(self.name, self.build, story, seconds, remote=self.remote, spend=self.spend))

    def cohort(self, layout: Layout, readers: Sequence[str]) -> Cohort:
        """A fresh instance in array form."""
        if self.arrays:
            return self._trained(self.arrays(layout, len(readers)))
        return RecordCohort(self.instance(layout.story), layout, readers)

    def _trained(self, fresh: _Instance) -> _Instance:
        if self.training and "train" in fresh.members:
            fresh.train(self.training())
        return fresh


BASELINES = {
    method.name: method
    for method in (
        Method("no_update", partial(StateBaseline, NoUpdate), NoUpdate),
        Method("step_rule", partial(TrainableBaseline, StepRule), StepRule),
        Method("last_feedback", partial(TrainableBaseline, LastFeedback), LastFeedback),
        Method("moving_average", partial(TrainableBaseline, MovingAverage), MovingAverage),
        Method("reminder", Reminder, ReminderCohort),
    )
}
BUILT_INS = BASELINES | {"engine": Method("engine", Engine, EngineCohort)}


def as_method(method: Callable[[Story], object] | str) -> Method:
    """A name that `load_method` knows, a class, or a function from a story to an instance."""
    if isinstance(method, str):
        return load_method(method)
    if not callable(method):
        mend = "Pass its class, or a function that builds one from a story, since a run needs fresh instances"
        raise InputError(f"the method is {shown(method)}", mend=mend)
    name, module = getattr(method, "__name__", type(method).__name__), getattr(method, "__module__", None)
    is_importable = module != "__main__" and getattr(sys.modules.get(module or ""), name, None) is method
    return Method(name, method, spelled=repr(f"{module}:{name}") if is_importable else name)


def load_method(name: str, current: Path | None = None) -> Method:
    """A built-in name, a planted fault, an entry point, `file.py:Class`, `package.module:Class` or a base URL.

    A module is looked for in `current`, which is the current folder unless given.
    """
    if _URL.match(name):
        return Method(name, RemoteMethod(name), remote=True, timeout=DEFAULT_TIMEOUT)
    if _HOST_AND_PORT.fullmatch(name):
        raise InputError(f"{name} has no scheme", mend=f"Write it as http://{name}")
    return BUILT_INS.get(name) or Method(name, FAULTS.get(name) or TRICKS.get(name) or _find_class(name, current))


def _find_class(name: str, current: Path | None) -> Callable[[Story], object]:
    if name.endswith(".py"):
        classes = _method_classes(_import_file(Path(name).resolve(), name))
        raise InputError("no class is named", path=name, mend=f"Write it as {name}:{(classes or ['Class'])[0]}")
    if ":" not in name:
        return _entry_point(name)
    source, _, attribute = name.rpartition(":")
    module = _import_file(Path(source).resolve(), source) if source.endswith(".py") else _import_module(source, current)
    try:
        found = reduce(getattr, attribute.split("."), module)
    except AttributeError:
        problem = unknown_name("class", attribute, _method_classes(module))
        raise InputError(problem.cause, path=source, mend=problem.mend) from None
    if not callable(found):
        raise InputError(f"{attribute} is not a class", path=source, mend="Name a class that is built as Method(story)")
    return cast("Callable[[Story], object]", found)


def _entry_point(name: str) -> Callable[[Story], object]:
    points = entry_points(group=ENTRY_POINTS)
    if name not in points.names:
        problem = unknown_name("method", name, [*BUILT_INS, *sorted(points.names), *FAULTS, *TRICKS])
        raise InputError(problem.cause, mend=f"{problem.mend}. Name your own as file.py:Class, module:Class or a URL")
    try:
        return cast("Callable[[Story], object]", points[name].load())
    except (Exception, SystemExit) as error:
        raise failure(f"method {name} could not be imported", error) from error


def _import_file(path: Path, typed: str) -> ModuleType:
    """Afresh each time, so that the file's globals do not carry over from one shard to the next."""
    spec = spec_from_file_location(f"_method_{sha256(bytes(path)).hexdigest()[:12]}", path)
    if not path.is_file() or spec is None or spec.loader is None:
        raise InputError(
            "there is no such file", path=typed, mend="Check the path; `readerloop init` writes an example"
        )
    with opened(typed) as file:
        if b"\0" in file.read(64):
            raise InputError("Python cannot read a file in UTF-16", path=typed, mend=SAVE_AS_UTF8)
    make_importable(path.parent)
    module = sys.modules[spec.name] = module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        missing = isinstance(error, ModuleNotFoundError)
        mend = f"Install it for {sys.executable}, or put it beside the file" if missing else ""
        raise failure(f"{typed} could not be imported", error, mend) from error
    return module


def _import_module(name: str, current: Path | None) -> ModuleType:
    make_importable((current or Path.cwd()).resolve())
    try:
        return import_module(name)
    except (Exception, SystemExit) as error:
        mend = "Install it, or name a file as file.py:Class" if isinstance(error, ModuleNotFoundError) else ""
        raise failure(f"module {name} could not be imported", error, mend) from error


def _method_classes(module: ModuleType) -> list[str]:
    return [name for name, value in vars(module).items() if isinstance(value, type) and hasattr(value, "observe")]
