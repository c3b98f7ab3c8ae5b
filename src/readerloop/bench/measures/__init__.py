"""How the benchmark feeds the metrics. Every module here has a `MEASUREMENT`, and is found without being listed.

A metric's declaration and formula are in `readerloop.metrics`, which lies below the simulator and cannot see readers.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from readerloop.bench.arms import Arms, Chart, Watch
from readerloop.bench.experiment import Experiment
from readerloop.bench.summary import Sample
from readerloop.blocks import Floats
from readerloop.core.results import Finding
from readerloop.methods.cohort import Cohort
from readerloop.methods.loading import Method
from readerloop.metrics.intervals import Estimate
from readerloop.sim.readers import Readers

Row = dict[str, Estimate]
"""By metric."""
NO_STATE = "the method has no state"


@dataclass(frozen=True)
class Probe:
    """What an experiment of its own is given, and where it leaves its findings and charts."""

    method: Method
    members: frozenset[str]
    arms: Arms
    findings: list[Finding]
    charts: list[tuple[str, Chart]] = field(default_factory=list)

    @property
    def sample(self) -> Arms:
        """The arms of the few readers who are examined one by one."""
        return self.arms.first(self.arms.experiment.sample)

    @property
    def in_records(self) -> Method:
        """The method as an app calls it, even if it has an array form."""
        return replace(self.method, arrays=None)


@dataclass(frozen=True, kw_only=True)
class Measurement:
    """Some metrics, from one value for each reader to their estimates."""

    order: int
    """Lower ones come first in a result."""
    applies: Callable[[Experiment], bool] = lambda experiment: True
    """If not, the result has no rows for it."""
    watches: Callable[[Cohort | None, Arms], list[Watch]] = lambda learner, arms: []
    """What looks on while readers meet the method, which is `None` for the oracle."""
    probe: Callable[[Probe], dict[str, Floats]] = lambda probe: {}
    """An experiment of its own, on a scenario's first readers."""
    control: Callable[[Method, Arms], dict[str, Floats]] = lambda method, arms: {}
    """An experiment that keeps a figure honest, and so runs even with no sample. Only for methods that see ids."""
    estimates: Callable[[Sample, str], Row] = lambda sample, subject: {}
    """A subject's figures, from the sums of what was watched and probed."""
    of_oracle: bool = False
    """Whether the oracle has these figures too."""
    on_leaderboard: Callable[[Experiment], bool] = lambda experiment: False
    """Whether it can put a figure or a warning on the leaderboard's screen, when the methods are built in."""


@cache
def measurements() -> dict[str, Measurement]:
    """By the name of their module, in order."""
    found = {each.name: import_module(f"{__name__}.{each.name}").MEASUREMENT for each in iter_modules(__path__)}
    return dict(sorted(found.items(), key=lambda item: item[1].order))


def measurements_for(experiment: Experiment) -> dict[str, Measurement]:
    wanted = [(name, each) for name, each in measurements().items() if each.applies(experiment)]
    return {name: each for name, each in wanted if not experiment.leaderboard_only or each.on_leaderboard(experiment)}


def is_quarter_end(readers: Readers) -> bool:
    """The four points of a serial at which a method is asked what it believes."""
    return readers.chapter in {-(-readers.serial.chapters * quarter // 4) for quarter in range(1, 5)}
